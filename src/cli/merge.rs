use super::{
    reading::ReadFlags,
    terminal::{counted, progress},
};
use skumatch::{
    Project, Result,
    merge::{Merge, MergeOptions},
    shop::Platform,
};
use std::path::PathBuf;

/// Merge several suppliers into one shop import
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch merge acme.csv globex.xlsx --out import\n  skumatch merge old-shop.csv --shop woocommerce --allow-missing-sku --out import"
)]
pub struct Args {
    /// The files, the most trusted supplier first
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The folder for the import, its logs and its report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The platform: shopify or woocommerce
    #[arg(long, value_name = "PLATFORM", default_value_t)]
    shop: Platform,
    /// Let a cost stand in for a missing selling price
    #[arg(long)]
    cost_as_price: bool,
    /// Make the products published and active instead of drafts
    #[arg(long)]
    publish: bool,
    /// Import variants that have no SKU
    #[arg(long)]
    allow_missing_sku: bool,
    /// Import variants that have no image
    #[arg(long)]
    allow_missing_image: bool,
    /// Take the vendor from the title's first word instead of the brand
    #[arg(long)]
    vendor_from_title: bool,
    /// The words to set aside when titles are compared
    #[arg(long, value_name = "WORD,...", value_delimiter = ',', default_values_t = MergeOptions::default().fillers)]
    fillers: Vec<String>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let sources = self.read.open_each(&self.files)?;
        let platform = self.shop;
        let options = MergeOptions {
            platform,
            fillers: self.fillers,
            cost_as_price: self.cost_as_price,
            allow_missing_sku: self.allow_missing_sku,
            allow_missing_image: self.allow_missing_image,
            vendor_from_title: self.vendor_from_title,
            publish: self.publish,
            config: project.config().clone(),
        };
        let spinner = progress("Merging", None);
        let merge = Merge::new(&sources, &options)?;
        project.write_merge(&merge, &self.out)?;
        drop(spinner);
        let counts = merge.counts();
        let (products, variants) = (counted(counts.products_out, "product"), counted(counts.variants_out, "variant"));
        tell!(
            "{}: {} merged into {products} with {variants}, {} held.",
            counted(counts.rows, "row"),
            counts.rows_merged,
            counts.rows_held
        );
        tell!("Next: read {}, then import {platform}.csv.", self.out.join("report.md").display());
        Ok(())
    }
}
