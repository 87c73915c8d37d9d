//! Lays the items of a JSON or XML file out as rows, with a column for each key.

use super::tree::{Node, is_variants};
use crate::{
    error::Problem,
    input::cells::grid::{Grid, MOST_COLUMNS, room_for, too_wide},
};
use rustc_hash::FxHashMap;

/// The child that stands for its parent, as in `"price": {"amount": 5, "currency": "EUR"}`.
const MAIN_KEYS: [&str; 5] = ["value", "amount", "name", "src", "url"];

#[derive(Clone, Default)]
struct Cell {
    text: String,
    is_number: bool,
}

pub(super) struct Items {
    grid: Grid,
    columns: FxHashMap<String, usize>,
    row: Vec<Cell>,
    count: u32,
}

impl Items {
    pub fn new(file_size: usize) -> Items {
        Items { grid: Grid::with_room(room_for(file_size)), columns: FxHashMap::default(), row: Vec::new(), count: 0 }
    }

    /// Adds a value to the row in hand. Several under one header are joined.
    pub fn put(&mut self, header: &str, text: &str) {
        if !text.is_empty() {
            self.put_cell(header, text, false);
        }
    }

    fn put_cell(&mut self, header: &str, text: &str, is_number: bool) {
        let column = match self.columns.get(header) {
            Some(column) => *column,
            None if self.columns.len() > MOST_COLUMNS => return,
            None => {
                self.columns.insert(header.to_owned(), self.row.len());
                self.row.push(Cell::default());
                self.row.len() - 1
            }
        };
        let cell = &mut self.row[column];
        if !text.is_empty() {
            cell.is_number = is_number && cell.text.is_empty();
            cell.text.extend([if cell.text.is_empty() { "" } else { ", " }, text]);
        }
    }

    /// Adds a node's values, each under the path that leads to it.
    pub fn flatten(&mut self, header: &str, node: &Node) {
        let text = node.text.trim();
        if node.children.is_empty() {
            return self.put_cell(header, text, node.is_number);
        }
        // `<param name="Size">M</param>` is a column named Size.
        match (node.get("name"), node.all("value").next()) {
            ("", _) => {}
            (name, _) if !text.is_empty() => return self.put(&format!("{header}: {name}"), text),
            (name, Some(_)) => {
                return node.all("value").for_each(|value| self.flatten(&format!("{header}: {name}"), value));
            }
            _ => {}
        }
        self.put(header, text);
        let main = MAIN_KEYS.into_iter().find(|key| text.is_empty() && node.all(key).next().is_some());
        for child in &node.children {
            if main.is_some_and(|main| child.name.eq_ignore_ascii_case(main)) {
                self.flatten(header, child);
            } else {
                self.flatten(&format!("{header}: {}", child.name), child);
            }
        }
    }

    /// Adds an item of no known feed: a row, or one for each of its variants.
    pub fn add(&mut self, item: &Node) -> Result<(), Problem> {
        let mut inner = item.all(&item.name).filter(|child| !child.children.is_empty()).peekable();
        if inner.peek().is_some() {
            return inner.try_for_each(|inner| self.add(inner));
        }
        let (lists, own): (Vec<&Node>, Vec<&Node>) =
            item.children.iter().partition(|child| is_variants(&child.name) && !child.children.is_empty());
        own.into_iter().for_each(|child| self.flatten(&child.name, child));
        if lists.is_empty() {
            return self.end_row();
        }
        let shared = self.row.clone();
        for list in lists {
            let wrapped: Vec<&Node> = list.all("variant").filter(|child| !child.children.is_empty()).collect();
            for variant in if wrapped.is_empty() { vec![list] } else { wrapped } {
                self.row.iter_mut().for_each(|cell| cell.text.clear());
                for child in &variant.children {
                    let is_title = matches!(child.name.as_str(), "title" | "name");
                    self.flatten(if is_title { "variant title" } else { &child.name }, child);
                }
                let unset = self.row.iter_mut().zip(&shared).filter(|(cell, _)| cell.text.is_empty());
                unset.for_each(|(cell, shared)| cell.clone_from(shared));
                self.end_row()?;
            }
        }
        Ok(())
    }

    pub fn end_row(&mut self) -> Result<(), Problem> {
        if self.columns.len() > MOST_COLUMNS {
            return Err(too_wide());
        }
        for cell in &mut self.row {
            if cell.is_number {
                self.grid.push_typed(&cell.text)
            } else {
                self.grid.push_text(&cell.text)
            }
            cell.text.clear();
        }
        self.count += 1;
        self.grid.end_row(self.count)
    }

    pub fn into_grid(mut self) -> Result<Grid, Problem> {
        let mut headers: Vec<(&String, &usize)> = self.columns.iter().collect();
        headers.sort_unstable_by_key(|(_, column)| **column);
        headers.into_iter().for_each(|(header, _)| self.grid.push_text(header));
        self.grid.end_keys()?;
        Ok(self.grid)
    }
}
