//! Several suppliers' lists into one shop import, with every row accounted for.
//!
//! Listings are grouped into `products` by title, their options are put on shared axes, and they are grouped
//! again into `variants`. Each variant takes its `values` from its best listing; `holds` keeps back what cannot be
//! sold. Nothing is averaged, estimated or invented.

mod amounts;
mod holds;
mod import;
mod products;
mod report;
mod tables;
mod values;
mod variants;

use crate::{
    config::Config,
    error::{Error, Result},
    input::Source,
    output::{Format, Staged, Table, refuse_to_overwrite},
    product::{
        Record,
        lexicon::{entries, list},
    },
    shop::{Platform, Setting, part_path, stage_import},
};
use holds::Hold;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use values::Values;

/// The choices that a merge leaves to its user.
#[derive(Clone, Debug)]
pub struct MergeOptions {
    /// Whose import to write.
    pub platform: Platform,
    /// Words that are set aside when titles are compared.
    pub fillers: Vec<String>,
    /// Let a cost stand in for a missing selling price.
    pub cost_as_price: bool,
    /// Publish variants that have no SKU.
    pub allow_missing_sku: bool,
    /// Publish variants that have no image.
    pub allow_missing_image: bool,
    /// The pricing, the rates and the suppliers' terms.
    pub config: Config,
    /// Take each product's vendor from its title's first word, and not from its brand.
    pub vendor_from_title: bool,
    /// Make the products published and active, and not drafts.
    pub publish: bool,
}

impl Default for MergeOptions {
    fn default() -> MergeOptions {
        let fillers = entries(include_str!("../../data/lexicon/fillers.txt"))
            .flat_map(|(words, _)| list(words))
            .map(str::to_owned)
            .collect();
        MergeOptions {
            platform: Platform::Shopify,
            fillers,
            cost_as_price: false,
            allow_missing_sku: false,
            allow_missing_image: false,
            config: Config::default(),
            vendor_from_title: false,
            publish: false,
        }
    }
}

/// How many of each thing a merge had. `rows` is always `rows_merged` plus `rows_held`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Source rows.
    pub rows: usize,
    /// Products that the rows make.
    pub products: usize,
    /// Variants that the rows make.
    pub variants: usize,
    /// Rows that list a variant which their own file had listed already.
    pub repeated_listings: usize,
    /// Rows behind the variants in the import.
    pub rows_merged: usize,
    /// Rows in the exception log.
    pub rows_held: usize,
    /// Products in the import.
    pub products_out: usize,
    /// Variants in the import.
    pub variants_out: usize,
}

/// One source row. Listings stand in the order of supplier priority and then of their file, and are named by
/// their position.
struct Listing {
    source: usize,
    /// Its position in its source.
    at: usize,
    record: Record,
}

struct Variant {
    /// Best first, once ranked.
    listings: Vec<usize>,
    settings: Vec<Setting>,
    values: Values,
    hold: Option<Hold>,
    /// Listings that a barcode brought here from another title.
    retitled: Vec<usize>,
}

struct Product {
    /// The listing that gives its title.
    first: usize,
    variants: Vec<Variant>,
}

impl Product {
    fn published(&self) -> impl Iterator<Item = &Variant> {
        self.variants.iter().filter(|variant| variant.hold.is_none())
    }
}

/// A finished merge, ready to be written.
pub struct Merge<'a> {
    sources: &'a [Source],
    options: &'a MergeOptions,
    listings: Vec<Listing>,
    products: Vec<Product>,
}

impl<'a> Merge<'a> {
    /// Merges files. Their order is the suppliers' priority.
    pub fn new(sources: &'a [Source], options: &'a MergeOptions) -> Result<Merge<'a>> {
        sources.iter().try_for_each(Source::require_clear_prices)?;
        let listings = (0..).zip(sources).flat_map(|(source, file)| {
            (0..).zip(amounts::records(file, options)).map(move |(at, record)| Listing { source, at, record })
        });
        let listings: Vec<Listing> = listings.collect();
        let mut products = variants::group(&listings, products::group(&listings, &options.fillers));
        products
            .par_iter_mut()
            .flat_map_iter(|product| &mut product.variants)
            .for_each(|variant| values::choose(variant, &listings, options));
        let mut merge = Merge { sources, options, listings, products };
        holds::hold_unsellable(&mut merge);
        holds::hold_unimportable(&mut merge);
        Ok(merge)
    }

    fn variants(&self) -> impl Iterator<Item = (&Product, &Variant)> {
        self.products.iter().flat_map(|product| product.variants.iter().map(move |variant| (product, variant)))
    }

    /// The counts.
    pub fn counts(&self) -> Counts {
        let products_out = self.products.iter().filter(|product| product.published().next().is_some()).count();
        let mut counts =
            Counts { rows: self.listings.len(), products: self.products.len(), products_out, ..Counts::default() };
        for (_, variant) in self.variants() {
            let sources: std::collections::BTreeSet<usize> =
                variant.listings.iter().map(|listing| self.listings[*listing].source).collect();
            counts.variants += 1;
            counts.variants_out += usize::from(variant.hold.is_none());
            counts.repeated_listings += variant.listings.len() - sources.len();
            *(if variant.hold.is_none() { &mut counts.rows_merged } else { &mut counts.rows_held }) +=
                variant.listings.len();
        }
        counts
    }

    /// Writes the import, the logs and the report into `folder`. No file gets its name until all are whole.
    pub fn write(&self, folder: &Path) -> Result<()> {
        self.write_beside(folder, &[])
    }

    /// None of the files may be one of `kept`.
    pub(crate) fn write_beside(&self, folder: &Path, kept: &[PathBuf]) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|error| Error::unwritable(folder, error))?;
        let inputs: Vec<&Path> =
            self.sources.iter().map(Source::path).chain(kept.iter().map(PathBuf::as_path)).collect();
        let stage = |name: &str, write: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
            refuse_to_overwrite(&folder.join(name), &inputs)?;
            Staged::write(&folder.join(name), write)
        };
        let stage_table = |name, table: Table| stage(name, &|out| table.write_as(Format::Csv, out));
        let (first, conflicts) = (folder.join(format!("{}.csv", self.options.platform)), self.conflicts());
        let write_import = || {
            let import = self.import();
            let mut files = stage_import(&import.products, self.options.platform, &first, &inputs)?;
            let parts = files.len();
            files.push(stage_table("sources.csv", self.source_table(&import))?);
            Ok::<_, Error>((files, parts))
        };
        // One waits for the disk while the other searches.
        let (written, close) = rayon::join(write_import, || self.possibly_the_same());
        let ((mut files, parts), close) = (written?, close?);
        files.push(stage_table("exception-log.csv", self.exception_table())?);
        files.push(stage_table("conflicts.csv", self.conflict_table(&conflicts))?);
        files.push(stage_table("possibly-the-same.csv", self.close_table(&close))?);
        files.push(stage("report.md", &|out| report::write(self, &conflicts, &close, out))?);
        files.into_iter().try_for_each(Staged::publish)?;
        // The further parts of a larger, earlier merge would be imported along with this one.
        let leftovers = (parts + 1..)
            .map(|number| part_path(&first, number))
            .take_while(|path| path.exists() && refuse_to_overwrite(path, &inputs).is_ok());
        leftovers
            .into_iter()
            .try_for_each(|path| std::fs::remove_file(&path).map_err(|error| Error::unwritable(&path, error)))
    }
}
