//! Puts the options of one product's rows on shared axes.

use crate::{
    input::usual_axis,
    product::{
        ProductOption, Record,
        lexicon::Kind,
        title::{Title, squash},
    },
};
use rustc_hash::FxHashMap;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// One option of a variant, in the first spelling that its product has for the axis and for the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    /// The axis's place among the product's.
    pub place: usize,
    pub axis: String,
    pub value: String,
    /// The position of the row whose spelling this is.
    pub row: usize,
}

/// A value as it is compared: "Gray" is "grey", and "1L" is "1000 ml".
#[derive(Clone, Copy)]
struct Meaning {
    key: u64,
    kind: Kind,
}

impl Meaning {
    fn of(axis: &str, value: &str) -> Meaning {
        let title = Title::of_text(&ProductOption { name: axis.to_owned(), value: value.to_owned() }.spelled_out());
        let kind = title
            .tokens
            .iter()
            .map(|token| token.kind())
            .find(|kind| kind.is_attribute() || kind.is_numeric())
            .unwrap_or(Kind::Word);
        Meaning {
            key: Some(title.view().name_key).filter(|key| *key != 0).unwrap_or_else(|| xxh3_64(value.as_bytes())),
            kind,
        }
    }
}

struct Axis {
    /// The same for "Colour" and "Farbe".
    id: String,
    name: String,
    sources: Vec<usize>,
    kinds: Vec<Kind>,
    spellings: FxHashMap<u64, (String, usize)>,
}

#[derive(Default)]
struct Axes(Vec<Axis>);

/// The settings of each of a product's rows, in the order of the axes. A row comes with the number of its file.
pub(crate) fn settle(rows: &[(usize, &Record)]) -> Vec<Vec<Setting>> {
    let mut axes = Axes::default();
    let mut chosen: Vec<Vec<(usize, u64)>> = vec![Vec::new(); rows.len()];
    let positions: Vec<usize> = (0..rows.len()).collect();
    let files = || positions.chunk_by(|a, b| rows[*a].0 == rows[*b].0);
    // Named options first, since they show where the parts of a combined one belong.
    for file in files() {
        let named = |at: &usize| rows[*at].1.options.iter().filter(|option| !option.name.is_empty());
        let mut places: FxHashMap<&str, usize> = FxHashMap::default();
        for at in file {
            for ProductOption { name, value } in named(at) {
                let values = || {
                    let options = file.iter().flat_map(named).filter(|option| option.name == *name);
                    options.map(|option| Meaning::of(name, &option.value)).collect::<Vec<_>>()
                };
                let place = *places.entry(name).or_insert_with(|| {
                    let own_names: Vec<String> = named(at).map(|option| axis_id(&option.name)).collect();
                    axes.place_of_column(name, &values, &own_names, rows[*at].0)
                });
                axes.set(&mut chosen[*at], place, value, *at);
            }
        }
    }
    for file in files() {
        let combined = |at: &usize| rows[*at].1.options.iter().filter(|option| option.name.is_empty());
        let texts: Vec<&str> = file.iter().flat_map(combined).map(|option| option.value.as_str()).collect();
        let columns = axes.place_columns(&texts, &chosen[file[0]]);
        for at in file {
            let chosen = &mut chosen[*at];
            for ProductOption { value: text, .. } in combined(at) {
                let parts = match &columns {
                    Some(places) => {
                        places.iter().copied().zip(split(text).into_iter().map(|part| &text[part])).collect()
                    }
                    None => axes.place_parts(text, chosen),
                };
                parts.into_iter().for_each(|(place, value)| axes.set(chosen, place, value, *at));
            }
            chosen.sort_unstable();
        }
    }
    let setting = |&(place, key): &(usize, u64)| {
        let (value, row) = axes.0[place].spellings[&key].clone();
        Setting { place, axis: axes.0[place].name.clone(), value, row }
    };
    chosen.iter().map(|chosen| chosen.iter().map(setting).collect()).collect()
}

fn axis_id(name: &str) -> String {
    squash(usual_axis(name).unwrap_or(name))
}

impl Axes {
    fn named(&mut self, name: &str) -> usize {
        let id = axis_id(name);
        self.0.iter().position(|axis| axis.id == id).unwrap_or_else(|| {
            self.0.push(Axis {
                id,
                name: name.to_owned(),
                sources: Vec::new(),
                kinds: Vec::new(),
                spellings: FxHashMap::default(),
            });
            self.0.len() - 1
        })
    }

    /// One supplier's "Size" is another's "Capacity" if they hold the same values.
    fn place_of_column(
        &mut self,
        name: &str,
        values: &dyn Fn() -> Vec<Meaning>,
        own_ids: &[String],
        source: usize,
    ) -> usize {
        let is_free = |axis: &Axis| !axis.sources.contains(&source) && !own_ids.contains(&axis.id);
        let is_new = self.0.iter().all(|axis| axis.id != axis_id(name));
        let shares_values = |axis: &Axis| {
            values().iter().any(|value| value.kind != Kind::Number && axis.spellings.contains_key(&value.key))
        };
        let place = self
            .0
            .iter()
            .position(|axis| is_new && is_free(axis) && shares_values(axis))
            .unwrap_or_else(|| self.named(name));
        self.0[place].sources.push(source);
        place
    }

    fn set(&mut self, chosen: &mut Vec<(usize, u64)>, mut place: usize, value: &str, row: usize) {
        let meaning = Meaning::of(&self.0[place].name, value);
        // Two values for one axis are both kept.
        while let Some((_, key)) = chosen.iter().find(|(taken, _)| *taken == place) {
            if *key == meaning.key {
                return;
            }
            place = self.named(&format!("{} {}", self.0[place].name, chosen.len() + 1));
        }
        let axis = &mut self.0[place];
        axis.spellings.entry(meaning.key).or_insert_with(|| (value.to_owned(), row));
        if !axis.kinds.contains(&meaning.kind) {
            axis.kinds.push(meaning.kind);
        }
        chosen.push((place, meaning.key));
    }

    fn holding(&self, value: &str) -> Option<usize> {
        let key = Meaning::of("", value).key;
        self.0.iter().position(|axis| axis.spellings.contains_key(&key))
    }

    /// One axis for each position in a file's combined values, if they all have the same parts in the same order.
    /// A word list would put "Green" among the colours and "Peach" among the flavours.
    fn place_columns(&mut self, texts: &[&str], chosen: &[(usize, u64)]) -> Option<Vec<usize>> {
        let rows: Vec<Vec<&str>> =
            texts.iter().map(|text| split(text).into_iter().map(|part| &text[part]).collect()).collect();
        let width = rows.first()?.len();
        let column = |nth: usize| rows.iter().map(move |parts| parts[nth]);
        let is_whole = |text: &&str| text.contains(':') || (width > 1 && self.holding(text).is_some());
        if rows.len() < 2 || rows.iter().any(|parts| parts.len() != width) || texts.iter().any(is_whole) {
            return None;
        }
        let kinds = |nth| {
            column(nth).map(|value| Meaning::of("", value).kind).filter(|kind| *kind != Kind::Word).collect::<Vec<_>>()
        };
        let kinds: Vec<Vec<Kind>> = (0..width).map(kinds).collect();
        if (0..width)
            .any(|nth| kinds[nth].is_empty() || kinds[..nth].iter().flatten().any(|kind| kinds[nth].contains(kind)))
        {
            return None;
        }
        let mut taken = chosen.to_vec();
        for (nth, kinds) in kinds.iter().enumerate() {
            let usual = kinds.iter().copied().min().unwrap_or(Kind::Word);
            let place =
                column(nth).find_map(|value| self.holding(value)).unwrap_or_else(|| self.place_by_kind(usual, &taken));
            taken.push((place, 0));
        }
        Some(taken[chosen.len()..].iter().map(|(place, _)| *place).collect())
    }

    /// The parts of a combined value, each with its axis. Neighbours on one axis stay together: "Black / White".
    fn place_parts<'v>(&mut self, text: &'v str, chosen: &[(usize, u64)]) -> Vec<(usize, &'v str)> {
        if let Some(place) = self.holding(text) {
            return vec![(place, text)];
        }
        let mut parts = split(text);
        let known: Vec<Option<usize>> = parts.iter_mut().map(|part| self.place_known(text, part, chosen)).collect();
        // No word list holds every colour or scent, so an unknown word fills the one axis of words left open.
        let is_open = |place: &usize| {
            !known.contains(&Some(*place))
                && chosen.iter().all(|(taken, _)| taken != place)
                && !self.0[*place].kinds.iter().all(|kind| kind.is_numeric())
        };
        let open: Vec<usize> = (0..self.0.len()).filter(is_open).collect();
        let mut placed: Vec<(usize, Range<usize>)> = Vec::new();
        for (part, known) in parts.into_iter().zip(known) {
            let place = match (known, &open[..]) {
                (Some(place), _) | (None, &[place]) => place,
                _ => self.place_by_kind(Kind::Word, chosen),
            };
            match placed.last_mut().filter(|(last, _)| *last == place) {
                Some((_, earlier)) => earlier.end = part.end,
                None => placed.push((place, part)),
            }
        }
        placed.into_iter().map(|(place, part)| (place, &text[part])).collect()
    }

    /// The axis that a part's label, value or kind shows. The label of "Size: M" is cut off the part.
    fn place_known(&mut self, text: &str, part: &mut Range<usize>, chosen: &[(usize, u64)]) -> Option<usize> {
        let value = &text[part.clone()];
        if let Some((name, value)) = value.split_once(':').filter(|(name, _)| usual_axis(name).is_some()) {
            part.start = part.end - value.trim_start().len();
            return Some(self.named(name));
        }
        let kind = Meaning::of("", value).kind;
        self.holding(value).or_else(|| (kind != Kind::Word).then(|| self.place_by_kind(kind, chosen)))
    }

    fn place_by_kind(&mut self, kind: Kind, chosen: &[(usize, u64)]) -> usize {
        let mut of_kind = (0..self.0.len())
            .filter(|place| self.0[*place].kinds.contains(&kind) && chosen.iter().all(|(taken, _)| taken != place));
        if let (Some(place), None) = (of_kind.next(), of_kind.next()) {
            return place;
        }
        self.named(match kind {
            Kind::Colour => "Color",
            Kind::Size | Kind::Length | Kind::Number => "Size",
            Kind::Volume | Kind::Capacity => "Capacity",
            Kind::Weight => "Weight",
            Kind::Pack => "Pack",
            Kind::Flavour => "Flavor",
            _ => "Style",
        })
    }
}

/// Cuts at separators, but not inside "1,5 L", `1/2"` or "X-Large".
fn split(text: &str) -> Vec<Range<usize>> {
    const MOST_PARTS: usize = 8;
    let (mut parts, mut start) = (Vec::new(), 0);
    let cuts = text.match_indices([',', '/', ';', '|', '-', '–']).filter(|&(at, mark)| {
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        let is_between = |class: fn(char) -> bool| before.ends_with(class) && after.starts_with(class);
        if matches!(mark, "-" | "–") { is_between(char::is_whitespace) } else { !is_between(|c| c.is_ascii_digit()) }
    });
    for (end, mark) in cuts.take(MOST_PARTS).chain([(text.len(), "")]) {
        let part = &text[start..end];
        parts.push(end - part.trim_start().len()..start + part.trim_end().len());
        start = end + mark.len();
    }
    parts.retain(|part| part.start < part.end);
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_combined_value_is_cut_only_between_values() {
        let cases: [(&str, &[&str]); 5] = [
            ("Blue / 750ml", &["Blue", "750ml"]),
            ("750ml - Blue", &["750ml", "Blue"]),
            ("Red, 1,5 L", &["Red", "1,5 L"]),
            ("1/2\"/Brass", &["1/2\"", "Brass"]),
            ("X-Large | -2.00", &["X-Large", "-2.00"]),
        ];
        for (text, parts) in cases {
            assert_eq!(super::split(text).into_iter().map(|part| &text[part]).collect::<Vec<_>>(), parts);
        }
    }
}
