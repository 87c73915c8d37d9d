//! The cells of a shop's export as the shop wrote them, for writing an update that it accepts.

use crate::{
    input::{
        Field, Source,
        cells::{grid::Row, values},
        columns::{
            Axis,
            dialect::{Link, ShopColumn},
        },
        rows::table::Table,
    },
    product::WrittenAmount,
};
use rust_decimal::Decimal;

impl Source {
    /// Which shop system exported the file, if one did: "shopify", "shopify-inventory", "woocommerce", "magento",
    /// "prestashop", "odoo", "shopware", "bigcommerce", "square", "lightspeed-x" or "lightspeed-r".
    pub fn dialect(&self) -> Option<&str> {
        Some(&self.tables.first()?.export.as_ref()?.dialect.id)
    }

    /// A record's cell, or its product's where only that has one. `None` if the export has no such column.
    pub(crate) fn shop_cell(&self, at: usize, column: ShopColumn) -> Option<&str> {
        let (_, row, place) = self.find_shop_cell(at, column)?;
        let is_own_parent = || self.locate(at).is_some_and(|(_, product)| product.at == product.parent);
        Some(if column == ShopColumn::ParentSku && is_own_parent() { "" } else { row.cell(place) })
    }

    /// The amount in a record's cell, read with the file's decimal mark.
    pub(crate) fn shop_amount(&self, at: usize, column: ShopColumn) -> Option<Decimal> {
        let (table, row, place) = self.find_shop_cell(at, column)?;
        let mark =
            [column.field(), Some(Field::Retail)].into_iter().find_map(|field| table.marks.get(&field?).copied());
        let amount = |cell: &str, mark| {
            let written = WrittenAmount::find(cell)?;
            if written.before == "-" { Some(-written.value(mark)?) } else { Some(written.money(mark)?.amount) }
        };
        values::number(row, place, mark, amount).ok()?
    }

    /// The cell of a variant's product, where that has a row of its own.
    pub(crate) fn parent_cell(&self, at: usize, column: ShopColumn) -> Option<&str> {
        let (table, product) = self.locate(at).filter(|(_, product)| product.at != product.parent)?;
        table.export.as_ref()?.cell(table.rows_of(product).1, column)
    }

    /// A record's SKU with nothing taken off it.
    pub(crate) fn written_sku(&self, at: usize) -> &str {
        self.locate(at).map_or("", |(table, product)| table.cell(table.rows_of(product).0, Field::Sku))
    }

    /// The SKU, the site and the price of each row that gives one site a price of its own.
    pub(crate) fn site_prices(&self) -> impl Iterator<Item = [&str; 3]> {
        let exports = self.tables.iter().filter_map(|table| Some((table, table.export.as_ref()?)));
        exports.flat_map(|(table, export)| {
            let rows = (table.header.data..table.grid.len()).map(|at| table.grid.row(at));
            let columns = [ShopColumn::Sku, ShopColumn::StoreView, ShopColumn::Price];
            rows.map(move |row| columns.map(|column| export.cell(row, column).unwrap_or_default()))
                .filter(|cells| cells.iter().all(|cell| !cell.is_empty()))
        })
    }

    fn find_shop_cell(&self, at: usize, column: ShopColumn) -> Option<(&Table, Row<'_>, usize)> {
        let (table, product) = self.locate(at)?;
        let (export, (row, parent)) = (table.export.as_ref()?, table.rows_of(product));
        let option = |number: usize| table.columns.options.get(number.checked_sub(1)?);
        let place = export.column(column).or_else(|| match column {
            ShopColumn::OptionValue(number) => Some(option(number)?.value),
            ShopColumn::OptionName(number) => match option(number)?.axis {
                Axis::InColumn(place) => Some(place),
                Axis::Named(_) => None,
            },
            _ => table.columns.get(column.field()?),
        })?;
        let shares_rows = export.dialect.variants.link == Link::Handle;
        let is_of_product = match column {
            ShopColumn::ParentSku if shares_rows => return None,
            ShopColumn::ParentSku => true,
            ShopColumn::Title
            | ShopColumn::Status
            | ShopColumn::Published
            | ShopColumn::OptionName(_)
            | ShopColumn::OptionLinkedTo(_) => shares_rows || row.cell(place).is_empty(),
            _ => false,
        };
        Some((table, if is_of_product { parent } else { row }, place))
    }
}

#[cfg(test)]
mod tests {
    use super::{ShopColumn::*, *};

    fn source(file: &str) -> Source {
        Source::from_bytes("export", file.into(), &Default::default()).unwrap()
    }

    #[test]
    fn a_shopify_variant_has_its_products_cells() {
        let export =
            source("Handle,Title,Status,Option1 Name,Option1 Value,Variant SKU\ncap,Cap,draft,Size,S,\ncap,,,,M,'07\n");
        let cells =
            [Title, Status, OptionName(1), OptionValue(1), Sku, Tracker].map(|column| export.shop_cell(1, column));
        assert_eq!(cells, [Some("Cap"), Some("draft"), Some("Size"), Some("M"), Some("'07"), None]);
    }

    #[test]
    fn a_sale_price_has_the_decimal_mark_of_the_regular_one() {
        let export = source(
            "ID;Typ;Artikelnummer;Name;Angebotspreis;Regulärer Preis;Übergeordnetes Produkt\n1;variable;P;Hut;;;\n2;variation;;Hut;1,250;1,5;id:1\n",
        );
        assert_eq!([Sku, ParentSku].map(|column| export.shop_cell(0, column)), [Some(""), Some("P")]);
        assert_eq!(export.shop_amount(0, SalePrice), Some(Decimal::new(125, 2)));
    }
}
