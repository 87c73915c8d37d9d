use super::{
    flags::{Author, OutFlags},
    terminal::report_batch,
};
use skumatch::{
    Project, Result,
    output::{Cell, Table},
};

/// List a supplier's categories with suggestions, or map them to the shop's
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch categories --supplier Acme\n  skumatch categories --supplier Acme --map \"Drinks > Soft\" \"Beverages\"\n  skumatch categories --supplier Acme --accept-suggestions"
)]
pub struct Args {
    /// Only this supplier
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// Map the supplier's category to the shop's, each by its full path
    #[arg(long, num_args = 2, value_names = ["THEIRS", "OURS"], requires = "supplier")]
    map: Vec<String>,
    /// Map every category that has a suggestion and no mapping
    #[arg(long)]
    accept_suggestions: bool,
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let destination = self.out.destination(project, &[])?;
        let mut all = Vec::new();
        for name in project.chosen_suppliers(self.supplier.as_deref())? {
            let mut supplier = project.supplier(&name)?;
            let open = self
                .accept_suggestions
                .then(|| supplier.categories())
                .into_iter()
                .flatten()
                .filter(|category| category.mapped_to.is_none());
            let suggested = open.filter_map(|category| Some((category.category, category.suggestion?)));
            let pairs: Vec<_> =
                suggested.chain(self.map.as_chunks().0.iter().cloned().map(|[theirs, ours]| (theirs, ours))).collect();
            if !pairs.is_empty() {
                report_batch(&supplier.map_categories(&pairs, &self.author.name())?);
            }
            all.extend(supplier.categories().into_iter().map(|category| (supplier.name().to_owned(), category)));
        }
        let table = Table::of(
            ["supplier", "category", "rows", "mapped_to", "suggestion", "reason"],
            all,
            |(supplier, category)| {
                let [mapped_to, suggestion] =
                    [&category.mapped_to, &category.suggestion].map(|path| path.as_ref().into());
                [
                    supplier.into(),
                    (&category.category).into(),
                    Cell::Count(category.rows as i64),
                    mapped_to,
                    suggestion,
                    (&category.reason).into(),
                ]
            },
        );
        table.write(&destination)
    }
}
