//! Knowledge about the world, read from the word lists under `data/lexicon`.

use super::text::{fold, squash, word_id};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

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
    // Later kinds follow, because the ids of quantities in strict hashes rest on the numbers above.
    Filler,
    Particle,
    Package,
}

impl Kind {
    pub fn is_quantity(self) -> bool {
        (Kind::Volume..=Kind::Pack).contains(&self)
    }

    /// How much is in the package.
    pub fn is_amount(self) -> bool {
        matches!(self, Kind::Volume | Kind::Weight)
    }

    pub fn is_attribute(self) -> bool {
        (Kind::Colour..Kind::Volume).contains(&self)
    }

    pub fn is_numeric(self) -> bool {
        self == Kind::Number || self.is_quantity()
    }

    /// Words that hold a title together and describe nothing.
    pub fn is_connective(self) -> bool {
        matches!(self, Kind::Stop | Kind::Company | Kind::Purpose | Kind::Direction | Kind::Filler)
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
    /// It counts what one package holds, as "tablets" does.
    pub is_contents: bool,
}

impl Unit {
    pub const PIECES: Unit = Unit {
        kind: Kind::Pack,
        factor: 1.0,
        is_imperial: false,
        is_large: false,
        must_touch: false,
        is_contents: false,
    };
}

/// Where a word for a case, followed by a number, gives the pieces in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum CaseWord {
    Anywhere,
    /// At the end of a name, or with a slash.
    Last,
    Slash,
}

/// All that is known about one spelling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub meaning: Option<(Kind, u32)>,
    pub unit: Option<Unit>,
    pub case: Option<CaseWord>,
    pub starts_phrase: bool,
}

/// The words and units that titles are read with.
#[derive(Debug, Default)]
pub(crate) struct Lexicon {
    /// Keyed by [`word_id`], so that plurals find their entry.
    entries: FxHashMap<u32, Entry>,
    base_symbols: Vec<(Kind, &'static str)>,
    /// Changes whenever one of its lists does.
    pub fingerprint: u64,
}

const WORDS: &str = include_str!("../../data/lexicon/words.txt");
const UNITS: &str = include_str!("../../data/lexicon/units.txt");

pub(crate) static CURRENT: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of(WORDS, UNITS));

/// The lists as `skumatch-strict-1` was released with them. Hash files rest on them, so they never change.
pub(crate) static STRICT: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::of(
        include_str!("../../data/lexicon/strict-1/words.txt"),
        include_str!("../../data/lexicon/strict-1/units.txt"),
    )
});

impl Lexicon {
    fn of(words: &'static str, units: &'static str) -> Lexicon {
        let fingerprint = xxh3_64(words.as_bytes()) ^ xxh3_64(units.as_bytes());
        let mut lexicon = Lexicon { fingerprint, ..Lexicon::default() };
        for (section, head, spellings) in sections(words) {
            if let Some(place) = section.strip_prefix("case ") {
                list(head).for_each(|word| lexicon.entry(word).case = place.parse().ok());
                continue;
            }
            let kind = section.parse().unwrap_or(Kind::Word);
            for word in list(head) {
                // An id that no spelling has by itself marks a plain word as one with several spellings.
                let meaning = Some((kind, word_id(&squash(word)) ^ if kind == Kind::Word { 2 } else { 0 }));
                list(spellings).chain([word]).for_each(|spelling| lexicon.entry(spelling).meaning = meaning);
            }
        }
        for (section, head, spellings) in sections(units) {
            let (kind, symbol) = section.split_once(' ').unwrap_or_default();
            let kind = kind.parse().unwrap_or(Kind::Pack);
            let factor = head.split(' ').next().and_then(|factor| factor.parse().ok()).unwrap_or(1.0);
            let (is_imperial, is_large) = (head.contains("imperial"), head.contains("large"));
            lexicon.base_symbols.push((kind, symbol));
            for spelling in list(spellings) {
                let must_touch = spelling.starts_with('~');
                lexicon.entry(spelling).unit = Some(Unit {
                    kind,
                    factor,
                    is_imperial,
                    is_large,
                    must_touch,
                    is_contents: head.contains("contents"),
                });
            }
        }
        lexicon
    }

    pub fn look_up(&self, word_id: u32) -> Entry {
        self.entries.get(&word_id).copied().unwrap_or_default()
    }

    fn entry(&mut self, spelling: &str) -> &mut Entry {
        if let Some((first, _)) = fold(spelling).split_once(' ') {
            self.entries.entry(word_id(first)).or_default().starts_phrase = true;
        }
        self.entries.entry(word_id(&squash(spelling))).or_default()
    }
}

pub(crate) fn base_symbol(kind: Kind) -> &'static str {
    CURRENT.base_symbols.iter().find(|(known, _)| *known == kind).map_or("", |(_, symbol)| symbol)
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
            let is_case = section.strip_prefix("case ").is_some_and(|place| place.parse::<CaseWord>().is_ok());
            assert!(is_case || section.parse::<Kind>().is_ok(), "{section}");
        }
        for (section, head, _) in sections(UNITS) {
            assert!(section.split(' ').next().unwrap().parse::<Kind>().unwrap().is_quantity());
            assert!(head.split(' ').next().unwrap().parse::<f64>().is_ok(), "{head}");
        }
    }
}
