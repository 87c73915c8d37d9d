//! Changes to the settings file that keep its comments and its order.

use super::Config;
use crate::error::{Error, Result};
use toml_edit::{ArrayOfTables, Decor, Document, DocumentMut, Item, Key, Table, Value};

/// Sets a key, or with `None` clears it. In its path, a number is a place among rules, and one past them adds a rule.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub path: Vec<String>,
    pub value: Option<Value>,
}

impl Edit {
    pub fn set(path: &[&str], value: impl Into<Value>) -> Edit {
        Edit { path: path.iter().copied().map(str::to_owned).collect(), value: Some(value.into()) }
    }
}

/// What a new settings file starts from: every key, in comments.
pub(crate) fn first_text() -> &'static str {
    include_str!("template.toml")
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::refused(format!("the settings are not TOML ({error})"), "Correct the file"))
}

pub(crate) fn edited(text: &str, edits: &[Edit]) -> Result<String> {
    let mut document = parse(text)?;
    for Edit { path, value } in edits {
        let Some((key, tables)) = path.split_last() else { continue };
        let (named, place) = match tables {
            [_, rule, place] if rule == RULE => (&tables[..1], place.parse().ok()),
            _ => (tables, None),
        };
        // A new table goes after the comments that end the file, which belong to the table before.
        if value.is_some() && named.iter().try_fold(document.as_item(), |item, name| item.get(name)).is_none() {
            let header: Vec<String> = named.iter().map(|name| Key::new(name).to_string()).collect();
            document = parse(format!("{document}\n[{}]\n", header.join(".")).trim_start())?;
        }
        let Some(table) =
            named.iter().try_fold(document.as_item_mut(), |item, name| item.as_table_like_mut()?.get_mut(name))
        else {
            continue;
        };
        match place {
            Some(place) => set_in_rule(table, place, key, value.clone()),
            None => set(table, key, value.clone()),
        }
        document = parse(&document.to_string())?;
    }
    // Rules keep their places until here.
    for table in edits.iter().filter(|edit| edit.value.is_none()).filter_map(|edit| edit.path.first()) {
        for close in [close_empty_rules, close_if_empty] {
            close(&mut document, table);
            document = parse(&document.to_string())?;
        }
    }
    Ok(document.to_string())
}

const RULE: &str = "rule";

fn set_in_rule(table: &mut Item, place: usize, key: &str, value: Option<Value>) {
    let Some(table) = table.as_table_like_mut() else { return };
    let present = std::mem::take(table.entry(RULE).or_insert(Item::ArrayOfTables(ArrayOfTables::new())));
    let mut rules: Vec<Item> =
        present.into_array_of_tables().unwrap_or_default().into_iter().map(Item::Table).collect();
    if place >= rules.len() && value.is_some() {
        rules.push(Item::Table(Table::new()));
    }
    let last = rules.len().saturating_sub(1);
    if let Some(rule) = rules.get_mut(place.min(last)) {
        set(rule, key, value);
    }
    table.insert(RULE, Item::ArrayOfTables(rules.into_iter().filter_map(|rule| rule.into_table().ok()).collect()));
}

fn set(table: &mut Item, key: &str, value: Option<Value>) {
    let has_own_lines = table.as_table().is_some_and(|table| !table.is_dotted());
    let Some(table) = table.as_table_like_mut() else { return };
    match (table.get_key_value_mut(key), value) {
        (Some((_, Item::Value(old))), Some(mut value)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        (_, Some(value)) => drop(table.insert(key, Item::Value(value))),
        (Some((mut name, Item::Value(old))), None)
            if has_own_lines
                && (has_comment(name.leaf_decor()) || has_comment(old.decor()))
                && !old.to_string().contains('\n') =>
        {
            turn_into_comment(name.leaf_decor_mut())
        }
        (_, None) => drop(table.remove(key)),
    }
}

fn close_empty_rules(document: &mut DocumentMut, name: &str) {
    let rules = document.get_mut(name).and_then(Item::as_table_mut).and_then(|table| table.get_mut(RULE));
    if let Some(rules) = rules.and_then(Item::as_array_of_tables_mut) {
        rules.retain(|rule| !rule.is_empty() || has_comment(rule.decor()));
        rules.iter_mut().filter(|rule| rule.is_empty()).for_each(|rule| turn_into_comment(rule.decor_mut()));
    }
}

/// A table such as `[pricing]` is a fault without its keys.
fn close_if_empty(document: &mut DocumentMut, name: &str) {
    let Some(table) = document.get_mut(name).and_then(Item::as_table_mut) else { return };
    if table.is_empty() && has_comment(table.decor()) {
        turn_into_comment(table.decor_mut());
    } else if table.is_empty() {
        document.remove(name);
    }
}

fn has_comment(decor: &Decor) -> bool {
    [decor.prefix(), decor.suffix()]
        .into_iter()
        .flatten()
        .any(|text| text.as_str().is_some_and(|text| text.contains('#')))
}

/// A line that is cleared stays as a comment, and so do the comments around it.
fn turn_into_comment(decor: &mut Decor) {
    let before = decor.prefix().and_then(|text| text.as_str()).unwrap_or_default();
    decor.set_prefix(format!("{before}# "));
}

/// What is wrong with these settings, and the path of the key or the table that it is about.
pub(crate) fn fault_in(text: &str) -> Option<(Vec<String>, String)> {
    let error = toml_edit::de::from_str::<Config>(text).err()?;
    let path = || path_to(Document::parse(text).ok()?.as_item(), error.span()?.start);
    Some((path().unwrap_or_default(), error.message().trim_end().to_owned()))
}

fn path_to(item: &Item, offset: usize) -> Option<Vec<String>> {
    let keys =
        item.as_table_like().into_iter().flat_map(|table| table.iter()).map(|(key, inner)| (key.to_owned(), inner));
    let places = (0_usize..).map_while(|place| Some((place.to_string(), item.get(place)?)));
    let within = keys.chain(places).find_map(|(name, inner)| Some([vec![name], path_to(inner, offset)?].concat()));
    within.or_else(|| item.span()?.contains(&offset).then(Vec::new))
}
