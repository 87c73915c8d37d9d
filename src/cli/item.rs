use super::{
    flags::Author,
    terminal::{refused, report_batch},
};
use clap::ArgGroup;
use rust_decimal::Decimal;
use skumatch::{
    Project, Result,
    supplier::{Batch, ItemRule},
    update::Line,
};

/// Release an item's hold, pin its price, or leave it alone
#[derive(clap::Args)]
#[command(group(ArgGroup::new("rule").required(true)))]
#[command(
    after_help = "Examples:\n  skumatch item OIL-1L --release\n  skumatch item --release --supplier Acme\n  skumatch item OIL-1L --pin=17.50\n  skumatch item OIL-1L TEA-SEN --leave-alone"
)]
pub struct Args {
    /// The items, by their SKUs or ids
    #[arg(required_unless_present = "supplier", conflicts_with = "supplier")]
    items: Vec<String>,
    /// Let the next update write the values that are held now
    #[arg(long, group = "rule")]
    release: bool,
    /// Release every held item whose offer is this supplier's
    #[arg(long, value_name = "NAME", conflicts_with_all = ["pin", "leave_alone", "price_only", "follow"])]
    supplier: Option<String>,
    /// Keep the price as it is, or at PRICE. Cost and stock still follow
    #[arg(long, group = "rule", value_name = "PRICE", num_args = 0..=1)]
    #[arg(value_parser = price)]
    pin: Option<Option<Decimal>>,
    /// Never write anything of it
    #[arg(long, group = "rule")]
    leave_alone: bool,
    /// Write its price and cost, and never its stock
    #[arg(long, group = "rule")]
    price_only: bool,
    /// Let it follow its offers again
    #[arg(long, group = "rule")]
    follow: bool,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let set = |rule| project.set_item_rule(&self.items, rule, &self.author.name());
        report_batch(&match self.pin {
            Some(price) => set(ItemRule::Pin(price)),
            None if self.leave_alone => set(ItemRule::LeaveAlone),
            None if self.price_only => set(ItemRule::PriceOnly),
            None if self.follow => set(ItemRule::Follow),
            None => self.release(project),
        }?);
        tell!("Next: skumatch update");
        Ok(())
    }

    fn release(&self, project: &Project) -> Result<Batch> {
        let plan = project.plan()?;
        let mut lines = self.items.iter().map(|item| plan.line(item)).collect::<Result<Vec<&Line>>>()?;
        if self.supplier.is_some() {
            let names = project.chosen_suppliers(self.supplier.as_deref())?;
            lines.extend(plan.lines().iter().filter(|line| names.contains(&line.supplier) && line.release().is_some()));
        }
        if lines.is_empty() {
            return Err(refused(
                "none of this supplier's items has a hold that a person can release",
                "Look at the plan again",
            ));
        }
        let batch = project.release(&plan, lines.iter().copied(), &self.author.name())?;
        lines.iter().for_each(|line| tell!("{}", super::update_report::held(&plan, line)));
        Ok(batch)
    }
}

fn price(typed: &str) -> std::result::Result<Decimal, &'static str> {
    typed.parse().map_err(|_| "write a price with a decimal point, such as 17.50")
}
