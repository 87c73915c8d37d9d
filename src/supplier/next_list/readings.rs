//! Whether a file means by its columns what the last trusted one did. Headers raise the question, and values answer it.

use crate::{
    input::Field,
    pricing::{Blocker, SupplierTerms},
    product::{Money, Record, Terms},
    store::{Cause, Column, Columns, KnownBy, Term},
};
use rayon::prelude::*;
use rust_decimal::{Decimal, prelude::ToPrimitive};

/// A cost that moves by less than this share has only been rounded differently.
const SAME_COST: f64 = 0.01;
/// A cost column of another meaning is borne out if this share of the costs stay the same.
const MOST_COSTS: f64 = 0.9;
/// Counts move more, so fewer need to stay.
const MOST_COUNTS: f64 = 0.5;
pub(super) const TERMS_OF_A_COST: [Term; 4] = [Term::Discount, Term::Currency, Term::Tax, Term::Unit];

/// A row whose value the file gave.
pub(super) struct Restatement<'a> {
    pub key: &'a str,
    pub trusted: Record,
    pub now: &'a Record,
    /// As its file has it, before anything was filled in.
    pub as_written: &'a Record,
}

impl Restatement<'_> {
    /// A title may state a pack, so both readings are of today's.
    fn trusted_as_named(&self) -> Record {
        Record { name: self.now.name.clone(), options: self.now.options.clone(), ..self.trusted.clone() }
    }
}

pub(super) struct Readings<'a> {
    pub trusted: &'a Columns,
    pub now: &'a Columns,
    pub rows: &'a [Restatement<'a>],
    pub terms: &'a SupplierTerms,
    /// The file leaves out terms that stay as they were.
    pub is_abridged: bool,
}

/// How the columns of a term differ from the trusted ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shift {
    None,
    /// It is gone, or its meaning is not known to be the same.
    Unclear,
    /// The old and the new column stood side by side in one file, so they are two things.
    Other,
}

impl Columns {
    fn of(&self, term: Term) -> Vec<&Column> {
        let with = |fields: &[Field]| self.read.iter().filter(|column| fields.contains(&column.field)).collect();
        let costs: Vec<_> = with(&[Field::Cost]);
        if term == Term::Cost && !costs.is_empty() { costs } else { with(term.fields()) }
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.read.iter().any(|column| column.field == field)
    }

    fn headers_of(&self, term: Term) -> Vec<String> {
        self.of(term).into_iter().map(|column| column.header.clone()).collect()
    }

    pub(super) fn has_header(&self, header: &str) -> bool {
        self.headers.iter().any(|own| is_same_header(own, header))
    }

    /// Whether the same columns give the same fields.
    pub(super) fn reads_as(&self, other: &Columns) -> bool {
        let is_in = |a: &Column| other.read.iter().any(|b| a.field == b.field && is_same_header(&a.header, &b.header));
        self.read.len() == other.read.len() && self.read.iter().all(is_in)
    }
}

fn is_same_header(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

impl Readings<'_> {
    pub fn about_cost(&self) -> Vec<Cause> {
        let gives_only_terms = self.is_abridged && self.now.of(Term::Cost).is_empty();
        let column = if gives_only_terms { None } else { self.other_cost_column() };
        if column.is_some() {
            return column.into_iter().collect();
        }
        let lost = [Term::Dates, Term::Promotion, Term::MinPrice].into_iter().filter_map(|term| self.lost_term(term));
        TERMS_OF_A_COST.into_iter().filter_map(|term| self.other_term(term)).chain(lost).collect()
    }

    /// A term that is no longer read as it was, where that shows in the rows that stated it.
    fn lost_term(&self, term: Term) -> Option<Cause> {
        if self.is_abridged && !term.is_about_stock() || self.shift(term) == Shift::None {
            return None;
        }
        let shown = |row: &Record| match term {
            Term::MinPrice => row.terms.min_price.map(|price| price.to_string()),
            Term::Status => Some(if row.terms.is_discontinued { "discontinued" } else { "on sale" }.to_owned()),
            Term::Warehouse => row.stock.map(|stock| stock.to_string()),
            _ => self.cost(row).map(|(cost, _)| Money { amount: cost.amount.normalize(), ..cost }.to_string()),
        };
        let change = |row: &Restatement| {
            let values = [&row.trusted_as_named(), row.now].map(|row| shown(row).unwrap_or_else(|| "none".to_owned()));
            let [before, now] = values;
            (before != now).then(|| [row.key.to_owned(), before, now])
        };
        let changes: Vec<_> = self.rows.par_iter().filter(|row| states(&row.trusted, term)).map(change).collect();
        let least = if term == Term::Warehouse { MOST_COUNTS } else { MOST_COSTS };
        let is_borne_out =
            changes.iter().filter(|change| change.is_none()).count() as f64 >= least * changes.len() as f64;
        (!is_borne_out).then(|| self.cause(term, changes.into_iter().flatten().next()))
    }

    /// `is_due` says that nothing else gives the stock if the file does not.
    pub fn about_stock(&self, is_due: bool) -> Option<Cause> {
        let lost = || [Term::Status, Term::Warehouse].into_iter().find_map(|term| self.lost_term(term));
        self.other_stock_column(is_due).or_else(|| if is_due { lost() } else { None })
    }

    fn other_stock_column(&self, is_due: bool) -> Option<Cause> {
        let counted = || self.rows.iter().filter(|row| row.trusted.stock.is_some());
        let differs = |row: &&Restatement| row.trusted.stock != row.now.stock;
        let is_borne_out = match self.shift(Term::Stock) {
            Shift::None => true,
            _ if !self.now.has_stock => !is_due,
            _ => counted().filter(differs).count() as f64 <= (1.0 - MOST_COUNTS) * counted().count() as f64,
        };
        let text = |row: &Record| row.stock.map_or("no figure".to_owned(), |stock| stock.to_string());
        let example = counted().find(differs).map(|row| [row.key.to_owned(), text(&row.trusted), text(row.now)]);
        (!is_borne_out && example.is_some()).then(|| self.cause(Term::Stock, example))
    }

    fn shift(&self, term: Term) -> Shift {
        let (before, now) = (self.trusted.of(term), self.now.of(term));
        let lacks = |columns: &[&Column], header: &str| !columns.iter().any(|own| is_same_header(&own.header, header));
        let left: Vec<_> = before.iter().filter(|column| lacks(&now, &column.header)).collect();
        let came: Vec<_> = now.iter().filter(|column| lacks(&before, &column.header)).collect();
        let is_chosen = !came.is_empty() && came.iter().all(|column| column.known_by == KnownBy::Person);
        if left.is_empty() || is_chosen {
            Shift::None
        } else if !came.is_empty()
            && (left.iter().any(|column| self.now.has_header(&column.header))
                || came.iter().any(|column| self.trusted.has_header(&column.header)))
        {
            Shift::Other
        } else if came.len() < left.len()
            || left.iter().chain(&came).any(|column| column.known_by != KnownBy::Header)
            || (term == Term::Cost && self.trusted.has_named_cost != self.now.has_named_cost)
        {
            Shift::Unclear
        } else {
            Shift::None
        }
    }

    fn other_cost_column(&self) -> Option<Cause> {
        // A file of changes repeats no cost, so its values can bear nothing out. Its header may say enough.
        let is_plain = self.is_abridged && self.now.has_named_cost && self.rows.iter().all(is_called_net);
        let least = match self.shift(Term::Cost) {
            Shift::None => return None,
            Shift::Unclear if is_plain || (self.is_abridged && self.had_one_amount()) => return None,
            Shift::Unclear => MOST_COSTS,
            Shift::Other => 1.0,
        };
        let distances: Vec<Option<f64>> = self.rows.par_iter().map(|row| self.distance(row, row.now)).collect();
        let moved = |distance: &Option<f64>| distance.is_some_and(|distance| distance > SAME_COST);
        let (all, first) = (distances.iter().flatten().count(), distances.iter().position(moved)?);
        let same = all - distances.iter().filter(|distance| moved(distance)).count();
        ((same as f64) < least * all as f64).then(|| self.cause(Term::Cost, self.example(&self.rows[first])))
    }

    /// With one amount in each file and a known header on both, there is no other that it could be.
    fn had_one_amount(&self) -> bool {
        [self.trusted, self.now].iter().all(|columns| {
            let mut amounts = columns.read.iter().filter(|column| column.field.is_amount());
            amounts.next().is_some_and(|column| column.known_by == KnownBy::Header) && amounts.next().is_none()
        }) && self.rows.iter().all(|row| row.trusted.terms.discount.is_none())
    }

    /// A term that is in question is read two ways: as the list now has it, and the other. For most rows the first must
    /// be nearer to the trusted cost.
    fn other_term(&self, term: Term) -> Option<Cause> {
        let has_other_header = self.trusted.headers_of(Term::Cost) != self.now.headers_of(Term::Cost);
        let is_in_header = self.now.of(term).is_empty() || term == Term::Tax;
        if !(self.has_other_values(term) || self.shift(term) != Shift::None || (has_other_header && is_in_header)) {
            return None;
        }
        let verdict = |row: &Restatement| {
            let is_filled_in = with_term_of(row.now, row.as_written, term) != *row.now;
            let other = with_term_of(row.now, if is_filled_in { row.as_written } else { &row.trusted }, term);
            // What a file of changes states of a term needs no proof.
            if other == *row.now || (self.is_abridged && states(row.as_written, term)) {
                return None;
            }
            let (taken, other) = (self.distance(row, row.now)?, self.distance(row, &other)?);
            (taken != other).then_some(taken < other)
        };
        let verdicts: Vec<Option<bool>> = self.rows.par_iter().map(verdict).collect();
        let [against, agree] = [false, true].map(|side| verdicts.iter().filter(|one| **one == Some(side)).count());
        let first = verdicts.iter().position(|one| *one == Some(false))?;
        (against >= agree).then(|| self.cause(term, self.example(&self.rows[first])))
    }

    /// Whether the rows no longer state a term, or state another currency. Under a column that is still there, a few
    /// rows may well stop to have a discount.
    fn has_other_values(&self, term: Term) -> bool {
        let has_vanished = |is_stated: &dyn Fn(&Record) -> bool| {
            let before = self.rows.iter().filter(|row| is_stated(&row.trusted)).count();
            let fewest = if self.now.of(term).is_empty() { 0 } else { self.rows.len() / 3 };
            before > fewest && !self.rows.iter().any(|row| is_stated(row.as_written))
        };
        let currency = |row: &Record| row.charged()?.currency;
        let is_other =
            |row: &Restatement| currency(&row.trusted).zip(currency(row.now)).is_some_and(|(then, now)| then != now);
        has_vanished(&|row| states(row, term))
            || (term == Term::Discount
                && !self.is_abridged
                && has_vanished(&|row| row.terms.discount > Some(Decimal::ZERO)))
            || (term == Term::Currency && self.rows.iter().any(is_other))
    }

    /// The cost of one piece, and whether it is in a currency that has no rate.
    fn cost(&self, row: &Record) -> Option<(Money, bool)> {
        let offer = self.terms.offer(row, None);
        Some((offer.cost?, offer.blocker == Some(Blocker::NoRate)))
    }

    /// How far a reading of a row is from its trusted cost, as a logarithm.
    fn distance(&self, row: &Restatement, reading: &Record) -> Option<f64> {
        let ((then, was_foreign), (now, is_foreign)) = (self.cost(&row.trusted_as_named())?, self.cost(reading)?);
        match now.ratio_to(then) {
            Some(ratio) if was_foreign == is_foreign => Some(ratio.to_f64()?.ln().abs()),
            _ => Some(f64::INFINITY),
        }
    }

    fn example(&self, row: &Restatement) -> Option<[String; 3]> {
        Some([row.key.to_owned(), self.cost(&row.trusted_as_named())?.0.to_string(), self.cost(row.now)?.0.to_string()])
    }

    pub fn cause(&self, term: Term, example: Option<[String; 3]>) -> Cause {
        let (mut before, mut now) = (self.trusted.headers_of(term), self.now.headers_of(term));
        let old_cost = self.trusted.headers_of(Term::Cost);
        if before.is_empty() && old_cost != self.now.headers_of(Term::Cost) {
            (before, now) = (old_cost, self.now.headers_of(Term::Cost));
        }
        let is_unread = |header: &&String| !self.now.read.iter().any(|column| is_same_header(&column.header, header));
        let mut unread = self.now.headers.iter().filter(is_unread);
        let candidate = unread.find(|header| !self.trusted.has_header(header) || before.contains(header));
        let candidate = if self.trusted.of(term).is_empty() { None } else { candidate.cloned() };
        let lost = self.trusted.of(term).into_iter().map(|column| column.field).find(|field| !self.now.has(*field));
        let field = if term == Term::Cost { Field::Cost } else { lost.unwrap_or(term.fields()[0]) };
        Cause::Reading { term, before, now, candidate, field, example }
    }
}

fn is_called_net(row: &Restatement) -> bool {
    row.as_written.terms.discount.is_some()
}

pub(super) fn states(row: &Record, term: Term) -> bool {
    match term {
        Term::Discount => row.terms.discount.is_some(),
        Term::Currency => row.charged().is_some_and(|cost| cost.currency.is_some()),
        Term::Tax => row.terms.includes_tax.is_some(),
        Term::Unit => row.terms.unit_of_sale.is_some() || row.terms.price_unit.is_some(),
        Term::Dates => row.costs().any(|cost| !cost.terms.valid.is_always()),
        Term::Promotion => row.other_costs.iter().any(|cost| cost.is_promotion),
        Term::MinPrice => row.terms.min_price.is_some(),
        Term::Status => row.terms.is_discontinued,
        Term::Cost => row.charged().is_some(),
        Term::Stock | Term::Warehouse => row.stock.is_some(),
    }
}

/// The row as it would be if it said about a term what the `other` does.
pub(super) fn with_term_of(row: &Record, other: &Record, term: Term) -> Record {
    let mut row = row.clone();
    let Terms { discount, includes_tax, tax_rate, unit_of_sale, price_unit, .. } = other.terms;
    match term {
        Term::Discount => row.terms.discount = discount,
        Term::Tax => row.terms = Terms { includes_tax, tax_rate, ..row.terms },
        Term::Unit => row.terms = Terms { unit_of_sale, price_unit, ..row.terms },
        Term::Currency => {
            if let Some(money) = row.cost.as_mut().or(row.price.as_mut()) {
                money.currency = other.charged().and_then(|cost| cost.currency);
            }
        }
        _ => {}
    }
    row
}
