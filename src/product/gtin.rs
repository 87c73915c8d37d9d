//! Barcodes that mean the same thing in every company.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A spreadsheet that shows a code with an exponent keeps only its first six digits.
const ROUNDED_TO: u64 = 1_000_000;

/// A global trade item number with a valid check digit. Its 8, 12, 13 and 14-digit spellings are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Gtin(u64);

impl Gtin {
    /// Every barcode in a cell. Placeholders, in-store and coupon codes and scientific notation yield nothing.
    ///
    /// An 8-digit code that is valid both as EAN-8 and as UPC-E yields both readings.
    pub fn parse_all(cell: &str) -> Vec<Gtin> {
        let mut found: Vec<Gtin> = WrittenBarcode::all_in(cell).flat_map(WrittenBarcode::gtins).collect();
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
}

impl fmt::Display for Gtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.0 < 100_000_000 { 8 } else { 13 };
        write!(f, "{:0width$}", self.0)
    }
}

/// The digits of a code in a barcode's cell, before anything is known about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrittenBarcode {
    number: u64,
    length: usize,
    /// It ends in an X, which `number` holds as a zero.
    ends_in_ten: bool,
    hyphens: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BarcodeCheck {
    Passed,
    Failed,
    Placeholder,
}

impl WrittenBarcode {
    pub const LONGEST: usize = 14;
    pub const ISBN_LENGTH: usize = 10;
    const SHORTEST: usize = 8;

    pub fn all_in(cell: &str) -> impl Iterator<Item = WrittenBarcode> {
        let whole = WrittenBarcode::parse(cell);
        let mut parts = Vec::new();
        if whole.is_none() && !is_scientific(cell) {
            for part in cell.split([',', ';', '|', '/', '\n']) {
                match WrittenBarcode::parse(part) {
                    Some(code) => parts.push(code),
                    None => parts.extend(part.split(' ').filter_map(WrittenBarcode::parse)),
                }
            }
        }
        whole.into_iter().chain(parts)
    }

    fn parse(text: &str) -> Option<WrittenBarcode> {
        let text = text.trim().trim_start_matches('\'');
        let mut code = WrittenBarcode { number: 0, length: 0, ends_in_ten: false, hyphens: 0 };
        for byte in text.strip_suffix(".0").unwrap_or(text).bytes() {
            match byte {
                b' ' => {}
                b'-' => code.hyphens += 1,
                _ if code.length == Self::LONGEST || code.ends_in_ten => return None,
                b'0'..=b'9' => {
                    (code.number, code.length) = (code.number * 10 + u64::from(byte - b'0'), code.length + 1)
                }
                b'X' | b'x' if code.length + 1 == Self::ISBN_LENGTH => {
                    (code.number, code.length, code.ends_in_ten) = (code.number * 10, Self::ISBN_LENGTH, true);
                }
                _ => return None,
            }
        }
        // Spreadsheets drop a UPC's leading zeros, so a code may have 10 or 11 digits.
        (code.length == Self::SHORTEST || code.length >= Self::ISBN_LENGTH).then_some(code)
    }

    /// Whether a spreadsheet has rounded the cell's code: 4.00638E+12, or 4006380000000 once that is saved again.
    pub fn is_damaged(cell: &str) -> bool {
        let is_rounded =
            |code: WrittenBarcode| code.length >= 12 && code.number > 0 && code.number.is_multiple_of(ROUNDED_TO);
        is_scientific(cell) || (cell.ends_with("000") && WrittenBarcode::parse(cell).is_some_and(is_rounded))
    }

    pub fn len(self) -> usize {
        self.length
    }

    /// The numbers that it may stand for and whose check digit is right.
    fn readings(self) -> impl Iterator<Item = u64> {
        let expanded = (self.length == Self::SHORTEST).then(|| expand_upc_e(self.number)).flatten();
        let numbers = [if self.ends_in_ten { None } else { Some(self.number) }, expanded];
        numbers.into_iter().flatten().filter(|number| check_digit(number / 10) == number % 10)
    }

    pub fn gtins(self) -> impl Iterator<Item = Gtin> {
        self.readings().filter(|number| !is_restricted(*number) && !is_placeholder(*number)).map(Gtin)
    }

    pub fn check(self) -> BarcodeCheck {
        match self.readings().next() {
            _ if is_placeholder(self.number) => BarcodeCheck::Placeholder,
            Some(_) => BarcodeCheck::Passed,
            None => BarcodeCheck::Failed,
        }
    }

    /// The ISBN-13 of a valid ISBN-10.
    pub fn as_isbn(self) -> Option<WrittenBarcode> {
        const BOOKLAND: u64 = 978_000_000_000;
        let weighed = (0..Self::ISBN_LENGTH as u32).map(|at| self.number / 10_u64.pow(at) % 10 * u64::from(at + 1));
        let is_valid = self.length == Self::ISBN_LENGTH
            && (weighed.sum::<u64>() + 10 * u64::from(self.ends_in_ten)).is_multiple_of(11)
            && !is_placeholder(self.number);
        let body = BOOKLAND + self.number / 10;
        is_valid.then(|| WrittenBarcode {
            number: body * 10 + check_digit(body),
            length: 13,
            ends_in_ten: false,
            hyphens: 0,
        })
    }

    pub fn is_spelled_as_isbn(self) -> bool {
        self.ends_in_ten || self.hyphens == 3
    }

    /// Appends the digits, with the zeros that were written before them.
    pub fn write_to(self, text: &mut String) {
        let mut digits = [0; Self::LONGEST];
        digits[..self.length].iter_mut().rev().fold(self.number, |rest, digit| {
            *digit = b'0' + (rest % 10) as u8;
            rest / 10
        });
        text.extend(digits[..self.length].iter().copied().map(char::from));
    }
}

fn is_scientific(cell: &str) -> bool {
    let is_exponent = |run: &[u8]| matches!(run, [b'0'..=b'9', b'e' | b'E', b'+' | b'0'..=b'9']);
    cell.as_bytes().windows(3).any(is_exponent)
}

fn check_digit(mut body: u64) -> u64 {
    let mut sum = 0;
    while body > 0 {
        let pair = body % 100;
        (sum, body) = (sum + pair % 10 * 3 + pair / 10, body / 100);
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

/// For use inside one company, or a coupon.
fn is_restricted(number: u64) -> bool {
    if number < 100_000_000 {
        matches!(number / 10_000_000, 0 | 2)
    } else {
        matches!(number / 100_000_000_000 % 100, 2 | 4 | 5 | 20..=29 | 98 | 99)
    }
}

/// One digit repeated, digits that count up, or a number whose tail a spreadsheet rounded to zeros.
fn is_placeholder(number: u64) -> bool {
    let body = number / 10;
    let steps = || std::iter::successors(Some(body), |rest| Some(rest / 10)).take_while(|rest| *rest >= 10);
    steps().all(|rest| rest % 10 == rest / 10 % 10)
        || steps().all(|rest| rest % 10 == (rest / 10 + 1) % 10)
        || number.is_multiple_of(ROUNDED_TO)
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
            "1000233",
            "9901234567899",
            "512345678900",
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
