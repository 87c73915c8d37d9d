//! JSON and XML as a stream of named nodes. Only one item at a time is held as a tree, so memory stays bounded.

use crate::{
    error::Problem,
    input::cells::{
        grid::{LARGEST_CELL, cell_too_large},
        label::{Label, is_item_name},
    },
};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_NODES_IN_ITEM: usize = 1_000_000;
/// Past these, the names in a file are data, and tell nothing about where its items are.
const MOST_NAMES: usize = 2_000;
const MOST_KEYS: usize = 200;
/// So many nodes with a product's name settle what the items are.
const ENOUGH_ITEMS: usize = 1000;
const LONGEST_NAME: usize = 200;

/// Takes a document's nodes in their order. An attribute is a child, and an array is a run of children with one name.
pub trait Events {
    fn open(&mut self, name: &str) -> Result<(), Problem>;
    fn text(&mut self, text: &str, is_number: bool) -> Result<(), Problem>;
    fn close(&mut self) -> Result<(), Problem>;

    /// Whether the rest of the document is of no interest.
    fn is_done(&self) -> bool {
        false
    }

    fn leaf(&mut self, name: &str, text: &str, is_number: bool) -> Result<(), Problem> {
        self.open(name)?;
        self.text(text, is_number)?;
        self.close()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub text: String,
    pub is_number: bool,
    pub children: Vec<Node>,
}

impl Node {
    /// The children with one of the names that `|` parts.
    pub fn all<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| names.split('|').any(|name| child.name.eq_ignore_ascii_case(name)))
    }

    /// The nodes at a path such as `DETAILS/EAN|GTIN`.
    pub fn at<'a>(&'a self, path: &'a str) -> Vec<&'a Node> {
        path.split('/').fold(vec![self], |nodes, names| nodes.into_iter().flat_map(|node| node.all(names)).collect())
    }

    /// The first text at a path.
    pub fn get<'a>(&'a self, path: &'a str) -> &'a str {
        let (names, rest) = path.split_once('/').unwrap_or((path, ""));
        let mut texts = self.all(names).map(|child| if rest.is_empty() { child.text.trim() } else { child.get(rest) });
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }
}

/// Hands over each outermost node that has a wanted name and children.
pub struct Collector<W, T> {
    is_wanted: W,
    take: T,
    open: Vec<Node>,
    nodes: usize,
}

impl<W: Fn(&str) -> bool, T: FnMut(Node) -> Result<(), Problem>> Collector<W, T> {
    pub fn new(is_wanted: W, take: T) -> Self {
        Collector { is_wanted, take, open: Vec::new(), nodes: 0 }
    }
}

impl<W: Fn(&str) -> bool, T: FnMut(Node) -> Result<(), Problem>> Events for Collector<W, T> {
    fn open(&mut self, name: &str) -> Result<(), Problem> {
        if !self.open.is_empty() || (self.is_wanted)(name) {
            self.nodes = if self.open.is_empty() { 1 } else { self.nodes + 1 };
            self.open.push(Node { name: shortened(name).to_owned(), ..Node::default() });
        }
        check_item_size(self.nodes)
    }

    fn text(&mut self, text: &str, is_number: bool) -> Result<(), Problem> {
        match self.open.last_mut() {
            Some(node) if node.text.is_empty() && text.trim_ascii().is_empty() => {}
            Some(node) if node.text.len() + text.len() > LARGEST_CELL => return Err(cell_too_large()),
            Some(node) => {
                node.text.push_str(text);
                node.is_number = is_number;
            }
            None => {}
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), Problem> {
        match (self.open.pop(), self.open.last_mut()) {
            (Some(node), Some(parent)) => parent.children.push(node),
            (Some(node), None) if !node.children.is_empty() => (self.take)(node)?,
            _ => {}
        }
        Ok(())
    }
}

/// Passes events on, and looks out for marks among them. The last one counts, and is set unless it holds "false".
pub struct Watch<E> {
    marks: &'static [&'static str],
    events: E,
    is_in_mark: bool,
    pub is_set: bool,
}

impl<E> Watch<E> {
    pub fn new(marks: &'static [&'static str], events: E) -> Self {
        Watch { marks, events, is_in_mark: false, is_set: false }
    }
}

impl<E: Events> Events for Watch<E> {
    fn open(&mut self, name: &str) -> Result<(), Problem> {
        self.is_in_mark = self.marks.contains(&name);
        self.is_set |= self.is_in_mark;
        self.events.open(name)
    }

    fn text(&mut self, text: &str, is_number: bool) -> Result<(), Problem> {
        if self.is_in_mark && ["false", "0"].iter().any(|no| text.trim().eq_ignore_ascii_case(no)) {
            self.is_set = false;
        }
        self.events.text(text, is_number)
    }

    fn close(&mut self) -> Result<(), Problem> {
        self.is_in_mark = false;
        self.events.close()
    }
}

fn check_item_size(nodes: usize) -> Result<(), Problem> {
    if nodes > MOST_NODES_IN_ITEM {
        let cause = format!("one item has more than the limit of {MOST_NODES_IN_ITEM} values");
        return Err(Problem::new(cause, "Export the products as a list, or convert the file to CSV"));
    }
    Ok(())
}

fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}

/// Counts the nodes of each name, to find which are the products.
#[derive(Default)]
pub struct Census {
    places: FxHashMap<String, usize>,
    counts: Vec<Count>,
    /// Each open node's place, and whether it has had a child.
    open: Vec<(Option<usize>, bool)>,
    /// How many values stand side by side at the top, as the lines of JSON Lines do.
    pub roots: usize,
    /// How many values have come since the last node with children ended.
    values_in_a_row: usize,
    is_settled: bool,
}

#[derive(Default)]
struct Count {
    name: String,
    with_children: usize,
    keys: FxHashSet<usize>,
}

impl Census {
    /// A name that feeds use for products, else that of the repeated nodes whose keys name the most fields.
    pub fn item_name(&self) -> &str {
        let is_known: Vec<bool> = self.counts.iter().map(|count| Label::read(&count.name).is_known()).collect();
        let candidates = self.counts.iter().filter(|count| count.with_children > 0 && !is_variants(&count.name));
        let best = candidates.max_by_key(|count| {
            let (known, repeats) = (count.keys.iter().filter(|key| is_known[**key]).count(), count.with_children > 1);
            let is_item = is_item_name(&count.name);
            (is_item && known + usize::from(repeats) > 1, repeats && known > 1, known, is_item, count.with_children)
        });
        match best {
            Some(count) if self.roots == 1 => &count.name,
            _ => "",
        }
    }
}

pub fn is_variants(name: &str) -> bool {
    ["variants", "variant"].iter().any(|word| name.eq_ignore_ascii_case(word))
}

impl Events for Census {
    fn open(&mut self, name: &str) -> Result<(), Problem> {
        let name = shortened(name);
        let place = self.places.get(name).copied().or_else(|| {
            let place = Some(self.counts.len()).filter(|place| *place < MOST_NAMES)?;
            self.places.insert(name.to_owned(), place);
            self.counts.push(Count { name: name.to_owned(), ..Count::default() });
            Some(place)
        });
        self.roots += usize::from(self.open.is_empty());
        if let Some((Some(parent), has_children)) = self.open.last_mut() {
            let parent = &mut self.counts[*parent];
            parent.with_children += usize::from(!std::mem::replace(has_children, true));
            if let Some(place) = place
                && parent.keys.len() < MOST_KEYS
            {
                parent.keys.insert(place);
            }
        }
        self.open.push((place, false));
        Ok(())
    }

    fn text(&mut self, _: &str, _: bool) -> Result<(), Problem> {
        Ok(())
    }

    fn close(&mut self) -> Result<(), Problem> {
        if let Some((place, true)) = self.open.pop() {
            let count = place.map(|place| &self.counts[place]).filter(|count| count.with_children == ENOUGH_ITEMS);
            self.is_settled |= count.is_some_and(|count| is_item_name(&count.name) && self.item_name() == count.name);
            self.values_in_a_row = 0;
        }
        self.values_in_a_row += 1;
        check_item_size(self.values_in_a_row)
    }

    fn is_done(&self) -> bool {
        self.is_settled
    }
}
