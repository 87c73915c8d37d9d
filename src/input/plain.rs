//! Tables that are not lists of products: answers and decisions.

use super::{
    Field, ReadOptions,
    cells::{grid, values},
    formats, load,
};
use crate::{
    error::{Error, Result},
    product::title::squash,
};
use std::path::Path;

/// The cells under the given headers.
///
/// Each entry lists a header's spellings. The first `required` must be there, and two at least.
pub(crate) fn read_columns<const N: usize>(
    path: &Path,
    wanted: [&[&str]; N],
    required: usize,
) -> Result<Vec<(u32, [String; N])>> {
    let spellings = wanted.iter().flat_map(|spellings| spellings.iter());
    let options = ReadOptions {
        columns: spellings.map(|header| (Field::Other, (*header).to_owned())).collect(),
        ..ReadOptions::default()
    };
    let (_, grids) = formats::read(&load(path)?, &options).map_err(|problem| problem.in_file(path))?;
    for grid in &grids {
        for at in 0..grid.len().min(grid::Grid::HEADER_DEPTH) {
            let find = |spellings: &[&str]| {
                spellings.iter().find_map(|header| grid.row(at).cells().position(|cell| squash(cell) == squash(header)))
            };
            let columns = wanted.map(find);
            if columns.iter().take(required).all(Option::is_some) && columns.iter().flatten().count() > 1 {
                let cells = |row: grid::Row| {
                    columns.map(|column| column.map_or("", |column| values::identifier(row.cell(column))).to_owned())
                };
                return Ok((at + 1..grid.len()).map(|at| grid.row(at)).map(|row| (row.number, cells(row))).collect());
            }
        }
    }
    let needed: Vec<String> = wanted.iter().take(2).map(|spellings| spellings.join(" or ")).collect();
    Err(Error::file(
        path,
        "its header lacks a column that is needed",
        format!("Give it the columns {}", needed.join(", and ")),
    ))
}
