//! JSON, JSON Lines and parsed XML: finds the repeated items in a tree and lays them out as rows.

use crate::{
    error::Problem,
    input::grid::{Grid, MOST_COLUMNS, too_wide},
};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// A tree takes about ten times its text in memory.
const LARGEST_TREE: usize = 512 << 20;
const ITEM_NAMES: [&str; 13] = [
    "offer",
    "item",
    "entry",
    "product",
    "article",
    "shopitem",
    "artikel",
    "produkt",
    "produit",
    "producto",
    "prodotto",
    "товар",
    "предложение",
];

pub(super) type Object = Map<String, Value>;

pub(super) fn check_size(text: &str) -> Result<(), Problem> {
    if text.len() > LARGEST_TREE {
        return Err(Problem::new("it is over the limit of 512 MB for JSON and XML", "Split it, or convert it to CSV"));
    }
    Ok(())
}

pub(super) fn read_json(text: &str) -> Result<(String, Grid), Problem> {
    check_size(text)?;
    let invalid = |error: serde_json::Error| Problem::new(format!("it is not valid JSON ({error})"), "Export it again");
    let values: Vec<Value> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(invalid)?;
    match values.as_slice() {
        [root] => Ok(("JSON".to_owned(), lay_out(find_items(root))?)),
        lines => Ok(("JSON Lines".to_owned(), lay_out(lines.iter().filter_map(Value::as_object))?)),
    }
}

/// The objects under a name that feeds use for products, else the most numerous ones.
pub(super) fn find_items(root: &Value) -> Vec<&Object> {
    let mut by_name = BTreeMap::new();
    collect(root, if root.is_array() { "item" } else { "" }, &mut by_name);
    let best = by_name.into_iter().max_by_key(|(name, objects)| (is_item_name(name), objects.len(), name.is_empty()));
    best.map(|(_, objects)| objects).unwrap_or_default()
}

fn is_item_name(name: &str) -> bool {
    let name = name.to_lowercase();
    ITEM_NAMES.contains(&name.strip_suffix('s').unwrap_or(&name))
}

fn collect<'a>(value: &'a Value, name: &'a str, by_name: &mut BTreeMap<&'a str, Vec<&'a Object>>) {
    match value {
        Value::Array(values) => values.iter().for_each(|value| collect(value, name, by_name)),
        Value::Object(object) => {
            let holds_items =
                object.iter().any(|(key, value)| (value.is_object() || value[0].is_object()) && is_item_name(key));
            if !holds_items {
                by_name.entry(name).or_default().push(object);
            }
            if holds_items || !is_item_name(name) {
                object.iter().for_each(|(key, value)| collect(value, key, by_name));
            }
        }
        _ => {}
    }
}

/// A cell's text, and whether the format calls it a number.
type Cell = (String, bool);

#[derive(Default)]
struct Labels(FxHashMap<String, usize>);

pub(super) fn lay_out<'a>(items: impl IntoIterator<Item = &'a Object>) -> Result<Grid, Problem> {
    let mut labels = Labels::default();
    let mut rows: Vec<BTreeMap<usize, Cell>> = Vec::new();
    for item in items {
        let variants = variants(item);
        let mut shared = BTreeMap::new();
        for (key, value) in item.iter().filter(|(key, _)| variants.is_empty() || !key.eq_ignore_ascii_case("variants"))
        {
            labels.flatten(key, value, &mut shared);
        }
        for variant in &variants {
            let mut own = BTreeMap::new();
            for (key, value) in *variant {
                labels.flatten(
                    if matches!(key.as_str(), "title" | "name") { "variant title" } else { key },
                    value,
                    &mut own,
                );
            }
            rows.push(shared.clone().into_iter().chain(own).collect());
        }
        if variants.is_empty() {
            rows.push(shared);
        }
        if labels.0.len() > MOST_COLUMNS {
            return Err(too_wide());
        }
    }
    let mut grid = Grid::default();
    grid.is_keyed = true;
    labels
        .0
        .iter()
        .map(|(label, column)| (column, label))
        .collect::<BTreeMap<_, _>>()
        .values()
        .for_each(|label| grid.push_text(label));
    grid.end_row(0)?;
    for (number, row) in (1..).zip(rows) {
        for column in 0..row.last_key_value().map_or(0, |(last, _)| last + 1) {
            match row.get(&column) {
                Some((number, true)) => grid.push_typed(number),
                cell => grid.push_text(cell.map_or("", |(text, _)| text)),
            }
        }
        grid.end_row(number)?;
    }
    Ok(grid)
}

fn variants(item: &Object) -> Vec<&Object> {
    let Some((_, listed)) = item.iter().find(|(key, _)| key.eq_ignore_ascii_case("variants")) else {
        return Vec::new();
    };
    match listed.get("variant").unwrap_or(listed) {
        Value::Array(variants) => variants.iter().filter_map(Value::as_object).collect(),
        single => single.as_object().into_iter().collect(),
    }
}

impl Labels {
    fn flatten(&mut self, label: &str, value: &Value, row: &mut BTreeMap<usize, Cell>) {
        let cell = match value {
            Value::Null => return,
            Value::Array(values) => return values.iter().for_each(|value| self.flatten(label, value, row)),
            Value::Object(object) => return self.flatten_object(label, object, row),
            Value::String(text) => (text.clone(), false),
            other => (other.to_string(), other.is_number()),
        };
        let column = self.0.get(label).copied().unwrap_or_else(|| {
            self.0.insert(label.to_owned(), self.0.len());
            self.0.len() - 1
        });
        let join = |(text, is_number): &mut Cell| {
            text.extend([", ", &cell.0]);
            *is_number = false;
        };
        row.entry(column).and_modify(join).or_insert_with(|| cell.clone());
    }

    fn flatten_object(&mut self, label: &str, object: &Object, row: &mut BTreeMap<usize, Cell>) {
        let main = ["value", "amount", "name", "src", "url"].into_iter().find(|key| object.contains_key(*key));
        // `<param name="Size">M</param>` is a column named Size.
        if let (Some(Value::String(name)), Some(value)) = (object.get("name"), object.get("value")) {
            return self.flatten(&format!("{label}: {name}"), value, row);
        }
        for (key, value) in object {
            let nested = if main == Some(key) { label.to_owned() } else { format!("{label}: {key}") };
            self.flatten(&nested, value, row);
        }
    }
}
