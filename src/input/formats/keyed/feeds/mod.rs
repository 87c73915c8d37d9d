//! XML feeds whose standard says what each element means. Each gives its items headers that any table may have.

mod bmecat;
mod commerceml;
mod marketplaces;

use super::{
    items::Items,
    tree::{Collector, Node, Watch},
    xml,
};
use crate::{error::Problem, input::cells::grid::Grid, product::Currency};
use rustc_hash::FxHashMap;

/// A feed is known by what stands this near its start.
const OPENING: usize = 8 << 10;
const DEEPEST_CATEGORY: usize = 32;

const FEEDS: [FeedFormat; 6] = [
    marketplaces::YANDEX,
    marketplaces::GOOGLE,
    marketplaces::HEUREKA,
    marketplaces::CENEO,
    bmecat::BMECAT,
    commerceml::COMMERCEML,
];

pub(super) struct FeedFormat {
    pub name: &'static str,
    /// Its opening has all of these.
    signs: &'static [&'static str],
    has_decimal_point: bool,
    items: &'static [&'static str],
    /// The elements that items refer to.
    references: &'static [&'static str],
    /// The elements and attributes that say, unless they hold "false", that the file has only what has changed.
    changes_marks: &'static [&'static str],
    learn: fn(&Node, &mut References),
    add: fn(&Node, &References, &mut Items) -> Result<(), Problem>,
}

/// What a feed says outside its items, by id.
#[derive(Default)]
struct References {
    /// Each category's name and parent.
    categories: FxHashMap<String, [String; 2]>,
    category_of_item: FxHashMap<String, String>,
    /// Each price type's header and currency.
    price_types: FxHashMap<String, [String; 2]>,
    /// The headers and values that a product has for its offers.
    products: FxHashMap<String, Vec<(&'static str, String)>>,
    has_offers: bool,
    is_changes_only: bool,
    /// What BMEcat's header says of the whole catalog.
    catalog: Node,
}

pub(super) fn recognize(text: &str) -> Option<FeedFormat> {
    let opening = &text[..text.floor_char_boundary(OPENING)];
    FEEDS.into_iter().find(|feed| feed.signs.iter().all(|sign| opening.contains(sign)))
}

impl FeedFormat {
    pub fn read(&self, text: &str) -> Result<Grid, Problem> {
        let mut references = References::default();
        let (mut items, is_complete) = self.read_once(text, &mut references)?;
        if !is_complete {
            drop(items);
            items = self.read_once(text, &mut references)?.0;
        }
        let mut grid = items.into_grid()?;
        grid.has_decimal_point = self.has_decimal_point;
        grid.is_changes_only = references.is_changes_only;
        Ok(grid)
    }

    /// Also says whether all references stood before the items.
    fn read_once(&self, text: &str, references: &mut References) -> Result<(Items, bool), Problem> {
        let (mut items, mut has_items, mut is_complete) = (Items::new(text.len()), false, true);
        let take = |node: Node| {
            if self.references.contains(&node.name.as_str()) {
                is_complete &= !has_items;
                (self.learn)(&node, references);
            }
            if self.items.contains(&node.name.as_str()) {
                has_items = true;
                (self.add)(&node, references, &mut items)?;
            }
            Ok(())
        };
        let is_wanted = |name: &str| self.items.contains(&name) || self.references.contains(&name);
        let mut watch = Watch::new(self.changes_marks, Collector::new(is_wanted, take));
        xml::parse(text, &mut watch)?;
        references.is_changes_only = watch.is_set;
        Ok((items, is_complete))
    }
}

impl References {
    fn add_category(&mut self, id: &str, name: &str, parent: &str) {
        self.categories.insert(id.to_owned(), [name, parent].map(str::to_owned));
    }

    fn category_path(&self, id: &str) -> String {
        let levels = std::iter::successors(self.categories.get(id), |[_, parent]| self.categories.get(parent));
        let mut path: Vec<&str> = levels.take(DEEPEST_CATEGORY).map(|[name, _]| name.as_str()).collect();
        path.reverse();
        path.join(" > ")
    }
}

/// Puts the first text of each path under its header.
fn put_all(item: &Node, columns: &[(&str, &str)], items: &mut Items) {
    columns.iter().for_each(|(header, path)| items.put(header, item.get(path)));
}

/// An amount with its currency, so that each keeps its own.
fn money(amount: &str, currency: &str) -> String {
    // 1C may give a currency by its number.
    match Currency::parse(currency).or_else(|| Currency::of_number(currency.parse().ok()?)) {
        Some(currency) if !amount.is_empty() => format!("{amount} {}", currency.as_str()),
        _ => amount.to_owned(),
    }
}
