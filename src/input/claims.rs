//! Weighs what each header says against the cells beneath it.

use super::{
    Field,
    label::{Label, Qualifier},
    sample::{self, Sample},
    terms,
};

/// A header is not believed if fewer of its cells than this can be what it says.
const LEAST_SUITABLE: f32 = 0.5;
/// Up to this rank, a header means the name and nothing else.
const PLAIN_NAME: usize = 1;

/// A header's claim to a field. The fields compare in their order, and the least claim is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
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
pub(super) fn claims(labels: &[Label], sample: &Sample, is_export: bool) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (column, label) in labels.iter().enumerate() {
        for &(rank, field) in &label.fields {
            let is_sure = rank < Label::INSIDE;
            let share = sample.share(column, |cell| suits(cell, field, rank));
            let is_believed = match field {
                Field::Name if is_export => rank <= PLAIN_NAME,
                _ if is_export && (!is_sure || field.is_term() || field == Field::Price) => false,
                Field::Name if rank <= PLAIN_NAME => true,
                Field::Discount => terms::holds_percents(label, sample, column),
                Field::TaxRate => terms::holds_tax_rates(label, rank, sample, column),
                // A header that may be a date or an amount is no date for having nothing under it.
                Field::ValidFrom | Field::ValidTo | Field::PromoFrom | Field::PromoTo => share > Some(0.0),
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
        Field::Name => sample::is_wordy(cell),
        Field::Barcode => cell.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_BARCODE_DIGITS,
        _ if field.is_term() => terms::suits(cell, field),
        _ if rank == 0 => true,
        Field::Sku | Field::Mpn => {
            let has_words = cell
                .split(' ')
                .filter(|word| word.chars().all(char::is_alphabetic) && word.contains(char::is_lowercase))
                .count()
                > 1;
            !cell.contains(' ') || sample::has_digit(cell) && cell.len() < LONGEST_SPACED_CODE && !has_words
        }
        Field::Cost | Field::Retail | Field::Price => sample::is_amount(cell),
        Field::Stock => sample::is_stock(cell),
        Field::Image => cell.contains('/'),
        _ => true,
    }
}
