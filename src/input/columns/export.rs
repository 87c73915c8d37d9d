//! The columns of a shop's own export, by its dialect.

use super::{
    Axis, Columns, OptionColumn,
    dialect::{DIALECTS, Dialect, Link, ShopColumn, Spelling, is_among},
    sample::Sample,
};
use crate::{
    input::{
        Field,
        cells::{grid::Row, label::Label},
    },
    product::title::squash,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Under a header in an unknown language, the kind of a row stands in one of the first columns.
const KIND_WITHIN: usize = 2;
/// Between the variants that a parent lists.
const BETWEEN_VARIANTS: char = '|';

#[derive(Debug)]
pub struct Export {
    pub dialect: &'static Dialect,
    /// A field has several columns where the shop has several locations.
    fields: BTreeMap<Field, Vec<usize>>,
    columns: BTreeMap<ShopColumn, usize>,
    ignored: Vec<usize>,
    pub attributes: Option<usize>,
}

impl Export {
    pub fn recognize(labels: &[Label], sample: &Sample) -> Option<Export> {
        let headers: Vec<String> = labels.iter().map(|label| squash(&label.text)).collect();
        DIALECTS.iter().find_map(|dialect| match dialect.order[..] {
            [] => Export::of_dialect(dialect, &headers, sample),
            _ => Export::in_order(dialect, &headers, labels),
        })
    }

    /// The first header is as needed, the second is known, and no other is known as something else.
    fn in_order(dialect: &'static Dialect, headers: &[String], labels: &[Label]) -> Option<Export> {
        let fits = |(at, (field, label)): (usize, (&Field, &Label))| match at {
            0 => dialect.needs.iter().all(|spellings| is_among(&headers[0], spellings)),
            _ if field.is_amount() => {
                !label.says_whose_price() && label.fields.iter().all(|(_, field)| field.is_amount())
            }
            _ => label.may_be(*field) || (at > 1 && !label.is_known()),
        };
        (labels.len() >= dialect.order.len() && dialect.order.iter().zip(labels).enumerate().all(fits)).then(|| {
            let fields = dialect.order.iter().zip(0..).map(|(field, column)| (*field, vec![column])).collect();
            Export { dialect, fields, columns: BTreeMap::new(), ignored: (0..labels.len()).collect(), attributes: None }
        })
    }

    fn of_dialect(dialect: &'static Dialect, headers: &[String], sample: &Sample) -> Option<Export> {
        let under =
            |spelling: &Spelling| (0..headers.len()).filter(|at| spelling.fits(&headers[*at])).collect::<Vec<_>>();
        let all = |spellings: &[Spelling]| spellings.iter().flat_map(under).collect::<Vec<_>>();
        if dialect.needs.iter().any(|spellings| all(spellings).is_empty()) || !all(&dialect.lacks).is_empty() {
            return None;
        }
        let best = |spellings: &[Spelling]| {
            let found = spellings.iter().map(under).filter(|columns| !columns.is_empty());
            found.min_by_key(|columns| columns.iter().all(|column| sample.cells(*column).next().is_none()))
        };
        let mut columns: BTreeMap<ShopColumn, usize> =
            dialect.columns.iter().filter_map(|(column, spellings)| Some((*column, best(spellings)?[0]))).collect();
        if !dialect.kinds.known.is_empty() {
            let is_known = |cell: &str| is_among(first_word(cell), &dialect.kinds.known);
            let named = columns.get(&ShopColumn::Kind).copied().filter(|kind| sample.cells(*kind).any(is_known));
            let kind = named
                .or_else(|| (0..KIND_WITHIN.min(headers.len())).find(|column| sample.plainly(*column, is_known)))?;
            columns.insert(ShopColumn::Kind, kind);
        }
        let variants = &dialect.variants;
        let numbered = [
            (&variants.option_name, ShopColumn::OptionName as fn(_) -> _),
            (&variants.option_value, ShopColumn::OptionValue),
            (&variants.option_link, ShopColumn::OptionLinkedTo),
        ];
        for (header, column) in numbered.into_iter().filter(|(header, _)| !header.is_empty()) {
            let find = |n: usize| Some((column(n), *under(&header.replace('#', &n.to_string()).into()).first()?));
            columns.extend((1..=headers.len()).map_while(find));
        }
        let fields = dialect.fields.iter().filter_map(|(field, spellings)| Some((*field, best(spellings)?))).collect();
        Some(Export {
            dialect,
            fields,
            columns,
            ignored: all(&dialect.ignored),
            attributes: all(&dialect.attributes.column).first().copied(),
        })
    }

    /// Gives its columns their fields, where the user has not.
    pub fn declare(&self, columns: &mut Columns) {
        let free: FxHashSet<usize> = columns.free().collect();
        for (&field, found) in &self.fields {
            match found[..] {
                _ if !columns.lacks(field) => {}
                [first, second, ..] if field == Field::Stock => columns.ambiguous.push((field, [first, second])),
                [first, ..] if free.contains(&first) => columns.set(field, first),
                _ => {}
            }
        }
        for (number, value) in (1..).map_while(|n| Some((n, self.column(ShopColumn::OptionValue(n))?))) {
            let axis = self.column(ShopColumn::OptionName(number)).map_or(Axis::Named(String::new()), Axis::InColumn);
            columns.options.extend(free.contains(&value).then_some(OptionColumn { axis, value }));
        }
        self.columns.values().chain(&self.ignored).for_each(|column| columns.take(*column));
    }

    pub fn column(&self, column: ShopColumn) -> Option<usize> {
        let declared = || self.fields.get(&column.field()?).filter(|found| found.len() == 1)?.first();
        self.columns.get(&column).or_else(declared).copied()
    }

    pub fn cell<'a>(&self, row: Row<'a>, column: ShopColumn) -> Option<&'a str> {
        self.column(column).map(|column| row.cell(column))
    }

    pub fn is_kind(&self, row: Row, kinds: &[Spelling]) -> bool {
        self.cell(row, ShopColumn::Kind).is_some_and(|kind| is_among(first_word(kind), kinds))
    }

    /// Each variant's SKU and packed options, from `sku=A-S,size=S|sku=A-M,size=M`.
    pub fn listed_variants<'a>(&self, parent: Row<'a>) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let variants = self.cell(parent, ShopColumn::PackedOptions).unwrap_or_default().split(BETWEEN_VARIANTS);
        variants.filter_map(|variant| variant.split_once('=')?.1.split_once(','))
    }

    /// The names and values of a variant whose options share one cell.
    pub fn packed_options<'a>(&self, row: Row<'a>, parent: Row<'a>) -> Vec<(&'a str, &'a str)> {
        let cell = match self.dialect.variants.link {
            Link::None => self.cell(row, ShopColumn::PackedOptions),
            _ if row.number == parent.number => None,
            Link::Listed => {
                let sku = self.cell(row, ShopColumn::Sku);
                self.listed_variants(parent).find(|(listed, _)| Some(*listed) == sku).map(|(_, options)| options)
            }
            _ => self.cell(row, ShopColumn::PackedOptions),
        };
        let readings = self.dialect.variants.packed.iter().map(|packing| packing.unpack(cell.unwrap_or_default()));
        readings.map(Vec::from_iter).find(|options| !options.is_empty()).unwrap_or_default()
    }

    /// Whether the shop counts this variant's stock.
    pub fn is_tracked(&self, row: Row, parent: Row) -> bool {
        let tracker = match self.cell(row, ShopColumn::Tracker) {
            Some("") if self.dialect.variants.inherit_prices => self.cell(parent, ShopColumn::Tracker),
            own => own,
        };
        self.cell(row, ShopColumn::UsesDefaultTracker) == Some("1")
            || !tracker.is_some_and(|tracker| is_among(tracker, &self.dialect.untracked))
    }
}

/// The "simple" of "simple, downloadable, virtual".
fn first_word(cell: &str) -> &str {
    cell.split(',').next().unwrap_or_default()
}
