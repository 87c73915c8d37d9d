//! Files that are more likely the wrong file than the supplier's list, and are recorded only by force.

use super::{Kind, Pairing, Places};
use crate::{
    error::{Fix, Problem},
    product::{Money, Record},
    store::List,
};
use rust_decimal::prelude::ToPrimitive;

/// A misread decimal mark moves an amount a hundredfold.
const JUMP: f64 = 50.0;

pub(super) fn check(kind: Kind, places: &Places, pairing: &Pairing, list: &List) -> Result<(), Problem> {
    let before = &pairing.before.rows;
    if kind.is_stock && (kind.is_whole || before.is_empty()) && places.iter().all(Option::is_none) {
        let fix = "Record the supplier's price list first, and check that both use the same codes";
        return Err(Problem::new("it holds only stock, and none of its rows is in the supplier's list", fix));
    }
    let lost = if kind.is_whole { pairing.gone().len() } else { 0 };
    if lost * 2 > before.len() && lost > 2 {
        let cause = format!("it lacks {lost} of the {} rows of the supplier's last list", before.len());
        return Err(Problem::new(cause, Fix::ForceList));
    }
    for amount in [Record::charged, Record::selling_price] {
        let jumps = places.iter().flatten().filter_map(|&at| jumps(&before[pairing.one(at)?], &list.rows[at], amount));
        let (jumped, all) = jumps.fold((0, 0), |(jumped, all), jumps| (jumped + usize::from(jumps), all + 1));
        if jumped * 3 > all {
            let cause =
                format!("{jumped} of its {all} prices rose or fell fiftyfold or more since the supplier's last list");
            return Err(Problem::new(cause, Fix::ForceList));
        }
    }
    Ok(())
}

/// `None` unless both rows have the amount.
fn jumps(old: &Record, new: &Record, amount: fn(&Record) -> Option<Money>) -> Option<bool> {
    let ratio = amount(new)?.ratio_to(amount(old)?)?.to_f64().filter(|ratio| *ratio > 0.0)?;
    let is_far = |ratio: f64| !(1.0 / JUMP..JUMP).contains(&ratio);
    // The same cost may now be stated by the hundred.
    let units = |row: &Record| f64::from(row.terms.price_unit.map_or(1, |units| units.get()));
    Some(is_far(ratio) && is_far(ratio * units(old) / units(new)))
}

impl Money {
    pub(in crate::supplier) fn ratio_to(self, before: Money) -> Option<rust_decimal::Decimal> {
        if self.is_comparable_to(before) { self.amount.checked_div(before.amount) } else { None }
    }
}
