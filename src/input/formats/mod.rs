//! The first stage: bytes into grids of cells. A format is told by its content, since names of files often lie.

mod archive;
mod delimited;
mod keyed;
mod workbook;

use super::{ReadOptions, cells::grid::Grid};
use crate::error::{Fix, Problem};
use archive::ZIP;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";
/// A web page shows itself within so many bytes.
const OPENING: usize = 2000;
/// Text may have a stray NUL, but not more.
const MOST_NULS: usize = 2;
const SAVE_AS_TABLE: &str =
    "Open it in a spreadsheet and save it as XLSX or CSV, or ask for the list in one of those formats";

/// The sheets of a file, and its format in words.
pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<(String, Vec<Grid>), Problem> {
    let Some(content) = archive::unpack(bytes, options.sheet.as_deref())? else {
        return read_unpacked(bytes, options);
    };
    let sheet = if content.is_chosen { None } else { options.sheet.clone() };
    let (format, grids) = read_unpacked(&content.bytes, &ReadOptions { sheet, ..options.clone() })?;
    Ok((format!("{format}, {}", content.archive), grids))
}

fn read_unpacked(bytes: &[u8], options: &ReadOptions) -> Result<(String, Vec<Grid>), Problem> {
    if bytes.starts_with(ZIP) || bytes.starts_with(OLD_EXCEL) {
        return workbook::read(bytes, options.sheet.as_deref());
    }
    if bytes.starts_with(b"%PDF") {
        return Err(Problem::new(
            "it is a PDF, which holds no table that can be read",
            "Ask for the list as XLSX or CSV",
        ));
    }
    if is_datanorm(bytes) {
        return Err(Problem::new(
            "it is a Datanorm file, which is not read",
            "Ask for the list as BMEcat, XLSX or CSV",
        ));
    }
    let (text, encoding) = decode(bytes, options.encoding.as_deref())?;
    let start = text.trim_start();
    let opening = start[..start.floor_char_boundary(OPENING)].to_lowercase();
    let (format, grid) = match start.as_bytes() {
        [] => return Err(Problem::new("it is empty", "Export or download it again")),
        [b'<', ..]
            if ["<html", "<!doctype html", "<table", "office:spreadsheet"]
                .iter()
                .any(|mark| opening.contains(mark))
                && !opening.contains("<![cdata[") =>
        {
            return Err(Problem::new(
                "it is a web page or a spreadsheet saved as one, whatever its name says",
                SAVE_AS_TABLE,
            ));
        }
        [b'<', ..] => keyed::read_xml(start)?,
        [b'{' | b'[', rest @ ..]
            if matches!(rest.trim_ascii_start().first(), None | Some(b'{' | b'[' | b'"' | b']' | b'}')) =>
        {
            keyed::json::read(start)?
        }
        _ => delimited::read(&text, options)?,
    };
    Ok((format!("{format}, {}", encoding.name()), vec![grid]))
}

/// Its first line is a V and a date, or a V and the version, and each later one starts with its kind.
fn is_datanorm(bytes: &[u8]) -> bool {
    let mut lines = bytes.split(|byte| *byte == b'\n');
    let is_dated = |rest: &[u8]| rest.first_chunk::<6>().is_some_and(|date| date.iter().all(u8::is_ascii_digit));
    bytes.starts_with(b"V;050;")
        || (bytes.strip_prefix(b"V ").is_some_and(is_dated) && matches!(lines.nth(1), Some([b'A'..=b'Z', b';', ..])))
}

fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, &'static Encoding), Problem> {
    const SAMPLE: usize = 16 << 10;
    let guess = |length: usize| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..length], length == bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    };
    let encoding = match label {
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            Problem::new(
                format!("there is no encoding named {label:?}"),
                "Try utf-8, utf-16, windows-1252 or windows-1251",
            )
        })?,
        None => guess(bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE)),
    };
    let (mut text, mut used, mut is_malformed) = encoding.decode(bytes);
    // Stray bytes in the sample may fit an encoding that the rest does not. A file that starts as UTF-8 is damaged.
    if is_malformed && label.is_none() && used == encoding && encoding != encoding_rs::UTF_8 {
        (text, used, is_malformed) = guess(bytes.len()).decode(bytes);
    }
    let encoding = used;
    let opening = &text[..text.floor_char_boundary(SAMPLE)];
    if opening.matches('\0').count() > MOST_NULS {
        return Err(Problem::new("it is not text or a workbook", Fix::ChooseEncoding("utf-16")));
    }
    if is_malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        let problem = Problem::new(format!("it is not valid {}", encoding.name()), Fix::ChooseEncoding("windows-1252"));
        return Err(problem.at(line as u32));
    }
    Ok((text, encoding))
}
