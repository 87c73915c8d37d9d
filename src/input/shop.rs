//! Shop exports, where a variant's row leans on the row of its product.

use super::{
    Field,
    columns::Columns,
    grid::{Grid, Row},
    header::Header,
    layout::{Layout, Skip},
};
use crate::product::title::squash;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shop {
    Shopify { variant_image: Option<usize> },
    WooCommerce { kind: usize },
}

impl Shop {
    pub fn recognize(grid: &Grid, header: &Header, columns: &Columns) -> Option<Shop> {
        if columns.get(Field::Handle).is_some() && !grid.is_keyed {
            let variant_image = header.labels.iter().position(|label| squash(&label.text).starts_with("variantimage"));
            return Some(Shop::Shopify { variant_image });
        }
        // Headers may be translated, but the types of product never are.
        let sample = || (header.data..grid.len()).take(50).map(|at| grid.row(at));
        let holds_types = |&column: &usize| {
            sample().all(|row| {
                matches!(product_type(row, column), "simple" | "variable" | "variation" | "grouped" | "external")
            })
        };
        (0..header.labels.len().min(5))
            .find(holds_types)
            .filter(|_| sample().next().is_some())
            .map(|kind| Shop::WooCommerce { kind })
    }

    pub fn name(self) -> &'static str {
        match self {
            Shop::Shopify { .. } => "Shopify",
            Shop::WooCommerce { .. } => "WooCommerce",
        }
    }

    pub fn layout(self, grid: &Grid, header: &Header, columns: &Columns) -> Layout {
        let mut layout = Layout::around(grid, header);
        let cell = |at: usize, field| columns.get(field).map_or("", |column| grid.row(at).cell(column));
        let rows = header.data..grid.len();
        match self {
            Shop::Shopify { .. } => {
                // A sorted export may put a product's first row anywhere.
                let titled = rows.clone().rev().filter(|&at| !cell(at, Field::Name).is_empty());
                let first_rows: FxHashMap<&str, usize> = titled.map(|at| (cell(at, Field::Handle), at)).collect();
                for at in rows {
                    let has_option = columns.options.iter().any(|option| !grid.row(at).cell(option.value).is_empty());
                    let fields = [Field::Name, Field::Sku, Field::Barcode, Field::Retail, Field::Price];
                    let handle = cell(at, Field::Handle);
                    if has_option || fields.iter().any(|field| !cell(at, *field).is_empty()) {
                        layout.add(at, first_rows.get(handle).filter(|_| !handle.is_empty()).copied().unwrap_or(at));
                    } else {
                        layout.skip(Skip::Image);
                    }
                }
            }
            Shop::WooCommerce { kind } => {
                let is_parent = |at: &usize| matches!(product_type(grid.row(*at), kind), "variable" | "grouped");
                let references =
                    |at| [(cell(at, Field::Sku).to_owned(), at), (format!("id:{}", cell(at, Field::Id)), at)];
                let parents: FxHashMap<String, usize> = rows.clone().filter(is_parent).flat_map(references).collect();
                for at in rows {
                    if is_parent(&at) {
                        layout.skip(Skip::Parent);
                    } else {
                        let parent = Some(cell(at, Field::Parent)).filter(|parent| !parent.is_empty());
                        layout.add(at, parent.and_then(|parent| parents.get(parent)).copied().unwrap_or(at));
                    }
                }
            }
        }
        layout
    }
}

/// The first word of "simple, downloadable, virtual".
fn product_type(row: Row<'_>, column: usize) -> &str {
    row.cell(column).split(',').next().unwrap_or_default()
}

/// The first of WooCommerce's categories, which commas separate unless a backslash stands before them.
pub(super) fn first_category(cell: &str) -> String {
    let end = cell.match_indices(',').map(|(at, _)| at).find(|&at| !cell[..at].ends_with('\\'));
    cell[..end.unwrap_or(cell.len())].replace("\\,", ",")
}
