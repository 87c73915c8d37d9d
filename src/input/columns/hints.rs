//! What a table's other rows and unread columns say about each row's terms.

use super::{Columns, sample::Sample};
use crate::{
    input::{
        Field,
        cells::{
            dates::{self, DateOrder},
            label::{Label, Qualifier},
            looks,
            terms::percent,
        },
    },
    product::today,
};
use jiff::civil::Date;
use rust_decimal::Decimal;
use strum::VariantArray;

#[derive(Debug)]
pub struct TermHints {
    /// Whether any column or header has to do with terms.
    pub may_be_stated: bool,
    /// A spreadsheet's 35% was saved as 0.35.
    pub discounts_are_fractions: bool,
    pub has_case_price: bool,
    pub has_list_price: bool,
    /// The unread columns that a discount may have come off.
    pub amounts: Vec<usize>,
    /// Beside a gross price, "net" means without tax.
    pub has_gross_price: bool,
    pub date_order: DateOrder,
    /// The table's only dates stand just in the rows with a promotion, and so are the promotion's.
    pub dates_are_promotions: bool,
    pub today: Date,
}

impl TermHints {
    pub fn of(columns: &Columns, labels: &[Label], sample: &Sample) -> TermHints {
        let is_fraction = |cell: &str| !cell.contains('%') && percent(cell).is_none_or(|value| value < Decimal::ONE);
        let has_price = |qualifier| {
            let mut unread = columns.free().map(|column| &labels[column]);
            unread.any(|label| label.says(qualifier) && label.fields.iter().any(|(_, field)| field.is_amount()))
        };
        let discount = columns.get(Field::Discount);
        let is_qualified = |label: &Label| {
            label.includes_tax().is_some()
                || label.price_unit.is_some()
                || label.says(Qualifier::Case)
                || label.says(Qualifier::AfterDiscount)
                || label.says(Qualifier::Net)
        };
        let dates = |fields: [Field; 2]| fields.into_iter().filter_map(|field| columns.get(field));
        let dates_are_promotions = columns.get(Field::PromoCost).is_some_and(|promotion| {
            let has_promotion = |column| {
                let mut rows = sample.all_cells(column).zip(sample.all_cells(promotion));
                rows.all(|(date, promotion)| dates::is_open(date) || !looks::is_blank(promotion))
            };
            dates(Field::PROMOTION).next().is_none() && dates(Field::VALIDITY).all(has_promotion)
        });
        TermHints {
            may_be_stated: Field::VARIANTS.iter().any(|field| field.is_term() && columns.get(*field).is_some())
                || labels.iter().any(is_qualified),
            discounts_are_fractions: discount.is_some_and(|column| sample.all_cells(column).all(is_fraction)),
            has_case_price: has_price(Qualifier::Case),
            has_list_price: has_price(Qualifier::List),
            amounts: columns.free().filter(|at| discount.is_some() && sample.plainly(*at, looks::is_amount)).collect(),
            has_gross_price: labels.iter().any(|label| label.may_include_tax() && label.may_be(Field::Price)),
            date_order: DateOrder::of(
                dates(Field::VALIDITY)
                    .chain(dates(Field::PROMOTION))
                    .chain(columns.get(Field::Arrival))
                    .flat_map(|at| sample.all_cells(at)),
            ),
            dates_are_promotions,
            today: today(),
        }
    }
}
