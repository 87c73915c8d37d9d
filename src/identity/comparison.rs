//! Two titles side by side: the one comparison that matching, duplicates and merging all judge by.

use super::{
    alignment::{Alignment, ITEM, ROW},
    conflict::{self, ConflictKind, Conflicts},
    overlap::Overlap,
};
use crate::product::title::TitleRef;

/// An [`Overlap`] with the conflicts that it shows.
pub(crate) struct Comparison<'a> {
    overlap: Overlap<'a>,
    pub conflicts: Conflicts,
}

impl<'a> std::ops::Deref for Comparison<'a> {
    type Target = Overlap<'a>;

    fn deref(&self) -> &Overlap<'a> {
        &self.overlap
    }
}

impl<'a> Comparison<'a> {
    pub fn of(row: TitleRef<'a>, item: TitleRef<'a>) -> Comparison<'a> {
        let overlap = Overlap::of([row, item]);
        Comparison { conflicts: conflict::find(&overlap), overlap }
    }

    /// For a caller that knows more of the item than its title.
    pub fn parts_mut(&mut self) -> (&mut Alignment, &mut Conflicts) {
        (&mut self.overlap.alignment, &mut self.conflicts)
    }

    /// Whether a conflict stands that no supplier's habit could explain.
    pub fn has_plain_conflict(&self) -> bool {
        self.conflicts.iter().any(|conflict| !conflict.is_tentative())
    }

    /// Titles of one name can still differ in their brand or part number.
    pub(crate) fn columns_disagree(&self) -> bool {
        self.conflicts.iter().any(|conflict| matches!(conflict.kind, ConflictKind::Brand | ConflictKind::PartNumber))
    }

    /// Whether the titles have the same words, in whatever order and whichever column.
    pub fn has_same_words(&self) -> bool {
        let is_whole = |side: usize| self.own(side).is_empty() && self.side(side).near.is_empty();
        is_whole(ROW) && is_whole(ITEM) && !self.side(ROW).exact.is_empty() && self.conflicts.is_empty()
    }
}
