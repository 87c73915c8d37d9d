//! Lets the cells speak where a header is unknown or absent.

use super::{Columns, sample::Sample};
use crate::input::{
    Field,
    cells::{
        label::{Label, Qualifier},
        looks,
    },
};

/// Fewer rows than this show no pattern.
const FEWEST_ROWS: usize = 3;
/// A shop that uses barcodes as SKUs makes up numbers for the goods that have none.
const SKUS_THAT_ARE_BARCODES: f32 = 0.5;

impl Columns {
    /// Gives a field to the one column that plainly holds it. Among several, nothing is guessed.
    pub fn infer(&mut self, labels: &[Label], sample: &Sample) {
        let only = |columns: &Columns, holds: &dyn Fn(usize) -> bool| {
            let mut found = columns.free().filter(|column| labels[*column].is_unknown() && holds(*column));
            found.next().xor(found.next())
        };
        // Beside the maker's part number, a plain one is the supplier's.
        let is_own_part =
            |column: &usize| labels[*column].may_be(Field::Mpn) && !labels[*column].says(Qualifier::Maker);
        let has_makers_part = self.get(Field::Mpn).is_some_and(|mpn| !is_own_part(&mpn));
        let own_part = self.free().filter(is_own_part).find(|column| sample.holds_codes(*column));
        if let Some(column) = own_part
            && has_makers_part
            && self.lacks(Field::Sku)
            && self.lacks(Field::Id)
        {
            self.set(Field::Sku, column);
        }
        if self.lacks(Field::Barcode) {
            let sku = self
                .get(Field::Sku)
                .filter(|sku| sample.share(*sku, looks::is_barcode) >= Some(SKUS_THAT_ARE_BARCODES));
            self.set_inferred(Field::Barcode, sku.or_else(|| only(self, &|column| sample.holds_barcodes(column))));
        }
        if sample.len() < FEWEST_ROWS || labels.len() < 2 {
            return;
        }
        let description = (self.get(Field::Name))
            .filter(|name| labels[*name].may_be(Field::Description) && sample.holds_descriptions(*name));
        if (self.lacks(Field::Name) || description.is_some())
            && let Some(name) = only(self, &|column| sample.holds_names(column))
        {
            self.set_inferred(Field::Name, Some(name));
            if let Some(column) = description {
                self.set(Field::Description, column);
            }
        }
        if self.lacks(Field::Sku) && self.lacks(Field::Id) && (has_makers_part || self.lacks(Field::Mpn)) {
            self.set_inferred(Field::Sku, only(self, &|column| sample.holds_codes(column)));
        }
        if Field::AMOUNTS.iter().all(|field| self.lacks(*field)) {
            let names_currency = |column: &usize| labels[*column].currency.is_some() || sample.holds_money(*column);
            self.set_inferred(Field::Price, only(self, &|column| sample.holds_amounts(column)).filter(names_currency));
        }
    }

    fn set_inferred(&mut self, field: Field, column: Option<usize>) {
        if let Some(column) = column {
            self.set(field, column);
            self.inferred.push(field);
        }
    }

    /// Notes each main field that has no column while an unread one looks like it.
    pub fn note_missing(&mut self, labels: &[Label], sample: &Sample) {
        const FIELDS: [Field; 9] = [
            Field::Sku,
            Field::Name,
            Field::Barcode,
            Field::Cost,
            Field::Retail,
            Field::Price,
            Field::Stock,
            Field::Discount,
            Field::PriceUnit,
        ];
        let is_contested = |column: &usize| self.ambiguous.iter().any(|(_, rivals)| rivals.contains(column));
        let unread: Vec<usize> = self.free().filter(|at| !is_contested(at) && !sample.is_blank(*at)).collect();
        let looks_like = |field: Field, column: usize| {
            let label = &labels[column];
            match field {
                // A "Sale price" is passed over for a regular one, but here there is none.
                Field::Price => {
                    let is_other_price =
                        (label.is_other || label.may_be(Field::PromoCost)) && label.amount_inside().is_some();
                    Field::AMOUNTS.iter().all(|amount| self.lacks(*amount))
                        && if is_other_price { sample.plainly(column, looks::is_amount) } else { label.may_be(field) }
                }
                _ if label.may_be(field) => !(field.is_amount() && sample.holds_flags(column)),
                Field::Cost | Field::Retail if label.may_be(Field::Price) => {
                    label.says(Qualifier::List) == (field == Field::Retail) && sample.holds_amounts(column)
                }
                _ if !label.is_unknown() => false,
                Field::Sku => sample.holds_codes(column),
                Field::Name => {
                    sample.holds_names(column) || self.lacks(Field::Sku) && sample.plainly(column, looks::is_wordy)
                }
                Field::Barcode => sample.holds_barcodes(column),
                Field::Cost => label.unit.is_none() && sample.holds_amounts(column) && !sample.holds_codes(column),
                Field::Stock => label.unit.is_none() && sample.holds_counts(column) && !sample.holds_flags(column),
                _ => false,
            }
        };
        let lookalikes = |field| unread.iter().copied().filter(|column| looks_like(field, *column)).collect::<Vec<_>>();
        let missing = FIELDS.into_iter().filter(|field| self.lacks(*field)).map(|field| (field, lookalikes(field)));
        self.missing = missing.filter(|(_, columns)| !columns.is_empty()).collect();
    }
}
