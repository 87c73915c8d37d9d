use super::{
    flags::{Author, OutFlags},
    reading::ReadFlags,
    terminal::{counted, progress, report_batch},
};
use skumatch::{
    Project, Result,
    output::{Cell, Table},
    project::DuplicateGroup,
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
    pub fn run(self, project: &Project) -> Result<()> {
        let destination = self.out.destination(project, self.feed.as_deref().as_slice())?;
        let Some(groups) = self.groups(project)? else { return Ok(()) };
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
    fn groups(&self, project: &Project) -> Result<Option<Vec<DuplicateGroup>>> {
        let rows = self.feed.as_ref().map(|feed| self.read.open(feed)).transpose()?.map(|feed| feed.records());
        let spinner = progress("Comparing", None);
        if let Some(rows) = rows {
            return DuplicateGroup::among(&rows).map(Some);
        }
        let supplier = self.supplier.as_ref().map(|name| project.supplier(name)).transpose()?;
        if self.not.is_empty() {
            return project.duplicates(supplier.as_ref()).map(Some);
        }
        drop(spinner);
        report_batch(&project.keep_apart(supplier.as_ref(), &self.not, &self.author.name())?);
        Ok(None)
    }
}
