//! Same, different, or cannot tell, and why.

use super::{comparison::Comparison, conflict::Conflict, identifier::conflict_despite_identifier};
use crate::product::{Gtin, Record, title::Title};

/// What two descriptions are to each other. Callers differ only in what they do about [`Identity::Unsure`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Identity {
    Same(Ground),
    Different(Difference),
    Unsure,
}

/// What shows two descriptions to be of one product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Barcode,
    /// Equal once normalized.
    Name,
    /// The same words in another order or column.
    Words,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Difference {
    Stated(Conflict),
    Barcode,
}

impl Identity {
    /// The row's barcodes come first, as its title does in the comparison.
    pub fn of(comparison: &Comparison, [ours, theirs]: [&[Gtin]; 2]) -> Identity {
        let stated = |conflict| Identity::Different(Difference::Stated(conflict));
        let [row, item] = comparison.titles;
        if ours.iter().any(|gtin| theirs.contains(gtin)) {
            conflict_despite_identifier(comparison).map_or(Identity::Same(Ground::Barcode), stated)
        } else if barcodes_differ(ours, theirs) {
            Identity::Different(Difference::Barcode)
        } else if row.name_key != 0 && row.name_key == item.name_key && !comparison.columns_disagree() {
            Identity::Same(Ground::Name)
        } else if let Some(conflict) = comparison.conflicts.iter().find(|conflict| !conflict.is_tentative()) {
            stated(*conflict)
        } else if comparison.has_same_words() {
            Identity::Same(Ground::Words)
        } else {
            Identity::Unsure
        }
    }

    /// For two descriptions under a SKU that both sides use for one product. It counts as a barcode would, yet
    /// proves nothing by itself.
    pub fn with_equal_sku(comparison: &Comparison, barcodes: [&[Gtin]; 2]) -> Identity {
        match (Identity::of(comparison, barcodes), conflict_despite_identifier(comparison)) {
            (identity @ (Identity::Same(_) | Identity::Different(Difference::Barcode)), _) => identity,
            (_, Some(conflict)) => Identity::Different(Difference::Stated(conflict)),
            (_, None) => Identity::Unsure,
        }
    }

    pub fn difference(self) -> Option<Difference> {
        if let Identity::Different(difference) = self { Some(difference) } else { None }
    }

    pub fn is_same(self) -> bool {
        matches!(self, Identity::Same(_))
    }

    pub fn is_different(self) -> bool {
        matches!(self, Identity::Different(_))
    }
}

/// Whether both have barcodes and share none.
pub(crate) fn barcodes_differ(a: &[Gtin], b: &[Gtin]) -> bool {
    !a.is_empty() && !b.is_empty() && !a.iter().any(|gtin| b.contains(gtin))
}

/// A product as someone wrote it down, analysed once.
pub(crate) struct Description {
    pub title: Title,
    pub barcodes: Vec<Gtin>,
}

impl Description {
    /// `barcode` is a cell that was screened when its file was read.
    pub fn new(name: &str, barcode: &str) -> Description {
        Description { title: Title::of_text(name), barcodes: Gtin::parse_all(barcode) }
    }

    pub fn of(record: &Record) -> Description {
        Description { title: Title::of(record), barcodes: record.gtins() }
    }

    /// With `self` as the row.
    pub fn compare<'a>(&'a self, other: &'a Description) -> Comparison<'a> {
        Comparison::of(self.title.view(), other.title.view())
    }

    pub fn identity(&self, other: &Description) -> Identity {
        Identity::of(&self.compare(other), [&self.barcodes, &other.barcodes])
    }
}
