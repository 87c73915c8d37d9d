//! What a column's header says that it holds.

use crate::{
    input::Field,
    product::{
        Currency,
        lexicon::{Kind, Unit, entries, list, sections},
        title::{fold, is_pack_unit, squash, unit_named},
    },
};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use std::{num::NonZeroU32, sync::LazyLock};
use unicode_normalization::UnicodeNormalization;

/// A longer text, in bytes or in words, is a sentence and not a header.
const LONGEST_HEADER: usize = 160;
const MOST_WORDS: usize = 8;
const WORDS_IN_PHRASE: usize = 3;
/// Shorter words end other words by chance, as "ean" ends "clean".
const SHORTEST_COMPOUND_END: usize = 5;
/// A larger number after a slash is a year.
const LARGEST_PRICE_UNIT: u32 = 1000;

/// The rank of cost words such as "net", which a retail price may carry too.
const WEAK_COST: usize = 3;

/// What a header says besides its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Qualifier {
    AfterDiscount,
    Net,
    Gross,
    WithTax,
    WithoutTax,
    Cents,
    Percent,
    Case,
    Piece,
    Per,
    Maker,
    Isbn,
    Option,
    Name,
    Value,
    First,
    Second,
    Third,
    List,
    Cubic,
    Quantity,
    From,
    Until,
    Validity,
    Promotion,
    Sale,
    Advertised,
    NotOnHand,
    Count,
    Warehouse,
    Region,
}

#[derive(Default)]
struct Lexicon {
    whole: FxHashMap<String, Vec<(usize, Field)>>,
    inside: FxHashMap<String, Vec<(usize, Field)>>,
    axes: FxHashMap<String, &'static str>,
    qualifiers: FxHashMap<String, Vec<Qualifier>>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    for (meaning, spellings) in entries(include_str!("../../../data/lexicon/qualifiers.txt")) {
        for spelling in list(spellings) {
            lexicon.qualifiers.entry(squash(spelling)).or_default().extend(meaning.parse::<Qualifier>());
        }
    }
    let (mut rank, mut previous) = (0, "");
    for (section, head, spellings) in sections(include_str!("../../../data/lexicon/columns.txt")) {
        let continued = head.strip_prefix("+ ");
        let is_same_section = std::mem::replace(&mut previous, section) == section;
        rank = if is_same_section { rank + usize::from(continued.is_none()) } else { 0 };
        let field = section.parse().unwrap_or(Field::Other);
        if field == Field::Option {
            lexicon.axes.extend(list(spellings).map(|spelling| (squash(spelling), head)));
            continue;
        }
        for phrase in list(continued.unwrap_or(head)) {
            lexicon.whole.entry(squash(phrase)).or_default().push((rank, field));
            if phrase.starts_with('*') {
                lexicon.inside.entry(squash(phrase)).or_default().push((rank, field));
            }
        }
    }
    lexicon
});

/// A word list of `meaning = spellings` lines, by squashed spelling.
pub fn meanings<T: std::str::FromStr>(file: &str) -> FxHashMap<String, T> {
    let spellings = entries(file).flat_map(|(meaning, spellings)| list(spellings).map(move |word| (word, meaning)));
    spellings.filter_map(|(word, meaning)| Some((squash(word), meaning.parse().ok()?))).collect()
}

/// A header, understood.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub text: String,
    /// The fields that it may name, each with its rank: the lower, the surer.
    pub fields: Vec<(usize, Field)>,
    /// It is known to name something that is not read.
    pub is_other: bool,
    /// The option that it names. Empty for a column of mixed options.
    pub axis: Option<&'static str>,
    pub currency: Option<Currency>,
    pub unit: Option<(Unit, String)>,
    /// The 100 of "Price per 100".
    pub price_unit: Option<NonZeroU32>,
    /// The 19 of "Price incl. 19% VAT".
    pub tax_rate: Option<Decimal>,
    qualifiers: Vec<Qualifier>,
}

impl Label {
    /// The rank of a phrase that is only a part of the header starts here.
    pub const INSIDE: usize = 10;
    /// Added to the rank of a price by the case or by the kilo, which serves only where there is no other.
    const LAST_RESORT: usize = 20;

    pub fn read(text: &str) -> Label {
        let mut label = Label { text: text.split_whitespace().collect::<Vec<_>>().join(" "), ..Label::default() };
        if text.len() > LONGEST_HEADER {
            return label;
        }
        let text = &label.text.nfkc().collect::<String>();
        let phrases = phrases(text);
        label.qualifiers.extend(phrases.iter().filter_map(|phrase| LEXICON.qualifiers.get(phrase)).flatten());
        label.take_tax_rate(text);
        label.qualifiers.extend(text.contains('%').then_some(Qualifier::Percent));
        let words = label.take_currency_and_unit(text);
        let before_bracket =
            if text.contains("metafields") { "" } else { text.split(['(', '[']).next().unwrap_or_default() };
        let spellings = [squash(text), squash(&words.concat()), squash(before_bracket)];
        if !label.says(Qualifier::Cubic) {
            label.axis = axis(text, &words, &spellings);
        }
        let inside = field_inside(&phrases);
        // A header with a number or a plural ending is less sure than the word itself.
        let without = |ending: fn(char) -> bool, doubt: usize| {
            let fields = LEXICON.whole.get(spellings[0].strip_suffix(ending)?)?;
            Some(fields.iter().map(|&(rank, field)| (rank + doubt, field)).collect())
        };
        let whole = spellings.iter().enumerate().find_map(|(at, spelling)| Some((at, LEXICON.whole.get(spelling)?)));
        label.fields = match (whole, inside) {
            // What stands in brackets may say which price it is: "Price (wholesale)".
            (Some((2, fields)), Some(found @ (_, Field::Cost | Field::Retail)))
                if fields.iter().all(|(_, field)| *field != found.1 && !field.is_term()) =>
            {
                vec![found]
            }
            // The A of "Price A" is no unit, and gives it no lead over "Price B".
            (Some((1, _)), Some(found)) if found.1.is_amount() && label.measure().is_some() => vec![found],
            (Some((_, fields)), _) => fields.clone(),
            (None, _) if label.axis.is_some() => Vec::new(),
            (None, Some(found)) => vec![found],
            (None, None) => without(|c| c.is_ascii_digit(), 1).or_else(|| without(|c| c == 's', 2)).unwrap_or_default(),
        };
        label.qualify(text, &phrases, whole.is_some_and(|(at, _)| at < 2));
        label.is_other = label.fields.iter().any(|(_, field)| *field == Field::Other);
        label.fields.retain(|(_, field)| *field != Field::Other);
        label
    }

    /// Whether the header says that its amounts include tax.
    pub fn includes_tax(&self) -> Option<bool> {
        if self.says(Qualifier::WithoutTax) { Some(false) } else { self.says(Qualifier::WithTax).then_some(true) }
    }

    pub fn may_include_tax(&self) -> bool {
        self.includes_tax().unwrap_or(self.says(Qualifier::Gross))
    }

    /// Returns the header's other words.
    fn take_currency_and_unit<'a>(&mut self, text: &'a str) -> Vec<&'a str> {
        let mut words: Vec<&str> =
            text.split([' ', ',', '(', ')', '[', ']', '_', '/', ':', '・']).filter(|word| !word.is_empty()).collect();
        if let [_, .., last] = words[..] {
            self.currency = Currency::parse(last);
            self.unit = unit_named(last).map(|unit| (unit, last.to_owned()));
            if self.currency.is_some() || self.unit.is_some() {
                words.pop();
            }
        }
        // Abbreviations such as "fr" and "rs" are words too, so elsewhere only a code or a sign is a currency.
        let codes = words.iter().copied().filter(|word| word.len() == 3 && !word.contains(char::is_lowercase));
        let signs = text.matches(|c: char| !c.is_alphanumeric());
        self.currency = self.currency.or_else(|| codes.chain(signs).find_map(Currency::parse));
        words
    }

    /// Lets words such as "manufacturer", "per case" and "after discount" change the field.
    fn qualify(&mut self, text: &str, phrases: &[String], is_known_whole: bool) {
        let names = |wanted: Field| fields_inside(phrases).any(|(_, field)| field == wanted);
        if self.says(Qualifier::AfterDiscount) && !names(Field::Retail) && (names(Field::Price) || names(Field::Cost)) {
            self.fields = vec![(0, Field::Cost)];
        }
        if !is_known_whole || self.fields.iter().all(|(_, field)| *field == Field::Other) {
            self.add_dated_and_special_prices(names);
        }
        let is_by_weight = matches!(self.measure(), Some(Kind::Weight | Kind::Volume));
        let (is_of_case, is_makers) = (self.says(Qualifier::Case), self.says(Qualifier::Maker));
        let is_percent = self.says(Qualifier::Percent) && !text.contains(|c: char| c.is_ascii_digit());
        self.price_unit = price_unit(text);
        for (rank, field) in &mut self.fields {
            match *field {
                Field::Retail if is_of_case => *field = Field::Other,
                _ if field.is_amount() && (is_percent || is_by_weight && self.price_unit.is_some()) => {
                    *field = Field::Other;
                }
                _ if field.is_amount() && (is_of_case || is_by_weight) => *rank += Label::LAST_RESORT,
                _ if is_known_whole || field.is_term() => {}
                _ if is_of_case => *field = Field::Other,
                Field::Sku if is_makers => *field = Field::Mpn,
                _ => {}
            }
        }
    }

    /// "Promo price", "Promo end" and "Price valid from". The cells will tell a date from an amount.
    fn add_dated_and_special_prices(&mut self, names: impl Fn(Field) -> bool) {
        let is_charged = names(Field::Price) || names(Field::Cost);
        let is_promotion = self.says(Qualifier::Promotion) || self.says(Qualifier::Sale);
        let [from, to] =
            if is_promotion { [Field::PromoFrom, Field::PromoTo] } else { [Field::ValidFrom, Field::ValidTo] };
        let date = if self.says(Qualifier::Until) { Some(to) } else { self.says(Qualifier::From).then_some(from) };
        if self.says(Qualifier::Advertised) && (is_charged || names(Field::Retail)) {
            self.fields = vec![(1, Field::MinPrice)];
        } else if self.says(Qualifier::Promotion) && is_charged && !self.says(Qualifier::Percent) {
            self.fields = if names(Field::Retail) { vec![(0, Field::Other)] } else { vec![(0, Field::PromoCost)] };
        }
        if is_promotion || is_charged || self.says(Qualifier::Validity) {
            self.fields.extend(date.map(|field| (0, field)));
        }
    }

    fn take_tax_rate(&mut self, text: &str) {
        let Some((before, after)) = text.split_once('%') else { return };
        let words = before.trim_end().trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
        let rate = before[words.len()..].trim().trim_start_matches('.').replace(',', ".").parse().ok();
        let phrases = phrases(&format!("{words} {after}"));
        for qualifier in [Qualifier::WithTax, Qualifier::WithoutTax] {
            if rate.is_some() && phrases.iter().any(|phrase| is(phrase, qualifier)) {
                self.qualifiers.push(qualifier);
                self.tax_rate = rate;
            }
        }
    }

    pub fn words(&self) -> Vec<String> {
        words(&self.text)
    }

    /// The one number in it, as the 2 of "Price 2".
    pub fn number(&self) -> Option<u32> {
        let mut numbers = self.words().into_iter().filter_map(|word| word.parse().ok());
        numbers.next().xor(numbers.next())
    }

    /// The 100 of "Price 100 pcs" and "Price qty 100".
    pub fn pieces(&self) -> Option<u32> {
        let counts = self
            .words()
            .iter()
            .any(|word| is_pack_unit(word) || is(word, Qualifier::Piece) || is(word, Qualifier::Quantity));
        if counts && self.price_unit.is_none() { self.number() } else { None }
    }

    /// The smallest order that its amounts are for: the 10 of "Price 10+", "Price 10-49" and "Preis ab 10".
    pub fn min_order(&self) -> Option<u32> {
        const YEARS: std::ops::Range<u32> = 2001..2100;
        let text = self.text.replace([',', '.'], "");
        let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (before, after, number) = (before.trim_end(), after.trim_start(), digits.parse::<u32>().ok()?);
        let is_date = digits.starts_with('0') && number > 0
            || self.words().iter().any(|word| word.parse().is_ok_and(|number| YEARS.contains(&number)));
        let word_before = |qualifier| words(before).last().is_some_and(|word| is(word, qualifier));
        let is_range = after
            .strip_prefix(['-', '–', '~'])
            .is_some_and(|end| end.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        if is_date {
            None
        } else if before.ends_with(['<', '≤']) || word_before(Qualifier::Until) {
            Some(1)
        } else if after.starts_with('+')
            || is_range
            || before.ends_with(['>', '≥', '=', '@'])
            || word_before(Qualifier::From)
        {
            Some(number.max(1))
        } else {
            None
        }
    }

    fn measure(&self) -> Option<Kind> {
        self.unit.as_ref().map(|(unit, _)| unit.kind).filter(|kind| *kind != Kind::Pack)
    }

    pub fn is_known(&self) -> bool {
        !self.fields.is_empty() || self.axis.is_some()
    }

    /// Whether the header gives no hint at all, so that only the cells can tell.
    pub fn is_unknown(&self) -> bool {
        !self.is_known() && !self.is_other && !self.says(Qualifier::Case) && !self.says(Qualifier::Percent)
    }

    pub fn says(&self, qualifier: Qualifier) -> bool {
        self.qualifiers.contains(&qualifier)
    }

    pub fn may_be(&self, field: Field) -> bool {
        self.fields.iter().any(|(_, named)| *named == field)
    }

    /// Whether it calls its amounts a cost or a retail price, in a word that allows nothing else.
    pub fn says_whose_price(&self) -> bool {
        let is_sure_cost = |&(rank, field): &(usize, Field)| field == Field::Cost && rank % Label::INSIDE < WEAK_COST;
        self.may_be(Field::Retail) || self.fields.iter().any(is_sure_cost)
    }

    /// The amount that a header such as "Cost currency" is about.
    pub fn amount_inside(&self) -> Option<Field> {
        fields_inside(&phrases(&self.text)).map(|(_, field)| field).filter(|field| field.is_amount()).min()
    }

    /// The 2 of "Option2 Name", "Nom de l'attribut 2" and "variant_option_two_value".
    pub fn option_number(&self) -> Option<usize> {
        let in_words = [Qualifier::First, Qualifier::Second, Qualifier::Third].iter().position(|word| self.says(*word));
        let in_digits = self.text.matches(|c: char| c.is_ascii_digit()).collect::<String>().parse().ok();
        if self.says(Qualifier::Option) { in_digits.or(in_words.map(|at| at + 1)) } else { None }
    }
}

/// The usual name of an option's axis: "Color" for "Farbe".
pub(crate) fn usual_axis(name: &str) -> Option<&'static str> {
    LEXICON.axes.get(&squash(name)).copied()
}

/// Whether JSON and XML feeds call a product so, or a list of them.
pub fn is_item_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut names = entries(include_str!("../../../data/lexicon/items.txt")).flat_map(|(names, _)| list(names));
    names.any(|item| name.strip_suffix('s').unwrap_or(&name) == item)
}

fn is(word: &str, qualifier: Qualifier) -> bool {
    LEXICON.qualifiers.get(word).is_some_and(|meanings| meanings.contains(&qualifier))
}

fn axis(text: &str, words: &[&str], spellings: &[String]) -> Option<&'static str> {
    let is_of_packaging = |word: String| {
        let mut fields = LEXICON.whole.get(&word).into_iter().flatten();
        is(&word, Qualifier::Case) || fields.any(|(_, field)| matches!(field, Field::Other | Field::Image))
    };
    let qualified = match words {
        [first, last] if !is_of_packaging(squash(first)) => squash(last),
        _ => String::new(),
    };
    let leaf = squash(text.rsplit(": ").next().unwrap_or_default());
    let axis = spellings.iter().chain([&leaf, &qualified]).find_map(|spelling| LEXICON.axes.get(spelling))?;
    Some(if *axis == "Options" { "" } else { axis })
}

/// Folded words, parted also where a capital, a digit or another script starts: "ÜrünAçıklama", "Option1", "JANコード".
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
        let starts_word = (before.is_lowercase() && c.is_uppercase())
            || before.is_numeric() != c.is_numeric()
            || (before.is_alphabetic() && c.is_alphabetic() && has_case(before) != has_case(c));
        spaced.extend(starts_word.then_some(' ').into_iter().chain([c]));
    }
    let folded = fold(&spaced);
    let words = folded.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Every run of a header that a word list may know.
fn phrases(text: &str) -> Vec<String> {
    let words = words(text);
    if words.len() > MOST_WORDS {
        return Vec::new();
    }
    let mut phrases: Vec<String> =
        (1..=WORDS_IN_PHRASE).flat_map(|length| words.windows(length)).map(<[String]>::concat).collect();
    let is_listed = |part: &&str| LEXICON.inside.contains_key(*part) || LEXICON.qualifiers.contains_key(*part);
    for word in &words {
        if word.is_ascii() {
            // The end of a compound says what it is, and its start which one: "Aktionspreis".
            let ends = (2..=word.len().saturating_sub(SHORTEST_COMPOUND_END)).map(|at| word.split_at(at));
            let parts = ends.filter(|(_, end)| LEXICON.inside.contains_key(*end));
            phrases.extend(parts.flat_map(|(start, end)| [start, start.trim_end_matches('s'), end]).map(str::to_owned));
        } else {
            // These scripts join words, or their articles, without a space.
            let tails = word.char_indices().map(|(at, _)| &word[at..]);
            let parts = tails.flat_map(|tail| tail.char_indices().skip(1).map(|(at, c)| &tail[..at + c.len_utf8()]));
            phrases.extend(parts.filter(is_listed).map(str::to_owned));
        }
    }
    phrases
}

fn fields_inside(phrases: &[String]) -> impl Iterator<Item = (usize, Field)> {
    phrases.iter().filter_map(|phrase| LEXICON.inside.get(phrase)).flatten().copied()
}

/// The one field that a phrase inside the header names. "Currency of price" is a currency, and "Net price" a cost.
fn field_inside(phrases: &[String]) -> Option<(usize, Field)> {
    let order = |&(rank, field): &(usize, Field)| {
        let place = if field == Field::Cost && rank >= WEAK_COST { Field::Retail } else { field };
        (field != Field::Other, !field.is_term(), field != Field::Mpn, place, place != field, rank)
    };
    fields_inside(phrases).min_by_key(order).map(|(rank, field)| (Label::INSIDE + rank, field))
}

fn price_unit(text: &str) -> Option<NonZeroU32> {
    let words = words(&text.replace([',', '.'], "").replace('/', " per "));
    let is_per = |word: &String| is(word, Qualifier::Per);
    let count = words.windows(3).find_map(|run| match run {
        [before, per, count] if is_per(per) && before.parse::<u32>().is_err() => count.parse().ok(),
        _ => None,
    });
    count.filter(|count: &NonZeroU32| (2..=LARGEST_PRICE_UNIT).contains(&count.get()))
}
