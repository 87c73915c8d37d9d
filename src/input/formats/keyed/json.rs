//! JSON and JSON Lines.

use super::{
    items::Items,
    tree::{Census, Collector, Events},
};
use crate::{error::Problem, input::cells::grid::Grid};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

pub fn read(text: &str) -> Result<(String, Grid), Problem> {
    let (mut census, mut items) = (Census::default(), Items::new(text.len()));
    parse(text, &mut census)?;
    let name = census.item_name();
    parse(text, &mut Collector::new(|found: &str| found == name, |item| items.add(&item)))?;
    let is_lines = census.roots > 1 && !text.starts_with('[');
    Ok((if is_lines { "JSON Lines" } else { "JSON" }.to_owned(), items.into_grid()?))
}

fn parse(text: &str, events: &mut impl Events) -> Result<(), Problem> {
    let (mut parser, mut problem) = (serde_json::Deserializer::from_str(text), None);
    while parser.end().is_err() {
        if let Err(error) = (Value { name: "", events, problem: &mut problem }).deserialize(&mut parser) {
            let invalid = || Problem::new(format!("it is not valid JSON ({error})"), "Export it again");
            return if events.is_done() { Ok(()) } else { Err(problem.unwrap_or_else(invalid)) };
        }
    }
    Ok(())
}

/// Passes a value on as events, under the key that it stands at.
struct Value<'a, E> {
    name: &'a str,
    events: &'a mut E,
    /// What stopped the parser, if not the syntax.
    problem: &'a mut Option<Problem>,
}

impl<E: Events> Value<'_, E> {
    fn send<F: Error>(&mut self, event: impl FnOnce(&mut E, &str) -> Result<(), Problem>) -> Result<(), F> {
        event(self.events, self.name).map_err(|problem| F::custom(&self.problem.insert(problem).cause))
    }

    fn leaf<F: Error>(mut self, text: &str, is_number: bool) -> Result<(), F> {
        self.send(|events, name| events.leaf(name, text, is_number))
    }
}

impl<'de, E: Events> DeserializeSeed<'de> for Value<'_, E> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de, E: Events> Visitor<'de> for Value<'_, E> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<F: Error>(self) -> Result<(), F> {
        Ok(())
    }

    fn visit_bool<F: Error>(self, value: bool) -> Result<(), F> {
        self.leaf(if value { "true" } else { "false" }, false)
    }

    fn visit_i64<F: Error>(self, value: i64) -> Result<(), F> {
        self.leaf(&value.to_string(), true)
    }

    fn visit_u64<F: Error>(self, value: u64) -> Result<(), F> {
        self.leaf(&value.to_string(), true)
    }

    fn visit_f64<F: Error>(self, value: f64) -> Result<(), F> {
        self.leaf(&serde_json::Value::from(value).to_string(), true)
    }

    fn visit_str<F: Error>(self, value: &str) -> Result<(), F> {
        self.leaf(value, false)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        while values.next_element_seed(Value { name: self.name, events: self.events, problem: self.problem })?.is_some()
        {
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        self.send(|events, name| events.open(name))?;
        while let Some(key) = entries.next_key::<String>()? {
            entries.next_value_seed(Value { name: &key, events: self.events, problem: self.problem })?;
        }
        self.send(|events, _| events.close())?;
        if self.events.is_done() { Err(Error::custom("enough was read")) } else { Ok(()) }
    }
}
