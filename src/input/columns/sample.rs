//! What the cells of a column look like, judged by rows from all over the table.

use crate::{
    input::cells::{
        grid::{Grid, Row},
        looks::{amount, has_digit, is_amount, is_barcode, is_blank, is_long, is_measure, is_stock, is_wordy, is_zero},
    },
    product::lexicon::{CellWord, cell_word},
};
use rustc_hash::FxHashSet;

const SAMPLE_ROWS: usize = 300;
/// The share of cells that makes a column plainly one of their kind. The rest are notes and typing errors.
const PLAINLY: f32 = 0.8;
/// Names repeat over a product's variants, but less than brands and categories do.
const LEAST_VARIETY_OF_NAMES: f32 = 0.6;
const LEAST_VARIETY_OF_CODES: f32 = 0.98;
const LONGEST_CODE: usize = 24;
/// A shorter number is as likely a count or a price as a code.
const SHORTEST_NUMERIC_CODE: usize = 5;

pub struct Sample<'a> {
    grid: &'a Grid,
    first_row: usize,
    rows: Vec<Row<'a>>,
}

impl<'a> Sample<'a> {
    pub fn of(grid: &'a Grid, first_row: usize, width: usize) -> Sample<'a> {
        let step = ((grid.len() - first_row) / SAMPLE_ROWS).max(1);
        let rows = (first_row..grid.len()).step_by(step).map(|at| grid.row(at));
        let is_product = |row: &Row| (width < 3 || row.filled().nth(1).is_some()) && !row.cells().all(is_blank);
        Sample { grid, first_row, rows: rows.filter(is_product).collect() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        let cells = self.rows.iter().map(move |row| row.cell(column));
        cells.filter(|cell| !cell.is_empty() && !matches!(cell_word(cell), Some(CellWord::Nothing | CellWord::Error)))
    }

    /// The share of a column's filled cells that pass. `None` if it has none.
    pub fn share(&self, column: usize, passes: impl Fn(&str) -> bool) -> Option<f32> {
        let count = |(passed, filled), cell| (passed + usize::from(passes(cell)), filled + 1);
        let (passed, filled) = self.cells(column).fold((0, 0), count);
        (filled > 0).then(|| passed as f32 / filled as f32)
    }

    pub fn plainly(&self, column: usize, passes: impl Fn(&str) -> bool) -> bool {
        self.share(column, passes) >= Some(PLAINLY)
    }

    pub fn differ(&self, a: usize, b: usize) -> bool {
        self.rows.iter().any(|row| row.cell(a) != row.cell(b))
    }

    /// Whether some rows have a smaller number in the second column than in the first, and fewer a larger one.
    pub fn falls(&self, first: usize, second: usize) -> bool {
        let value = |row: &Row, column| Some(amount(row.cell(column))?.amount).filter(|amount| !amount.is_zero());
        let steps = self.rows.iter().filter_map(|row| Some(value(row, second)?.cmp(&value(row, first)?) as i32));
        steps.sum::<i32>() < 0
    }

    /// A column's cells in the whole table.
    pub fn all_cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        (self.first_row..self.grid.len()).map(move |at| self.grid.row(at).cell(column))
    }

    /// Whether no row has more than a zero there.
    pub fn is_blank(&self, column: usize) -> bool {
        self.all_cells(column).all(|cell| is_blank(cell) || is_zero(cell))
    }

    /// Different values for each row.
    fn variety(&self, column: usize) -> f32 {
        self.cells(column).collect::<FxHashSet<_>>().len() as f32 / self.len().max(1) as f32
    }

    pub fn holds_flags(&self, column: usize) -> bool {
        self.cells(column).all(|cell| matches!(cell, "0" | "1") || !has_digit(cell))
    }

    pub fn holds_barcodes(&self, column: usize) -> bool {
        self.plainly(column, is_barcode)
    }

    pub fn holds_descriptions(&self, column: usize) -> bool {
        self.share(column, is_long) > Some(1.0 - PLAINLY)
    }

    pub fn holds_names(&self, column: usize) -> bool {
        self.plainly(column, |cell| is_wordy(cell) && !is_long(cell) && !is_amount(cell))
            && self.variety(column) >= LEAST_VARIETY_OF_NAMES
    }

    pub fn holds_codes(&self, column: usize) -> bool {
        let is_number = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
        let is_code = |cell: &str| {
            cell.len() <= LONGEST_CODE
                && has_digit(cell)
                && cell.contains(char::is_alphabetic)
                && !cell.contains([' ', ':', '@'])
                && !is_measure(cell)
        };
        // Codes of digits alone are all as long, and are not round as prices are.
        let width = self.cells(column).next().map_or(0, str::len);
        let holds_numbers = width >= SHORTEST_NUMERIC_CODE
            && self.cells(column).all(|cell| cell.len() == width && is_number(cell))
            && self.share(column, |cell| cell.ends_with(['0', '9'])) < Some(0.5);
        (holds_numbers || self.plainly(column, is_code)) && self.variety(column) >= LEAST_VARIETY_OF_CODES
    }

    /// Amounts that name their currency.
    pub fn holds_money(&self, column: usize) -> bool {
        self.plainly(column, |cell| amount(cell).is_some_and(|money| money.currency.is_some()))
    }

    /// Numbers with fractions, or too large for a count.
    pub fn holds_amounts(&self, column: usize) -> bool {
        self.plainly(column, is_amount) && !self.holds_counts(column) && !self.holds_row_numbers(column)
    }

    pub fn holds_counts(&self, column: usize) -> bool {
        const LONGEST_COUNT: usize = 3;
        let is_count = |cell: &str| {
            is_stock(cell) && !cell.contains(['.', ',']) && (cell.len() <= LONGEST_COUNT || !is_amount(cell))
        };
        self.plainly(column, is_count) && !self.holds_row_numbers(column)
    }

    fn holds_row_numbers(&self, column: usize) -> bool {
        let numbers: Option<Vec<u64>> =
            self.cells(column).map(|cell| cell.trim_end_matches('.').parse().ok()).collect();
        numbers.is_some_and(|numbers| numbers.first() == Some(&1) && numbers.is_sorted())
    }
}
