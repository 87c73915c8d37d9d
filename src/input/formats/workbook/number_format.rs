//! What only a workbook's number format says about a cell.

use crate::product::Currency;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct NumberFormat {
    pub currency: Option<Currency>,
    /// Zeros fill a whole number up to so many digits.
    pub digits: usize,
    pub is_percent: bool,
}

impl NumberFormat {
    /// Reads a code such as `00000`, `0%`, `#,##0.00 "zł"` or `[$€-407] 0.00`.
    pub fn parse(code: &str) -> NumberFormat {
        const MOST_DIGITS: usize = 32;
        let code = code.split(';').next().unwrap_or_default().replace('\\', "");
        let (mut literals, mut pattern) = (Vec::new(), String::new());
        for (at, part) in code.split('"').enumerate() {
            if at % 2 == 1 {
                literals.push(part);
                continue;
            }
            for (at, part) in part.split(['[', ']']).enumerate() {
                if at % 2 == 0 {
                    pattern.push_str(part);
                } else {
                    literals.extend(part.strip_prefix('$').and_then(|sign| sign.split('-').next()));
                }
            }
        }
        // What follows an underscore only takes up its width.
        let pattern: String =
            pattern.split('_').enumerate().flat_map(|(at, part)| part.chars().skip(at.min(1))).collect();
        let bare = pattern.split(['#', '0', ',', '.', '*', ' ', '-', '(', ')', '?']);
        NumberFormat {
            currency: literals.into_iter().chain(bare).find_map(Currency::parse),
            digits: if code.bytes().all(|byte| byte == b'0') { code.len().min(MOST_DIGITS) } else { 0 },
            is_percent: pattern.contains('%'),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_currency_counts_where_it_is_shown() {
        let cases = [
            (r#"#,##0.00\ "zł";[Red]-#,##0.00"#, Some("PLN")),
            ("[$€-407] 0.00", Some("EUR")),
            (r#"_("$"* #,##0.00_)"#, Some("$")),
            (r"£#,##0", Some("GBP")),
            (r"#,##0.00\ _€", None),
            ("[$-409]0.00", None),
            ("General", None),
        ];
        for (code, expected) in cases {
            assert_eq!(NumberFormat::parse(code).currency.map(Currency::as_str), expected, "{code}");
        }
    }
}
