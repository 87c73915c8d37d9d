//! CSV and its relatives.

use crate::{
    error::Problem,
    input::{
        ReadOptions,
        cells::{grid::Grid, header::Header},
    },
};

const SEPARATORS: [(u8, &str); 5] =
    [(b',', "commas"), (b';', "semicolons"), (b'\t', "tabs"), (b'|', "bars"), (b'^', "carets")];
/// Stands for "no separator", in a list of one column.
const UNIT_SEPARATOR: u8 = 0x1f;

/// So many bytes show the separator.
const SAMPLE: usize = 32 << 10;

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<(String, Grid), Problem> {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let fits = SEPARATORS.iter().rev().map(|&(separator, name)| (fit(sample, separator, options), separator, name));
    let (separator, format) = match fits.max_by_key(|(fit, ..)| *fit) {
        Some((fit, separator, name)) if fit.width > 1 => (separator, format!("CSV with {name}")),
        _ => (UNIT_SEPARATOR, "a list of one column".to_owned()),
    };
    let mut grid = Grid::default();
    grid.is_delimited = true;
    parse(text, separator, &mut grid)?;
    Ok((format, grid))
}

/// How well a separator explains the start of a file. The fields compare in their order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    known_headers: usize,
    even_rows: usize,
    width: usize,
}

fn fit(sample: &str, separator: u8, options: &ReadOptions) -> Fit {
    let mut grid = Grid::default();
    // The sample may end inside a quote; the rows before that still tell.
    parse(sample, separator, &mut grid).ok();
    let header = Header::find(&grid, options);
    let width = grid.written_width(header.as_ref().map_or(0, |header| header.first));
    let even_rows = (0..Grid::HEADER_DEPTH).filter(|&at| width > 1 && grid.written_width(at) == width).count();
    Fit { known_headers: header.map_or(0, |header| header.known), even_rows, width }
}

fn parse(text: &str, separator: u8, grid: &mut Grid) -> Result<(), Problem> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let (mut number, mut start, mut widest) = (0_u32, 0, 0);
    while reader
        .read_record(&mut record)
        .map_err(|error| Problem::new(error, "Save the file again as CSV").at(number + 1))?
    {
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end).unwrap_or_default();
        let content = raw.trim_start_matches(['\r', '\n']);
        number += 1 + empty_lines(text, start, raw.len() - content.len());
        let spans_lines = memchr::memchr2(b'\n', b'\r', record.as_slice().as_bytes()).is_some();
        if (spans_lines || end == text.len()) && has_unclosed_quote(content.as_bytes(), separator) {
            return Err(Problem::new(
                "a quote opens here and is never closed",
                "Close it, or write a quote inside a cell twice (\"\")",
            )
            .at(number));
        }
        if spans_lines && holds_whole_rows(&record, content, separator) {
            let cause = "a quote opens here and is closed only in a later row, so one cell holds whole rows";
            return Err(Problem::new(cause, "Remove it, or write a quote inside a cell twice (\"\")").at(number));
        }
        record.iter().for_each(|cell| grid.push_text(cell));
        let rows = grid.len();
        grid.end_row(number)?;
        if grid.len() > rows && end == text.len() && !text.ends_with(['\r', '\n']) {
            grid.unended_width = Some(record.len());
        } else if grid.len() > rows && record.len() < widest {
            grid.short_rows.push(rows as u32);
        }
        widest = widest.max(record.len());
        start = end;
    }
    Ok(())
}

/// Whether a quoted cell ends in an inch mark, and each of its lines would be a row without the quotes.
fn holds_whole_rows(record: &csv::StringRecord, raw: &str, separator: u8) -> bool {
    let is_row = |line: &str| {
        // In a sentence a space follows the comma.
        let is_prose = line.split(char::from(separator)).skip(1).all(|cell| cell.starts_with(' '));
        memchr::memchr_iter(separator, line.as_bytes()).count() + 1 == record.len() && !is_prose
    };
    record.iter().any(|cell| cell.ends_with(|c: char| c.is_numeric()) && cell.contains(['\r', '\n']))
        && raw.split(['\r', '\n']).filter(|line| !line.is_empty()).all(is_row)
}

/// The reader passes over empty lines, but a spreadsheet numbers them.
fn empty_lines(text: &str, start: usize, length: usize) -> u32 {
    let bytes = text.as_bytes();
    (start..start + length).filter(|&at| !(bytes[at] == b'\n' && at > 0 && bytes[at - 1] == b'\r')).count() as u32
}

/// Whether a quoted cell runs to the end, or over lines into a quote that belongs to another cell.
fn has_unclosed_quote(mut raw: &[u8], separator: u8) -> bool {
    loop {
        if let Some(mut quoted) = raw.strip_prefix(b"\"") {
            let mut spans_lines = false;
            raw = loop {
                let Some(quote) = memchr::memchr(b'"', quoted) else { return true };
                spans_lines |= memchr::memchr2(b'\n', b'\r', &quoted[..quote]).is_some();
                match &quoted[quote + 1..] {
                    [b'"', rest @ ..] => quoted = rest,
                    [next, ..] if spans_lines && ![separator, b'\r', b'\n'].contains(next) => return true,
                    rest => break rest,
                }
            };
        }
        let Some(next) = memchr::memchr(separator, raw) else { return false };
        raw = &raw[next + 1..];
    }
}
