//! What a person should know about how a table was read.

use super::{layout::ProductRow, table::Table};
use crate::{
    error::{Fix, Problem, excerpt},
    input::{
        Field, Warning,
        columns::{choose, reference},
    },
};

impl Table {
    pub fn ambiguities(&self) -> impl Iterator<Item = (Field, Problem)> {
        let fields = self.columns.ambiguous.iter().map(|(field, _)| *field);
        fields.filter_map(|field| Some((field, self.columns.ambiguity(field, &self.header.labels)?)))
    }

    pub fn warnings(&self) -> Vec<Warning> {
        const NAMED_COLUMNS: usize = 3;
        let labels = &self.header.labels;
        let ambiguous =
            |(_, problem): (_, Problem)| Warning::new(format!("{}, so neither is read", problem.cause), problem.fix);
        let mut warnings: Vec<Warning> = self.ambiguities().map(ambiguous).collect();
        for (field, columns) in &self.columns.missing {
            let headers = columns.iter().take(NAMED_COLUMNS).map(|at| excerpt(&reference(labels, *at)));
            let cause = format!("no {field} is read, though {} may hold it", headers.collect::<Vec<_>>().join(" or "));
            warnings.push(Warning::new(cause, choose(*field, labels, columns[0])));
        }
        let has = |field| self.columns.get(field).is_some();
        // Files of stock or of changes name their rows by a code alone.
        let needs_no_names =
            (has(Field::Sku) && !has(Field::Name)) || (has(Field::Stock) && !Field::AMOUNTS.into_iter().any(has));
        let has_names =
            self.layout.products.iter().any(|product| !self.cell(self.rows_of(*product).1, Field::Name).is_empty());
        if !has_names && !needs_no_names {
            let fix = Fix::NameColumn { field: Field::Name.to_string(), header: None };
            warnings.push(Warning::new("no column holds names, so only SKUs and barcodes can match".into(), fix));
        }
        if let Some((count, row)) = self.barcodes.damaged {
            let rows = rows_from(row, count);
            let cause = format!("a spreadsheet has rounded the barcode, as in 4.00638E+12, in {rows}; it is not used");
            warnings.push(Warning::new(cause, "Get the file again, and keep that column as text when opening it"));
        }
        if let Some(row) = self.cut_off_row() {
            let cause = format!("it ends inside row {row}, and so seems cut off");
            warnings.push(Warning::new(cause, "Export or download it again"));
        }
        warnings.extend(self.lapsed_costs());
        warnings
    }

    fn lapsed_costs(&self) -> Option<Warning> {
        Field::AMOUNTS.into_iter().find_map(|field| self.columns.get(field))?;
        self.columns.get(Field::ValidFrom).or(self.columns.get(Field::ValidTo))?;
        let holds = |product: &ProductRow| {
            self.validity(self.rows_of(*product).0).is_ok_and(|valid| valid.contains(self.terms.today))
        };
        let has_lapsed = |product: &&ProductRow| match self.layout.repeats.get(&product.at) {
            Some(rows) => !rows.iter().any(holds),
            None => !holds(product),
        };
        let mut lapsed = self.layout.products.iter().filter(has_lapsed);
        let rows = rows_from(self.rows_of(*lapsed.next()?).0.number, 1 + lapsed.count());
        Some(Warning::new(format!("no cost is valid today in {rows}"), "Ask for a current list"))
    }
}

fn rows_from(first: u32, count: usize) -> String {
    if count == 1 { format!("row {first}") } else { format!("{count} rows, the first being row {first}") }
}
