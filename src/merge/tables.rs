//! The logs of a merge, which are for people.

use super::{
    Merge, Product, Variant,
    import::{Import, Origin},
    values::{Conflict, Part},
};
use crate::{
    error::Result,
    identity::{Comparison, describe},
    index::Index,
    matching::{Matcher, close_pairs},
    output::{Cell, Table},
    product::{Record, title::Title},
    shop::NewProduct,
};
use rayon::prelude::*;
use std::borrow::Cow;
use strum::VariantArray;

impl Variant {
    pub(super) fn options(&self) -> String {
        self.settings
            .iter()
            .map(|setting| format!("{}={}", setting.axis, setting.value))
            .collect::<Vec<_>>()
            .join(" / ")
    }
}

impl Merge<'_> {
    pub(super) fn title(&self, product: &Product) -> &str {
        &self.listings[product.first].record.name
    }

    /// A listing's file, with its sheet if the file has several.
    pub(super) fn file(&self, listing: usize) -> Cow<'_, str> {
        let (source, at) = (&self.sources[self.listings[listing].source], self.listings[listing].at);
        let path = source.path().to_string_lossy();
        source.sheet_of(at).map(|sheet| format!("{path} [{sheet}]").into()).unwrap_or(path)
    }

    fn place(&self, listing: usize) -> [Cell<'_>; 2] {
        [Cell::Text(self.file(listing)), Cell::Count(self.listings[listing].record.row.into())]
    }

    pub(super) fn value(&self, listing: usize, part: Part) -> Cow<'_, str> {
        part.of(&self.listings[listing].record, self.options).map(|(text, _)| text).unwrap_or_default()
    }

    pub(super) fn exception_table(&self) -> Table<'_> {
        let held = self.variants().filter(|(_, variant)| variant.hold.is_some());
        let rows: Vec<_> = held
            .flat_map(|(product, variant)| variant.listings.iter().map(move |at| (product, variant, *at)))
            .collect();
        Table::new(
            ["reason", "product", "options", "file", "row", "title", "sku", "price", "stock", "image"],
            rows.len(),
            move |line| {
                let (product, variant, at) = rows[line];
                let mut cells = vec![
                    variant.hold.as_ref().map(ToString::to_string).into(),
                    self.title(product).into(),
                    variant.options().into(),
                ];
                cells.extend(self.place(at));
                cells.push((&self.listings[at].record.name).into());
                cells.extend(
                    [Part::Sku, Part::Price, Part::Stock, Part::Image].map(|part| Cell::Text(self.value(at, part))),
                );
                cells
            },
        )
    }

    pub(super) fn conflict_table<'m>(&'m self, conflicts: &'m [Conflict]) -> Table<'m> {
        let headers = [
            "field",
            "product",
            "options",
            "difference",
            "kept",
            "kept_file",
            "kept_row",
            "other",
            "other_file",
            "other_row",
        ];
        Table::new(headers, conflicts.len(), |line| {
            let Conflict { product, variant, part, listings, difference } = &conflicts[line];
            let mut cells = vec![
                <&str>::from(part).into(),
                self.title(product).into(),
                variant.options().into(),
                difference.map(Cell::Amount).into(),
            ];
            for &at in listings {
                cells.push(Cell::Text(self.value(at, *part)));
                cells.extend(self.place(at));
            }
            cells
        })
    }

    pub(super) fn source_table<'m>(&'m self, import: &'m Import) -> Table<'m> {
        let of_product =
            |(shop_product, origin): (&'m NewProduct, &'m Origin)| {
                let mut rows: Vec<(&str, &str, &str, Cow<str>, usize)> = Vec::new();
                let handle = shop_product.handle.as_str();
                rows.extend(origin.fields.iter().map(|&(field, value, at)| (handle, "", field, value.into(), at)));
                for variant in origin.product.published() {
                    let sku = self.text(variant, Part::Sku);
                    rows.extend(variant.settings.iter().map(|setting| {
                        (handle, sku, setting.axis.as_str(), setting.value.as_str().into(), setting.row)
                    }));
                    let given = Part::VARIANTS
                        .iter()
                        .filter(|part| **part != Part::Description)
                        .filter_map(|part| Some((*part, variant.values.giver(*part)?)));
                    rows.extend(given.map(|(part, at)| (handle, sku, part.into(), self.value(at, part), at)));
                    // So that a row which gave no value can be found too.
                    rows.extend(
                        variant
                            .listings
                            .iter()
                            .map(|&at| (handle, sku, "merged row", Cow::from(&self.listings[at].record.name), at)),
                    );
                }
                rows
            };
        let rows: Vec<_> = import.products.par_iter().zip(&import.origins).flat_map_iter(of_product).collect();
        Table::new(["handle", "sku", "field", "value", "file", "row"], rows.len(), move |line| {
            let (handle, sku, field, value, at) = rows[line].clone();
            let [file, row] = self.place(at);
            vec![handle.into(), sku.into(), field.into(), Cell::Text(value), file, row]
        })
    }

    /// The first listings of products that the matcher finds close, and that stayed apart.
    pub(super) fn possibly_the_same(&self) -> Result<Vec<[usize; 2]>> {
        let as_item = |at: usize| Record {
            id: self.products[at].first.to_string(),
            ..Record::named(self.title(&self.products[at]))
        };
        let (index, _folder) = Index::temporary(self.products.len(), &as_item)?;
        let listing = |item| index.item(item).id.parse::<usize>().ok();
        let mut pairs: Vec<[usize; 2]> = close_pairs(&Matcher::new(&index))
            .into_iter()
            .filter_map(|[a, b]| Some([listing(a)?, listing(b)?]))
            .collect();
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        // One supplier listing two similar products is no news, so pairs from different files come first.
        pairs.sort_unstable_by_key(|&[a, b]| (self.listings[a].source == self.listings[b].source, a, b));
        Ok(pairs)
    }

    pub(super) fn close_table<'m>(&'m self, pairs: &'m [[usize; 2]]) -> Table<'m> {
        Table::new(
            ["title", "file", "row", "other_title", "other_file", "other_row", "difference"],
            pairs.len(),
            |line| {
                let records = pairs[line].map(|at| &self.listings[at].record);
                let titles = records
                    .map(|record| Title::of(&Record { brand: record.brand.clone(), ..Record::named(&record.name) }));
                let comparison = Comparison::of(titles[0].view(), titles[1].view());
                let difference = comparison
                    .conflicts
                    .first()
                    .map(|conflict| describe(*conflict, comparison.titles, records.map(|record| record.name.as_str())));
                let side = |at: usize| [(&self.listings[at].record.name).into()].into_iter().chain(self.place(at));
                pairs[line].into_iter().flat_map(side).chain([difference.into()]).collect()
            },
        )
    }
}
