//! Knowledge about the world, read from the word lists under `data/lexicon`.

use super::text::{fold, squash, word_id};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// What a token of a title says about the product.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::EnumString, strum::FromRepr, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub(crate) enum Kind {
    Word,
    Number,
    Stop,
    Company,
    Purpose,
    Direction,
    Negation,
    Service,
    Container,
    Accessory,
    Part,
    Edition,
    Condition,
    // Attributes: a product has one value of each.
    Colour,
    Size,
    Format,
    Bound,
    Flavour,
    Side,
    Position,
    Gender,
    Finish,
    Numeral,
    // Quantities.
    Volume,
    Weight,
    Length,
    Capacity,
    Power,
    Voltage,
    Current,
    Charge,
    Frequency,
    Speed,
    Bandwidth,
    Resolution,
    Brightness,
    Dose,
    Strength,
    Duration,
    Uses,
    Pack,
}

impl Kind {
    pub fn is_quantity(self) -> bool {
        self >= Kind::Volume
    }

    pub fn is_attribute(self) -> bool {
        (Kind::Colour..Kind::Volume).contains(&self)
    }

    pub fn is_numeric(self) -> bool {
        self == Kind::Number || self.is_quantity()
    }

    /// Words that hold a title together and describe nothing.
    pub fn is_connective(self) -> bool {
        matches!(self, Kind::Stop | Kind::Company | Kind::Purpose | Kind::Direction)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub kind: Kind,
    pub factor: f64,
    pub is_imperial: bool,
    /// In a large unit, "1.500" is one and a half and not fifteen hundred.
    pub is_large: bool,
    pub must_touch: bool,
}

impl Unit {
    pub const PIECES: Unit =
        Unit { kind: Kind::Pack, factor: 1.0, is_imperial: false, is_large: false, must_touch: false };
}

/// All that is known about one spelling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub meaning: Option<(Kind, u32)>,
    pub unit: Option<Unit>,
    pub starts_phrase: bool,
}

#[derive(Default)]
struct Lexicon {
    /// Keyed by [`word_id`], so that plurals find their entry.
    entries: FxHashMap<u32, Entry>,
    base_symbols: Vec<(Kind, &'static str)>,
}

const WORDS: &str = include_str!("../../data/lexicon/words.txt");
const UNITS: &str = include_str!("../../data/lexicon/units.txt");

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    for (section, head, spellings) in sections(WORDS) {
        let kind = section.parse().unwrap_or(Kind::Word);
        for word in list(head) {
            // An id that no spelling has by itself marks a plain word as one with several spellings.
            let meaning = Some((kind, word_id(&squash(word)) ^ if kind == Kind::Word { 2 } else { 0 }));
            list(spellings).chain([word]).for_each(|spelling| lexicon.entry(spelling).meaning = meaning);
        }
    }
    for (section, head, spellings) in sections(UNITS) {
        let (kind, symbol) = section.split_once(' ').unwrap_or_default();
        let kind = kind.parse().unwrap_or(Kind::Pack);
        let factor = head.split(' ').next().and_then(|factor| factor.parse().ok()).unwrap_or(1.0);
        let (is_imperial, is_large) = (head.contains("imperial"), head.contains("large"));
        lexicon.base_symbols.push((kind, symbol));
        for spelling in list(spellings) {
            let must_touch = spelling.starts_with('~');
            lexicon.entry(spelling).unit = Some(Unit { kind, factor, is_imperial, is_large, must_touch });
        }
    }
    lexicon
});

impl Lexicon {
    fn entry(&mut self, spelling: &str) -> &mut Entry {
        if let Some((first, _)) = fold(spelling).split_once(' ') {
            self.entries.entry(word_id(first)).or_default().starts_phrase = true;
        }
        self.entries.entry(word_id(&squash(spelling))).or_default()
    }
}

pub(crate) fn look_up(word_id: u32) -> Entry {
    LEXICON.entries.get(&word_id).copied().unwrap_or_default()
}

pub(crate) fn base_symbol(kind: Kind) -> &'static str {
    LEXICON.base_symbols.iter().find(|(known, _)| *known == kind).map_or("", |(_, symbol)| symbol)
}

/// Changes whenever a list that the analysis of titles reads does.
pub(crate) fn fingerprint() -> u64 {
    xxhash_rust::xxh3::xxh3_64(WORDS.as_bytes()) ^ xxhash_rust::xxh3::xxh3_64(UNITS.as_bytes())
}

/// What a cell says in place of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
pub(crate) enum CellWord {
    #[strum(serialize = "in stock")]
    InStock,
    #[strum(serialize = "out of stock")]
    OutOfStock,
    #[strum(serialize = "nothing")]
    Nothing,
    #[strum(serialize = "total")]
    Total,
    #[strum(serialize = "error")]
    Error,
}

pub(crate) fn cell_word(text: &str) -> Option<CellWord> {
    static WORDS: LazyLock<FxHashMap<&str, CellWord>> = LazyLock::new(|| {
        entries(include_str!("../../data/lexicon/values.txt"))
            .flat_map(|(meaning, spellings)| {
                list(spellings).filter_map(move |word| Some((word, meaning.parse().ok()?)))
            })
            .collect()
    });
    let text = text.trim().trim_end_matches(':');
    (text.len() <= 40).then(|| WORDS.get(text.to_lowercase().as_str()).copied())?
}

/// The lines of a word list, split at their equals sign.
pub(crate) fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once(" = ").unwrap_or((line, "")))
}

pub(crate) fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(", ").filter(|word| !word.is_empty())
}

/// The entries of a word list, each with the `[section]` that it stands in.
pub(crate) fn sections(file: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut section = "";
    entries(file).filter_map(move |(head, rest)| match head.strip_prefix('[') {
        Some(name) => {
            section = name.trim_end_matches(']');
            None
        }
        None => Some((section, head, rest)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_names_a_kind_and_every_unit_has_a_factor() {
        for (section, ..) in sections(WORDS) {
            assert!(section.parse::<Kind>().is_ok(), "{section}");
        }
        for (section, head, _) in sections(UNITS) {
            assert!(section.split(' ').next().unwrap().parse::<Kind>().unwrap().is_quantity());
            assert!(head.split(' ').next().unwrap().parse::<f64>().is_ok(), "{head}");
        }
    }
}
