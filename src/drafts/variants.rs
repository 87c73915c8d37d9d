//! Which drafts are variants of one product: those whose titles differ only by size or colour.

use super::Draft;
use crate::{
    index::Item,
    product::{
        ProductOption, Record, fold_name,
        lexicon::Kind,
        title::{Title, Token},
    },
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

const SEPARATORS: [char; 8] = [' ', ',', ';', '/', '-', '–', '(', ')'];
/// A longer title is a description, and is left as it is.
const MOST_WORDS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Axis {
    Colour,
    Size,
    /// A volume, a weight, a length or a capacity.
    Amount,
}

/// A title, cut where a size or a colour begins or ends.
pub(super) struct Pieces {
    pieces: Vec<(String, Option<Axis>)>,
    /// The ids of the other words, in order of their values.
    rest: Vec<u32>,
    has_options: bool,
}

fn axis_of(tokens: &[Token]) -> Option<Axis> {
    let axis = |token: &Token| match token.kind() {
        _ if token.has(Token::CODE) => None,
        Kind::Colour => Some(Axis::Colour),
        Kind::Size => Some(Axis::Size),
        Kind::Volume | Kind::Weight | Kind::Length | Kind::Capacity => Some(Axis::Amount),
        _ => None,
    };
    tokens.first().and_then(axis).filter(|first| tokens.iter().all(|token| axis(token) == Some(*first)))
}

impl Pieces {
    pub fn of(record: &Record) -> Pieces {
        Pieces { has_options: !record.options.is_empty(), ..Pieces::of_name(&record.name) }
    }

    fn of_name(name: &str) -> Pieces {
        let (mut pieces, mut rest) = (Vec::<(String, Option<Axis>)>::new(), Vec::new());
        let words: Vec<&str> = name.splitn(MOST_WORDS, ' ').filter(|word| !word.is_empty()).collect();
        let mut at = 0;
        while at < words.len() {
            // "500 ml" and "Extra Large" are one token of two words.
            let pair = words.get(at..at + 2).map(|pair| pair.join(" ")).filter(|pair| {
                let tokens = Title::of_text(pair).tokens;
                tokens.len() == 1
                    && axis_of(&tokens).is_some()
                    && words[at..at + 2].iter().all(|word| word.contains(char::is_alphanumeric))
            });
            let (text, length) = pair.map_or_else(|| (words[at].to_owned(), 1), |pair| (pair, 2));
            at += length;
            let tokens = Title::of_text(&text).tokens;
            let axis = axis_of(&tokens);
            rest.extend(
                tokens.iter().filter(|token| axis.is_none() && !token.kind().is_connective()).map(|token| token.id),
            );
            match pieces.last_mut().filter(|(_, last)| *last == axis) {
                Some((last, _)) => *last = format!("{last} {text}"),
                None => pieces.push((text, axis)),
            }
        }
        rest.sort_unstable();
        Pieces { pieces, rest, has_options: false }
    }

    fn values(&self) -> impl Iterator<Item = (&str, Axis)> {
        self.pieces.iter().filter_map(|(text, axis)| Some((text.trim_matches(SEPARATORS), (*axis)?)))
    }

    /// A shop that lists each amount as a product of its own may go on doing so.
    pub fn is_variant_of(&self, item: &Item) -> bool {
        let has_options = item.title() != item.name;
        let has_variant_word = |pieces: &Pieces| pieces.values().any(|(_, axis)| has_options || axis != Axis::Amount);
        if self.rest.is_empty() || !(self.has_options || has_variant_word(self)) {
            return false;
        }
        let theirs = Pieces::of_name(item.title());
        let amounts = |pieces: &Pieces| {
            pieces
                .values()
                .filter(|(_, axis)| *axis == Axis::Amount)
                .map(|(text, _)| value_key(text))
                .collect::<Vec<_>>()
        };
        self.rest == theirs.rest && (has_options || (has_variant_word(&theirs) && amounts(self) == amounts(&theirs)))
    }
}

fn value_key(text: &str) -> u64 {
    Title::of_text(text).view().name_key
}

/// The records of each product. Where several differ only by size or colour, those words become their options.
pub(super) fn into_families(drafts: Vec<Draft>) -> Vec<Vec<Record>> {
    let pieces: Vec<Pieces> = drafts.par_iter().map(|draft| Pieces::of(&draft.record)).collect();
    let (mut places, mut families) = (FxHashMap::default(), Vec::<Vec<(Record, &Pieces)>>::new());
    for (at, (Draft { record, supplier, own_category, .. }, pieces)) in drafts.into_iter().zip(&pieces).enumerate() {
        let axes: Vec<Axis> = pieces.values().map(|(_, axis)| axis).collect();
        let stands_alone = pieces.rest.is_empty() || (axes.is_empty() && !pieces.has_options);
        let option_names: Vec<String> = record.options.iter().map(|option| option.name.clone()).collect();
        // One brand's products are one family whoever lists them, but two suppliers' unbranded ones need not be.
        let maker = fold_name(if record.brand.is_empty() { &supplier } else { &record.brand });
        // "Red" and "White" in two categories of wine are no colours of one product.
        let category = fold_name(if record.category.is_empty() { &own_category } else { &record.category });
        let key = (
            category,
            stands_alone.then_some(at),
            &pieces.rest,
            axes,
            option_names,
            maker,
            record.terms.condition.map(<&str>::from),
        );
        let place = *places.entry(key).or_insert(families.len());
        families.resize_with(families.len().max(place + 1), Vec::new);
        families[place].push((record, pieces));
    }
    families.into_par_iter().flat_map_iter(with_options).collect()
}

/// Two rows that end up with the same options cannot both be variants, so the second is a product by itself.
fn with_options(family: Vec<(Record, &Pieces)>) -> Vec<Vec<Record>> {
    let keys: Vec<Vec<u64>> =
        family.iter().map(|(_, pieces)| pieces.values().map(|(text, _)| value_key(text)).collect()).collect();
    let varies = |nth: usize| keys.iter().any(|values| values[nth] != keys[0][nth]);
    let (mut seen, mut products) = (FxHashSet::default(), vec![Vec::new()]);
    for ((mut record, pieces), key) in family.into_iter().zip(&keys) {
        let options: Vec<(u64, String)> = record
            .options
            .iter()
            .map(|option| (value_key(&option.value), option.value.replace(char::is_alphanumeric, "")))
            .collect();
        if !seen.insert((key, options)) {
            products.push(vec![record]);
            continue;
        }
        let (mut title, mut options, mut nth) = (Vec::new(), Vec::new(), 0..);
        for (text, axis) in &pieces.pieces {
            match *axis {
                Some(axis) if nth.next().is_some_and(varies) => {
                    let name = if axis == Axis::Colour { "Color" } else { "Size" };
                    options
                        .push(ProductOption { name: name.to_owned(), value: text.trim_matches(SEPARATORS).to_owned() });
                }
                _ => title.push(text.as_str()),
            }
        }
        if !options.is_empty() {
            record.name = title.join(" ").trim_matches([' ', ',', ';', '/', '-', '–']).to_owned();
            record.options.splice(..0, options);
        }
        products[0].push(record);
    }
    products
}
