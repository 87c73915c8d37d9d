//! Changes to the settings file that keep its comments and its order.

use crate::error::{Error, Result};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Key, TableLike, Value};

/// One change to the settings.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Sets a key, given with the tables that lead to it. `None` removes it.
    Set(Vec<String>, Option<Value>),
    /// The pricing rules, each with its place among the present ones, if it has one, and its keys.
    Rules(Vec<(Option<usize>, Keys)>),
}

/// Keys with their values. `None` removes one.
type Keys = Vec<(String, Option<Value>)>;

impl Edit {
    pub fn set(path: &[&str], value: impl Into<Value>) -> Edit {
        Edit::Set(path.iter().copied().map(str::to_owned).collect(), Some(value.into()))
    }
}

/// What a new settings file starts from: every key, in comments.
pub(crate) fn first_text() -> &'static str {
    include_str!("template.toml")
}

pub(crate) fn edited(text: &str, edits: &[Edit]) -> Result<String> {
    let parse = |text: &str| {
        text.parse::<DocumentMut>()
            .map_err(|error| Error::refused(format!("the settings are not TOML ({error})"), "Correct the file"))
    };
    let mut document = parse(text)?;
    for edit in edits {
        match edit {
            Edit::Set(path, value) => {
                let tables = &path[..path.len().saturating_sub(1)];
                // A new table goes after the comments that end the file, which belong to the table before.
                if value.is_some() && tables.iter().try_fold(document.as_item(), |item, name| item.get(name)).is_none()
                {
                    let header: Vec<String> = tables.iter().map(|name| Key::new(name).to_string()).collect();
                    document = parse(format!("{document}\n[{}]\n", header.join(".")).trim_start())?;
                }
                set(document.as_table_mut(), path, value.clone());
            }
            Edit::Rules(rules) => {
                let present = document.get("pricing").and_then(|pricing| pricing.get("rule")).cloned();
                let present = present.and_then(|rules| rules.into_array_of_tables().ok()).unwrap_or_default();
                let rule = |(place, keys): &(Option<usize>, Vec<(String, Option<Value>)>)| {
                    let mut table = place.and_then(|place| present.get(place)).cloned().unwrap_or_default();
                    keys.iter().for_each(|(key, value)| set(&mut table, std::slice::from_ref(key), value.clone()));
                    table
                };
                if let Some(pricing) = document.get_mut("pricing").and_then(Item::as_table_like_mut) {
                    pricing.insert("rule", Item::ArrayOfTables(rules.iter().map(rule).collect::<ArrayOfTables>()));
                }
            }
        }
    }
    Ok(document.to_string())
}

fn set(table: &mut dyn TableLike, path: &[String], value: Option<Value>) {
    match (path, value) {
        ([key], None) => drop(table.remove(key)),
        ([key], Some(mut value)) => match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(key, Item::Value(value))),
        },
        ([name, rest @ ..], value) => {
            if let Some(inner) = table.get_mut(name).and_then(Item::as_table_like_mut) {
                set(inner, rest, value);
            }
        }
        ([], _) => {}
    }
}
