use super::flags::OutFlags;
use skumatch::{
    Project, Result,
    output::{Cell, Table},
};

/// Compare a supplier's last two lists
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch changes --supplier Acme --out changes.xlsx")]
pub struct Args {
    /// Only this supplier
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    #[command(flatten)]
    out: OutFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let destination = self.out.destination(project, &[])?;
        let mut all = Vec::new();
        for supplier in project.chosen_suppliers(self.supplier.as_deref())? {
            let Some(changes) = project.changes(&supplier)? else {
                tell!("{supplier}: no changes, since no two different lists are recorded yet.");
                continue;
            };
            let counts: Vec<String> = changes
                .chunk_by(|a, b| a.kind == b.kind)
                .map(|same| format!("{} {}", same.len(), same[0].kind))
                .collect();
            tell!("{supplier}: {}.", if counts.is_empty() { "no changes".to_owned() } else { counts.join(", ") });
            all.extend(changes.into_iter().map(|change| (supplier.clone(), change)));
        }
        let table = Table::of(
            ["supplier", "change", "key", "name", "before", "after", "percent"],
            all,
            |(supplier, change)| {
                let [key, name, before, after] =
                    [&change.key, &change.name, &change.before, &change.after].map(Cell::from);
                [
                    supplier.into(),
                    change.kind.to_string().into(),
                    key,
                    name,
                    before,
                    after,
                    change.percent.map(Cell::Amount).into(),
                ]
            },
        );
        table.write(&destination)
    }
}
