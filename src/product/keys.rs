//! Names for rows and items that stay the same from one file to the next.

use super::{Record, title::plain_words};
use rayon::prelude::*;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// A SKU as it is compared: without case or surrounding space.
pub(crate) fn fold_sku(sku: &str) -> String {
    sku.trim().to_lowercase()
}

/// The name of a supplier, a brand or a category as it is compared: in one Unicode form, and without case.
pub(crate) fn fold_name(name: &str) -> String {
    name.trim().nfkc().flat_map(char::to_lowercase).collect()
}

impl Record {
    /// The id of a catalog item, before repeats are told apart.
    pub(crate) fn natural_id(&self) -> Cow<'_, str> {
        if !self.id.is_empty() {
            Cow::Borrowed(&self.id)
        } else if !self.handle.is_empty() {
            let values = self.options.iter().map(|option| option.value.as_str());
            Cow::Owned([self.handle.as_str()].into_iter().chain(values).collect::<Vec<_>>().join("/"))
        } else if !self.sku.is_empty() {
            Cow::Borrowed(&self.sku)
        } else {
            Cow::Owned(format!("item-{:012x}", self.content().identity >> 16))
        }
    }

    pub(crate) fn content(&self) -> Content {
        let identity = format!("{}\n{}\n{}", plain_words(&self.full_name()), self.barcode, fold_sku(&self.sku));
        let amounts = [self.cost, self.price].map(|money| money.map(|money| money.amount));
        Content {
            identity: xxh3_64(identity.as_bytes()),
            amounts,
            rest: xxh3_64([&*self.brand, &self.mpn, &self.category].concat().as_bytes()),
        }
    }
}

/// What tells records with one key apart. Prices change weekly, so they only order records that are otherwise equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Content {
    identity: u64,
    rest: u64,
    amounts: [Option<rust_decimal::Decimal>; 2],
}

/// Each row's key: its SKU, else its barcode, else its name, with a suffix where the feed repeats it.
pub(crate) fn row_keys(rows: &[Record]) -> Vec<String> {
    let natural = |row: &Record| match row.sku.trim() {
        "" => row.gtins().first().map_or_else(|| name_as_key(row), ToString::to_string),
        sku => sku.to_owned(),
    };
    let mut keys: Vec<String> = rows.par_iter().map(natural).collect();
    make_unique(&mut keys, |at| rows[at].content());
    keys
}

/// Each item's id, as the index gives it.
pub(crate) fn item_ids(len: usize, item: &(dyn Fn(usize) -> Record + Sync)) -> Vec<String> {
    let mut ids: Vec<String> = (0..len).into_par_iter().map(|at| item(at).natural_id().into_owned()).collect();
    make_unique(&mut ids, |at| item(at).content());
    ids
}

fn name_as_key(row: &Record) -> String {
    const LONGEST: usize = 200;
    match plain_words(&row.full_name()) {
        name if name.is_empty() => "unnamed".to_owned(),
        name if name.len() > LONGEST => {
            format!("{}~{:08x}", &name[..name.floor_char_boundary(LONGEST)], xxh3_64(name.as_bytes()) >> 32)
        }
        name => name,
    }
}

/// Gives keys that repeat, whatever their case, a suffix that depends on content and not on position.
pub(crate) fn make_unique(keys: &mut [String], content: impl Fn(usize) -> Content) {
    let mut order: Vec<(u64, usize)> =
        keys.par_iter().enumerate().map(|(at, key)| (xxh3_64(fold_sku(key).as_bytes()), at)).collect();
    order.par_sort_unstable();
    for repeats in order.chunk_by(|a, b| a.0 == b.0).filter(|repeats| repeats.len() > 1) {
        let mut repeats: Vec<(Content, usize)> = repeats.iter().map(|&(_, at)| (content(at), at)).collect();
        repeats.sort_unstable();
        for twins in repeats.chunk_by(|a, b| a.0.identity >> 40 == b.0.identity >> 40) {
            for (nth, (content, at)) in twins.iter().enumerate() {
                let count = if nth == 0 { String::new() } else { format!("-{}", nth + 1) };
                keys[*at] = format!("{}~{:06x}{count}", keys[*at], content.identity >> 40);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(sku: &str, name: &str) -> Record {
        Record { sku: sku.into(), ..Record::named(name) }
    }

    #[test]
    fn a_key_is_the_sku_else_the_barcode_else_the_name() {
        let rows =
            [row("A1", "Mug"), Record { barcode: "4006381333931".into(), ..row("", "Pen") }, row("", "Tea-Pot, 1L")];
        assert_eq!(row_keys(&rows), ["A1", "4006381333931", "tea pot 1l"]);
    }

    #[test]
    fn repeats_keep_their_keys_when_rows_move() {
        let mut rows = vec![row("A1", "Mug"), row("a1", "Kettle"), row("B", "Pen")];
        let mut keys = row_keys(&rows);
        assert_ne!(fold_sku(&keys[0]), fold_sku(&keys[1]));
        rows.reverse();
        keys.reverse();
        assert_eq!(row_keys(&rows), keys);
    }
}
