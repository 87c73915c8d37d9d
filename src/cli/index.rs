use super::{reading::ReadFlags, terminal::progress};
use skumatch::{Project, ReadOptions, Result};
use std::path::PathBuf;

/// Index the shop's catalog
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch index products_export.csv\n  skumatch index part-1.csv part-2.csv --index /srv/shop/index"
)]
pub struct Args {
    /// The catalog, in one file or several [default: that of the settings, or of last time]
    catalog: Vec<PathBuf>,
    /// Go on even if the catalog lacks most of the indexed items
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        if !update(project, &self.catalog, &self.read.options(), self.replace)? {
            tell!("The catalog is unchanged, and so is the index.");
        }
        tell!("Next: skumatch match FEED --out result.xlsx");
        Ok(())
    }
}

/// Returns whether the index had to be built.
pub fn update(project: &Project, files: &[PathBuf], options: &ReadOptions, replace: bool) -> Result<bool> {
    let _spinner = progress("Indexing", None);
    Ok(project.index_catalog(files, options, replace)?.is_some())
}

/// The catalog of a command that also matches.
#[derive(clap::Args)]
pub struct CatalogFlags {
    /// Index this catalog first, if it has changed. Repeat it for a catalog in several files
    #[arg(long, value_name = "FILE")]
    pub catalog: Vec<PathBuf>,
    /// Go on even if that catalog lacks most of the indexed items
    #[arg(long, requires = "catalog")]
    replace: bool,
}

impl CatalogFlags {
    pub fn update(&self, project: &Project) -> Result<()> {
        if !self.catalog.is_empty() {
            update(project, &self.catalog, &ReadOptions::default(), self.replace).map_err(|error| match error {
                // The reading flags of this command are the feed's.
                skumatch::Error::File { path, row, cause, fix }
                    if !matches!(fix, skumatch::Fix::Do(_) | skumatch::Fix::ReplaceCatalog)
                        && self.catalog.contains(&path) =>
                {
                    skumatch::Error::File {
                        path,
                        row,
                        cause,
                        fix: format!("{}, in a separate `skumatch index`", super::advice::advice(&fix)).into(),
                    }
                }
                other => other,
            })?;
        }
        Ok(())
    }
}
