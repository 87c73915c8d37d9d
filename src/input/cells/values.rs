//! Cells into typed values.

use super::grid::Row;
use crate::product::{
    DecimalMark::{self, Comma, Point},
    WrittenAmount,
    lexicon::{CellWord, Kind, Unit, cell_word},
    title::unit_named,
};
use rayon::prelude::*;
use rust_decimal::{Decimal, prelude::FromPrimitive};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Why a cell gave no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadValue {
    Unreadable,
    /// "1,234" or "1.234", with nothing to say which mark is the decimal one.
    Undecidable,
}

/// The decimal mark that all the telling cells of a column agree on.
pub fn column_mark<'a>(rows: impl ParallelIterator<Item = Row<'a>>, column: usize) -> Option<DecimalMark> {
    let cells = rows.filter(|row| !row.is_typed(column)).map(|row| row.cell(column));
    let cells = cells.filter(|cell| !cell.bytes().all(|byte| byte.is_ascii_digit()));
    let written = cells.filter_map(WrittenAmount::find);
    let readings = written.map(|written| written.allowed_marks());
    match readings.reduce(
        || (true, true),
        |all, cell| if cell == (false, false) { all } else { (all.0 && cell.0, all.1 && cell.1) },
    ) {
        (true, false) => Some(Point),
        (false, true) => Some(Comma),
        _ => None,
    }
}

/// Reads a cell with whichever decimal mark it allows; `mark` decides where it allows both.
pub fn number<T: PartialEq>(
    row: Row,
    column: usize,
    mark: Option<DecimalMark>,
    parse: impl Fn(&str, DecimalMark) -> Option<T>,
) -> Result<Option<T>, BadValue> {
    let cell = row.cell(column);
    if cell.is_empty() {
        return Ok(None);
    }
    let (cell, mark) = match plain_number(cell) {
        Some(plain) => (Cow::Owned(plain), Some(Point)),
        None => (plain_digits(cell), if row.is_typed(column) { Some(Point) } else { mark }),
    };
    let cell = &*cell;
    if let Some(value) = mark.and_then(|mark| parse(cell, mark)) {
        return Ok(Some(value));
    }
    match (parse(cell, Point), parse(cell, Comma)) {
        (Some(point), Some(comma)) if point != comma => Err(BadValue::Undecidable),
        (None, None) if cell_word(cell) == Some(CellWord::Nothing) => Ok(None),
        (point, comma) => point.or(comma).map(Some).ok_or(BadValue::Unreadable),
    }
}

/// A number without an exponent, and in ASCII digits.
pub fn plain(cell: &str) -> Cow<'_, str> {
    plain_number(cell).map_or_else(|| plain_digits(cell), Cow::Owned)
}

/// Full-width and Arabic digits as ASCII ones.
fn plain_digits(cell: &str) -> Cow<'_, str> {
    let plain = |c: char| match c {
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from(b'0' + (c as u32 & 0xf) as u8),
        '\u{66b}' => '.',
        '\u{66c}' => '\'',
        '−' => '-',
        _ => c,
    };
    let is_direction_mark = |c: &char| matches!(c, '\u{200e}' | '\u{200f}');
    if cell.is_ascii() { cell.into() } else { cell.nfkc().filter(|c| !is_direction_mark(c)).map(plain).collect() }
}

/// A spreadsheet's "#REF!", "#N/A" or "#NAME?".
pub fn is_error(cell: &str) -> bool {
    cell.starts_with('#') && cell_word(cell) == Some(CellWord::Error)
}

/// Words without HTML's entities. A spreadsheet's error is no text.
pub fn text(cell: &str) -> Cow<'_, str> {
    if !cell.contains('&') {
        return if is_error(cell) { "" } else { cell }.into();
    }
    match html_escape::decode_html_entities(cell) {
        // Feeds that escape what a shop has escaped already write "&amp;amp;".
        Cow::Owned(once) => html_escape::decode_html_entities(&once).replace('\u{a0}', " ").trim().to_owned().into(),
        unchanged => unchanged,
    }
}

/// "1.04E+01" as "10.4".
fn plain_number(cell: &str) -> Option<String> {
    cell.bytes()
        .any(|byte| byte.eq_ignore_ascii_case(&b'e'))
        .then(|| Decimal::from_scientific(&cell.replace(',', ".")).ok())?
        .map(|number| number.to_string())
}

/// A barcode cell, without the separators that a spreadsheet puts between the thousands of a number.
pub fn barcode(cell: &str) -> Cow<'_, str> {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return cell.into();
    }
    let groups = || cell.split([',', '.', ' ', '\'']);
    let is_grouped = groups().nth(2).is_some()
        && groups().enumerate().all(|(at, group)| group.len() == 3 || (at == 0 && group.len() < 3));
    // An exponent loses nothing if every digit stands before it.
    let digits = cell.bytes().take_while(|byte| !byte.eq_ignore_ascii_case(&b'e')).filter(u8::is_ascii_digit).count();
    match plain_number(cell).filter(|number| number.len() == digits) {
        Some(number) => number.into(),
        None if is_grouped => groups().collect(),
        None => plain_digits(identifier(cell)),
    }
}

/// A weight in the cell's own unit, else in its header's.
pub fn grams(cell: &str, mark: DecimalMark, header_unit: Option<Unit>) -> Option<Decimal> {
    let written = WrittenAmount::find(cell).filter(|written| written.before.is_empty())?;
    let unit = if written.after.is_empty() { header_unit } else { unit_named(written.after) };
    let factor = Decimal::from_f64(unit.filter(|unit| unit.kind == Kind::Weight)?.factor)?;
    Some(written.value(mark)?.checked_mul(factor)?.round_dp(3).normalize())
}

/// An identifier without what spreadsheets add to keep it text, or to make it a number.
pub fn identifier(cell: &str) -> &str {
    let is_digits = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unwrapped =
        cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).or(cell.strip_prefix('\'')).unwrap_or(cell);
    // Longer words for nothing, such as "on request", are said of prices.
    const LONGEST_NOTHING: usize = 4;
    if is_error(unwrapped) || unwrapped.len() <= LONGEST_NOTHING && cell_word(unwrapped) == Some(CellWord::Nothing) {
        return "";
    }
    unwrapped.strip_suffix(".0").filter(is_digits).unwrap_or(unwrapped)
}

/// A category's levels joined by " > ", whichever way the file separates them.
pub fn category_path<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut path = String::new();
    for part in parts.into_iter().filter(|part| !part.is_empty()).map(text) {
        path.reserve(part.len());
        for level in part.split(['>', '\\', '»']).map(str::trim).filter(|level| !level.is_empty()) {
            path.extend([if path.is_empty() { "" } else { " > " }, level]);
        }
    }
    path
}

/// The first of several addresses. A comma with no space or scheme after it is part of the address.
pub fn first_address(cell: &str) -> &str {
    if !cell.contains(['.', '/']) || cell_word(cell).is_some() {
        return "";
    }
    let end =
        [", ", ",http", "|", ";http", "; ", "\n", " http"].iter().filter_map(|separator| cell.find(separator)).min();
    cell[..end.unwrap_or(cell.len())].trim_end()
}
