//! Gives each column its meaning, by its header and by what stands under it.

use super::{
    Field, ReadOptions,
    grid::{Grid, Row},
    header::{Header, names},
    label::Label,
};
use crate::{
    error::{Problem, excerpt},
    product::{
        DecimalMark, Gtin, Stock, WrittenAmount,
        lexicon::{CellWord, cell_word},
        title::squash,
    },
};
use strum::EnumCount;

const SAMPLE_ROWS: usize = 300;

#[derive(Debug, Default)]
pub(super) struct Columns {
    by_field: [Option<usize>; Field::COUNT],
    /// Columns that continue the name, as "Bezeichnung 2" does.
    pub rest_of_name: Vec<usize>,
    pub options: Vec<OptionColumn>,
    /// Fields that two columns claim equally. They are not read.
    pub ambiguous: Vec<(Field, [usize; 2])>,
}

#[derive(Debug)]
pub(super) struct OptionColumn {
    pub axis: Axis,
    pub value: usize,
}

#[derive(Debug)]
pub(super) enum Axis {
    Named(String),
    /// Shop exports name each product's axis in a column of its own.
    InColumn(usize),
}

impl Columns {
    pub fn assign(grid: &Grid, header: &Header, options: &ReadOptions) -> Result<Columns, Problem> {
        let labels = &header.labels;
        let step = ((grid.len() - header.data) / SAMPLE_ROWS).max(1);
        let rows = (header.data..grid.len()).step_by(step).map(|at| grid.row(at));
        let sample = Sample(rows.filter(|row| labels.len() < 3 || row.filled().nth(1).is_some()).collect());
        let mut columns = Columns::default();
        let mut is_taken = vec![false; labels.len()];
        for (field, typed) in &options.columns {
            let Ok(column) = find_column(labels, typed) else { continue };
            is_taken[column] = true;
            match field {
                Field::Option => {
                    columns.options.push(OptionColumn { axis: Axis::Named(labels[column].text.clone()), value: column })
                }
                Field::Name if columns.get(Field::Name).is_some() => columns.rest_of_name.push(column),
                field => columns.by_field[*field as usize] = Some(column),
            }
        }
        let is_shop_export = columns.add_paired_options(labels, &mut is_taken);
        columns.assign_by_rank(labels, &sample, &mut is_taken);
        for (column, label) in labels.iter().enumerate().filter(|(column, _)| !is_taken[*column] && !is_shop_export) {
            columns
                .options
                .extend(label.axis.map(|axis| OptionColumn { axis: Axis::Named(axis.to_owned()), value: column }));
        }
        if columns.get(Field::Barcode).is_none() {
            let is_free = |column: &usize| {
                (!is_taken[*column] && labels[*column].fields.is_empty() && labels[*column].text.len() < 8)
                    || columns.get(Field::Sku) == Some(*column)
            };
            let holds_barcodes = |column: &usize| {
                sample.share(*column, |cell| cell.len() >= 12 && !Gtin::parse_all(cell).is_empty()) > Some(0.8)
            };
            columns.by_field[Field::Barcode as usize] = (0..labels.len()).filter(is_free).find(holds_barcodes);
        }
        if !is_shop_export && columns.get(Field::Sku).is_none_or(|sku| sample.share(sku, |_| true).is_none()) {
            columns.by_field[Field::Sku as usize] =
                columns.get(Field::Id).or(columns.get(Field::Mpn)).or(columns.get(Field::Sku));
        }
        // A list of barcodes needs no names, unless it seems to have them under an unknown header.
        let has_unread_words =
            (0..labels.len()).any(|column| !is_taken[column] && sample.share(column, is_wordy) > Some(0.5));
        if columns.get(Field::Barcode).is_none() || has_unread_words {
            columns.require(Field::Name, labels)?;
        }
        Ok(columns)
    }

    pub fn get(&self, field: Field) -> Option<usize> {
        self.by_field[field as usize]
    }

    pub fn require(&self, field: Field, labels: &[Label]) -> Result<usize, Problem> {
        self.get(field).ok_or_else(|| self.ambiguity(field, labels).unwrap_or_else(|| missing(field, labels)))
    }

    pub fn ambiguity(&self, field: Field, labels: &[Label]) -> Option<Problem> {
        let (_, [first, second]) = self.ambiguous.iter().find(|(ambiguous, _)| *ambiguous == field)?;
        let (a, b) = (&labels[*first].text, &labels[*second].text);
        let typed = if a == b { format!("#{}", first + 1) } else { a.clone() };
        let cause = format!("both {} and {} may be the {field}", excerpt(a), excerpt(b));
        Some(Problem::new(cause, format!("Choose one, as in --column \"{field}={typed}\"")))
    }

    /// Pairs such as "Option1 Name" and "Option1 Value", or "Attribute 1 name" and "Attribute 1 value(s)".
    fn add_paired_options(&mut self, labels: &[Label], is_taken: &mut [bool]) -> bool {
        let stem = |label: &Label| {
            let text = squash(&label.text);
            let is_option =
                ["option", "attribut", "atribut", "atrybut", "eigenschap"].iter().any(|word| text.contains(word));
            is_option
                .then(|| text.chars().filter(char::is_ascii_digit).collect::<String>())
                .filter(|number| !number.is_empty())
        };
        let stems: Vec<Option<String>> = labels.iter().map(stem).collect();
        let before = self.options.len();
        for column in (1..labels.len()).filter(|&column| stems[column].is_some() && stems[column] == stems[column - 1])
        {
            if !is_taken[column - 1] && !is_taken[column] && (column < 2 || stems[column - 2] != stems[column]) {
                self.options.push(OptionColumn { axis: Axis::InColumn(column - 1), value: column });
                is_taken[column - 1..=column].fill(true);
            }
        }
        self.options.len() > before
    }

    fn assign_by_rank(&mut self, labels: &[Label], sample: &Sample, is_taken: &mut [bool]) {
        let mut claims = Vec::new();
        for (column, label) in labels.iter().enumerate() {
            for &(rank, field) in &label.fields {
                match sample.share(column, |cell| suits(cell, field, rank)) {
                    Some(share) if share < 0.5 && (rank > 0 || field != Field::Name) => {}
                    share => claims.push((field != Field::Name, share.is_none(), rank, field, column)),
                }
            }
        }
        claims.sort_unstable();
        for (at, &(_, is_empty, rank, field, column)) in claims.iter().enumerate() {
            if is_taken[column]
                || self.get(field).is_some()
                || self.ambiguous.iter().any(|(ambiguous, _)| *ambiguous == field)
            {
                continue;
            }
            let is_rival = |claim: &&(bool, bool, usize, Field, usize)| {
                (claim.1, claim.2, claim.3) == (is_empty, rank, field)
                    && !is_taken[claim.4]
                    && sample.differ(column, claim.4)
            };
            match claims[at + 1..]
                .iter()
                .find(is_rival)
                .filter(|_| matches!(field, Field::Name | Field::Cost | Field::Retail | Field::Price))
            {
                Some(rival) if field == Field::Name && labels[rival.4].text.ends_with('2') => {
                    (self.by_field[field as usize], is_taken[column], is_taken[rival.4]) = (Some(column), true, true);
                    self.rest_of_name.push(rival.4);
                }
                Some(rival) => self.ambiguous.push((field, [column, rival.4])),
                None => (self.by_field[field as usize], is_taken[column]) = (Some(column), true),
            }
        }
    }
}

pub(super) fn find_column(labels: &[Label], typed: &str) -> Result<usize, Problem> {
    let by_number =
        || typed.strip_prefix('#')?.parse::<usize>().ok()?.checked_sub(1).filter(|column| *column < labels.len());
    let found = labels.iter().position(|label| names(typed, label)).or_else(by_number);
    found.ok_or_else(|| {
        Problem::new(format!("it has no column {}", excerpt(typed)), format!("Its columns are {}", listed(labels)))
    })
}

pub(super) fn missing(field: Field, labels: &[Label]) -> Problem {
    let cause = format!("no column is known to hold the {field}; the columns are {}", listed(labels));
    Problem::new(
        cause,
        format!("Name it with --column \"{field}=HEADER\", or by its number with --column \"{field}=#2\""),
    )
}

fn listed(labels: &[Label]) -> String {
    labels
        .iter()
        .filter(|label| !label.text.is_empty())
        .take(40)
        .map(|label| excerpt(&label.text))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Rows from all over the table.
struct Sample<'a>(Vec<Row<'a>>);

impl Sample<'_> {
    /// The share of a column's filled cells that pass. `None` if it has none.
    fn share(&self, column: usize, passes: impl Fn(&str) -> bool) -> Option<f32> {
        let cells = self
            .0
            .iter()
            .map(|row| row.cell(column))
            .filter(|cell| !cell.is_empty() && cell_word(cell) != Some(CellWord::Nothing));
        let (passed, filled) =
            cells.fold((0, 0), |(passed, filled), cell| (passed + usize::from(passes(cell)), filled + 1));
        (filled > 0).then(|| passed as f32 / filled as f32)
    }

    fn differ(&self, a: usize, b: usize) -> bool {
        self.0.iter().any(|row| row.cell(a) != row.cell(b))
    }
}

fn is_wordy(cell: &str) -> bool {
    let looks_like_code =
        !cell.contains(' ') && cell.is_ascii() && (cell.contains(|c: char| c.is_ascii_digit()) || cell.contains("://"));
    cell.contains(char::is_alphabetic) && !looks_like_code
}

/// Whether a cell can hold a field. A header that is sure of itself is not doubted: its bad values get reported.
fn suits(cell: &str, field: Field, rank: usize) -> bool {
    let is_amount = || {
        WrittenAmount::find(cell).is_some_and(|written| {
            [DecimalMark::Point, DecimalMark::Comma].iter().any(|mark| written.money(*mark).is_some())
        })
    };
    match field {
        Field::Name => is_wordy(cell),
        Field::Barcode => cell.bytes().filter(u8::is_ascii_digit).count() >= 4,
        _ if rank == 0 => true,
        Field::Sku | Field::Mpn => {
            !cell.contains(' ') || cell.contains(|c: char| c.is_ascii_digit()) && cell.len() < 30
        }
        Field::Cost | Field::Retail | Field::Price => is_amount(),
        Field::Stock => [DecimalMark::Point, DecimalMark::Comma].iter().any(|mark| Stock::parse(cell, *mark).is_some()),
        Field::Image => cell.contains('/'),
        _ => true,
    }
}
