//! Rows that neither their SKU nor their name tells apart.

use super::{Record, fold_sku, title::plain_words};
use rustc_hash::FxHashMap;

/// For the position of a row that shares its SKU and its name with others: how many they are in all.
pub(crate) type Twins = FxHashMap<usize, u32>;

/// The positions of each set of twins, in order.
fn twin_groups(rows: &[Record], keys: &[String]) -> Vec<Vec<usize>> {
    let mut groups: FxHashMap<(String, String), Vec<usize>> = FxHashMap::default();
    for (at, (key, row)) in keys.iter().zip(rows).enumerate() {
        if key != row.sku.trim()
            && let Some((repeated, _)) = key.rsplit_once('~')
        {
            groups.entry((fold_sku(repeated), plain_words(&row.full_name()))).or_default().push(at);
        }
    }
    let mut groups: Vec<_> = groups.into_values().filter(|rows| rows.len() > 1).collect();
    groups.sort_unstable();
    groups
}

pub(crate) fn twins(rows: &[Record], keys: &[String]) -> Twins {
    twin_groups(rows, keys).iter().flat_map(|group| group.iter().map(|at| (*at, group.len() as u32))).collect()
}
