//! `approve --sample`: the questions of a spot check, and what it found.

use super::terminal::{ask, counted, refused, report_batch};
use skumatch::{
    Result, Supplier,
    supplier::{CheckedGroup, Extent, Sampled},
};

pub fn run(supplier: &mut Supplier, confirm: Option<Extent>, by: &str) -> Result<()> {
    let check = supplier.start_spot_check()?;
    let (size, open) = (check.sample().count(), check.open().count());
    for (nth, sampled) in (size - open + 1..).zip(check.open()) {
        tell!("{nth} of {size}: {}", describe(supplier, sampled));
        let Some(answer) = ask("The same product?", &["yes", "no"]) else {
            let cause = format!("{} of the sample are not answered", counted(size - nth + 1, "row"));
            return Err(refused(cause, "Run this again to go on; the answers so far are saved"));
        };
        supplier.answer_sampled(sampled, answer == "yes", by)?;
    }
    let Some(check) = supplier.spot_check()? else {
        tell!("You have seen every one, so nothing is left to approve.");
        return Ok(());
    };
    check.groups.iter().for_each(report);
    let [all, supported] = [Extent::All, Extent::Supported].map(|extent| check.count(extent));
    let question = format!("Confirm all {all}, the {supported} that the sample supports, or none?");
    let Some(extent) = confirm.or_else(|| ask(&question, &["all", "supported", "none"])?.parse().ok()) else {
        return Err(refused("the rest was not approved", "Run this again to choose, or pass --confirm"));
    };
    match supplier.finish_spot_check(extent, by)? {
        Some(batch) => report_batch(&batch),
        None => tell!("Nothing more was confirmed."),
    }
    Ok(())
}

fn describe(supplier: &Supplier, sampled: &Sampled) -> String {
    let row = supplier.row(&sampled.key).map(|row| row.full_name()).unwrap_or_default();
    let (sku, name) = supplier.index().get(&sampled.item).map(|item| (item.sku, item.name)).unwrap_or_default();
    format!("{} {row}  ->  {sku} {name}", sampled.key)
}

fn report(group: &CheckedGroup) {
    let (grounds, wrong, size) = (group.grounds, group.wrong(), group.sample.len());
    tell!("Matched {grounds}: {wrong} of {size} were wrong. That leaves {}.", group.estimate());
    match group.cut_off() {
        Some(_) if group.supported().rows == 0 => tell!("  The sample supports none of them."),
        Some(cut_off) => tell!("  Above a score of {cut_off:.3} there are {}.", group.supported()),
        None => {}
    }
}
