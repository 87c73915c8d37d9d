//! Measured values, comparable whatever unit they were written in.

use super::lexicon::{Kind, Unit, base_symbol};
use std::fmt;

/// A value in the base unit of its kind: 1 L is 1000 of volume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantity {
    pub kind: Kind,
    pub value: f32,
}

impl Quantity {
    pub fn new(number: f64, unit: Unit) -> Quantity {
        let mut value = number * unit.factor;
        // 1024 GB is sold as 1 TB, and 2048 MB as 2 GB.
        if unit.kind == Kind::Capacity && number >= 1024.0 && number % 1024.0 == 0.0 {
            value *= 1000.0 / 1024.0;
        }
        Quantity { kind: unit.kind, value: value as f32 }
    }

    /// Whether the two differ by no more than a conversion from imperial units is usually rounded by.
    pub fn rounds_to(self, other: Quantity) -> bool {
        self.kind == other.kind && (self.value - other.value).abs() <= 0.016 * self.value.max(other.value)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.value, base_symbol(self.kind))
    }
}
