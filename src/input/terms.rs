//! The columns that change what a row's cost means: unit of sale, price unit, discount, condition and status.

use super::{
    Field,
    columns::Columns,
    grid::Row,
    label::{Label, Qualifier, meanings},
    sample::{self, Sample},
    table::Table,
    values::{self, BadValue},
};
use crate::product::{
    Condition, DecimalMark, Record, Terms, UnitOfSale, WrittenAmount,
    lexicon::{CellWord, Kind, cell_word},
    title::{squash, unit_named},
};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use std::{num::NonZeroU32, sync::LazyLock};
use strum::VariantArray;

const DOZEN: NonZeroU32 = NonZeroU32::new(12).unwrap();
/// How far a net price may lie from the list price less its discount, for rounding: a percent, or a cent.
const ROUNDING: Decimal = Decimal::from_parts(1, 0, 0, false, 2);

/// The units come first, the smaller before the larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
enum Word {
    Each,
    Case,
    Pack,
    Dozen,
    Hundred,
    Thousand,
    Of,
    Net,
    New,
    Used,
    Refurbished,
    Active,
    Discontinued,
    Yes,
}

fn word(text: &str) -> Option<Word> {
    static WORDS: LazyLock<FxHashMap<String, Word>> =
        LazyLock::new(|| meanings(include_str!("../../data/lexicon/terms.txt")));
    (!text.is_empty()).then(|| WORDS.get(&squash(text)).copied())?
}

/// A unit and a count, as in "CS", "Box of 12", "12/CS", "6 x 330 ml", "per 100" and "kg".
#[derive(Clone, Copy, Default)]
struct Packaging {
    word: Option<Word>,
    count: Option<NonZeroU32>,
    is_measure: bool,
}

impl Packaging {
    fn parse(cell: &str) -> Option<Packaging> {
        let is_measure = |text: &str| unit_named(text).is_some_and(|unit| unit.kind != Kind::Pack);
        let unit = word(cell).filter(|word| *word <= Word::Thousand);
        if unit.is_some() || is_measure(cell) {
            return Some(Packaging { word: unit, count: None, is_measure: unit.is_none() });
        }
        if let Some((count, each)) = cell.split_once(['x', 'X', '×', '*'])
            && let Ok(count) = count.trim().parse()
            && WrittenAmount::find(each).is_some_and(|each| is_measure(each.after))
        {
            return Some(Packaging { word: Some(Word::Case), count: Some(count), is_measure: false });
        }
        let written = WrittenAmount::find(cell)?;
        if is_measure(written.after) {
            // Cable is priced by the 100 metres and sold by the metre, but 100 g is one portion.
            let is_length = unit_named(written.after).is_some_and(|unit| unit.kind == Kind::Length);
            return Some(Packaging {
                count: whole_number(written).filter(|_| is_length),
                is_measure: true,
                word: None,
            });
        }
        let around = [written.before, written.after].into_iter().flat_map(|text| text.split([' ', '/', '(', ')']));
        let words: Vec<Word> =
            around.filter(|text| text.contains(char::is_alphabetic)).map(word).collect::<Option<_>>()?;
        let word = words.into_iter().filter(|word| *word != Word::Of).max();
        // "1 box" says no more than "box".
        let count = Some(whole_number(written)?).filter(|count| count.get() > 1 || word.is_none());
        Some(Packaging { word, count, is_measure: false })
    }

    /// The pieces that it stands for, if it says.
    fn pieces(self) -> Option<NonZeroU32> {
        let each = match self.word {
            Some(Word::Dozen) => DOZEN,
            Some(Word::Hundred) => NonZeroU32::new(100)?,
            Some(Word::Thousand) => NonZeroU32::new(1000)?,
            _ => return self.count,
        };
        each.checked_mul(self.count.unwrap_or(NonZeroU32::MIN))
    }
}

/// "1.000" is a thousand: no count has three decimals.
fn whole_number(written: WrittenAmount) -> Option<NonZeroU32> {
    let number = DecimalMark::BOTH.into_iter().filter_map(|mark| written.value(mark)).max()?;
    number.is_integer().then(|| NonZeroU32::new(number.try_into().ok()?))?
}

/// "35", "-35 %", or "30+5" for one discount after another.
fn percent(cell: &str) -> Option<Decimal> {
    if word(cell) == Some(Word::Net) {
        return Some(Decimal::ZERO);
    }
    let left = values::plain(cell).trim_start_matches(['-', '−']).split('+').try_fold(
        Decimal::ONE_HUNDRED,
        |left, step| {
            let step: Decimal = step.trim_matches([' ', '%']).replace(',', ".").parse().ok()?;
            (Decimal::ZERO..Decimal::ONE_HUNDRED).contains(&step).then(|| left - left * step / Decimal::ONE_HUNDRED)
        },
    )?;
    Some((Decimal::ONE_HUNDRED - left).normalize())
}

/// Under a bare "Discount", 2.50 may as well be money.
pub(super) fn holds_percents(label: &Label, sample: &Sample, column: usize) -> bool {
    let is_percent = |cell: &str| {
        percent(cell)
            .is_some_and(|value| label.says(Qualifier::Percent) || cell.contains(['%', '+']) || value.is_integer())
    };
    label.currency.is_none() && (label.says(Qualifier::Percent) || sample.plainly(column, is_percent))
}

/// What a table's other rows and unread columns say about each row's terms.
#[derive(Debug)]
pub(super) struct TermHints {
    /// Whether any column or header has to do with terms.
    pub may_be_stated: bool,
    /// A spreadsheet's 35% was saved as 0.35.
    discounts_are_fractions: bool,
    has_case_price: bool,
    has_list_price: bool,
    /// The unread columns that a discount may have come off.
    amounts: Vec<usize>,
}

impl TermHints {
    pub fn of(columns: &Columns, labels: &[Label], sample: &Sample) -> TermHints {
        let is_fraction = |cell: &str| !cell.contains('%') && percent(cell).is_none_or(|value| value < Decimal::ONE);
        let has_price = |qualifier| {
            let mut unread = columns.free().map(|column| &labels[column]);
            unread.any(|label| label.says(qualifier) && label.fields.iter().any(|(_, field)| field.is_amount()))
        };
        let discount = columns.get(Field::Discount);
        let is_qualified = |label: &Label| {
            label.includes_tax().is_some()
                || label.price_unit.is_some()
                || label.says(Qualifier::Case)
                || label.says(Qualifier::AfterDiscount)
        };
        TermHints {
            may_be_stated: Field::VARIANTS.iter().any(|field| field.is_term() && columns.get(*field).is_some())
                || labels.iter().any(is_qualified),
            discounts_are_fractions: discount.is_some_and(|column| sample.all_cells(column).all(is_fraction)),
            has_case_price: has_price(Qualifier::Case),
            has_list_price: has_price(Qualifier::List),
            amounts: columns.free().filter(|at| discount.is_some() && sample.plainly(*at, sample::is_amount)).collect(),
        }
    }
}

pub(super) fn says_discontinued(cell: &str) -> bool {
    !sample::has_digit(cell) && word(cell) == Some(Word::Discontinued)
}

pub(super) fn suits(cell: &str, field: Field) -> bool {
    match field {
        Field::Unit => Packaging::parse(cell).is_some() && cell.contains(char::is_alphabetic),
        Field::CaseQuantity | Field::Multipack => sample::has_digit(cell),
        Field::PriceUnit => Packaging::parse(&values::plain(cell)).is_some() || cell == "0",
        Field::Condition => matches!(word(cell), Some(Word::New | Word::Used | Word::Refurbished)),
        Field::Status => matches!(word(cell), Some(Word::Active | Word::Discontinued)),
        _ => true,
    }
}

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

    pub(super) fn check_term(&self, row: Row, field: Field) -> Option<BadValue> {
        match field {
            Field::Discount => self.discount(row).err(),
            Field::Unit | Field::PriceUnit => self.packaging(row, field).err(),
            Field::Condition => self.condition(row).err(),
            _ => None,
        }
    }

    /// Fills in a record's terms. An amount whose discount or price unit cannot be read is taken out.
    pub(super) fn add_terms(&self, row: Row, record: &mut Record) {
        let charged = self.price_and_cost()[1].filter(|_| record.cost.is_some()).unwrap_or(Field::Price);
        let label = self.label(charged);
        let in_column = self.packaging(row, Field::PriceUnit);
        let discount = self.discount(row).map(|discount| self.still_to_come_off(row, record, charged, discount));
        if in_column.is_err() || discount.is_err() {
            record.price = record.selling_price();
            (record.cost, record.price_is_retail) = (None, record.price_is_retail || record.price.is_some());
        }
        let in_column = in_column.ok().flatten();
        let price_unit = label.and_then(|label| label.price_unit).or(in_column.and_then(Packaging::pieces));
        let flag = self.cell(row, Field::Discontinued);
        let is_deleted = word(self.cell(row, Field::Deleted)) == Some(Word::Yes);
        record.terms = Terms {
            unit_of_sale: self.unit_of_sale(row, label, in_column, price_unit),
            price_unit: price_unit.filter(|count| count.get() > 1),
            discount: discount.ok().flatten().filter(|_| record.charged().is_some()),
            includes_tax: label.and_then(Label::includes_tax).filter(|_| record.charged().is_some()),
            condition: self.condition(row).ok().flatten(),
            is_deleted,
            is_discontinued: is_deleted
                || says_discontinued(self.cell(row, Field::Status))
                || matches!(word(flag), Some(Word::Yes | Word::Discontinued)),
            ..Terms::default()
        };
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
        self.columns.get(Field::Discount)?;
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
