//! What a column's header says that it holds.

use crate::product::{
    Currency,
    lexicon::{Unit, list, sections},
    title::{fold, squash, unit_named},
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// What a column can hold. `--column` takes these names.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumCount,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Field {
    /// The title.
    Name,
    /// The stock-keeping unit.
    Sku,
    /// The shop's own id.
    Id,
    /// One barcode or several.
    Barcode,
    /// The manufacturer's part number.
    Mpn,
    /// The brand.
    Brand,
    /// The supplier's product family.
    Family,
    /// The category, or its path.
    Category,
    /// The level below the category.
    Subcategory,
    /// The currency of the amounts.
    Currency,
    /// What the shop pays.
    Cost,
    /// What the shop's customer pays.
    Retail,
    /// A price that does not say which it is.
    Price,
    /// The stock level.
    Stock,
    /// The address of an image.
    Image,
    /// The shipping weight.
    Weight,
    /// The long description.
    Description,
    /// Tags.
    Tags,
    /// Shopify's handle.
    Handle,
    /// WooCommerce's parent.
    Parent,
    /// A variant's option. Several columns may hold one.
    Option,
    /// Nothing that is read.
    Other,
}

#[derive(Default)]
struct Lexicon {
    whole: FxHashMap<String, Vec<(usize, Field)>>,
    inside: FxHashMap<String, Vec<(usize, Field)>>,
    axes: FxHashMap<String, &'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    let (mut rank, mut previous) = (0, "");
    for (section, head, spellings) in sections(include_str!("../../data/lexicon/columns.txt")) {
        rank = if std::mem::replace(&mut previous, section) == section { rank + 1 } else { 0 };
        let field = section.parse().unwrap_or(Field::Other);
        if field == Field::Option {
            lexicon.axes.extend(list(spellings).map(|spelling| (squash(spelling), head)));
            continue;
        }
        for phrase in list(head) {
            lexicon.whole.entry(squash(phrase)).or_default().push((rank, field));
            if phrase.starts_with('*') {
                lexicon.inside.entry(squash(phrase)).or_default().push((rank, field));
            }
        }
    }
    lexicon
});

/// A header, understood.
#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    pub text: String,
    /// The fields that it may name, each with its rank: the lower, the surer.
    pub fields: Vec<(usize, Field)>,
    /// The option that it names. Empty for a column of mixed options.
    pub axis: Option<&'static str>,
    pub currency: Option<Currency>,
    pub unit: Option<(Unit, String)>,
}

impl Label {
    /// The rank of a phrase that is only a part of the header starts here.
    const INSIDE: usize = 10;

    pub fn read(text: &str) -> Label {
        let mut label = Label { text: text.split_whitespace().collect::<Vec<_>>().join(" "), ..Label::default() };
        if text.len() > 160 {
            return label;
        }
        let text = &label.text.nfkc().collect::<String>();
        let mut words: Vec<&str> = text
            .split([' ', '\n', '\r', ',', '(', ')', '[', ']', '_', '/', ':'])
            .filter(|word| !word.is_empty())
            .collect();
        // Codes such as TRY and PEN are words too, so only the last word can be a currency or a unit.
        if let [_, .., last] = words[..] {
            label.currency = Currency::parse(last);
            label.unit = unit_named(last).map(|unit| (unit, last.to_owned()));
            if label.currency.is_some() || label.unit.is_some() {
                words.pop();
            }
        }
        let before_bracket = text.split(['(', '[']).next().filter(|_| !text.contains("metafields")).unwrap_or_default();
        let spellings = [squash(text), squash(&words.concat()), squash(before_bracket)];
        let leaf = squash(text.rsplit(": ").next().unwrap_or_default());
        let is_of_packaging = |word: &str| {
            LEXICON
                .whole
                .get(&squash(word))
                .is_some_and(|fields| fields.iter().any(|(_, field)| matches!(field, Field::Other | Field::Image)))
        };
        let qualified = if let [first, last] = words[..]
            && !is_of_packaging(first)
        {
            squash(last)
        } else {
            String::new()
        };
        let axis = spellings.iter().chain([&leaf, &qualified]).find_map(|spelling| LEXICON.axes.get(spelling));
        label.axis = axis.map(|&axis| if axis == "Options" { "" } else { axis });
        label.fields = match spellings.iter().position(|spelling| LEXICON.whole.contains_key(spelling)) {
            // What stands in brackets may say which price it is: "Price (wholesale)".
            Some(2) if matches!(fields_inside(text)[..], [(_, Field::Cost | Field::Retail)]) => fields_inside(text),
            Some(at) => LEXICON.whole[&spellings[at]].clone(),
            None if label.axis.is_none() => fields_inside(text),
            None => Vec::new(),
        };
        label.fields.retain(|(_, field)| *field != Field::Other);
        label
    }

    pub fn is_known(&self) -> bool {
        !self.fields.is_empty() || self.axis.is_some()
    }
}

/// The usual name of an option's axis: "Color" for "Farbe".
pub(crate) fn usual_axis(name: &str) -> Option<&'static str> {
    LEXICON.axes.get(&squash(name)).copied()
}

/// The one field that a phrase inside the header names. "Currency of price" is a currency, and "Net price" a cost.
fn fields_inside(text: &str) -> Vec<(usize, Field)> {
    let folded = fold(text);
    let words: Vec<&str> = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let phrases = (1..=3).flat_map(|length| words.windows(length)).map(<[&str]>::concat);
    let found = phrases.filter_map(|phrase| LEXICON.inside.get(&phrase)).flatten();
    let surest = found.min_by_key(|(rank, field)| (*field != Field::Other, *field, *rank));
    surest.filter(|_| words.len() <= 8).map(|&(rank, field)| (Label::INSIDE + rank, field)).into_iter().collect()
}
