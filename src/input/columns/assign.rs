//! Gives each column its meaning: as the user says, else its dialect, else its header, else its cells.

use super::{
    Axis, Columns, OptionColumn,
    claims::{Claim, claims},
    export::Export,
    find_column, no_name,
    sample::Sample,
};
use crate::{
    error::Problem,
    input::{
        Field, ReadOptions,
        cells::label::{Label, Qualifier},
    },
    product::title::squash,
};
use std::collections::BTreeMap;

impl Columns {
    pub fn assign(
        labels: &[Label],
        sample: &Sample,
        export: Option<&Export>,
        options: &ReadOptions,
    ) -> Result<Columns, Problem> {
        let mut columns = Columns::none_of(labels.len());
        columns.take_chosen(labels, options);
        if let Some(export) = export {
            export.declare(&mut columns);
        }
        let has_paired_options = columns.add_paired_options(labels);
        let breaks = if export.is_none() { columns.take_quantity_breaks(labels, sample) } else { Vec::new() };
        let is_chosen = |field| options.columns.iter().any(|(chosen, _)| *chosen == field);
        columns.assign_by_rank(labels, claims(labels, sample, export.is_some()), sample);
        if export.is_none() {
            columns.skip_unused_breaks(breaks.into_iter().filter(|(field, _)| !is_chosen(*field)).collect(), sample);
            if !is_chosen(Field::Stock) {
                columns.add_warehouses(labels, sample);
            }
            if !is_chosen(Field::PromoCost) {
                columns.check_promotion(labels);
            }
            if !has_paired_options {
                columns.add_named_options(labels);
                columns.infer(labels, sample);
                columns.fall_back_on_other_codes(sample);
            }
            columns.note_missing(labels, sample);
        }
        columns.add_barcodes(labels);
        columns.pair_currencies(labels);
        // A list of barcodes or SKUs needs no names, unless it seems to have them under an unknown header.
        let has = |field| columns.get(field).is_some();
        // Any table may have an "ID".
        let has_values = has(Field::Stock) || Field::AMOUNTS.into_iter().any(has);
        let has_codes = has(Field::Sku) && (has_values || columns.get(Field::Sku) != columns.get(Field::Id));
        let may_have_names =
            columns.missing.iter().any(|(field, _)| *field == Field::Name) || columns.is_ambiguous(Field::Name);
        if !has(Field::Name) && (may_have_names || !(has(Field::Barcode) || has_codes)) {
            return Err(columns.ambiguity(Field::Name, labels).unwrap_or_else(|| no_name(labels)));
        }
        Ok(columns)
    }

    fn take_chosen(&mut self, labels: &[Label], options: &ReadOptions) {
        for (field, typed) in &options.columns {
            let Ok(column) = find_column(labels, typed) else { continue };
            self.take(column);
            match field {
                Field::Option => {
                    self.options.push(OptionColumn { axis: Axis::Named(labels[column].text.clone()), value: column })
                }
                Field::Name | Field::Barcode | Field::Stock => self.add(*field, column),
                Field::Other => {}
                field => self.set(*field, column),
            }
        }
    }

    /// Pairs such as "Option1 Name" and "Option1 Value", or "Attribute 1 name" and "Attribute 1 value(s)".
    fn add_paired_options(&mut self, labels: &[Label]) -> bool {
        let mut by_number: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for column in self.free() {
            if let Some(number) = labels[column].option_number() {
                by_number.entry(number).or_default().push(column);
            }
        }
        let before = self.options.len();
        for columns in by_number.into_values() {
            // In an unknown language, the name comes first and the value next.
            let value = columns.iter().find(|column| labels[**column].says(Qualifier::Value)).or(columns.get(1));
            let others = || columns.iter().filter(|column| Some(*column) != value);
            let name = others().find(|column| labels[**column].says(Qualifier::Name)).or(others().next());
            if let Some((&name, &value)) = name.zip(value) {
                self.options.push(OptionColumn { axis: Axis::InColumn(name), value });
                self.take(name);
                self.take(value);
            }
        }
        self.options.len() > before
    }

    fn add_named_options(&mut self, labels: &[Label]) {
        for (column, label) in labels.iter().enumerate() {
            if let Some(axis) = label.axis
                && self.is_free(column)
            {
                self.options.push(OptionColumn { axis: Axis::Named(axis.to_owned()), value: column });
                self.take(column);
            }
        }
    }

    fn assign_by_rank(&mut self, labels: &[Label], claims: Vec<Claim>, sample: &Sample) {
        for (at, claim) in claims.iter().enumerate() {
            let Claim { field, column, .. } = *claim;
            if !self.is_free(column) || !self.lacks(field) {
                continue;
            }
            let is_rival = |other: &&Claim| {
                claim.ties_with(**other) && self.is_free(other.column) && sample.differ(column, other.column)
            };
            let must_be_sure = matches!(field, Field::Name | Field::Discount) || field.is_amount();
            let rival = if must_be_sure && !claim.is_blank { claims[at + 1..].iter().find(is_rival) } else { None };
            match rival {
                Some(rival) if field == Field::Name && labels[rival.column].text.ends_with('2') => {
                    self.set(field, column);
                    self.add(field, rival.column);
                }
                Some(rival) => self.ambiguous.push((field, [column, rival.column])),
                None => self.set(field, column),
            }
        }
    }

    /// Only a plain header adds barcodes: "EAN 2" or "EAN inner" may be those of a case.
    fn add_barcodes(&mut self, labels: &[Label]) {
        let is_plain = |column: &usize| labels[*column].fields.contains(&(0, Field::Barcode));
        if self.get(Field::Barcode).is_some() {
            for column in self.free().filter(is_plain).collect::<Vec<_>>() {
                self.add(Field::Barcode, column);
            }
        }
    }

    /// A promotion lowers a regular amount, which a file of changes leaves out.
    /// Beside a cost or a retail price, a "Sale price" is the customer's.
    fn check_promotion(&mut self, labels: &[Label]) {
        let Some(column) = self.get(Field::PromoCost) else { return };
        let has = |field| self.get(field).is_some();
        let is_sure = labels[column].fields.contains(&(0, Field::PromoCost));
        let is_charged = match (has(Field::Cost), has(Field::Retail)) {
            (false, false) => has(Field::Price) || (is_sure && (!has(Field::Name) || has(Field::PromoTo))),
            (has_cost, _) => is_sure && (has_cost || has(Field::Price)),
        };
        if !is_charged {
            (self.by_field[Field::PromoCost as usize], self.is_taken[column]) = (None, false);
        }
    }

    fn fall_back_on_other_codes(&mut self, sample: &Sample) {
        if self.get(Field::Sku).is_none_or(|sku| sample.cells(sku).next().is_none()) {
            self.by_field[Field::Sku as usize] = self.get(Field::Id).or(self.get(Field::Mpn)).or(self.get(Field::Sku));
        }
    }

    /// A currency column belongs to the amount that its header names, else to all, or among several to its neighbour.
    fn pair_currencies(&mut self, labels: &[Label]) {
        let others = self.free().filter(|column| labels[*column].may_be(Field::Currency));
        let all: Vec<usize> = self.get(Field::Currency).into_iter().chain(others).collect();
        for field in Field::AMOUNTS {
            let Some(amount) = self.get(field) else { continue };
            let header = squash(&labels[amount].text);
            let about = |column: &usize| labels[*column].amount_inside();
            let repeats_header = |column: &&usize| {
                about(column).is_none_or(|about| about == field || about == Field::Price)
                    && squash(&labels[**column].text).contains(&header)
            };
            let general: Vec<&usize> =
                all.iter().filter(|column| about(column).is_none_or(|about| about == Field::Price)).collect();
            let found = (all.iter().find(repeats_header))
                .or_else(|| all.iter().find(|column| about(column) == Some(field)))
                .or_else(|| general.iter().copied().find(|column| general.len() == 1 || **column == amount + 1));
            self.currencies.extend(found.map(|column| (field, *column)));
        }
    }
}
