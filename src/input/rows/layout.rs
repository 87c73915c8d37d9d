//! Tells the rows that are products from headings, totals and notes.

use crate::{
    error::Problem,
    input::{
        Field,
        cells::{
            grid::{Grid, Row},
            header::Header,
            looks::is_blank,
        },
        columns::Columns,
    },
    product::{
        WrittenAmount,
        lexicon::{CellWord, cell_word},
        title::Title,
    },
};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// In bytes. A longer lone cell is a note.
const LONGEST_HEADING: usize = 200;
/// In bytes, around the number of a total.
const LONGEST_CURRENCY: usize = 8;
/// How many rows show what a table's products look like, and which shares of them count as a habit.
const PATTERN_ROWS: usize = 2000;
const NEARLY_ALL: f32 = 0.9;
const SOME: f32 = 0.2;

/// Why a row is not a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Skip {
    #[strum(to_string = "above the header")]
    Title,
    #[strum(to_string = "header")]
    Header,
    #[strum(to_string = "empty")]
    Empty,
    #[strum(to_string = "heading or note")]
    Heading,
    #[strum(to_string = "total")]
    Total,
    #[strum(to_string = "image only")]
    Image,
    #[strum(to_string = "parent of variants")]
    Parent,
    #[strum(to_string = "store view")]
    StoreView,
    #[strum(to_string = "rule, image or other detail")]
    Detail,
    #[strum(to_string = "another quantity, date, currency or warehouse of a product")]
    Repeat,
}

/// A product's place in the grid.
#[derive(Clone, Copy, Debug)]
pub struct ProductRow {
    pub at: u32,
    /// The row that holds what the variants of its product share. In a plain table, its own.
    pub parent: u32,
    /// Its place in [`Layout::headings`].
    pub heading: u32,
}

#[derive(Debug)]
pub struct Layout {
    pub products: Vec<ProductRow>,
    /// The paths that heading rows make. The first is empty.
    pub headings: Vec<String>,
    /// All the rows of each product that has several, by the place of its first.
    pub repeats: FxHashMap<u32, Vec<ProductRow>>,
    pub skipped: BTreeMap<Skip, usize>,
}

impl Layout {
    /// A layout that accounts for every row but the data.
    pub fn around(grid: &Grid, header: &Header) -> Layout {
        let mut skipped = BTreeMap::new();
        if !grid.is_keyed {
            let empty = grid.row(grid.len() - 1).number as usize - grid.len();
            skipped.extend([
                (Skip::Title, header.first),
                (Skip::Header, header.data - header.first),
                (Skip::Empty, empty),
            ]);
            skipped.retain(|_, count| *count > 0);
        }
        Layout { products: Vec::new(), headings: vec![String::new()], repeats: FxHashMap::default(), skipped }
    }

    pub fn skip(&mut self, reason: Skip) {
        *self.skipped.entry(reason).or_default() += 1;
    }

    pub fn add(&mut self, at: usize, parent: usize) {
        self.products.push(ProductRow {
            at: at as u32,
            parent: parent as u32,
            heading: self.headings.len() as u32 - 1,
        });
    }

    pub fn of_plain_table(grid: &Grid, header: &Header, columns: &Columns) -> Result<Layout, Problem> {
        let mut layout = Layout::around(grid, header);
        let has = |row: Row<'_>, field| columns.get(field).is_some_and(|column| !row.cell(column).is_empty());
        let mut last_named = None;
        let pattern = Pattern::of(grid, header, columns);
        let (mut path, mut run): (Vec<&str>, Vec<&str>) = Default::default();
        for at in header.data..grid.len() {
            let row = grid.row(at);
            if grid.is_keyed {
                layout.add(at, at);
            } else if let Some(reason) = frame(grid, header, columns, at) {
                layout.skip(reason);
            } else if is_other_header(row, header) {
                return Err(Problem::new(
                    "a second table with other columns starts here",
                    "Put each table in a sheet or a file of its own",
                )
                .at(row.number));
            } else if let Some(label) = pattern.heading(row) {
                layout.skip(Skip::Heading);
                run.extend(
                    Some(label).filter(|label| label.len() <= LONGEST_HEADING && label.contains(char::is_alphabetic)),
                );
            } else {
                if !run.is_empty() {
                    // Two headings in a row replace the last two levels.
                    const DEEPEST: usize = 6;
                    path.truncate(path.len().saturating_sub(run.len()));
                    path.extend(run.drain(..).rev().take(DEEPEST).rev());
                    layout.headings.push(path.join(" > "));
                }
                // A name that is merged over the rows of its sizes stands only on the first.
                let is_variant =
                    !has(row, Field::Name) && columns.options.iter().any(|option| !row.cell(option.value).is_empty());
                last_named = if is_variant { last_named } else { has(row, Field::Name).then_some(at) };
                layout.add(at, last_named.unwrap_or(at));
            }
        }
        Ok(layout)
    }

    /// A separator inside an unquoted cell shifts every cell after it, so no value of that row can be trusted.
    pub fn check_alignment(&self, grid: &Grid, header: &Header) -> Result<(), Problem> {
        let width = grid.written_width(header.first).max(header.labels.len());
        let mut rows = self.products.iter().map(|product| grid.row(product.at as usize));
        match rows.find(|row| grid.is_delimited && row.width() > width) {
            Some(row) => {
                let cause = format!("it has {} cells, but the header has {width}", row.width());
                Err(Problem::new(
                    cause,
                    "Put quotes around a cell that holds the separator, or give every column a header",
                )
                .at(row.number))
            }
            None => Ok(()),
        }
    }
}

/// What a row is, if it is one that a spreadsheet puts around products: a repeated header, a total, or zeros.
pub fn frame(grid: &Grid, header: &Header, columns: &Columns, at: usize) -> Option<Skip> {
    let row = grid.row(at);
    let cell = |field| columns.get(field).map_or("", |column| row.cell(column));
    // Formulas that were filled down past the last product give zeros, with perhaps a row number beside them.
    let is_left_by_formulas = [Field::Name, Field::Sku, Field::Barcode].into_iter().all(|field| is_blank(cell(field)))
        && (cell(Field::Name).starts_with(['0', '#']) || row.cells().all(is_blank));
    let is_ruled_line = row.width() == 1 && row.cell(0).bytes().all(|byte| byte.is_ascii_punctuation());
    if (header.first..header.data).any(|above| repeats(row, grid.row(above))) {
        Some(Skip::Header)
    } else if is_left_by_formulas || is_ruled_line {
        Some(Skip::Empty)
    } else {
        is_total(row, columns).then_some(Skip::Total)
    }
}

fn repeats(row: Row, header: Row) -> bool {
    let is_same = |(column, cell): (usize, &str)| cell.eq_ignore_ascii_case(header.cell(column));
    row.filled().all(is_same) && row.filled().count() >= header.filled().count().min(2)
}

fn is_other_header(row: Row, header: &Header) -> bool {
    let is_label = |cell: &str| header.labels.iter().any(|label| label.text == cell && label.is_known());
    // Any second table repeats one of the first few labels, and few products do.
    row.filled().take(2).any(|(_, cell)| header.labels.iter().take(4).any(|label| label.text == cell))
        && row.filled().filter(|(_, cell)| is_label(cell)).count() >= 2
}

/// A word such as "Total" with nothing but numbers beside it. Total is a brand too.
fn is_total(row: Row, columns: &Columns) -> bool {
    let Some((column, first)) = row.filled().next().filter(|(_, first)| !first.ends_with(|c: char| c.is_ascii_digit()))
    else {
        return false;
    };
    let is_number = |cell| {
        WrittenAmount::find(cell).is_some_and(|written| written.before.len() + written.after.len() <= LONGEST_CURRENCY)
    };
    cell_word(first.trim_end_matches(|c: char| c.is_ascii_digit() || " %()@".contains(c))) == Some(CellWord::Total)
        && row.filled().skip(1).all(|(_, cell)| is_number(cell))
        && columns.get(Field::Sku).is_none_or(|sku| sku == column || row.cell(sku).is_empty())
}

/// What the products of a table look like, against which a row of one cell is judged.
struct Pattern<'a> {
    columns: &'a Columns,
    /// Whether a row that has only a name is a heading, however it is written.
    lone_names_are_headings: bool,
    products_fill_several: bool,
    /// Then a product without its price is a lone name too.
    products_fill_two: bool,
    names_are_capitals: bool,
    sku_shapes: Vec<Shape>,
}

/// Whether a code has digits, small letters and spaces.
type Shape = [bool; 3];

fn shape(code: &str) -> Shape {
    [code.contains(|c: char| c.is_ascii_digit()), code.contains(char::is_lowercase), code.contains(' ')]
}

fn is_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

impl<'a> Pattern<'a> {
    fn of(grid: &Grid, header: &Header, columns: &'a Columns) -> Pattern<'a> {
        let rows: Vec<Row> = (header.data..grid.len()).take(PATTERN_ROWS).map(|at| grid.row(at)).collect();
        let full: Vec<Row> = rows.iter().copied().filter(|row| row.filled().nth(1).is_some()).collect();
        let share = |passes: &dyn Fn(&Row) -> bool| {
            full.iter().filter(|row| passes(row)).count() as f32 / full.len().max(1) as f32
        };
        let cell = |row: &Row<'_>, field| columns.get(field).map_or("", |column| row.cell(column)).to_owned();
        let opens_with_label = rows.first().is_some_and(|row| {
            row.filled().count() == 1 && !cell(row, Field::Name).contains(|c: char| c.is_ascii_digit())
        });
        let always_has_sku = share(&|row| !cell(row, Field::Sku).is_empty()) == 1.0;
        let fills_three = share(&|row| row.filled().nth(2).is_some()) >= NEARLY_ALL;
        let opens_with_any_label = rows.first().is_some_and(|row| row.filled().count() == 1);
        let mut sku_shapes: Vec<Shape> =
            full.iter().map(|row| cell(row, Field::Sku)).filter(|sku| !sku.is_empty()).map(|sku| shape(&sku)).collect();
        sku_shapes.sort_unstable();
        sku_shapes.dedup();
        Pattern {
            columns,
            lone_names_are_headings: opens_with_label || (fills_three && (always_has_sku || opens_with_any_label)),
            products_fill_several: full.len() * if fills_three { 5 } else { 2 } >= rows.len(),
            products_fill_two: !fills_three,
            names_are_capitals: share(&|row| is_capitals(&cell(row, Field::Name))) > SOME,
            sku_shapes,
        }
    }

    fn heading<'r>(&self, row: Row<'r>) -> Option<&'r str> {
        if !self.products_fill_several {
            return None;
        }
        let mut filled = row.filled();
        let (column, label) = filled.next().xor(filled.next())?;
        let is = |field| self.columns.get(field) == Some(column);
        let is_heading = if is(Field::Name) {
            (self.lone_names_are_headings
                && !(self.products_fill_two
                    && Title::of_text(label).tokens.iter().any(|token| token.kind().is_quantity())))
                || label.ends_with(':')
                || (is_capitals(label) && !self.names_are_capitals && !shape(label)[0])
        } else if is(Field::Sku) || is(Field::Id) {
            let [has_digits, _, has_spaces] = shape(label);
            !(self.sku_shapes.contains(&shape(label)) || (has_digits && !has_spaces))
        } else {
            !is(Field::Barcode) || label.contains(char::is_alphabetic)
        };
        is_heading.then(|| label.trim_end_matches(':'))
    }
}
