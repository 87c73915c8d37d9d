//! How a delivery's columns were read, which the next delivery is compared with.

use crate::input::Field;
use serde::{Deserialize, Serialize};

/// Which column gave each field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Columns {
    pub headers: Vec<String>,
    pub read: Vec<Column>,
    /// A header calls its amount a cost. Otherwise a plain price is taken for that.
    pub has_named_cost: bool,
    /// The stock may also be a yes or no in a shop's export.
    pub has_stock: bool,
    pub has_last_line_end: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Column {
    pub field: Field,
    pub header: String,
    pub known_by: KnownBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum KnownBy {
    Header,
    Person,
    /// Its cells or its place, which say little of its meaning.
    Guess,
}
