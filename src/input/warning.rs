//! What was left out of a file that was read.

use super::Field;
use crate::error::Fix;
use std::fmt;

/// Something in a file that was not read, or not trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What was left out, and why.
    pub cause: String,
    /// What to do about it, if anything can be done.
    pub fix: Option<Fix>,
}

impl Warning {
    /// The message, with the fix in an interface's own words.
    pub fn with_advice(&self, advice: impl Fn(&Fix) -> String) -> String {
        self.fix.iter().fold(self.cause.clone(), |cause, fix| format!("{cause}. {}", advice(fix)))
    }

    pub(super) fn new(cause: String, fix: impl Into<Fix>) -> Warning {
        Warning { cause, fix: Some(fix.into()) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_advice(Fix::to_string))
    }
}

/// A cell that could not be read. Its row is still a record, without that value.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The sheet, in a workbook.
    pub sheet: Option<String>,
    /// The row.
    pub row: u32,
    /// What the cell should hold.
    pub field: Field,
    /// What is wrong with the cell.
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sheet.iter().try_for_each(|sheet| write!(f, "sheet {sheet:?}, "))?;
        write!(f, "row {}: {}", self.row, self.cause)
    }
}

/// Each warning once, with a count where several sheets gave it.
pub(super) fn without_repeats(warnings: &[Warning]) -> Vec<Warning> {
    let firsts = warnings.iter().enumerate().filter(|(at, warning)| !warnings[..*at].contains(warning));
    let counted = |(_, warning): (_, &Warning)| match warnings.iter().filter(|other| *other == warning).count() {
        1 => warning.clone(),
        count => Warning { cause: format!("in {count} sheets, {}", warning.cause), ..warning.clone() },
    };
    firsts.map(counted).collect()
}
