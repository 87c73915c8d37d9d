//! What the commands say of a plan, and of what came of pushing it.

use super::{advice::explain, terminal::counted};
use skumatch::{
    Result,
    update::{Line, Outcome, Plan, Pushed},
};

/// So many items of each kind are named.
const SHOWN: usize = 5;
/// So many changes or drafts are listed.
const LISTED: usize = 20;

/// What hurts comes first.
pub fn report_plan(plan: &Plan) -> Result<()> {
    let those = |passes: fn(&Line) -> bool| plan.lines().iter().filter(|line| passes(line)).collect::<Vec<_>>();
    let named = |line: &Line| plan.label(line);
    let mut fallen = those(|line| line.margin_lost().is_some());
    fallen.sort_by_key(|line| std::cmp::Reverse(line.margin_lost()));
    list("Margins fell", fallen, |line| {
        let [old, new] = line.margins.map(Option::unwrap_or_default);
        format!("{}: from {old}% to {new}%", named(line))
    })?;
    list("Sold out", those(|line| line.sells_out() && !line.is_gone), named)?;
    list("Gone from every list", those(|line| line.sells_out() && line.is_gone), named)?;
    list("No supplier has them, and the shop takes backorders", those(|line| line.is_on_backorder), named)?;
    list("Discontinued and unpublished", those(Line::unpublishes), named)?;
    let above_price = plan.figures().above_price;
    if above_price > 0 {
        say!("Cost above the shop's price: {}. Each is a wrong pack or a real loss.", counted(above_price, "item"));
    }
    list("Held", those(Line::waits), |line| held(plan, line))?;
    list("Held for a sale or a pin", those(|line| !line.holds.is_empty() && !line.waits()), |line| held(plan, line))
}

pub fn say_totals(plan: &Plan) -> Result<()> {
    let figures = plan.figures();
    let (prices, costs, stock) =
        (counted(figures.prices, "price"), counted(figures.costs, "cost"), counted(figures.stock, "stock level"));
    say!("{} with offers: {prices}, {costs} and {stock} to change.", counted(figures.items, "item"));
    Ok(())
}

fn list(heading: &str, lines: Vec<&Line>, describe: impl Fn(&Line) -> String) -> Result<()> {
    if !lines.is_empty() {
        say!("{heading}: {}", counted(lines.len(), "item"));
    }
    for line in lines.into_iter().take(SHOWN) {
        say!("  {}", describe(line));
    }
    Ok(())
}

pub fn held(plan: &Plan, line: &Line) -> String {
    let holds: Vec<String> = line.holds.iter().map(ToString::to_string).collect();
    let prices = line.old.price.zip(line.held.price);
    let prices = prices.map(|(old, new)| format!(" ({old} to {new})")).unwrap_or_default();
    format!("{}{prices}: {}", plan.label(line), holds.join("; "))
}

pub fn say_some(mut lines: impl Iterator<Item = String>) -> Result<()> {
    for line in lines.by_ref().take(LISTED) {
        say!("  {line}");
    }
    match lines.count() {
        0 => {}
        more => say!("  and {more} more"),
    }
    Ok(())
}

pub fn report_pushed(pushed: &Pushed) -> Result<()> {
    let left = pushed.results.iter().filter(|(_, outcome)| *outcome == Outcome::Outdated);
    if pushed.count(&Outcome::Outdated) > 0 {
        say!("Left, since they have changed in the shop meanwhile:");
    }
    say_some(left.map(|(change, _)| change.to_string()))?;
    say!("Wrote {} of {} to the shop.", pushed.count(&Outcome::Done), counted(pushed.results.len(), "change"));
    for (change, why) in pushed.refusals() {
        tell!("error: the shop refused {change}. {why}");
    }
    let unanswered = pushed.count(&Outcome::Unanswered);
    if unanswered > 0 {
        tell!(
            "error: the shop has not confirmed {}. Run the same command again to finish.",
            counted(unanswered, "change")
        );
    }
    pushed.failure.iter().for_each(|error| tell!("error: {}", explain(error)));
    Ok(())
}
