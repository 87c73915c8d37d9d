//! The result of a match: one line for each row of the feed.

use super::{Cell, Destination, Format, Table, write_json_lines};
use crate::{
    error::Result,
    product::{Candidate, MatchType, Record, Status, Verdict, Veto},
};
use serde::{Serialize, Serializer};
use std::borrow::Cow;

const HEADERS: [&str; 18] = [
    "row",
    "key",
    "supplier_sku",
    "name",
    "status",
    "match_type",
    "confirmed",
    "reason",
    "catalog_sku",
    "catalog_id",
    "catalog_name",
    "suggested_sku",
    "suggested_id",
    "suggested_name",
    "score",
    "decision",
    "pack",
    "suggested_pack",
];

/// The feed's own columns, which the result keeps so that nobody has to join them back.
pub(crate) struct OwnColumns<'a> {
    pub headers: Vec<String>,
    pub cells: Box<dyn Fn(usize) -> Vec<&'a str> + Sync + 'a>,
}

#[derive(Serialize)]
struct Line<'a> {
    row: u32,
    key: &'a str,
    supplier_sku: &'a str,
    name: Cow<'a, str>,
    status: Status,
    match_type: Option<MatchType>,
    confirmed: bool,
    reason: &'a str,
    candidates: &'a [Candidate],
    #[serde(skip_serializing_if = "<[Veto]>::is_empty")]
    vetoes: &'a [Veto],
    #[serde(skip_serializing_if = "Option::is_none")]
    pack: Option<u32>,
    #[serde(serialize_with = "as_object")]
    columns: (&'a [String], Vec<&'a str>),
}

fn as_object<S: Serializer>((headers, cells): &(&[String], Vec<&str>), serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(headers.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()))
}

pub(crate) fn write_results(
    rows: &[Record],
    keys: &[String],
    verdicts: &[Verdict],
    own: &OwnColumns,
    destination: &Destination,
) -> Result<()> {
    if destination.format() == Format::Jsonl {
        let line = |at: usize, out: &mut Vec<u8>| {
            let (row, Verdict { status, match_type, confirmed, reason, candidates, pack, vetoes, .. }) =
                (&rows[at], &verdicts[at]);
            let (key, columns) = (keys[at].as_str(), (own.headers.as_slice(), (own.cells)(at)));
            let (status, match_type, confirmed) = (*status, *match_type, *confirmed);
            serde_json::to_writer(
                out,
                &Line {
                    row: row.row,
                    key,
                    supplier_sku: &row.sku,
                    name: row.full_name(),
                    status,
                    match_type,
                    confirmed,
                    reason,
                    candidates,
                    vetoes,
                    pack: *pack,
                    columns,
                },
            )
        };
        return destination.write(|out| write_json_lines(rows.len(), out, line));
    }
    let is_taken = |header: &str| HEADERS.iter().any(|ours| ours.eq_ignore_ascii_case(&header.replace(' ', "_")));
    let own_headers =
        own.headers.iter().map(|header| if is_taken(header) { format!("feed_{header}") } else { header.clone() });
    let cells = |at: usize| {
        let (row, verdict) = (&rows[at], &verdicts[at]);
        let mut cells = vec![
            Cell::Count(row.row.into()),
            (&keys[at]).into(),
            (&row.sku).into(),
            Cell::Text(row.full_name()),
            <&str>::from(verdict.status).into(),
            verdict.match_type.map(<&str>::from).into(),
            Cell::Flag(verdict.confirmed),
            (&verdict.reason).into(),
        ];
        // A guess never stands where a lookup would take it for a match.
        let guess = if verdict.status == Status::Matched { None } else { verdict.candidates.first() };
        for item in [verdict.item(), guess] {
            cells.extend([
                item.map(|item| &item.sku).into(),
                item.map(|item| &item.id).into(),
                item.map(|item| &item.name).into(),
            ]);
        }
        cells.extend([verdict.candidates.first().map(|best| Cell::Score(best.score)).into(), Cell::Empty]);
        // `pack` is for a person to fill in.
        let pack = if verdict.confirmed { None } else { verdict.pack.map(|pack| Cell::Count(pack.into())) };
        cells.extend([Cell::from(None::<Cell>), pack.into()]);
        cells.extend((own.cells)(at).into_iter().map(Cell::from));
        cells
    };
    Table::new(HEADERS.map(String::from).into_iter().chain(own_headers), rows.len(), cells).write(destination)
}
