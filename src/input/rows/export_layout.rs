//! Tells the sellable rows of a shop's export from parents, images and store views.

use super::layout::{self, Layout, Skip};
use crate::input::{
    Field,
    cells::{grid::Grid, header::Header, values::identifier},
    columns::{
        Columns,
        dialect::{Link, ShopColumn},
        export::Export,
    },
};
use rustc_hash::{FxHashMap, FxHashSet};

impl Export {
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
}
