//! What one cell looks like.

use super::values::{is_error, plain};
use crate::product::{DecimalMark, Gtin, Money, Stock, WrittenAmount, title::unit_named};

/// In characters. A longer text is a description.
const LONGEST_NAME: usize = 150;
/// One 8-digit number in five passes a check digit, so only longer ones show barcodes.
const SHORTEST_TELLING_BARCODE: usize = 11;

/// Empty, a zero or a dash: what a formula leaves in a row without a product.
pub fn is_blank(cell: &str) -> bool {
    cell.bytes().all(|byte| matches!(byte, b'0' | b'.' | b',' | b'-')) || is_error(cell)
}

pub fn has_digit(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn is_barcode(cell: &str) -> bool {
    cell.len() >= SHORTEST_TELLING_BARCODE && !Gtin::parse_all(cell).is_empty()
}

pub fn is_long(cell: &str) -> bool {
    cell.chars().nth(LONGEST_NAME).is_some() || cell.contains("</")
}

pub fn is_wordy(cell: &str) -> bool {
    let looks_like_code = !cell.contains(' ') && cell.is_ascii() && (has_digit(cell) || cell.contains("://"));
    cell.contains(char::is_alphabetic) && !looks_like_code
}

pub fn amount(cell: &str) -> Option<Money> {
    let cell = plain(cell);
    let written = WrittenAmount::find(&cell)?;
    DecimalMark::BOTH.into_iter().find_map(|mark| written.money(mark))
}

pub fn is_zero(cell: &str) -> bool {
    amount(cell).is_some_and(|money| money.amount.is_zero())
}

pub fn is_amount(cell: &str) -> bool {
    amount(cell).is_some()
}

pub fn is_stock(cell: &str) -> bool {
    DecimalMark::BOTH.into_iter().any(|mark| Stock::parse(&plain(cell), mark).is_some())
}

/// A number with a unit or a currency, and so no code.
pub fn is_measure(cell: &str) -> bool {
    let Some(written) = WrittenAmount::find(cell) else { return false };
    let has_unit = written.before.is_empty() && unit_named(written.after).is_some();
    DecimalMark::BOTH
        .into_iter()
        .any(|mark| written.money(mark).is_some() || (has_unit && written.value(mark).is_some()))
}
