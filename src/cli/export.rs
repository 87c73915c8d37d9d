use super::{
    flags::OutFlags,
    terminal::{counted, refused},
};
use skumatch::{Project, Result, drafts::DraftChoice, project::Export, shop::Platform};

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
    drafts: DraftFlags,
    #[command(flatten)]
    out: OutFlags,
}

#[derive(clap::Args, Default, PartialEq)]
struct DraftFlags {
    /// Only drafts in this category, the shop's or the supplier's
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// Only drafts of this brand
    #[arg(long, value_name = "NAME")]
    brand: Option<String>,
    /// Only drafts that are in stock
    #[arg(long)]
    in_stock: bool,
    /// Only drafts that a person marked new
    #[arg(long)]
    marked: bool,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let destination = self.out.destination(project, &[])?;
        if self.what != Export::Drafts {
            if self.shop.is_some() {
                return Err(refused("only drafts can be written as a shop import", "Leave out --shop"));
            }
            if self.drafts != DraftFlags::default() {
                return Err(refused(
                    "only drafts can be chosen",
                    "Leave out --category, --brand, --in-stock and --marked",
                ));
            }
            let rows = project.export(self.what, self.supplier.as_deref(), &destination)?;
            tell!("Wrote {}.", counted(rows, "row"));
            return Ok(());
        }
        let DraftFlags { category, brand, in_stock, marked } = self.drafts;
        let choice = DraftChoice { supplier: self.supplier, category, brand, in_stock, marked };
        let Some(platform) = self.shop else {
            let rows = project.export_drafts(choice, &destination)?;
            tell!("Wrote {}.", counted(rows, "row"));
            return Ok(());
        };
        let import = project.write_drafts(choice, platform, &destination)?;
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
