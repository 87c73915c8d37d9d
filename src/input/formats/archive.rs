//! gzip and ZIP around a list.

use crate::{
    error::{Fix, Problem},
    input::cells::grid::{LARGEST_TEXT, too_large},
};
use std::io::{Cursor, Read};

pub(super) const GZIP: &[u8] = b"\x1f\x8b";
pub(super) const ZIP: &[u8] = b"PK\x03\x04";
/// A ZIP that has one of these is a workbook.
const PARTS_OF_WORKBOOKS: [&str; 2] = ["[Content_Types].xml", "content.xml"];
/// What suppliers pack beside a list.
const NOT_LISTS: [&str; 13] =
    ["pdf", "jpg", "jpeg", "png", "gif", "webp", "doc", "docx", "htm", "html", "dtd", "xsd", "md"];

pub(super) struct Content {
    pub bytes: Vec<u8>,
    /// The kind of archive that held it.
    pub archive: &'static str,
    /// Whether it was one of several.
    pub is_chosen: bool,
}

/// The content of an archive, or `None` for any other file. Among several lists, `chosen` names
/// the one to read.
pub(super) fn unpack(bytes: &[u8], chosen: Option<&str>) -> Result<Option<Content>, Problem> {
    if bytes.starts_with(GZIP) {
        let content = read_within_limit(bytes.len(), |read| read(&mut flate2::read::MultiGzDecoder::new(bytes)))?;
        return Ok(Some(Content { bytes: content, archive: "gzip", is_chosen: false }));
    }
    if !bytes.starts_with(ZIP) {
        return Ok(None);
    }
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(None) };
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    if names.iter().any(|name| PARTS_OF_WORKBOOKS.contains(&name.as_str()) || name.starts_with("xl/")) {
        return Ok(None);
    }
    let lists: Vec<String> = names.into_iter().filter(|name| may_be_list(name)).collect();
    let name = match &lists[..] {
        [] => return Err(Problem::new("it is a ZIP archive that holds no list", "Download it again")),
        [only] => only,
        _ => lists.iter().find(|name| Some(name.as_str()) == chosen).ok_or_else(|| {
            Problem::new(
                "it is a ZIP archive of several files, which are chosen as sheets are",
                Fix::ChooseSheet(lists.clone()),
            )
        })?,
    };
    let content = read_within_limit(bytes.len(), |read| read(&mut archive.by_name(name)?))?;
    Ok(Some(Content { bytes: content, archive: "ZIP", is_chosen: lists.len() > 1 }))
}

fn may_be_list(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let is_note = name.starts_with('.') || name.starts_with("readme") || name == "thumbs.db";
    !name.is_empty() && !is_note && !name.rsplit_once('.').is_some_and(|(_, ending)| NOT_LISTS.contains(&ending))
}

type ReadAll<'a> = &'a mut dyn FnMut(&mut dyn Read) -> std::io::Result<u64>;

/// `open` hands the unpacking reader to its argument.
fn read_within_limit(
    packed_size: usize,
    mut open: impl FnMut(ReadAll) -> std::io::Result<u64>,
) -> Result<Vec<u8>, Problem> {
    /// Deflate packs no better than this.
    const BEST_RATIO: usize = 1032;
    const LIMIT: u64 = LARGEST_TEXT as u64;
    let damaged = |error| {
        Problem::new(format!("it cannot be unpacked ({error})"), "Download it again, or unpack it with its password")
    };
    // Only a file that could unpack past the limit is measured first, so that a bomb costs no memory.
    if packed_size > LARGEST_TEXT / BEST_RATIO
        && open(&mut |reader| std::io::copy(&mut reader.take(LIMIT + 1), &mut std::io::sink())).map_err(damaged)?
            > LIMIT
    {
        return Err(too_large());
    }
    let mut content = Vec::new();
    open(&mut |reader| std::io::copy(&mut reader.take(LIMIT), &mut content)).map_err(damaged)?;
    Ok(content)
}
