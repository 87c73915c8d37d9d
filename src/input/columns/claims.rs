//! Weighs what each header says against the cells beneath it.

use super::sample::Sample;
use crate::input::{
    Field,
    cells::{
        dates::{self, WrittenDate},
        label::{Label, Qualifier},
        looks,
        terms::{Packaging, Word, min_order, percent, tax_rate, word},
        values,
    },
};
use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

/// A header is not believed if fewer of its cells than this can be what it says.
const LEAST_SUITABLE: f32 = 0.5;
/// Up to this rank, a header means the name and nothing else.
const PLAIN_NAME: usize = 1;

/// A header's claim to a field. The fields compare in their order, and the least claim is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    is_not_name: bool,
    pub is_blank: bool,
    /// Yes and no where another column may have counts, or codes where another may have names.
    is_poor: bool,
    is_before_discount: bool,
    rank: usize,
    /// A cost is without tax, and a retail price with it.
    has_other_tax: bool,
    pub field: Field,
    pub column: usize,
}

impl Claim {
    /// Whether nothing but their columns tells the two apart.
    pub fn ties_with(self, other: Claim) -> bool {
        other == Claim { column: other.column, ..self }
    }
}

/// The claims that the cells bear out, best first. In a shop's export, only whole headers add to its dialect.
pub fn claims(labels: &[Label], sample: &Sample, is_export: bool) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (column, label) in labels.iter().enumerate() {
        for &(rank, field) in &label.fields {
            let is_sure = rank < Label::INSIDE;
            let share = sample.share(column, |cell| suits(cell, field, rank));
            let is_believed = match field {
                Field::Name if is_export => rank <= PLAIN_NAME,
                _ if is_export && (!is_sure || field.is_term() || field == Field::Price) => false,
                Field::Name if rank <= PLAIN_NAME => true,
                Field::Discount => holds_percents(label, sample, column),
                Field::TaxRate => holds_tax_rates(label, rank, sample, column),
                // A header that may be a date or an amount is no date for having nothing under it.
                Field::ValidFrom | Field::ValidTo | Field::PromoFrom | Field::PromoTo | Field::Arrival => {
                    holds_dates(sample, column)
                }
                Field::PromoCost | Field::MinPrice if sample.holds_flags(column) => false,
                // One known word shows what the column is, and its other words get reported.
                Field::Status | Field::Condition | Field::Unit => share != Some(0.0),
                _ if field.is_amount() && !is_sure && sample.len() > 1 && sample.holds_flags(column) => false,
                _ => share.is_none_or(|share| share >= LEAST_SUITABLE),
            };
            if !is_believed {
                continue;
            }
            claims.push(Claim {
                is_not_name: field != Field::Name,
                is_blank: if field.is_amount() { sample.is_blank(column) } else { share.is_none() },
                is_poor: match field {
                    Field::Stock => !is_sure && sample.holds_flags(column),
                    Field::Name => rank > 0 && share < Some(LEAST_SUITABLE),
                    _ => false,
                },
                is_before_discount: !(field == Field::Cost && label.says(Qualifier::AfterDiscount)),
                has_other_tax: field == if label.may_include_tax() { Field::Cost } else { Field::Retail },
                rank,
                field,
                column,
            });
        }
    }
    let is_of_case = |claim: &Claim| labels[claim.column].says(Qualifier::Case);
    let has = |field| claims.iter().any(|claim| claim.field == field && !claim.is_blank && !is_of_case(claim));
    let (has_price, has_cost) = (has(Field::Price), has(Field::Cost));
    // Either would turn the plain price into something that it is not.
    claims.retain(|claim| match claim.field {
        Field::Retail => !(claim.is_blank && has_price),
        Field::Price => !(is_of_case(claim) && has_cost),
        _ => true,
    });
    claims.sort_unstable();
    claims
}

/// Whether a cell can hold a field. A header that is sure of itself is not doubted: its bad values get reported.
fn suits(cell: &str, field: Field, rank: usize) -> bool {
    const FEWEST_BARCODE_DIGITS: usize = 4;
    const LONGEST_SPACED_CODE: usize = 30;
    match field {
        Field::Name => looks::is_wordy(cell),
        Field::Barcode => cell.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_BARCODE_DIGITS,
        _ if field.is_term() => suits_term(cell, field),
        _ if rank == 0 => true,
        Field::Sku | Field::Mpn => {
            let has_words = cell
                .split(' ')
                .filter(|word| word.chars().all(char::is_alphabetic) && word.contains(char::is_lowercase))
                .count()
                > 1;
            !cell.contains(' ') || looks::has_digit(cell) && cell.len() < LONGEST_SPACED_CODE && !has_words
        }
        Field::Cost | Field::Retail | Field::Price => looks::is_amount(cell),
        Field::Stock => looks::is_stock(cell),
        Field::Image => cell.contains('/'),
        _ => true,
    }
}

/// One written date shows what a column is. Counts of days do so only if it has nothing else: "To" may be a quantity.
fn holds_dates(sample: &Sample, column: usize) -> bool {
    let is_serial = |cell: &str| dates::serial(cell).is_some();
    let is_written = |cell: &str| !is_serial(cell) && WrittenDate::all_in(&values::plain(cell)).is_some();
    let limits = || sample.cells(column).filter(|cell| !dates::is_open(cell));
    limits().any(is_written) || (limits().next().is_some() && limits().all(is_serial))
}

/// Under a bare "Discount", 2.50 may as well be money.
fn holds_percents(label: &Label, sample: &Sample, column: usize) -> bool {
    let is_percent = |cell: &str| {
        percent(cell)
            .is_some_and(|value| label.says(Qualifier::Percent) || cell.contains(['%', '+']) || value.is_integer())
    };
    label.currency.is_none() && (label.says(Qualifier::Percent) || sample.plainly(column, is_percent))
}

/// Under a bare "VAT" stand amounts and codes too. Rates are few, and are numbers that some country has.
fn holds_tax_rates(label: &Label, rank: usize, sample: &Sample, column: usize) -> bool {
    const MOST_RATES: usize = 6;
    /// In tenths of a percent. Below them, 1 to 3 are codes.
    const USUAL: std::ops::RangeInclusive<u32> = 40..=280;
    const ODD: [u32; 7] = [0, 21, 25, 26, 38, 77, 81];
    let is_rate = |cell: &str| {
        let tenths = tax_rate(cell).map(|rate| rate * Decimal::TEN).filter(Decimal::is_integer);
        let tenths = tenths.and_then(|tenths| u32::try_from(tenths).ok());
        tenths.is_some_and(|tenths| {
            cell.contains('%') || ODD.contains(&tenths) || USUAL.contains(&tenths) && tenths % 5 == 0
        })
    };
    if rank == 0 || label.says(Qualifier::Percent) {
        return sample.share(column, |cell| tax_rate(cell).is_some()).is_none_or(|share| share > 0.0);
    }
    let rates: FxHashSet<&str> = sample.cells(column).collect();
    rates.len() <= MOST_RATES
        && rates.iter().all(|cell| is_rate(cell))
        && !rates.iter().all(|cell| looks::is_zero(cell))
}

fn suits_term(cell: &str, field: Field) -> bool {
    match field {
        Field::Unit => Packaging::parse(cell).is_some() && cell.contains(char::is_alphabetic),
        Field::CaseQuantity | Field::Multipack => looks::has_digit(cell),
        Field::PriceUnit => Packaging::parse(&values::plain(cell)).is_some() || cell == "0",
        Field::MinQuantity => min_order(&values::plain(cell)).is_some(),
        Field::PromoCost | Field::MinPrice => looks::is_amount(cell),
        // The Russian no is folded to "net".
        Field::TaxIncluded => matches!(word(cell), Some(Word::Yes | Word::No | Word::Net)),
        Field::Condition => matches!(word(cell), Some(Word::New | Word::Used | Word::Refurbished)),
        Field::Status => matches!(word(cell), Some(Word::Active | Word::Discontinued)),
        _ => true,
    }
}
