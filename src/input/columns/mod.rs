//! The second stage: what each column of a grid holds.

mod assign;
mod claims;
pub mod dialect;
pub mod export;
pub mod hints;
mod infer;
pub mod sample;
mod series;

use super::{
    Field,
    cells::{header::names, label::Label},
};
use crate::error::{Fix, Problem, excerpt};
use strum::EnumCount;

const LISTED_HEADERS: usize = 40;

#[derive(Debug, Default)]
pub struct Columns {
    by_field: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    /// The further columns of a field: the rest of a name, an "EAN" beside the "UPC", the stock
    /// of another warehouse.
    pub more: Vec<(Field, usize)>,
    /// The column that holds each amount's currency.
    pub currencies: Vec<(Field, usize)>,
    pub options: Vec<OptionColumn>,
    /// Fields that two columns claim equally. They are not read.
    pub ambiguous: Vec<(Field, [usize; 2])>,
    /// Fields that were told by their cells alone.
    pub inferred: Vec<Field>,
    /// Fields without a column, each with the unread columns that look like it.
    pub missing: Vec<(Field, Vec<usize>)>,
}

#[derive(Clone, Debug)]
pub struct OptionColumn {
    pub axis: Axis,
    pub value: usize,
}

#[derive(Clone, Debug)]
pub enum Axis {
    Named(String),
    /// Shop exports name each product's axis in a column of its own.
    InColumn(usize),
}

impl Columns {
    fn none_of(width: usize) -> Columns {
        Columns { by_field: vec![None; Field::COUNT], is_taken: vec![false; width], ..Columns::default() }
    }

    pub fn get(&self, field: Field) -> Option<usize> {
        self.by_field[field as usize]
    }

    pub fn set(&mut self, field: Field, column: usize) {
        self.by_field[field as usize] = Some(column);
        self.take(column);
    }

    /// Gives a field one more column.
    pub fn add(&mut self, field: Field, column: usize) {
        if self.get(field).is_some() {
            self.more.push((field, column));
            self.take(column);
        } else {
            self.set(field, column);
        }
    }

    /// Every column of a field.
    pub fn all(&self, field: Field) -> impl Iterator<Item = usize> {
        let more = self.more.iter().filter(move |(of, _)| *of == field).map(|(_, column)| *column);
        self.get(field).into_iter().chain(more)
    }

    /// Keeps a column from being read as anything else.
    pub fn take(&mut self, column: usize) {
        self.is_taken[column] = true;
    }

    pub fn is_free(&self, column: usize) -> bool {
        !self.is_taken[column]
    }

    pub fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|column| self.is_free(*column))
    }

    /// Whether a field has no column yet, and none compete for it.
    pub fn lacks(&self, field: Field) -> bool {
        self.get(field).is_none() && !self.is_ambiguous(field)
    }

    pub fn is_ambiguous(&self, field: Field) -> bool {
        self.ambiguous.iter().any(|(ambiguous, _)| *ambiguous == field)
    }

    pub fn ambiguity(&self, field: Field, labels: &[Label]) -> Option<Problem> {
        let (_, [first, second]) = self.ambiguous.iter().find(|(ambiguous, _)| *ambiguous == field)?;
        let [a, b] = [first, second].map(|column| excerpt(&labels[*column].text));
        Some(Problem::new(format!("both {a} and {b} may be the {field}"), choose(field, labels, *first)))
    }
}

pub fn find_column(labels: &[Label], typed: &str) -> Result<usize, Problem> {
    let by_number =
        || typed.strip_prefix('#')?.parse::<usize>().ok()?.checked_sub(1).filter(|column| *column < labels.len());
    let exact = labels.iter().position(|label| !typed.is_empty() && label.text == typed);
    let found = exact.or_else(|| labels.iter().position(|label| names(typed, label))).or_else(by_number);
    found.ok_or_else(|| {
        Problem::new(format!("it has no column {}", excerpt(typed)), format!("Its columns are {}", listed(labels)))
    })
}

/// How [`ReadOptions::columns`] names a column: by its header, or by its number where that is not unique.
pub fn reference(labels: &[Label], column: usize) -> String {
    let text = &labels[column].text;
    let is_unique = !text.is_empty() && labels.iter().filter(|label| label.text == *text).count() == 1;
    if is_unique { text.clone() } else { format!("#{}", column + 1) }
}

pub fn choose(field: Field, labels: &[Label], column: usize) -> Fix {
    Fix::NameColumn { field: field.to_string(), header: Some(reference(labels, column)) }
}

pub fn no_name(labels: &[Label]) -> Problem {
    let cause = format!("no column is known to hold the name; the columns are {}", listed(labels));
    Problem::new(cause, Fix::NameColumn { field: Field::Name.to_string(), header: None })
}

fn listed(labels: &[Label]) -> String {
    let named = labels.iter().filter(|label| !label.text.is_empty()).take(LISTED_HEADERS);
    named.map(|label| excerpt(&label.text)).collect::<Vec<_>>().join(", ")
}
