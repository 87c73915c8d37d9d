//! The columns that change what a row's cost means: its unit, discount, tax, dates and status.

use super::table::Table;
use crate::{
    input::{
        Field,
        cells::{
            dates::{self, WrittenDate},
            grid::Row,
            label::{Label, Qualifier},
            terms::{Packaging, Word, min_order, percent, says_discontinued, tax_rate, word},
            values::{self, BadValue},
        },
    },
    product::{
        Condition, Cost, Money, Period, Record, Stock, Terms, UnitOfSale, WrittenAmount,
        lexicon::{CellWord, cell_word},
    },
};
use rust_decimal::Decimal;
use std::num::NonZeroU32;

/// How far a net price may lie from the list price less its discount, for rounding: a percent, or a cent.
const ROUNDING: Decimal = Decimal::from_parts(1, 0, 0, false, 2);

impl Table {
    /// A cell's term. An empty cell has none, and neither has a dash.
    fn term<T>(&self, row: Row, field: Field, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, BadValue> {
        let cell = self.cell(row, field);
        if cell.is_empty() || cell_word(cell) == Some(CellWord::Nothing) {
            return Ok(None);
        }
        parse(&values::plain(cell)).map(Some).ok_or(BadValue::Unreadable)
    }

    fn discount(&self, row: Row) -> Result<Option<Decimal>, BadValue> {
        let scale = if self.terms.discounts_are_fractions { Decimal::ONE_HUNDRED } else { Decimal::ONE };
        self.term(row, Field::Discount, |cell| Some((percent(cell)? * scale).normalize()))
    }

    fn packaging(&self, row: Row, field: Field) -> Result<Option<Packaging>, BadValue> {
        self.term(row, field, |cell| match cell {
            "0" if field == Field::PriceUnit => Some(Packaging::default()),
            // M is a thousand in one trade and a metre in another, and 2 and 3 are codes for 100 and 1000 in some.
            "M" | "2" | "3" if field == Field::PriceUnit => None,
            _ => Packaging::parse(cell),
        })
    }

    fn condition(&self, row: Row) -> Result<Option<Condition>, BadValue> {
        let condition = self.term(row, Field::Condition, |cell| {
            match word(cell).or_else(|| word(cell.split([' ', ',', '-', '(']).next()?))? {
                Word::Used => Some(Some(Condition::Used)),
                Word::Refurbished => Some(Some(Condition::Refurbished)),
                other => (other == Word::New).then_some(None),
            }
        });
        condition.map(Option::flatten)
    }

    /// The days that a cell of the first or of the last day stands for. It may hold both. Of two readings of a date,
    /// the one counts that gives the shorter period.
    fn days(&self, row: Row, field: Field) -> Result<Option<Period>, BadValue> {
        let from = |date: WrittenDate| Some(date.bounds(self.terms.date_order)?.1);
        let to = |date: WrittenDate| Some(date.bounds(self.terms.date_order)?.0);
        self.term(row, field, |cell| {
            if dates::is_open(cell) {
                return Some(Period::default());
            }
            Some(match (&WrittenDate::all_in(cell)?[..], field) {
                (&[first, last], _) => Period { from: Some(from(first)?), to: Some(to(last)?) },
                (dates, Field::ValidFrom | Field::PromoFrom | Field::Arrival) => {
                    Period { from: Some(from(dates[0])?), to: None }
                }
                (dates, _) => Period { from: None, to: Some(to(dates[0])?) },
            })
        })
    }

    fn period(&self, row: Row, [from, to]: [Field; 2]) -> Result<Period, BadValue> {
        let (first, last) = (self.days(row, from)?.unwrap_or_default(), self.days(row, to)?.unwrap_or_default());
        Ok(Period { from: first.from.or(last.from), to: last.to.or(first.to) })
    }

    /// The days on which a row's regular cost holds.
    pub fn validity(&self, row: Row) -> Result<Period, BadValue> {
        if self.terms.dates_are_promotions { Ok(Period::default()) } else { self.period(row, Field::VALIDITY) }
    }

    /// Whether a row is dated ahead as goods that are to come. In a file without amounts, any start is the stock's.
    pub fn is_to_come(&self, row: Row) -> bool {
        let lies_ahead =
            |field| self.days(row, field).is_ok_and(|days| days.and_then(|days| days.from) > Some(self.terms.today));
        lies_ahead(Field::Arrival) || (!self.has_amounts() && lies_ahead(Field::ValidFrom))
    }

    fn has_amounts(&self) -> bool {
        Field::AMOUNTS.into_iter().any(|field| !self.columns.lacks(field))
    }

    pub fn check_term(&self, row: Row, field: Field) -> Option<BadValue> {
        match field {
            Field::Discount => self.discount(row).err(),
            Field::Unit | Field::PriceUnit => self.packaging(row, field).err(),
            Field::Condition => self.condition(row).err(),
            Field::TaxRate => self.term(row, field, tax_rate).err(),
            Field::MinQuantity => self.term(row, field, min_order).err(),
            _ => self.days(row, field).err(),
        }
    }

    /// Fills in a record's terms. An amount whose discount, price unit or dates cannot be read is taken out.
    pub fn add_terms(&self, row: Row, record: &mut Record) {
        let charged = if record.cost.is_some() { self.price_and_cost_in(row)[1] } else { None }.unwrap_or(Field::Price);
        let label = self.label(charged);
        let (in_column, valid) = (self.packaging(row, Field::PriceUnit), self.validity(row));
        let discount = self.discount(row).map(|discount| self.still_to_come_off(row, record, charged, discount));
        if in_column.is_err() || discount.is_err() || valid.is_err() {
            record.price = record.selling_price();
            (record.cost, record.price_is_retail) = (None, record.price_is_retail || record.price.is_some());
        }
        let in_column = in_column.ok().flatten();
        let price_unit = label.and_then(|label| label.price_unit).or(in_column.and_then(Packaging::pieces));
        let says_yes = |field| matches!(word(self.cell(row, field)), Some(Word::Yes | Word::Discontinued));
        let is_deleted = says_yes(Field::Deleted);
        record.terms = Terms {
            unit_of_sale: self.unit_of_sale(row, label, in_column, price_unit),
            price_unit: price_unit.filter(|count| count.get() > 1),
            tax_rate: self.term(row, Field::TaxRate, tax_rate).ok().flatten().or_else(|| label?.tax_rate),
            min_price: self.amount_beside(row, Field::MinPrice, record.selling_price().or(record.charged())),
            condition: self.condition(row).ok().flatten(),
            is_discontinued: is_deleted
                || says_yes(Field::Discontinued)
                || says_discontinued(self.cell(row, Field::Status)),
            is_deleted,
            ..Terms::default()
        };
        if let Some(regular) = record.charged() {
            let in_cell = word(self.cell(row, Field::TaxIncluded)).map(|word| word == Word::Yes);
            let min_order = self.term(row, Field::MinQuantity, min_order).ok().flatten();
            record.terms.includes_tax = label.and_then(Label::includes_tax).or(in_cell);
            record.terms.discount = discount.ok().flatten();
            record.terms.min_order = min_order.filter(|count| *count > 1).and_then(NonZeroU32::new);
            record.terms.valid = valid.unwrap_or_default();
            record.other_costs.extend(self.promotion(row, Some(regular), record.terms));
        } else if !self.has_amounts() {
            // A file of changes may give these alone, for the cost that the row has already.
            record.terms.discount = self.discount(row).ok().flatten();
            record.other_costs.extend(self.promotion(row, None, record.terms));
        }
        let dates_next_delivery =
            self.label(Field::Arrival).is_some_and(|label| !label.fields.contains(&(0, Field::Arrival)));
        if record.stock.is_some() && !dates_next_delivery && self.is_to_come(row) {
            record.stock = Some(Stock::Count(0));
        }
    }

    /// The smallest order of a row that gave no cost, unless it names neither.
    pub fn order_of_unread_cost(&self, row: Row) -> Option<u32> {
        let field = self.price_and_cost_in(row)[1].unwrap_or(Field::Price);
        let order = self.term(row, Field::MinQuantity, min_order).ok().flatten().unwrap_or(1).max(1);
        if self.cell(row, field).is_empty() && self.cell(row, Field::MinQuantity).is_empty() {
            None
        } else {
            Some(order)
        }
    }

    /// An amount above zero, which is in the currency of its `neighbour` unless it says otherwise.
    fn amount_beside(&self, row: Row, field: Field, neighbour: Option<Money>) -> Option<Money> {
        let money = self.money(row, field).ok()?.filter(|money| !money.amount.is_zero())?;
        Some(Money { currency: money.currency.or_else(|| neighbour?.currency), ..money })
    }

    /// A promotion has the terms of the regular cost, but no discount comes off it.
    fn promotion(&self, row: Row, regular: Option<Money>, terms: Terms) -> Option<Cost> {
        let (amount, label) = (self.amount_beside(row, Field::PromoCost, regular)?, self.label(Field::PromoCost)?);
        let own =
            self.period(row, if self.terms.dates_are_promotions { Field::VALIDITY } else { Field::PROMOTION }).ok()?;
        let terms = Terms {
            discount: Some(Decimal::ZERO),
            includes_tax: label.includes_tax().or(terms.includes_tax),
            price_unit: label.price_unit.or(terms.price_unit),
            valid: if own.is_always() { terms.valid } else { own },
            ..terms
        };
        Some(Cost { amount, terms, is_promotion: true })
    }

    fn unit_of_sale(
        &self,
        row: Row,
        charged: Option<&Label>,
        priced_by: Option<Packaging>,
        price_unit: Option<NonZeroU32>,
    ) -> Option<UnitOfSale> {
        let count = |field| self.packaging(row, field).ok().flatten().filter(|found| !found.is_measure)?.pieces();
        let of_size = |size: NonZeroU32| if size.get() == 1 { UnitOfSale::Each } else { UnitOfSale::Case(size) };
        let case = || count(Field::CaseQuantity).map_or(UnitOfSale::CaseOfUnknownSize, of_size);
        let says = |qualifier| charged.is_some_and(|label| label.says(qualifier));
        if says(Qualifier::Case) || priced_by.is_some_and(|by| by.word == Some(Word::Case) && by.count.is_none()) {
            return Some(count(Field::Unit).filter(|size| size.get() > 1).map_or_else(case, of_size));
        }
        let unit = self.packaging(row, Field::Unit).ok().flatten().filter(|unit| !unit.is_measure);
        let Some(unit) = unit else { return count(Field::Multipack).map(of_size) };
        // Beside a case price, the other one is for a piece, whatever is sold.
        if says(Qualifier::Piece) || self.terms.has_case_price {
            return Some(UnitOfSale::Each);
        }
        match (unit.pieces(), unit.word) {
            // "100 pcs" in both columns says one thing twice.
            (Some(size), _) if Some(size) == price_unit => Some(UnitOfSale::Each),
            (Some(size), _) => Some(of_size(size)),
            (None, Some(Word::Case)) => Some(case()),
            // A pack may hold the case quantity, or a case that many packs.
            (None, Some(Word::Pack)) => count(Field::Multipack).map(of_size).or_else(|| {
                count(Field::CaseQuantity).filter(|size| size.get() > 1).map(|_| UnitOfSale::CaseOfUnknownSize)
            }),
            (None, _) => Some(count(Field::Multipack).map_or(UnitOfSale::Each, of_size)),
        }
    }

    /// A discount comes off the list price, so an amount beside the two has had it.
    fn still_to_come_off(
        &self,
        row: Row,
        record: &Record,
        charged: Field,
        discount: Option<Decimal>,
    ) -> Option<Decimal> {
        let says = |field, qualifier| self.label(field).is_some_and(|label| label.says(qualifier));
        if says(charged, Qualifier::AfterDiscount) {
            return Some(Decimal::ZERO);
        }
        if self.columns.get(Field::Discount).is_none() {
            let is_net =
                says(charged, Qualifier::Net) && !says(charged, Qualifier::List) && !self.terms.has_gross_price;
            return is_net.then_some(Decimal::ZERO);
        }
        let (cost, mark) = (record.charged()?.amount, self.marks.get(&charged).copied());
        let gives_cost = |column| {
            let list = values::number(row, column, mark, |cell, mark| WrittenAmount::find(cell)?.value(mark));
            list.ok().flatten().zip(discount).is_some_and(|(list, discount)| {
                let net = list - list * discount / Decimal::ONE_HUNDRED;
                (net - cost).abs() <= ROUNDING.max(net * ROUNDING)
            })
        };
        let others =
            Field::AMOUNTS.into_iter().filter(|field| *field != charged).filter_map(|field| self.columns.get(field));
        let is_beside_price = charged == Field::Cost
            && !self.cell(row, Field::Price).is_empty()
            && !self.label(Field::Price).is_some_and(Label::may_include_tax);
        let is_said = says(charged, Qualifier::Net) || self.terms.has_list_price || is_beside_price;
        let is_net = !says(charged, Qualifier::List)
            && (is_said || others.chain(self.terms.amounts.iter().copied()).any(gives_cost));
        if is_net { Some(Decimal::ZERO) } else { discount }
    }
}
