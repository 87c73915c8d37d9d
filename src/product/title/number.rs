//! Reads one number, and the unit after it, from folded text.

use crate::product::{
    lexicon::{Entry, Kind, Lexicon, Unit},
    text::{is_letter, is_unspaced, word_id},
};

/// A number as written, with the unit that follows it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measure<'a> {
    pub whole: &'a str,
    /// The digits after the decimal mark, without trailing zeros.
    pub fraction: &'a str,
    /// The value of a fraction such as "1/2", which `whole` and `fraction` do not show.
    pub ratio: Option<f64>,
    pub unit: Option<(Unit, &'a str)>,
    /// Whether zeros follow the fraction, as in "6.10".
    pub is_padded: bool,
    /// The text after it.
    pub rest: &'a str,
    lexicon: &'static Lexicon,
}

impl<'a> Measure<'a> {
    /// `text` starts with a digit, or with the point of ".5".
    pub fn read(text: &'a str, lexicon: &'static Lexicon) -> Measure<'a> {
        let (whole, rest) = digits(text);
        let mut measure = Measure { whole, fraction: "", ratio: None, unit: None, is_padded: false, rest, lexicon };
        if let Some((ratio, rest)) = common_fraction(text) {
            (measure.ratio, measure.rest) = (Some(ratio), rest);
        } else if whole.len() <= 2
            && let Some((ratio, rest)) = rest.strip_prefix([' ', '-']).and_then(common_fraction)
        {
            (measure.ratio, measure.rest) = (Some(whole.parse().unwrap_or(0.0) + ratio), rest);
        } else if let Some((fraction, after)) =
            rest.strip_prefix(['.', ',']).map(digits).filter(|(digits, _)| !digits.is_empty())
        {
            (measure.fraction, measure.rest) = (fraction.trim_end_matches('0'), after);
            let may_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
            if may_be_thousands && unit(after, lexicon).map_or(rest.starts_with(','), |(unit, ..)| !unit.is_large) {
                (measure.whole, measure.fraction) = (&text[..text.len() - after.len()], "");
            }
            measure.is_padded = (1..fraction.len()).contains(&measure.fraction.len());
        } else if let Some(after) =
            rest.strip_prefix(" 000").filter(|after| whole.len() <= 3 && digits(after).0.is_empty())
        {
            (measure.whole, measure.rest) = (&text[..text.len() - after.len()], after);
        }
        measure
    }

    pub fn with_unit(self) -> Measure<'a> {
        match unit(self.rest, self.lexicon) {
            Some((unit, spelling, rest)) if self.whole.len() <= 9 => {
                Measure { unit: Some((unit, spelling)), rest, ..self }
            }
            _ => self,
        }
    }

    pub fn value(&self) -> f64 {
        let digits = self.whole.bytes().filter(u8::is_ascii_digit).chain(self.fraction.bytes().take(12));
        let scaled = digits.fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
        self.ratio.unwrap_or(scaled / 10_f64.powi(self.fraction.len().min(12) as i32))
    }

    /// Writes the number in its one plain spelling: "0,750" is "0.75", and so is "3/4".
    pub fn write(&self, text: &mut String) {
        if let Some(ratio) = self.ratio {
            return text.push_str(&(ratio as f32).to_string());
        }
        if self.whole.is_empty() {
            text.push('0');
        }
        text.extend(self.whole.chars().filter(char::is_ascii_digit));
        if !self.fraction.is_empty() {
            text.push('.');
            text.push_str(self.fraction);
        }
    }
}

pub(super) fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !byte.is_ascii_digit()).unwrap_or(text.len()))
}

pub(super) fn letters(text: &str) -> (&str, &str) {
    let ascii = text.bytes().position(|byte| !byte.is_ascii_lowercase()).unwrap_or(text.len());
    let other = text[ascii..].find(|c| !is_letter(c) || is_unspaced(c)).unwrap_or(text.len() - ascii);
    text.split_at(ascii + other)
}

/// "3/4", but not "205/55" or "24/7".
fn common_fraction(text: &str) -> Option<(f64, &str)> {
    let (above, rest) = digits(text);
    let (below, rest) = digits(rest.strip_prefix('/')?);
    let (above, below): (u8, u8) = (above.parse().ok()?, below.parse().ok()?);
    let is_reduced = above % 2 == 1 || below == 3;
    let is_common =
        above < below && is_reduced && matches!(below, 2 | 3 | 4 | 8 | 16 | 32 | 64) && !rest.starts_with('/');
    is_common.then(|| (f64::from(above) / f64::from(below), rest))
}

/// The lexicon's entry for the two words that start `text`, with the text after them.
pub(super) fn phrase<'a>(first: &str, rest: &'a str, lexicon: &Lexicon) -> Option<(Entry, &'a str)> {
    // Hebrew abbreviates with quotes inside the word.
    let quoted = || if first.is_ascii() { None } else { rest.strip_prefix('"').or(rest.strip_prefix("''")) };
    let (second, rest) = letters(rest.strip_prefix(". ").or_else(quoted).or(rest.strip_prefix([' ', '-', '.', '/']))?);
    (!second.is_empty()).then(|| (lexicon.look_up(word_id(&[first, second].concat())), rest))
}

/// The unit that starts `text`, its spelling, and the text after it.
pub(super) fn unit<'a>(text: &'a str, lexicon: &Lexicon) -> Option<(Unit, &'a str, &'a str)> {
    let start = text.strip_prefix([' ', '-']).unwrap_or(text);
    let touches = start.len() == text.len();
    for (sign, name) in [("%", "percent"), ("\"", "inch"), ("''", "inch"), ("\\\"", "inch")] {
        if let Some(rest) = start.strip_prefix(sign).filter(|rest| touches || !rest.starts_with(is_letter)) {
            return Some((lexicon.look_up(word_id(name)).unit?, "", rest));
        }
    }
    if start.starts_with(is_unspaced) {
        let mut ends =
            start.char_indices().take(2).map(|(at, c)| at + c.len_utf8()).collect::<Vec<_>>().into_iter().rev();
        return ends
            .find_map(|end| Some((lexicon.look_up(word_id(&start[..end])).unit?, &start[..end], &start[end..])));
    }
    let (mut word, mut rest) = letters(start);
    // The "x" of "40cmx60cm" is a sign.
    if word.len() > 1 && word.ends_with('x') && !digits(rest).0.is_empty() {
        (word, rest) = start.split_at(word.len() - 1);
    }
    if word.is_empty() {
        return None;
    }
    let entry = lexicon.look_up(word_id(word));
    if let Some((Entry { unit: Some(unit), .. }, rest)) =
        entry.starts_phrase.then(|| phrase(word, rest, lexicon)).flatten()
    {
        return Some((unit, word, rest));
    }
    // Letters with digits on both sides are part of a code: "5W30", "5W-30", "2in1".
    let after = if word.len() == 1 { rest.strip_prefix('-').unwrap_or(rest) } else { rest };
    let continues = !digits(after).0.is_empty() || (word.len() == 1 && !touches && after.len() < rest.len());
    let unit = entry.unit.filter(|unit| !continues && (touches || !unit.must_touch))?;
    // "20 tablets" is a pack of 20, and says what of too.
    Some(if matches!(entry.meaning, Some((Kind::Format, _))) { (unit, "", text) } else { (unit, word, rest) })
}
