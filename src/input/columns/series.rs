//! Columns that belong together: the prices of growing orders, and the stocks of several warehouses.

use super::{Columns, sample::Sample};
use crate::input::{
    Field,
    cells::{
        label::{Label, Qualifier},
        looks,
    },
};

/// In letters. "NY" and "FRA" are places.
const LONGEST_PLACE_CODE: usize = 3;

/// The columns of one amount, from the smallest order to the largest.
pub type Breaks = (Field, Vec<usize>);

impl Columns {
    /// Sets the prices of larger orders aside, so that only that of the smallest claims its field.
    pub fn take_quantity_breaks(&mut self, labels: &[Label], sample: &Sample) -> Vec<Breaks> {
        let mut all = Vec::new();
        for field in [Field::Cost, Field::Price] {
            let amounts: Vec<usize> = self.free().filter(|column| labels[*column].may_be(field)).collect();
            let mut breaks = stated_breaks(&amounts, labels);
            if breaks.is_empty() {
                breaks = self.take_numbered_breaks(&amounts, labels, sample);
            }
            let Some(&(least, _)) = breaks.first() else { continue };
            let is_plain =
                |column: &usize| breaks.iter().all(|(_, other)| other != column) && !sample.is_blank(*column);
            let stays = usize::from(least == 1 || !amounts.iter().any(is_plain));
            breaks[stays..].iter().for_each(|(_, column)| self.take(*column));
            all.push((field, breaks.into_iter().map(|(_, column)| column).collect()));
        }
        // Under "1-9" and "10+" alone stands what the shop pays.
        let is_bare = |column: &usize| !labels[*column].text.contains(char::is_alphabetic);
        let bare: Vec<usize> = self.free().filter(is_bare).filter(|at| sample.plainly(*at, looks::is_amount)).collect();
        if let breaks @ [(1, first), _, ..] = &stated_breaks(&bare, labels)[..]
            && self.lacks(Field::Cost)
            && !self.free().any(|column| labels[column].may_be(Field::Cost))
            && sample.falls(*first, breaks[1].1)
        {
            self.set(Field::Cost, *first);
            breaks.iter().for_each(|(_, column)| self.take(*column));
            all.push((Field::Cost, breaks.iter().map(|(_, column)| *column).collect()));
        }
        all
    }

    /// Pairs such as "Qty 1", "Price 1", "Qty 2", "Price 2". Their quantities are no stock.
    fn take_numbered_breaks(&mut self, amounts: &[usize], labels: &[Label], sample: &Sample) -> Vec<(u32, usize)> {
        let quantity_of = |amount: usize| {
            let number = labels[amount].number()?;
            let is_quantity = |label: &Label| label.says(Qualifier::Quantity) || label.may_be(Field::MinQuantity);
            let quantity = self.free().find(|at| labels[*at].number() == Some(number) && is_quantity(&labels[*at]))?;
            Some((number, amount, quantity))
        };
        let mut pairs: Vec<(u32, usize, usize)> = amounts.iter().copied().filter_map(quantity_of).collect();
        pairs.sort_unstable();
        if pairs.len() < 2 || !sample.falls(pairs[1].2, pairs[0].2) {
            return Vec::new();
        }
        let starts_at_one = sample.cells(pairs[0].2).any(|cell| matches!(cell, "0" | "1"));
        pairs.iter().for_each(|(_, _, quantity)| self.take(*quantity));
        (if starts_at_one { 1.. } else { 2.. }).zip(pairs.into_iter().map(|(_, amount, _)| amount)).collect()
    }

    /// Lets the price of a larger order serve where no row has one for a smaller order.
    pub fn skip_unused_breaks(&mut self, all: Vec<Breaks>, sample: &Sample) {
        for (field, breaks) in all {
            if self.get(field).is_some_and(|first| sample.is_blank(first))
                && let Some(used) = breaks.into_iter().find(|column| !sample.is_blank(*column))
            {
                self.set(field, used);
            }
        }
    }

    /// Reads the stock from several columns, where their headers differ only in a place.
    pub fn add_warehouses(&mut self, labels: &[Label], sample: &Sample) {
        let holds_stock = |column: &usize| sample.share(*column, looks::is_stock).is_none_or(|share| share > 0.5);
        let is_on_hand = |column: &usize| {
            let label = &labels[*column];
            ![Qualifier::NotOnHand, Qualifier::Case, Qualifier::Percent].into_iter().any(|word| label.says(word))
                && label.currency.is_none()
        };
        let first = self.get(Field::Stock);
        let is_stock = |column: &usize| match first {
            Some(first) => {
                let shares_word = || labels[*column].words().iter().any(|word| labels[first].words().contains(word));
                labels[*column].may_be(Field::Stock) && shares_word()
            }
            None => labels[*column].is_unknown() && names_place(&labels[*column]),
        };
        let mut places: Vec<usize> = first.into_iter().chain(self.free().filter(is_stock)).collect();
        places.retain(|column| is_on_hand(column) && holds_stock(column));
        let words: Vec<Vec<String>> = places.iter().map(|column| labels[*column].words()).collect();
        // "Stock free" and "Stock physical" are two counts of the same goods.
        let is_place = |column: &usize| {
            let mut own = labels[*column].words();
            own.retain(|word| words.iter().any(|other| !other.contains(word)));
            let rest = Label::read(&own.join(" "));
            let is_count = rest.says(Qualifier::Count) || rest.says(Qualifier::Quantity) || rest.may_be(Field::Status);
            !own.is_empty() && !is_count
        };
        let Some((head, others)) = places.split_first() else { return };
        let others: Vec<usize> = others.iter().copied().filter(|other| is_place(head) && is_place(other)).collect();
        if first.is_some() || !others.is_empty() {
            self.set(Field::Stock, *head);
            others.into_iter().for_each(|column| self.add(Field::Stock, column));
        }
    }
}

/// The columns whose headers give a smallest order, with that order.
fn stated_breaks(columns: &[usize], labels: &[Label]) -> Vec<(u32, usize)> {
    // "Price 100 pcs" is a break only beside "Price 1 pc".
    let counts_pieces = columns.iter().any(|column| labels[*column].pieces() == Some(1));
    let order = |label: &Label| label.min_order().or(if counts_pieces { label.pieces() } else { None });
    let mut breaks: Vec<_> = columns.iter().filter_map(|column| Some((order(&labels[*column])?, *column))).collect();
    breaks.sort_unstable();
    // Two amounts for one order, as a net and a gross one, are for their headers to tell apart.
    let least = breaks.first().map(|(order, _)| *order);
    if breaks.get(1).is_some_and(|(order, _)| Some(*order) == least) {
        breaks.retain(|(order, _)| Some(*order) != least);
    }
    breaks
}

/// "Warehouse Leeds", "Qty East" or "Available NY". After "Qty", other words are as likely to be packaging.
fn names_place(label: &Label) -> bool {
    let is_code = |word: &str| {
        word.len() <= LONGEST_PLACE_CODE && word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let has_code = label.text.contains(char::is_lowercase) && label.text.split([' ', '_', '-']).any(is_code);
    let counts = label.says(Qualifier::Quantity) || label.says(Qualifier::Count);
    label.says(Qualifier::Warehouse) || (counts && (has_code || label.says(Qualifier::Region)))
}
