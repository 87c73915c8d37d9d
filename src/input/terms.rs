//! The columns that change what a row's cost means: its unit, discount, tax, dates and status.

use super::{
    Field,
    columns::Columns,
    dates::{self, DateOrder, WrittenDate},
    grid::Row,
    label::{Label, Qualifier, meanings},
    sample::{self, Sample},
    table::Table,
    values::{self, BadValue},
};
use crate::product::{
    Condition, Cost, DecimalMark, Money, Period, Record, Terms, UnitOfSale, WrittenAmount,
    lexicon::{CellWord, Kind, cell_word},
    title::{squash, unit_named},
    today,
};
use jiff::civil::Date;
use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{num::NonZeroU32, sync::LazyLock};
use strum::VariantArray;

/// The terms, other than amounts, whose cells are reported where they cannot be read.
pub(super) const CHECKED: [Field; 10] = [
    Field::Unit,
    Field::PriceUnit,
    Field::Discount,
    Field::Condition,
    Field::TaxRate,
    Field::MinQuantity,
    Field::ValidFrom,
    Field::ValidTo,
    Field::PromoFrom,
    Field::PromoTo,
];
const VALIDITY: [Field; 2] = [Field::ValidFrom, Field::ValidTo];
const PROMOTION: [Field; 2] = [Field::PromoFrom, Field::PromoTo];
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
    Exempt,
    No,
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
                count: if is_length { whole_number(written) } else { None },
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

/// "19", "5,5 %", "0.07" or "exempt". No tax is below one percent, so a smaller number is a fraction.
fn tax_rate(cell: &str) -> Option<Decimal> {
    if word(cell) == Some(Word::Exempt) {
        return Some(Decimal::ZERO);
    }
    let number = if cell.contains('%') { cell.trim_matches(|c: char| !c.is_ascii_digit()) } else { cell };
    let number: Decimal = number.replace(',', ".").parse().ok()?;
    let rate = if number < Decimal::ONE && !cell.contains('%') { number * Decimal::ONE_HUNDRED } else { number };
    (Decimal::ZERO..Decimal::ONE_HUNDRED).contains(&rate).then(|| rate.normalize())
}

/// Under a bare "VAT" stand amounts and codes too. Rates are few, and are numbers that some country has.
pub(super) fn holds_tax_rates(label: &Label, rank: usize, sample: &Sample, column: usize) -> bool {
    const MOST_RATES: usize = 6;
    /// In tenths of a percent. Below them, 1 to 3 are codes.
    const USUAL: std::ops::RangeInclusive<u32> = 40..=280;
    const ODD: [u32; 7] = [0, 21, 25, 26, 38, 77, 81];
    let is_rate = |cell: &str| {
        let tenths = tax_rate(cell).map(|rate| rate * Decimal::TEN).filter(Decimal::is_integer);
        let tenths = tenths.and_then(|tenths| u32::try_from(tenths).ok());
        tenths.is_some_and(|tenths| {
            cell.contains('%') || ODD.contains(&tenths) || USUAL.contains(&tenths) && tenths % 5 == 0
        })
    };
    if rank == 0 || label.says(Qualifier::Percent) {
        return sample.share(column, |cell| tax_rate(cell).is_some()).is_none_or(|share| share > 0.0);
    }
    let rates: FxHashSet<&str> = sample.cells(column).collect();
    rates.len() <= MOST_RATES
        && rates.iter().all(|cell| is_rate(cell))
        && !rates.iter().all(|cell| sample::is_zero(cell))
}

/// The 10 of "10", "10+", "10-49" and "ab 10 Stück".
fn min_order(cell: &str) -> Option<u32> {
    if cell.starts_with(['<', '≤']) {
        return Some(1);
    }
    let written = WrittenAmount::find(cell.split(['-', '–', '~']).next()?)?;
    // "1.000" is a thousand, but a database's "1.0000" and "0.5" are not.
    let number = DecimalMark::BOTH.into_iter().filter_map(|mark| written.value(mark)).max()?;
    number.ceil().try_into().ok()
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
    /// Beside a gross price, "net" means without tax.
    has_gross_price: bool,
    date_order: DateOrder,
    /// The table's only dates stand just in the rows with a promotion, and so are the promotion's.
    dates_are_promotions: bool,
    pub today: Date,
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
                || label.says(Qualifier::Net)
        };
        let dates = |fields: [Field; 2]| fields.into_iter().filter_map(|field| columns.get(field));
        let dates_are_promotions = columns.get(Field::PromoCost).is_some_and(|promotion| {
            let has_promotion = |column| {
                let mut rows = sample.all_cells(column).zip(sample.all_cells(promotion));
                rows.all(|(date, promotion)| dates::is_open(date) || !sample::is_blank(promotion))
            };
            dates(PROMOTION).next().is_none() && dates(VALIDITY).all(has_promotion)
        });
        TermHints {
            may_be_stated: Field::VARIANTS.iter().any(|field| field.is_term() && columns.get(*field).is_some())
                || labels.iter().any(is_qualified),
            discounts_are_fractions: discount.is_some_and(|column| sample.all_cells(column).all(is_fraction)),
            has_case_price: has_price(Qualifier::Case),
            has_list_price: has_price(Qualifier::List),
            amounts: columns.free().filter(|at| discount.is_some() && sample.plainly(*at, sample::is_amount)).collect(),
            has_gross_price: labels.iter().any(|label| label.may_include_tax() && label.may_be(Field::Price)),
            date_order: DateOrder::of(dates(VALIDITY).chain(dates(PROMOTION)).flat_map(|at| sample.all_cells(at))),
            dates_are_promotions,
            today: today(),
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
        Field::MinQuantity => min_order(&values::plain(cell)).is_some(),
        Field::PromoCost | Field::MinPrice => sample::is_amount(cell),
        // The Russian no is folded to "net".
        Field::TaxIncluded => matches!(word(cell), Some(Word::Yes | Word::No | Word::Net)),
        _ if VALIDITY.contains(&field) || PROMOTION.contains(&field) => {
            WrittenDate::all_in(&values::plain(cell)).is_some()
        }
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
                (dates, Field::ValidFrom | Field::PromoFrom) => Period { from: Some(from(dates[0])?), to: None },
                (dates, _) => Period { from: None, to: Some(to(dates[0])?) },
            })
        })
    }

    fn period(&self, row: Row, [from, to]: [Field; 2]) -> Result<Period, BadValue> {
        let (first, last) = (self.days(row, from)?.unwrap_or_default(), self.days(row, to)?.unwrap_or_default());
        Ok(Period { from: first.from.or(last.from), to: last.to.or(first.to) })
    }

    /// The days on which a row's regular cost holds.
    pub(super) fn validity(&self, row: Row) -> Result<Period, BadValue> {
        if self.terms.dates_are_promotions { Ok(Period::default()) } else { self.period(row, VALIDITY) }
    }

    pub(super) fn check_term(&self, row: Row, field: Field) -> Option<BadValue> {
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
    pub(super) fn add_terms(&self, row: Row, record: &mut Record) {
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
            record.other_costs.extend(self.promotion(row, regular, record.terms));
        }
    }

    /// An amount above zero, which is in the currency of its `neighbour` unless it says otherwise.
    fn amount_beside(&self, row: Row, field: Field, neighbour: Option<Money>) -> Option<Money> {
        let money = self.money(row, field).ok()?.filter(|money| !money.amount.is_zero())?;
        Some(Money { currency: money.currency.or_else(|| neighbour?.currency), ..money })
    }

    /// A promotion has the terms of the regular cost, but no discount comes off it.
    fn promotion(&self, row: Row, regular: Money, terms: Terms) -> Option<Cost> {
        let (amount, label) =
            (self.amount_beside(row, Field::PromoCost, Some(regular))?, self.label(Field::PromoCost)?);
        let own = self.period(row, if self.terms.dates_are_promotions { VALIDITY } else { PROMOTION }).ok()?;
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
