use super::{flags::Author, terminal::report_batch};
use clap::ArgGroup;
use skumatch::{Choice, Project, Result, product::Pack};
use std::path::PathBuf;

/// Decide a row, or many from a table
#[derive(clap::Args)]
#[command(group(ArgGroup::new("choice").required(true)))]
#[command(
    after_help = "Examples:\n  skumatch decide --supplier Acme A17 --accept COLA-1L\n  skumatch decide --supplier Acme A18 --accept COLA-1L --pack 12\n  skumatch decide --supplier Acme A17 --accept COLA-DUO --pack 1/2 --also\n  skumatch decide --supplier Acme --from result.xlsx"
)]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// The row's key or SKU
    #[arg(required_unless_present = "from", conflicts_with = "from")]
    key: Option<String>,
    /// The row is this item, by its SKU or id; sku: or id: before it says which
    #[arg(long, value_name = "ITEM", group = "choice")]
    accept: Option<String>,
    /// The row is not this item
    #[arg(long, value_name = "ITEM", group = "choice")]
    reject: Option<String>,
    /// The row is a new product
    #[arg(long, group = "choice")]
    new: bool,
    /// Leave the row out from now on
    #[arg(long, group = "choice")]
    ignore: bool,
    /// Take decisions from a result whose decision column is filled in, or from a table of supplier_sku and catalog_sku
    #[arg(long, value_name = "FILE", group = "choice")]
    from: Option<PathBuf>,
    /// The row is this many of the accepted item; 1/2 where the item is two of the row
    #[arg(long, value_name = "N", conflicts_with_all = ["reject", "new", "ignore", "from"])]
    pack: Option<Pack>,
    /// The row supplies the accepted item beside its own. --reject takes that back
    #[arg(long, conflicts_with_all = ["reject", "new", "ignore", "from"])]
    also: bool,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let by = self.author.name();
        if let Some(table) = &self.from {
            match project.decide_from(&self.supplier, table, &by)? {
                Some(batch) => report_batch(&batch),
                None => tell!(
                    "The table decides nothing new. Write accept, reject, new, ignore or a SKU in its decision column."
                ),
            }
            return Ok(());
        }
        let choice = match (self.accept, self.reject) {
            (Some(item), _) if self.also => Choice::Also { item, pack: self.pack },
            (Some(item), _) => Choice::Accept { item, pack: self.pack },
            (_, Some(item)) => Choice::Reject { item },
            _ if self.new => Choice::New,
            _ => Choice::Ignore,
        };
        report_batch(&project.supplier(&self.supplier)?.decide(&self.key.unwrap_or_default(), &choice, &by)?);
        Ok(())
    }
}
