//! XML feeds. Entities that a document declares are never expanded or loaded.

use super::tree::{Object, check_size, find_items, lay_out};
use crate::{error::Problem, input::grid::Grid};
use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::fmt::Display;

const DEEPEST: usize = 64;

pub(super) fn read(text: &str) -> Result<(String, Grid), Problem> {
    check_size(text)?;
    let root = parse(text)?;
    let (format, mut grid) = if let Some(catalog) = root.get("yml_catalog") {
        let shop = &catalog["shop"];
        let categories =
            objects(&shop["categories"]["category"]).map(|category| (text_of(category, "id"), category)).collect();
        let offers: Vec<Object> =
            objects(&shop["offers"]["offer"]).map(|offer| yandex_offer(offer, &categories)).collect();
        ("Yandex YML", lay_out(&offers)?)
    } else if text[..text.floor_char_boundary(2000)].contains("base.google.com/ns/1.0") {
        ("Google Merchant XML", lay_out(find_items(&root))?)
    } else {
        return Ok(("XML".to_owned(), lay_out(find_items(&root))?));
    };
    grid.has_decimal_point = true;
    Ok((format.to_owned(), grid))
}

fn objects(value: &Value) -> impl Iterator<Item = &Object> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_object)
}

fn text_of<'a>(object: &'a Object, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// Yandex refers to categories by id, gives weights in kilograms, and may spread a name over three fields.
fn yandex_offer(offer: &Object, categories: &FxHashMap<&str, &Object>) -> Object {
    let mut offer = offer.clone();
    let leaf = categories.get(text_of(&offer, "categoryId"));
    let ancestors = std::iter::successors(leaf, |category| categories.get(text_of(category, "parentId"))).take(DEEPEST);
    let mut path: Vec<&str> = ancestors.map(|category| text_of(category, "value")).collect();
    path.reverse();
    offer.insert("category".into(), path.join(" > ").into());
    if text_of(&offer, "name").is_empty() {
        let name = ["typePrefix", "vendor", "model"].map(|key| text_of(&offer, key)).join(" ");
        offer.insert("name".into(), name.into());
    }
    for (key, label) in [("weight", "weight (kg)"), ("count", "stock")] {
        if let Some(value) = offer.shift_remove(key) {
            offer.insert(label.into(), value);
        }
    }
    offer
}

/// An element that is still open. Its attributes and children share one map, and its text goes under "value".
#[derive(Default)]
struct Element {
    name: String,
    fields: Object,
    text: String,
}

impl Element {
    fn open(tag: &BytesStart) -> Result<Element, quick_xml::Error> {
        let mut element = Element { name: tag.local_name().as_ref().to_owned(), ..Element::default() };
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            element.fields.insert(attribute.key.local_name().as_ref().to_owned(), value.into_owned().into());
        }
        Ok(element)
    }

    fn adopt(&mut self, mut child: Element) {
        let text = Value::from(child.text.trim());
        let value = if child.fields.is_empty() {
            text
        } else {
            child.fields.extend((text != "").then(|| ("value".to_owned(), text)));
            Value::Object(child.fields)
        };
        match self.fields.get_mut(&child.name) {
            Some(Value::Array(earlier)) => earlier.push(value),
            Some(earlier) => *earlier = Value::Array(vec![earlier.take(), value]),
            None => drop(self.fields.insert(child.name, value)),
        }
    }
}

fn parse(text: &str) -> Result<Value, Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut current, mut parents) = (Element::default(), Vec::new());
    loop {
        let position = reader.buffer_position() as usize;
        let invalid = |cause: &dyn Display| {
            let line = text.bytes().take(position).filter(|byte| *byte == b'\n').count() + 1;
            Problem::new(format!("it is not valid XML at line {line} ({cause})"), "Export or download it again")
        };
        match reader.read_event().map_err(|error| invalid(&error))? {
            Event::Start(_) if parents.len() >= DEEPEST => {
                return Err(invalid(&format!("nested past the limit of {DEEPEST} levels")));
            }
            Event::Start(tag) => {
                parents.push(std::mem::replace(&mut current, Element::open(&tag).map_err(|error| invalid(&error))?))
            }
            Event::End(_) => {
                let child = std::mem::replace(&mut current, parents.pop().unwrap_or_default());
                current.adopt(child);
            }
            Event::Text(content) => current.text.push_str(&content.xml10_content()),
            Event::CData(content) => current.text.push_str(&content.xml10_content()),
            Event::GeneralRef(entity) => {
                let name = entity.xml10_content();
                match (entity.resolve_char_ref(), resolve_predefined_entity(&name)) {
                    (Ok(Some(c)), _) => current.text.push(c),
                    (_, Some(known)) => current.text.push_str(known),
                    _ if name == "nbsp" => current.text.push(' '),
                    _ => current.text.extend(["&", &name, ";"]),
                }
            }
            Event::Eof if parents.is_empty() => return Ok(Value::Object(current.fields)),
            Event::Eof => return Err(invalid(&format!("it ends inside <{}>", current.name))),
            _ => {}
        }
    }
}
