use super::{
    flags::{Author, OutFlags, Places},
    reading::ReadFlags,
    terminal::{counted, progress, report_batch},
};
use skumatch::{
    Cell, Index, Result, Store, Table,
    workflow::{DuplicateGroup, Scope, Supplier, find_duplicates, find_duplicates_among, keep_apart},
};
use std::path::PathBuf;

/// Find one product under several SKUs, in the catalog or in a feed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch duplicates\n  skumatch duplicates prices.xlsx\n  skumatch duplicates --supplier Acme --not A17 A18"
)]
pub struct Args {
    /// Look in this file instead of the catalog
    #[arg(conflicts_with_all = ["supplier", "not"])]
    feed: Option<PathBuf>,
    /// Look in this supplier's newest list instead of the catalog
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// Remember that these are different products
    #[arg(long, num_args = 2.., value_name = "SKU")]
    not: Vec<String>,
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    author: Author,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, places: &Places) -> Result<()> {
        let destination = self.out.destination(places, self.feed.as_deref().as_slice())?;
        let Some(groups) = self.groups(places)? else { return Ok(()) };
        let count = groups.len();
        let members = (1..)
            .zip(groups)
            .flat_map(|(number, group)| group.members.into_iter().map(move |member| (number, group.reason, member)));
        let table = Table::of(
            ["group", "reason", "id", "sku", "name", "barcode", "price"],
            members.collect(),
            |(number, reason, member)| {
                let [id, sku, name, barcode] = [&member.id, &member.sku, &member.name, &member.barcode].map(Cell::from);
                [Cell::Count(*number), (*reason).into(), id, sku, name, barcode, member.price.into()]
            },
        );
        table.write(&destination)?;
        tell!("{} of duplicates, with {} in all.", counted(count, "group"), counted(table.rows(), "product"));
        Ok(())
    }

    /// `None` if the call only kept some apart.
    fn groups(&self, places: &Places) -> Result<Option<Vec<DuplicateGroup>>> {
        let rows = self.feed.as_ref().map(|feed| self.read.open(feed)).transpose()?.map(|feed| feed.records());
        let spinner = progress("Comparing", None);
        if let Some(rows) = rows {
            return find_duplicates_among(&rows).map(Some);
        }
        let index = Index::open(&places.index)?;
        let supplier =
            self.supplier.as_ref().map(|name| Supplier::load(&Store::open(&places.db)?, &index, name)).transpose()?;
        let scope = supplier.as_ref().map_or(Scope::Catalog(&index), Scope::List);
        if self.not.is_empty() {
            return find_duplicates(scope, places.db.exists().then(|| Store::open(&places.db)).transpose()?.as_ref())
                .map(Some);
        }
        drop(spinner);
        report_batch(&keep_apart(scope, &Store::open_or_create(&places.db)?, &self.not, &self.author.name())?);
        Ok(None)
    }
}
