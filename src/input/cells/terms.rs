//! The words and numbers that state a term: a unit, a discount, a tax rate, a smallest order.

use super::{
    label::meanings,
    looks,
    values::{self},
};
use crate::product::{
    DecimalMark, WrittenAmount,
    lexicon::Kind,
    title::{squash, unit_named},
};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use std::{num::NonZeroU32, sync::LazyLock};

const DOZEN: NonZeroU32 = NonZeroU32::new(12).unwrap();

/// The units come first, the smaller before the larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Word {
    Each,
    Case,
    Pack,
    Dozen,
    Hundred,
    Thousand,
    Of,
    Net,
    New,
    Used,
    Refurbished,
    Active,
    Discontinued,
    Exempt,
    No,
    Yes,
}

pub fn word(text: &str) -> Option<Word> {
    static WORDS: LazyLock<FxHashMap<String, Word>> =
        LazyLock::new(|| meanings(include_str!("../../../data/lexicon/terms.txt")));
    (!text.is_empty()).then(|| WORDS.get(&squash(text)).copied())?
}

/// A unit and a count, as in "CS", "Box of 12", "12/CS", "6 x 330 ml", "per 100" and "kg".
#[derive(Clone, Copy, Default)]
pub struct Packaging {
    pub word: Option<Word>,
    pub count: Option<NonZeroU32>,
    pub is_measure: bool,
}

impl Packaging {
    pub fn parse(cell: &str) -> Option<Packaging> {
        let is_measure = |text: &str| unit_named(text).is_some_and(|unit| unit.kind != Kind::Pack);
        let unit = word(cell).filter(|word| *word <= Word::Thousand);
        if unit.is_some() || is_measure(cell) {
            return Some(Packaging { word: unit, count: None, is_measure: unit.is_none() });
        }
        if let Some((count, each)) = cell.split_once(['x', 'X', '×', '*'])
            && let Ok(count) = count.trim().parse()
            && WrittenAmount::find(each).is_some_and(|each| is_measure(each.after))
        {
            return Some(Packaging { word: Some(Word::Case), count: Some(count), is_measure: false });
        }
        let written = WrittenAmount::find(cell)?;
        if is_measure(written.after) {
            // Cable is priced by the 100 metres and sold by the metre, but 100 g is one portion.
            let is_length = unit_named(written.after).is_some_and(|unit| unit.kind == Kind::Length);
            return Some(Packaging {
                count: if is_length { whole_number(written) } else { None },
                is_measure: true,
                word: None,
            });
        }
        let around = [written.before, written.after].into_iter().flat_map(|text| text.split([' ', '/', '(', ')']));
        let words: Vec<Word> =
            around.filter(|text| text.contains(char::is_alphabetic)).map(word).collect::<Option<_>>()?;
        let word = words.into_iter().filter(|word| *word != Word::Of).max();
        // "1 box" says no more than "box".
        let count = Some(whole_number(written)?).filter(|count| count.get() > 1 || word.is_none());
        Some(Packaging { word, count, is_measure: false })
    }

    /// The pieces that it stands for, if it says.
    pub fn pieces(self) -> Option<NonZeroU32> {
        let each = match self.word {
            Some(Word::Dozen) => DOZEN,
            Some(Word::Hundred) => NonZeroU32::new(100)?,
            Some(Word::Thousand) => NonZeroU32::new(1000)?,
            _ => return self.count,
        };
        each.checked_mul(self.count.unwrap_or(NonZeroU32::MIN))
    }
}

/// "1.000" is a thousand: no count has three decimals.
fn whole_number(written: WrittenAmount) -> Option<NonZeroU32> {
    let number = DecimalMark::BOTH.into_iter().filter_map(|mark| written.value(mark)).max()?;
    number.is_integer().then(|| NonZeroU32::new(number.try_into().ok()?))?
}

/// "35", "-35 %", or "30+5" for one discount after another.
pub fn percent(cell: &str) -> Option<Decimal> {
    if word(cell) == Some(Word::Net) {
        return Some(Decimal::ZERO);
    }
    let left = values::plain(cell).trim_start_matches(['-', '−']).split('+').try_fold(
        Decimal::ONE_HUNDRED,
        |left, step| {
            let step: Decimal = step.trim_matches([' ', '%']).replace(',', ".").parse().ok()?;
            (Decimal::ZERO..Decimal::ONE_HUNDRED).contains(&step).then(|| left - left * step / Decimal::ONE_HUNDRED)
        },
    )?;
    Some((Decimal::ONE_HUNDRED - left).normalize())
}

/// "19", "5,5 %", "0.07" or "exempt". No tax is below one percent, so a smaller number is a fraction.
pub fn tax_rate(cell: &str) -> Option<Decimal> {
    if word(cell) == Some(Word::Exempt) {
        return Some(Decimal::ZERO);
    }
    let number = if cell.contains('%') { cell.trim_matches(|c: char| !c.is_ascii_digit()) } else { cell };
    let number: Decimal = number.replace(',', ".").parse().ok()?;
    let rate = if number < Decimal::ONE && !cell.contains('%') { number * Decimal::ONE_HUNDRED } else { number };
    (Decimal::ZERO..Decimal::ONE_HUNDRED).contains(&rate).then(|| rate.normalize())
}

/// The 10 of "10", "10+", "10-49" and "ab 10 Stück".
pub fn min_order(cell: &str) -> Option<u32> {
    if cell.starts_with(['<', '≤']) {
        return Some(1);
    }
    let written = WrittenAmount::find(cell.split(['-', '–', '~']).next()?)?;
    // "1.000" is a thousand, but a database's "1.0000" and "0.5" are not.
    let number = DecimalMark::BOTH.into_iter().filter_map(|mark| written.value(mark)).max()?;
    number.ceil().try_into().ok()
}

pub fn says_discontinued(cell: &str) -> bool {
    !looks::has_digit(cell) && word(cell) == Some(Word::Discontinued)
}
