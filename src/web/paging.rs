//! A long table, a page at a time.

use askama::Template;

/// A table to skim holds this many rows at a time.
pub(super) const PAGE: usize = 200;

/// The range that is shown, with Previous and Next.
#[derive(Clone, Copy, Template)]
#[template(path = "paging.html")]
pub(super) struct Paging {
    /// The part of the address that holds `skip`.
    name: &'static str,
    pub skip: usize,
    size: usize,
    pub total: usize,
}

impl Paging {
    /// A place past the end, as after the last rows were decided, is the last page.
    pub fn new(name: &'static str, skip: usize, size: usize, total: usize) -> Paging {
        Paging { name, skip: skip.min(total.saturating_sub(1)) / size * size, size, total }
    }

    pub fn end(&self) -> usize {
        self.total.min(self.skip + self.size)
    }

    pub fn of<'a, T>(&self, all: &'a [T]) -> &'a [T] {
        all.get(self.skip..self.end()).unwrap_or_default()
    }
}

/// Where a person is in a table that can be searched.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(super) struct Place {
    pub skip: usize,
    pub text: String,
}
