//! A supplier's wording, remembered as some rows of its earlier lists. A short list is matched together with them, so
//! all that a long list would teach is learned again, against today's catalog and by today's analysis.

use super::tuning::habits::REMEMBERED_ROWS;
use crate::product::{Record, fold_sku};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use rustc_hash::FxHashSet;
use std::{borrow::Cow, io::Read};
use xxhash_rust::xxh3::xxh3_64;

/// Opens the bytes. Raise it with any change to their layout.
const VERSION: u8 = 1;
/// The most text that is kept, before it is compressed.
const MOST_BYTES: usize = 600_000;
const LONGEST_ROW: usize = 1000;

/// The SKU, name, brand, part number and barcode. Prices go stale, so they are not kept.
type Row<'a> = [Cow<'a, str>; 5];

/// `rows`, and after them the remembered rows that they do not replace. Bytes that cannot be read count for nothing.
pub(super) fn added_to<'a>(rows: &'a [Record], wording: &[u8]) -> Cow<'a, [Record]> {
    let room = REMEMBERED_ROWS.saturating_sub(rows.len());
    let Some(earlier) = (room > 0).then(|| decode(wording)).flatten() else { return Cow::Borrowed(rows) };
    // A row must not be evidence for itself, as it would be beside last week's copy.
    let skus: FxHashSet<String> = rows.iter().map(|row| fold_sku(&row.sku)).filter(|sku| !sku.is_empty()).collect();
    let names: FxHashSet<Cow<str>> = rows.iter().map(Record::full_name).collect();
    let others = earlier.into_iter().filter(|row| !skus.contains(&fold_sku(&row.sku)) && !names.contains(&*row.name));
    rows.iter().cloned().chain(others.take(room)).collect()
}

fn decode(wording: &[u8]) -> Option<Vec<Record>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(wording.strip_prefix(&[VERSION])?).take(2 * MOST_BYTES as u64).read_to_end(&mut bytes).ok()?;
    let record =
        |[sku, name, brand, mpn, barcode]: [String; 5]| Record { sku, brand, mpn, barcode, ..Record::named(name) };
    Some(postcard::from_bytes::<Vec<[String; 5]>>(&bytes).ok()?.into_iter().map(record).collect())
}

/// A sample of the rows that their order does not change. The first `current` of them come before the older ones.
pub(super) fn encode(rows: &[Record], current: usize) -> Vec<u8> {
    let row = |at: usize| -> Row {
        let record = &rows[at];
        [
            record.sku.as_str().into(),
            record.full_name(),
            record.brand.as_str().into(),
            record.mpn.as_str().into(),
            record.barcode.as_str().into(),
        ]
    };
    let mut order: Vec<(u64, usize)> = (0..current).map(|at| (xxh3_64(rows[at].name.as_bytes()), at)).collect();
    order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| row(a.1).cmp(&row(b.1))));
    let size = |row: &Row| row.iter().map(|text| text.len() + 1).sum::<usize>();
    let sample =
        order.into_iter().map(|(_, at)| at).chain(current..rows.len()).map(row).filter(|row| size(row) <= LONGEST_ROW);
    let mut total = 0;
    let has_room = |row: &Row| {
        total += size(row);
        total <= MOST_BYTES
    };
    let kept: Vec<Row> = sample.take(REMEMBERED_ROWS).take_while(has_room).collect();
    // Writing to memory cannot fail.
    let bytes = postcard::to_vec(&kept).unwrap_or_default();
    let mut encoder = ZlibEncoder::new(vec![VERSION], Compression::fast());
    std::io::Write::write_all(&mut encoder, &bytes).and_then(|()| encoder.finish()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(names: &[(&str, &str)]) -> Vec<Record> {
        names.iter().map(|(sku, name)| Record { sku: (*sku).into(), ..Record::named(*name) }).collect()
    }

    #[test]
    fn earlier_rows_return_unless_the_list_has_them_again() {
        let before = rows(&[("A", "Oak Stool"), ("B", "Ash Tray"), ("C", "Elm Bench")]);
        let now = rows(&[("a", "Oak Stool, low"), ("X", "Ash Tray")]);
        assert_eq!(added_to(&now, &encode(&before, 3))[2..], before[2..]);
    }

    #[test]
    fn the_bytes_ignore_the_order_of_rows_and_others_are_not_read() {
        let mut list: Vec<Record> =
            (0..9000).map(|at| Record::named(format!("{} {at}", "long name ".repeat(30)))).collect();
        let mut bytes = encode(&list, list.len());
        list.reverse();
        assert!(bytes == encode(&list, list.len()) && bytes.len() < MOST_BYTES);
        assert!(added_to(&[], &bytes).len() > 1000 && added_to(&[], &bytes[..bytes.len() / 2]).is_empty());
        bytes[0] += 1;
        assert!(added_to(&[], &bytes).is_empty());
    }
}
