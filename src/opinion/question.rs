//! A question and its answer. Nothing but what stands here leaves the computer.

use crate::{index::Item, product::Record};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// In characters. More is a description, and costs tokens.
const LONGEST_TEXT: usize = 500;

/// What describes a product: no code, amount or count.
#[derive(Clone, Serialize)]
pub(crate) struct Product {
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    brand: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    options: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    category: String,
}

impl Product {
    pub fn of_row(row: &Record) -> Product {
        let values = row.options.iter().map(|option| option.value.as_str());
        let options: Vec<&str> = values.chain(row.terms.condition.map(<&str>::from)).collect();
        Product::new([&row.name, &row.brand, &options.join(" / "), &row.category])
    }

    /// An item's options stand in its name.
    pub fn of_item(item: Item) -> Product {
        Product::new([item.name, item.brand(), "", item.category()])
    }

    fn new(texts: [&str; 4]) -> Product {
        let [name, brand, options, category] = texts.map(|text| text.chars().take(LONGEST_TEXT).collect());
        Product { name, brand, options, category }
    }

    /// Changes when the model would see something else.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for text in [&self.name, &self.brand, &self.options, &self.category] {
            hasher.update(text.as_bytes());
            hasher.update(&[0]);
        }
        hasher.digest()
    }
}

pub(crate) struct Question {
    pub row: Product,
    /// With their ids, in an order that says nothing.
    pub items: Vec<(String, Product)>,
    /// For a question of the exam, the id of the item that the row is. It may have been left out.
    pub known: Option<String>,
}

impl Question {
    pub fn new<'a>(row: &Record, items: impl Iterator<Item = Item<'a>>, known: Option<&str>) -> Question {
        let row = Product::of_row(row);
        let mut items: Vec<_> = items.map(|item| (item.id.to_owned(), Product::of_item(item))).collect();
        items.sort_by_cached_key(|(id, _)| xxh3_64_with_seed(id.as_bytes(), row.hash()));
        Question { row, items, known: known.map(str::to_owned) }
    }

    /// Of the row, and of whether it has its known item.
    pub fn hash(&self) -> u64 {
        Question::hash_of(self.row.hash(), self.right_item().is_some())
    }

    pub fn hash_of(row: u64, has_known_item: bool) -> u64 {
        xxh3_64_with_seed(&[u8::from(has_known_item)], row)
    }

    /// The known item, if it is offered.
    pub fn right_item(&self) -> Option<&str> {
        self.items.iter().map(|(id, _)| id.as_str()).find(|id| Some(*id) == self.known.as_deref())
    }
}

/// What a model said, and of what.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    /// The id of the item, or `None` for none of them.
    pub item: Option<String>,
    pub is_sure: bool,
    pub why: String,
    /// The id and the hash of each item that it saw.
    pub seen: Vec<(String, u64)>,
}

impl Answer {
    pub fn has_seen(&self, item: Item) -> bool {
        self.seen.iter().any(|(id, hash)| id == item.id && *hash == Product::of_item(item).hash())
    }
}
