//! A shop's own export: its dialect's columns, and the rows that are sellable.

use super::{
    Field,
    columns::{Axis, Columns, OptionColumn},
    dialect::{DIALECTS, Dialect, Link, Spelling, is_among},
    grid::{Grid, Row},
    header::Header,
    label::Label,
    layout::{self, Layout, Skip},
    sample::Sample,
    values::identifier,
};
use crate::product::title::squash;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::collections::BTreeMap;

/// Under a header in an unknown language, the kind of a row stands in one of the first columns.
const KIND_WITHIN: usize = 2;
/// Between the variants that a parent lists.
const BETWEEN_VARIANTS: char = '|';

/// A column of a shop's export, whatever its dialect calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ShopColumn {
    Id,
    Sku,
    Handle,
    Title,
    Status,
    Published,
    /// Options are numbered from 1.
    OptionName(usize),
    OptionValue(usize),
    OptionLinkedTo(usize),
    /// The regular price.
    Price,
    SalePrice,
    CompareAtPrice,
    Cost,
    Tracker,
    /// 1 where the shop's own setting overrules the tracker.
    UsesDefaultTracker,
    Quantity,
    InStock,
    Location,
    OnHand,
    /// The product's SKU, for a variant whose product has a row of its own.
    ParentSku,
    /// What the row is: a product, a variant, an image.
    Kind,
    /// Filled in a row that only restates a product for one language or site.
    StoreView,
    /// Filled in a row that only names a part of the bundle above it.
    Part,
    VariantImage,
    /// What stands for the options of a variant that has none.
    VariantName,
    /// All of a variant's options, or all of a parent's variants.
    PackedOptions,
}

impl ShopColumn {
    pub(super) fn field(self) -> Option<Field> {
        Some(match self {
            ShopColumn::Id => Field::Id,
            ShopColumn::Sku | ShopColumn::ParentSku => Field::Sku,
            ShopColumn::Handle => Field::Handle,
            ShopColumn::Title => Field::Name,
            ShopColumn::Price => Field::Retail,
            ShopColumn::Cost => Field::Cost,
            ShopColumn::Quantity => Field::Stock,
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub(super) struct Export {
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

    fn is_kind(&self, row: Row, kinds: &[Spelling]) -> bool {
        self.cell(row, ShopColumn::Kind).is_some_and(|kind| is_among(first_word(kind), kinds))
    }

    pub fn layout(&self, grid: &Grid, header: &Header, columns: &Columns) -> Layout {
        let mut layout = Layout::around(grid, header);
        let (kinds, link) = (&self.dialect.kinds, self.dialect.variants.link);
        let cell = |at: usize, field| columns.get(field).map_or("", |column| grid.row(at).cell(column));
        let is_filled = |at: usize, column| self.cell(grid.row(at), column).is_some_and(|cell| !cell.is_empty());
        let is_view = |at: usize| is_filled(at, ShopColumn::StoreView);
        let all_rows = header.data..grid.len();
        // An export of one store view has no other rows.
        let mut skus: FxHashSet<&str> = FxHashSet::default();
        if self.column(ShopColumn::StoreView).is_some() {
            skus.extend(all_rows.clone().filter(|at| !is_view(*at)).map(|at| cell(at, Field::Sku)));
        }
        let mut rows = Vec::new();
        for at in all_rows {
            let has_option = || columns.options.iter().any(|option| !grid.row(at).cell(option.value).is_empty());
            let fields = [Field::Name, Field::Sku, Field::Barcode, Field::Retail];
            let is_bare = fields.iter().all(|field| cell(at, *field).is_empty()) && !has_option();
            if let Some(reason) = layout::frame(grid, header, columns, at) {
                layout.skip(reason);
            } else if is_view(at) && (cell(at, Field::Sku).is_empty() || !skus.insert(cell(at, Field::Sku))) {
                layout.skip(Skip::StoreView);
            } else if is_filled(at, ShopColumn::Part) && cell(at, Field::Retail).is_empty()
                || self.is_kind(grid.row(at), &kinds.not_products)
            {
                layout.skip(Skip::Detail);
            } else if is_bare && (link == Link::Handle || cell(at, Field::Id).is_empty()) {
                layout.skip(Skip::Image);
            } else {
                rows.push(at);
            }
        }
        let parents = self.parents(grid, &rows, &cell);
        let linked = rows.iter().zip(&parents).filter(|(at, parent)| at != parent && link != Link::Handle);
        let has_variants: FxHashSet<usize> = linked.map(|(_, parent)| *parent).collect();
        for (at, parent) in rows.into_iter().zip(parents) {
            if has_variants.contains(&at) || self.is_kind(grid.row(at), &kinds.parents) {
                layout.skip(Skip::Parent);
            } else {
                layout.add(at, parent);
            }
        }
        layout
    }

    /// The row of each row's product. A sorted export may have it anywhere.
    fn parents<'a>(&self, grid: &'a Grid, rows: &[usize], cell: &dyn Fn(usize, Field) -> &'a str) -> Vec<usize> {
        // Of rows with one key the first counts, so it is put in last.
        let backwards = || rows.iter().rev().copied();
        let by = |field| backwards().map(|at| (identifier(cell(at, field)), at)).collect::<FxHashMap<_, _>>();
        let look_up = |field, find: &dyn Fn(&str) -> Option<usize>| {
            let parent = |at: usize| Some(cell(at, field)).filter(|key| !key.is_empty()).and_then(find).unwrap_or(at);
            rows.iter().copied().map(parent).collect()
        };
        match self.dialect.variants.link {
            Link::None => rows.to_vec(),
            Link::Handle => {
                let titled = backwards().filter(|&at| !cell(at, Field::Name).is_empty());
                let first_rows: FxHashMap<&str, usize> = titled.map(|at| (cell(at, Field::Handle), at)).collect();
                look_up(Field::Handle, &|handle| first_rows.get(handle).copied())
            }
            Link::Parent => {
                let (mut skus, ids) = (by(Field::Sku), by(Field::Id));
                let parents = backwards().filter(|at| self.is_kind(grid.row(*at), &self.dialect.kinds.parents));
                skus.extend(parents.map(|at| (identifier(cell(at, Field::Sku)), at)));
                look_up(Field::Parent, &|key| match key.strip_prefix("id:") {
                    Some(id) => ids.get(id).copied(),
                    None if self.dialect.variants.parents_are_ids => ids.get(key).copied(),
                    None => skus.get(identifier(key)).copied(),
                })
            }
            Link::Below => {
                let is_variant = |at| self.is_kind(grid.row(at), &self.dialect.kinds.variants);
                let product = |above: &mut Option<usize>, &at: &usize| {
                    *above = if is_variant(at) { *above } else { Some(at) };
                    Some(above.unwrap_or(at))
                };
                rows.iter().scan(None, product).collect()
            }
            Link::Listed => {
                let listed = |at| self.listed_variants(grid.row(at)).map(move |(sku, _)| (sku, at));
                let parents: FxHashMap<&str, usize> = backwards().flat_map(listed).collect();
                look_up(Field::Sku, &|sku| parents.get(sku).copied())
            }
        }
    }

    /// Each variant's SKU and packed options, from `sku=A-S,size=S|sku=A-M,size=M`.
    fn listed_variants<'a>(&self, parent: Row<'a>) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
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
