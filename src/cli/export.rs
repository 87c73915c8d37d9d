use super::{
    flags::{OutFlags, Places},
    terminal::{counted, refused},
};
use skumatch::{
    Platform, Result,
    merge::write_drafts,
    workflow::{Export, Supplier, drafts},
};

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
    pub fn run(self, places: &Places) -> Result<()> {
        let ((store, index), destination) = (places.open()?, self.out.destination(places, &[])?);
        let suppliers = Supplier::load_some(&store, &index, self.supplier.as_deref())?;
        let Some(platform) = self.shop else {
            let table = self.what.table(&suppliers, &index)?;
            table.write(&destination)?;
            tell!("Wrote {}.", counted(table.rows(), "row"));
            return Ok(());
        };
        if self.what != Export::Drafts {
            return Err(refused("only drafts can be written as a shop import", "Leave out --shop"));
        }
        let records: Vec<_> = drafts(&suppliers)?.into_iter().map(|(_, record)| record).collect();
        let (count, unpriced) = (records.len(), records.iter().filter(|record| record.price.is_none()).count());
        let (files, warnings) = write_drafts(records, &index, platform, &destination)?;
        warnings.iter().for_each(|warning| tell!("warning: {warning}"));
        tell!(
            "Wrote {}. Of the {}, {unpriced} have no selling price yet.",
            counted(files, "file"),
            counted(count, "new row")
        );
        Ok(())
    }
}
