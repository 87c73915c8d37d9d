//! XML and JSON, whose items name their own values.

mod feeds;
mod items;
pub mod json;
pub mod tree;
pub mod xml;

use crate::{error::Problem, input::cells::grid::Grid};
use items::Items;
use tree::{Census, Collector};

pub(super) fn read_xml(text: &str) -> Result<(String, Grid), Problem> {
    if let Some(feed) = feeds::recognize(text) {
        return Ok((feed.name.to_owned(), feed.read(text)?));
    }
    let (mut census, mut items) = (Census::default(), Items::new(text.len()));
    xml::parse(text, &mut census)?;
    let name = census.item_name();
    xml::parse(text, &mut Collector::new(|found: &str| found == name, |item| items.add(&item)))?;
    Ok(("XML".to_owned(), items.into_grid()?))
}
