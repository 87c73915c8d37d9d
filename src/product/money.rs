//! Amounts of money, and numbers as people write them.

use super::Currency;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};
use std::fmt;

/// No price or count is larger, and sums and products of smaller ones cannot overflow.
const MOST_WHOLE_DIGITS: u32 = 14;

/// An exact amount, with its currency where the file names one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    /// The amount, with the decimal places that the file gave it.
    pub amount: Decimal,
    /// The currency, if stated.
    pub currency: Option<Currency>,
}

impl Money {
    /// The amount as a shop takes it: with just the decimals of its currency.
    pub fn rounded(self) -> Money {
        let decimals = self.currency.map_or(Currency::USUAL_DECIMALS, Currency::decimals);
        let mut amount = self.amount.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero);
        amount.rescale(decimals);
        Money { amount, ..self }
    }

    /// The money that this many cents are.
    pub(crate) fn of_cents(mut self) -> Option<Money> {
        self.amount.set_scale(self.amount.scale() + 2).ok()?;
        Some(self)
    }

    /// Whether the two amounts can be compared: no stated currencies disagree.
    pub fn is_comparable_to(self, other: Money) -> bool {
        self.currency.zip(other.currency).is_none_or(|(ours, theirs)| ours.may_be(theirs))
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.amount)?;
        self.currency.map_or(Ok(()), |currency| write!(f, " {}", currency.as_str()))
    }
}

/// The mark between whole units and their fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    /// `1,234.50`
    #[strum(serialize = ".", serialize = "point")]
    Point,
    /// `1.234,50`
    #[strum(serialize = ",", serialize = "comma")]
    Comma,
}

impl DecimalMark {
    pub(crate) const BOTH: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

    fn as_char(self) -> char {
        match self {
            DecimalMark::Point => '.',
            DecimalMark::Comma => ',',
        }
    }
}

/// A number with the text around it, before the decimal mark of its column is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrittenAmount<'a> {
    digits: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> WrittenAmount<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        let mut start = text.bytes().position(|byte| byte.is_ascii_digit())?;
        let end = text.bytes().rposition(|byte| byte.is_ascii_digit())? + 1;
        if (start, end) == (0, text.len()) {
            return Some(WrittenAmount { digits: text, before: "", after: "" });
        }
        // The point of ".99" belongs to the number; that of "Rs.99" does not.
        if text[..start].strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic)) {
            start -= 1;
        }
        let after =
            text[end..].trim_end_matches("each").trim_end_matches("/ea").trim_start_matches(['.', ',', '-', '–']);
        let before = text[..start].trim().trim_start_matches('\'');
        Some(WrittenAmount { digits: &text[start..end], before, after: after.trim() })
    }

    /// The value, if the digits are grouped as a number with that decimal mark can be.
    pub fn value(self, mark: DecimalMark) -> Option<Decimal> {
        self.ungrouped_value(mark).or_else(|| self.grouped_value(mark))
    }

    /// Whether it is a number with a decimal point, and whether with a comma.
    pub fn allowed_marks(self) -> (bool, bool) {
        // No group of thousands has two digits at the end.
        let may_be =
            |mark, other| self.digits.as_bytes().iter().nth_back(2) != Some(other) && self.value(mark).is_some();
        (may_be(DecimalMark::Point, &b','), may_be(DecimalMark::Comma, &b'.'))
    }

    /// The usual case, in one pass.
    fn ungrouped_value(self, mark: DecimalMark) -> Option<Decimal> {
        let (mut mantissa, mut point) = (0_i64, None);
        for (at, byte) in self.digits.bytes().enumerate() {
            match byte {
                b'0'..=b'9' if at < MOST_WHOLE_DIGITS as usize => mantissa = mantissa * 10 + i64::from(byte - b'0'),
                _ if char::from(byte) == mark.as_char() && point.is_none() => point = Some(at),
                _ => return None,
            }
        }
        Some(Decimal::new(mantissa, point.map_or(0, |at| self.digits.len() - at - 1) as u32))
    }

    fn grouped_value(self, mark: DecimalMark) -> Option<Decimal> {
        let (whole, fraction) = self.digits.split_once(mark.as_char()).unwrap_or((self.digits, ""));
        let groups = || whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']);
        let last = groups().count() - 1;
        let is_grouped_well = last == 0
            || groups().enumerate().all(|(at, group)| match at {
                0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
                // India groups by two above the thousands.
                _ => group.len() == 3 || (group.len() == 2 && at < last),
            });
        let mut digits = groups().flat_map(str::bytes).chain(fraction.bytes());
        let mantissa = digits.try_fold(0_i128, |sum, digit| {
            digit.is_ascii_digit().then(|| sum.checked_mul(10)?.checked_add(i128::from(digit - b'0')))?
        })?;
        let value = Decimal::try_from_i128_with_scale(mantissa, u32::try_from(fraction.len()).ok()?).ok()?;
        (is_grouped_well && value < Decimal::from(10_u64.pow(MOST_WHOLE_DIGITS))).then_some(value)
    }

    /// The amount as money, if nothing but a currency stands around it.
    pub fn money(self, mark: DecimalMark) -> Option<Money> {
        let Some(amount) = self.value(mark) else { return self.money_around_sign(mark) };
        let mut currency = None;
        for text in [self.before, self.after].into_iter().filter(|text| !text.is_empty()) {
            let Some(named) = Currency::parse(text) else { return self.cents(amount) };
            // In "$5 CAD" and "USD 5 $" the code says more than the sign.
            currency = currency.filter(|earlier: &Currency| earlier.is_code() && !named.is_code()).or(Some(named));
        }
        Some(Money { amount, currency })
    }

    /// "12€50".
    fn money_around_sign(self, mark: DecimalMark) -> Option<Money> {
        let (rest, cents) = self.digits.split_at_checked(self.digits.len().checked_sub(2)?)?;
        let whole = WrittenAmount::find(rest)?;
        if !self.before.is_empty() || !self.after.is_empty() || whole.after.contains(char::is_alphabetic) {
            return None;
        }
        let currency = Currency::parse(whole.after)?;
        let amount =
            whole.value(mark).filter(|amount| amount.scale() == 0)? + Decimal::new(cents.parse::<u8>().ok()?.into(), 2);
        Some(Money { amount, currency: Some(currency) })
    }

    /// "85p". Nobody writes whole pounds so, but some write roubles with a Latin p.
    fn cents(self, amount: Decimal) -> Option<Money> {
        let currency = Currency::of_cents(self.after)?;
        (self.before.is_empty() && amount < Decimal::ONE_HUNDRED)
            .then_some(Money { amount, currency: Some(currency) })?
            .of_cents()
    }
}

#[cfg(test)]
mod tests {
    use super::{DecimalMark::*, *};

    fn read(text: &str, mark: DecimalMark) -> Option<String> {
        Some(WrittenAmount::find(text)?.money(mark)?.to_string())
    }

    #[test]
    fn amounts_are_read_with_their_currency() {
        let cases = [
            ("$1,234.50", Point, "1234.50 $"),
            ("1.234,50 €", Comma, "1234.50 EUR"),
            ("1 234,5 руб.", Comma, "1234.5 RUB"),
            ("CHF 1'234.-", Point, "1234 CHF"),
            ("Rs.1,23,456", Point, "123456 INR"),
            ("12€50", Comma, "12.50 EUR"),
            ("85p", Point, "0.85 GBP"),
            ("CAD 5 $", Point, "5 CAD"),
            (".99", Point, "0.99"),
        ];
        for (text, mark, expected) in cases {
            assert_eq!(read(text, mark).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_is_no_price_is_refused() {
        for text in ["12,50", "10-12", "-5", "5 for 10", "1.2.3", "0,500", "1.2E+3", "(5.00)", "1200p", "12€5"] {
            assert_eq!(read(text, Point), None, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn the_quick_reading_agrees_with_the_full_one(text in "[0-9.,]{1,18}") {
            for (written, mark) in WrittenAmount::find(&text).into_iter().flat_map(|found| [(found, Point), (found, Comma)]) {
                let (point, comma) = written.allowed_marks();
                proptest::prop_assert_eq!(if mark == Point { point } else { comma }, written.value(mark).is_some());
                let spelled = |value: Option<Decimal>| value.map(|value| value.to_string());
                proptest::prop_assert_eq!(spelled(written.value(mark)), spelled(written.grouped_value(mark)));
            }
        }
    }
}
