//! Finds the header among titles, notes and data.

use super::{
    grid::{Grid, Row},
    label::Label,
    looks::{is_amount, is_zero},
};
use crate::{
    input::{Field, ReadOptions},
    product::{
        Currency,
        title::{squash, unit_named},
    },
};
use std::{collections::BTreeSet, ops::Range};

/// So many rows below a header of several fields, no better one is looked for.
const ROWS_AFTER_HEADER: usize = 8;

#[derive(Debug, Default)]
pub struct Header {
    /// Where the header starts and where the data does, as positions in the grid.
    pub first: usize,
    pub data: usize,
    pub labels: Vec<Label>,
    /// How many different things its labels name.
    pub known: usize,
}

impl Header {
    /// The first of the rows, or pairs of rows, that names the most fields.
    pub fn find(grid: &Grid, options: &ReadOptions) -> Option<Header> {
        let depth = grid.len().min(if grid.is_keyed { 1 } else { Grid::HEADER_DEPTH });
        let mut best: Option<Header> = None;
        for at in 0..depth {
            let row = grid.row(at);
            let single = Header::of(at..at + 1, row.cells().map(Label::read).collect(), options);
            let known_alone = single.known;
            let below = (at + 1 < depth).then(|| grid.row(at + 1));
            let with_units = below
                .filter(|below| holds_units(*below))
                .map(|below| Header::of(at..at + 2, stacked(row, below), options));
            let below = below.filter(|below| continues(row, *below));
            let double = below.map(|below| (below, Header::of(at..at + 2, stacked(row, below), options)));
            let double = double.filter(|(below, double)| {
                double.known > known_alone
                    && double.known > below.cells().filter(|cell| Label::read(cell).is_known()).count()
            });
            let header = double.map(|(_, double)| double).or(with_units).unwrap_or(single);
            // A product's row may hold a header's word, as in "Price on request", but it holds numbers too.
            let is_data = !grid.is_keyed && numbers(row) > 0 && header.known < 2;
            if !is_data && header.known > best.as_ref().map_or(0, |best| best.known) {
                best = Some(header);
            }
            // Below a header that names all it has, or rows of numbers, there is only data.
            if best.as_ref().is_some_and(|best| {
                best.known >= 2 && (best.known == best.labels.len() || at > best.data + ROWS_AFTER_HEADER)
            }) {
                break;
            }
        }
        best
    }

    /// For a file without a known header. Its first full row is one if it has words where the next has numbers.
    pub fn unknown(grid: &Grid) -> Header {
        let rows = || 0..grid.len().min(Grid::HEADER_DEPTH);
        let filled = |at: usize| grid.row(at).filled().count();
        let most = rows().map(filled).max().unwrap_or(0);
        let first = rows().find(|at| grid.is_keyed || filled(*at) * 2 > most).unwrap_or(0);
        let has_digits = |at: usize| grid.row(at).cells().any(|cell| cell.ends_with(|c: char| c.is_ascii_digit()));
        let is_header = numbers(grid.row(first)) == 0
            && rows()
                .nth(first + 1)
                .is_some_and(|next| numbers(grid.row(next)) > 0 || has_digits(next) && !has_digits(first));
        if grid.is_keyed || is_header {
            return Header {
                first,
                data: first + 1,
                labels: grid.row(first).cells().map(Label::read).collect(),
                known: 0,
            };
        }
        let width = rows().map(|at| grid.written_width(at)).max().unwrap_or(0);
        Header { labels: (1..=width).map(|number| Label::read(&format!("#{number}"))).collect(), ..Header::default() }
    }

    /// The columns of each table, if the known labels are one run of several, repeated.
    pub fn tables_side_by_side(&self) -> Vec<Range<usize>> {
        let known: Vec<usize> = (0..self.labels.len()).filter(|column| self.labels[*column].is_known()).collect();
        let texts: Vec<String> = known.iter().map(|column| squash(&self.labels[*column].text)).collect();
        let repeats = |length: &usize| texts.chunks(*length).all(|run| *run == texts[..*length]);
        let has_names = known.iter().any(|column| self.labels[*column].may_be(Field::Name));
        if !has_names || self.known <= 1 {
            return Vec::new();
        }
        let Some(length) = (2..=known.len() / 2).find(repeats) else { return Vec::new() };
        // As many columns lead up to each run as to the first.
        let start = |at: usize| if at == 0 { 0 } else { (known[at] - known[0]).max(known[at - 1] + 1) };
        let end = |at: usize| if at < known.len() { start(at) } else { usize::MAX };
        (0..known.len()).step_by(length).map(|at| start(at)..end(at + length)).collect()
    }

    fn of(rows: Range<usize>, labels: Vec<Label>, options: &ReadOptions) -> Header {
        let is_chosen = |label: &Label| options.columns.iter().any(|(_, header)| names(header, label));
        let named = labels.iter().filter_map(|label| match (is_chosen(label), label.fields.first()) {
            (true, _) => Some((Field::Name, label.text.as_str())),
            (false, Some(&(_, field))) => Some((field, "")),
            (false, None) => label.axis.map(|axis| (Field::Option, axis)),
        });
        let known = named.collect::<BTreeSet<_>>().len();
        Header { first: rows.start, data: rows.end, labels, known }
    }
}

fn numbers(row: Row) -> usize {
    row.cells().filter(|cell| is_amount(cell)).count()
}

/// Whether what a person typed is this label.
pub fn names(typed: &str, label: &Label) -> bool {
    !label.text.is_empty()
        && (typed == label.text
            || (!typed.starts_with('#') && !squash(typed).is_empty() && squash(typed) == squash(&label.text)))
}

/// The second row of a header lies right below the first, fills a gap of it and holds no numbers.
fn continues(above: Row, below: Row) -> bool {
    const BYTES_TO_A_LETTER: usize = 4;
    let is_word = |cell: &str| cell.chars().filter(|c| c.is_alphabetic()).count() > cell.len() / BYTES_TO_A_LETTER;
    // An order form may show its sum there.
    below.number == above.number + 1
        && above.filled().count() > 1
        && below.filled().all(|(_, cell)| is_word(cell) || is_zero(cell))
        && below.filled().any(|(_, cell)| is_word(cell))
        && below.filled().any(|(column, _)| above.cell(column).is_empty())
}

/// A row of nothing but "EUR", "(kg)" and the like belongs to the header.
fn holds_units(row: Row) -> bool {
    let mut cells = row.filled().map(|(_, cell)| cell.trim_matches(['(', ')', '[', ']']));
    cells.all(|cell| Currency::parse(cell).is_some() || unit_named(cell).is_some() || cell == "-")
}

/// A merged cell has its text in its first column only, and stands for those to its right.
fn stacked(above: Row, below: Row) -> Vec<Label> {
    let mut group = "";
    let label = |column| {
        let (top, bottom) = (above.cell(column), below.cell(column));
        if !top.is_empty() || bottom.is_empty() {
            group = if bottom.is_empty() { "" } else { top };
        }
        let both = Label::read(&format!("{} {bottom}", if top.is_empty() { group } else { top }));
        let alone = Label::read(bottom);
        let is_price = |label: &Label| matches!(label.fields[..], [(_, Field::Cost | Field::Retail)]);
        if alone.is_known() && !is_price(&both) { alone } else { both }
    };
    (0..above.width().max(below.width())).map(label).collect()
}
