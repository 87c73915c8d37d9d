//! XML. Entities that a document declares are never expanded or loaded.

use super::tree::Events;
use crate::error::Problem;
use quick_xml::{Reader, XmlVersion, escape::resolve_predefined_entity, events::Event};
use std::{fmt::Display, io::BufRead};

const DEEPEST: usize = 64;

pub fn parse(text: &str, events: &mut impl Events) -> Result<(), Problem> {
    stream(text.as_bytes(), events, |position, cause| {
        let line = text.bytes().take(position).filter(|byte| *byte == b'\n').count() + 1;
        Problem::new(format!("it is not valid XML at line {line} ({cause})"), "Export or download it again")
    })
}

/// `invalid` describes a fault of syntax at a byte's position.
pub fn stream(
    source: impl BufRead,
    events: &mut impl Events,
    invalid: impl Fn(usize, &dyn Display) -> Problem,
) -> Result<(), Problem> {
    let mut reader = Reader::from_reader(source);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut depth) = (Vec::new(), 0);
    while !events.is_done() {
        buffer.clear();
        let position = reader.buffer_position() as usize;
        let invalid = |cause: &dyn Display| invalid(position, cause);
        match reader.read_event_into(&mut buffer).map_err(|error| invalid(&error))? {
            Event::Start(_) if depth >= DEEPEST => {
                return Err(invalid(&format!("nested past the limit of {DEEPEST} levels")));
            }
            Event::Start(tag) => {
                depth += 1;
                events.open(tag.local_name().as_ref())?;
                // Looking for repeated attributes takes quadratic time.
                for attribute in tag.attributes().with_checks(false) {
                    let attribute = attribute.map_err(|error| invalid(&error))?;
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
                    if attribute.key.as_namespace_binding().is_none() {
                        events.leaf(attribute.key.local_name().as_ref(), &value, false)?;
                    }
                }
            }
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                events.close()?;
            }
            Event::Text(content) => events.text(&content.xml10_content(), false)?,
            Event::CData(content) => events.text(&content.xml10_content(), false)?,
            Event::GeneralRef(entity) => {
                let name = entity.xml10_content();
                match (entity.resolve_char_ref(), resolve_predefined_entity(&name)) {
                    (Ok(Some(c)), _) => events.text(c.encode_utf8(&mut [0; 4]), false)?,
                    (_, Some(known)) => events.text(known, false)?,
                    _ if name == "nbsp" => events.text(" ", false)?,
                    _ => events.text(&format!("&{name};"), false)?,
                }
            }
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err(invalid(&"it ends inside an element")),
            _ => {}
        }
    }
    Ok(())
}
