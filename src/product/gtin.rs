//! Barcodes that mean the same thing in every company.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A global trade item number with a valid check digit. Its 8, 12, 13 and 14-digit spellings are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Gtin(u64);

impl Gtin {
    /// Every barcode in a cell. Placeholders, in-store codes and scientific notation yield nothing.
    ///
    /// An 8-digit code that is valid both as EAN-8 and as UPC-E yields both readings.
    pub fn parse_all(cell: &str) -> Vec<Gtin> {
        let mut found = Vec::new();
        if is_scientific(cell) {
            return found;
        }
        for part in cell.split([',', ';', '|', '/', '\n']) {
            let before = found.len();
            found.extend(readings(part));
            if found.len() == before && part.contains(' ') {
                found.extend(part.split(' ').filter(|code| code.len() >= 8).flat_map(readings));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether one is the code of a case or pallet of the other.
    pub fn is_other_packaging_of(self, other: Gtin) -> bool {
        const WITHOUT_LEVEL: u64 = 10_u64.pow(13);
        self != other && self.0 % WITHOUT_LEVEL / 10 == other.0 % WITHOUT_LEVEL / 10
    }

    pub(crate) fn number(self) -> u64 {
        self.0
    }

    fn checked(number: u64) -> Option<Gtin> {
        let is_evidence = check_digit(number / 10) == number % 10 && !is_in_store(number) && !is_placeholder(number);
        is_evidence.then_some(Gtin(number))
    }
}

impl fmt::Display for Gtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.0 < 100_000_000 { 8 } else { 13 };
        write!(f, "{:0width$}", self.0)
    }
}

fn is_scientific(cell: &str) -> bool {
    cell.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].eq_ignore_ascii_case(&b'e'))
}

fn readings(text: &str) -> impl Iterator<Item = Gtin> {
    let text = text.trim().trim_start_matches('\'');
    let digits = text.strip_suffix(".0").unwrap_or(text).bytes().filter(|byte| !matches!(byte, b' ' | b'-'));
    let parsed = digits.enumerate().try_fold((0, 0), |(_, number), (at, byte)| {
        (byte.is_ascii_digit() && at < 14).then(|| (at + 1, number * 10 + u64::from(byte - b'0')))
    });
    // Spreadsheets drop leading zeros, so a code may be shorter than any real length.
    let numbers = match parsed {
        Some((7 | 8, number)) => [Some(number), expand_upc_e(number)],
        Some((10.., number)) => [Some(number), None],
        _ => [None, None],
    };
    numbers.into_iter().flatten().filter_map(Gtin::checked)
}

fn check_digit(mut body: u64) -> u64 {
    let (mut sum, mut weight) = (0, 3);
    while body > 0 {
        sum += body % 10 * weight;
        (body, weight) = (body / 10, 4 - weight);
    }
    (10 - sum % 10) % 10
}

fn expand_upc_e(code: u64) -> Option<u64> {
    let (system, digits, last, check) = (code / 10_000_000, code / 100 % 100_000, code / 10 % 10, code % 10);
    let body = match last {
        0..=2 => digits / 1000 * 100_000_000 + last * 10_000_000 + digits % 1000,
        3 => digits / 100 * 10_000_000 + digits % 100,
        4 => digits / 10 * 1_000_000 + digits % 10,
        _ => digits * 100_000 + last,
    };
    (system <= 1).then_some(system * 100_000_000_000 + body * 10 + check)
}

fn is_in_store(number: u64) -> bool {
    if number < 100_000_000 {
        matches!(number / 10_000_000, 0 | 2)
    } else {
        matches!(number / 100_000_000_000 % 100, 2 | 4 | 20..=29)
    }
}

/// One digit repeated, digits that count up, or a number whose tail a spreadsheet rounded to zeros.
fn is_placeholder(number: u64) -> bool {
    let body = number / 10;
    let steps = || std::iter::successors(Some(body), |rest| Some(rest / 10)).take_while(|rest| *rest >= 10);
    steps().all(|rest| rest % 10 == rest / 10 % 10)
        || steps().all(|rest| rest % 10 == (rest / 10 + 1) % 10)
        || number.is_multiple_of(1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_number_are_equal() {
        let upc = Gtin::parse_all("042100005264");
        assert_eq!(upc.len(), 1);
        for spelling in
            ["42100005264", "0042100005264", "'00042100005264", "0 42100 00526 4", "42100005264.0", "04252614"]
        {
            assert_eq!(Gtin::parse_all(spelling), upc, "{spelling}");
        }
    }

    #[test]
    fn codes_that_prove_nothing_are_dropped() {
        let codes = [
            "",
            "0000000000000",
            "123456789012",
            "9999999999994",
            "2001234567893",
            "4.00638E+12",
            "4006381333932",
            "12345",
        ];
        for code in codes {
            assert_eq!(Gtin::parse_all(code), [], "{code}");
        }
    }

    #[test]
    fn a_cell_may_hold_several() {
        assert_eq!(Gtin::parse_all("4006381333931; 042100005264").len(), 2);
        assert_eq!(Gtin::parse_all("4006381333931 042100005264").len(), 2);
    }

    #[test]
    fn a_case_is_related_to_its_unit_but_not_equal() {
        let (unit, case) = (Gtin::parse_all("4006381333931")[0], Gtin::parse_all("14006381333938")[0]);
        assert!(case.is_other_packaging_of(unit) && case != unit);
    }
}
