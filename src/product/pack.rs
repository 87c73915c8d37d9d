//! How many of the shop's item a supplier's row is.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use std::{fmt, num::NonZeroU32, str::FromStr};

/// How many of an item a row is: `12` for a case of twelve, and `1/2` where the item is two of the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pack {
    items: NonZeroU32,
    rows: NonZeroU32,
}

impl Pack {
    /// The row is the item.
    pub const ONE: Pack = Pack { items: NonZeroU32::MIN, rows: NonZeroU32::MIN };

    /// So many of the row make so many of the item. `None` if either is zero.
    pub fn new(items: u32, rows: u32) -> Option<Pack> {
        let (mut divisor, mut rest) = (items, rows);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let reduced = |number: u32| NonZeroU32::new(number.checked_div(divisor)?);
        Some(Pack { items: reduced(items)?, rows: reduced(rows)? })
    }

    /// A row that is so many of the item. `None` for zero.
    pub fn of(items: u32) -> Option<Pack> {
        Pack::new(items, 1)
    }

    /// The number above the stroke.
    pub fn items(self) -> u32 {
        self.items.get()
    }

    /// The number below the stroke.
    pub fn rows(self) -> u32 {
        self.rows.get()
    }

    /// The number, unless it is a fraction.
    pub fn whole(self) -> Option<u32> {
        (self.rows() == 1).then_some(self.items())
    }

    /// Whether the row is more than one of the item.
    pub fn is_several(self) -> bool {
        self.items > self.rows
    }
}

impl fmt::Display for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole() {
            Some(items) => write!(f, "{items}"),
            None => write!(f, "{}/{}", self.items, self.rows),
        }
    }
}

impl FromStr for Pack {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Pack, Self::Err> {
        let (items, rows) = text.split_once('/').unwrap_or((text, "1"));
        let pack = || Pack::new(items.trim().parse().ok()?, rows.trim().parse().ok()?);
        pack().ok_or("write a whole number from 1, or a fraction such as 1/2")
    }
}

impl Serialize for Pack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(items) => serializer.serialize_u32(items),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Pack {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pack, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a whole number from 1, or a fraction such as \"1/2\"")]
        enum Written {
            Whole(NonZeroU32),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Whole(items) => Ok(Pack { items, ..Pack::ONE }),
            Written::Text(text) => text.parse().map_err(D::Error::custom),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pack_is_read_in_its_lowest_terms() {
        let read = |text: &str| text.parse::<Pack>().ok().map(|pack| pack.to_string());
        assert_eq!(["12", "2/4", " 12 / 4"].map(|text| read(text).unwrap()), ["12", "1/2", "3"]);
        assert!(["0", "1/0", "0/0", "-1", "0.5", "1/2/3", ""].iter().all(|text| read(text).is_none()));
    }
}
