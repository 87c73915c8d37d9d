//! What a source tells about its own columns and rows.

use crate::input::{Field, Source, columns::reference, rows::table::Table};

/// How one sheet was read.
#[derive(Clone, Debug)]
pub struct SheetSummary {
    /// Its name, in a workbook.
    pub name: Option<String>,
    /// The header's row, where the format has one.
    pub header_row: Option<u32>,
    /// Each column's header, with the fields that it was read as.
    pub columns: Vec<(String, Vec<String>)>,
    /// The column of each field that is read.
    pub fields: Vec<FieldColumn>,
    /// The main fields that are not read, though a column may hold them.
    pub missing: Vec<MissingField>,
    /// How many rows are products.
    pub records: usize,
    /// How many are not, by reason.
    pub skipped: Vec<(String, usize)>,
}

/// Which column became a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldColumn {
    /// The field. A plain price beside a retail one is [`Field::Cost`].
    pub field: Field,
    /// The column, as [`ReadOptions::columns`](crate::ReadOptions::columns) names it.
    pub header: String,
    /// Whether its cells told it, and not its header.
    pub is_inferred: bool,
}

/// A field without a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingField {
    /// The field.
    pub field: Field,
    /// The unread columns that look like it, as [`ReadOptions::columns`](crate::ReadOptions::columns) names them.
    pub candidates: Vec<String>,
}

impl Source {
    /// How each sheet was read.
    pub fn sheets(&self) -> Vec<SheetSummary> {
        self.tables.iter().map(summarize).collect()
    }

    /// The headers of the file's own columns. Sheets share the columns that they name alike.
    pub(crate) fn headers(&self) -> Vec<String> {
        let mut headers: Vec<String> = Vec::new();
        for table in &self.tables {
            let new: Vec<String> = own_headers(table).filter(|header| !headers.contains(header)).collect();
            headers.extend(new);
        }
        headers
    }

    /// A function that gives a record's cells as the file has them, in the order of [`Source::headers`].
    pub(crate) fn cells<'a>(&'a self) -> impl Fn(usize) -> Vec<&'a str> + Sync {
        let headers = self.headers();
        let places = |table| {
            let own: Vec<String> = own_headers(table).collect();
            headers.iter().map(|header| own.iter().position(|own| own == header).unwrap_or(usize::MAX)).collect()
        };
        let places: Vec<(&Table, Vec<usize>)> = self.tables.iter().map(|table| (table, places(table))).collect();
        move |at| {
            let Some((table, product)) = self.locate(at) else { return Vec::new() };
            let columns =
                places.iter().filter(|(placed, _)| std::ptr::eq(*placed, table)).flat_map(|(_, columns)| columns);
            columns.map(|column| table.grid.row(product.at as usize).cell(*column)).collect()
        }
    }

    /// The headers of the columns that became the records' price and cost.
    pub(crate) fn price_headers(&self) -> [Option<&str>; 2] {
        [0, 1].map(|which| {
            self.tables.iter().find_map(|table| {
                Some(table.header.labels[table.columns.get(table.price_and_cost()[which]?)?].text.as_str())
            })
        })
    }
}

/// A table's headers, made unique by their position where they repeat or are missing.
fn own_headers(table: &Table) -> impl Iterator<Item = String> {
    let labels = &table.header.labels;
    labels.iter().enumerate().map(move |(column, label)| {
        let is_unique = !label.text.is_empty() && labels[..column].iter().all(|earlier| earlier.text != label.text);
        if is_unique { label.text.clone() } else { format!("{} #{}", label.text, column + 1).trim_start().to_owned() }
    })
}

fn summarize(table: &Table) -> SheetSummary {
    let (columns, labels) = (&table.columns, &table.header.labels);
    let role = |field: Field| if table.price_and_cost()[1] == Some(field) { Field::Cost } else { field };
    let fields =
        <Field as strum::VariantArray>::VARIANTS.iter().filter_map(|field| Some((*field, columns.get(*field)?)));
    let mut read: Vec<(Field, usize)> = fields
        .chain(columns.more.iter().copied())
        .chain(columns.currencies.iter().map(|(_, column)| (Field::Currency, *column)))
        .chain(columns.options.iter().map(|option| (Field::Option, option.value)))
        .collect();
    read.retain(|(field, _)| !field.is_amount() || table.price_and_cost().contains(&Some(*field)));
    read.sort_unstable();
    read.dedup();
    let meanings =
        |column| read.iter().filter(|(_, at)| *at == column).map(|(field, _)| role(*field).to_string()).collect();
    let field_column = |&(field, column): &(Field, usize)| FieldColumn {
        field: role(field),
        header: reference(labels, column),
        is_inferred: columns.inferred.contains(&field),
    };
    let ambiguous = columns.ambiguous.iter().map(|(field, rivals)| (*field, rivals.as_slice()));
    let missing = ambiguous.chain(columns.missing.iter().map(|(field, found)| (*field, found.as_slice())));
    let missing = missing.map(|(field, found)| MissingField {
        field,
        candidates: found.iter().map(|column| reference(labels, *column)).collect(),
    });
    SheetSummary {
        name: table.grid.sheet.clone(),
        header_row: (table.header.data > 0 && !table.grid.is_keyed).then(|| table.grid.row(table.header.first).number),
        columns: own_headers(table).enumerate().map(|(column, header)| (header, meanings(column))).collect(),
        fields: read.iter().map(field_column).collect(),
        missing: missing.collect(),
        records: table.layout.products.len(),
        skipped: table.layout.skipped.iter().map(|(reason, count)| (reason.to_string(), *count)).collect(),
    }
}
