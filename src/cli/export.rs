use super::{
    flags::OutFlags,
    terminal::{counted, refused},
};
use skumatch::{Export, Platform, Project, Result};

/// Write mappings, offers or drafts of new products
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch export offers --out offers.csv\n  skumatch export drafts --supplier Acme --shop shopify --out new-products.csv"
)]
pub struct Args {
    /// mappings: every row with its item. offers: confirmed rows with unit cost and stock. drafts: the new products
    #[arg(value_name = "mappings|offers|drafts")]
    what: Export,
    /// Only this supplier
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// Write drafts as an import for shopify or woocommerce
    #[arg(long, value_name = "PLATFORM")]
    shop: Option<Platform>,
    #[command(flatten)]
    out: OutFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let (destination, supplier) = (self.out.destination(project, &[])?, self.supplier.as_deref());
        let Some(platform) = self.shop else {
            let rows = project.export(self.what, supplier, &destination)?;
            tell!("Wrote {}.", counted(rows, "row"));
            return Ok(());
        };
        if self.what != Export::Drafts {
            return Err(refused("only drafts can be written as a shop import", "Leave out --shop"));
        }
        let import = project.write_drafts(supplier, platform, &destination)?;
        let (files, drafts) = (counted(import.files, "file"), counted(import.drafts, "new row"));
        tell!("Wrote {files}. Of the {drafts}, {} have no selling price yet.", import.unpriced);
        if import.variants > 0 {
            let variants = counted(import.variants, "new variant");
            tell!(
                "Left out: {variants} of the shop's own products. `skumatch export drafts` names each under variant_of."
            );
        }
        Ok(())
    }
}
