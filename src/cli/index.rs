use super::{
    flags::Places,
    reading::{ReadFlags, report_reading},
    terminal::{counted, progress},
};
use skumatch::{ReadOptions, Result, workflow::index_catalog};
use std::path::PathBuf;

/// Index the shop's catalog
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch index products_export.csv\n  skumatch index part-1.csv part-2.csv --index /srv/shop/index"
)]
pub struct Args {
    /// The catalog, in one file or several
    #[arg(required = true)]
    catalog: Vec<PathBuf>,
    /// Go on even if the catalog lacks most of the indexed items
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, places: &Places) -> Result<()> {
        if !update(places, &self.catalog, &self.read.options(), self.replace)? {
            tell!("The catalog is unchanged, and so is the index.");
        }
        tell!("Next: skumatch match FEED --out result.xlsx");
        Ok(())
    }
}

/// Returns whether the index had to be built.
pub fn update(places: &Places, files: &[PathBuf], options: &ReadOptions, replace: bool) -> Result<bool> {
    let spinner = progress("Indexing", None);
    let changes =
        index_catalog(&places.index, files, options, replace, |source| spinner.suspend(|| report_reading(source)))?;
    drop(spinner);
    if let Some(changes) = changes {
        tell!(
            "Indexed {}: {} added, {} changed, {} removed.",
            counted(changes.items, "item"),
            changes.added,
            changes.changed,
            changes.removed
        );
    }
    Ok(changes.is_some())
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
    pub fn update(&self, places: &Places) -> Result<()> {
        if !self.catalog.is_empty() {
            update(places, &self.catalog, &ReadOptions::default(), self.replace).map_err(|error| match error {
                // The reading flags of this command are the feed's.
                skumatch::Error::File { path, row, cause, fix }
                    if !matches!(fix, skumatch::Fix::Do(_)) && self.catalog.contains(&path) =>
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
