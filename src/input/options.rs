//! What a person can say about a file.

use super::Field;
use crate::product::DecimalMark;
use serde::{Deserialize, Serialize};

/// What a person can say about a file where its content does not tell. The default detects everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The text encoding, by a label such as `windows-1251`.
    pub encoding: Option<String>,
    /// The one sheet of a workbook to read.
    pub sheet: Option<String>,
    /// Columns by their header, or by their number as in `#2`.
    pub columns: Vec<(Field, String)>,
    /// The decimal mark, for amounts such as `1,234` that allow both.
    pub decimal_mark: Option<DecimalMark>,
}
