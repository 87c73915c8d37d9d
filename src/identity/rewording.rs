//! Whether a description that was rewritten is still of the product that someone saw.

use super::{Description, Ground, Identity, ROW};

/// What became of a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// It says what it said, at most in another spelling or order.
    None,
    /// It is of the same product in other words.
    Reworded,
    /// It may be of a sibling.
    Unsure,
    Other,
}

impl Description {
    /// `partner` is what `self` was confirmed to be. Moving towards that, and only that, changes no product.
    pub fn change_to(&self, now: &Description, partner: Option<&Description>) -> Change {
        let moved_towards = |partner: &Description| {
            let lost = self.compare(now).side(ROW).missing;
            let lost_was_shared = !self.compare(partner).side(ROW).found().and(lost).is_empty();
            let new = now.compare(partner).side(ROW);
            !lost_was_shared
                && new.missing.is_empty()
                && new.near.is_empty()
                && !now.compare(self).side(ROW).found().is_empty()
        };
        let has_same_words =
            || self.title.view().name_key == now.title.view().name_key || self.compare(now).has_same_words();
        match [self.identity(now), now.identity(self)] {
            both if both.into_iter().any(Identity::is_different) => Change::Other,
            [Identity::Same(Ground::Barcode), _] if !has_same_words() => Change::Reworded,
            [Identity::Same(_), _] => Change::None,
            _ if partner.is_some_and(moved_towards) => Change::Reworded,
            _ if self.compare(now).side(ROW).found().is_empty() => Change::Other,
            _ => Change::Unsure,
        }
    }

    /// Another brand or part number may be a correction, but only a barcode shows that.
    pub fn change_of_maker(&self, now: &Description) -> Change {
        let is_other = self.compare(now).columns_disagree() && !self.identity(now).is_same();
        if is_other { Change::Unsure } else { Change::None }
    }
}
