//! Why a supplier's files may not mean what they seem to.

use crate::{
    error::{Fix, excerpt},
    input::Field,
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A doubt about a supplier's list. It holds what rests on it until a person clears it or a later file disproves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The file that raised it.
    pub file: String,
    /// What is odd about that file.
    pub cause: Cause,
}

/// What raises a [`Doubt`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A term is read from elsewhere than before, or not at all, and the values do not bear that out.
    Reading {
        /// The term.
        term: Term,
        /// The headers that gave it before.
        before: Vec<String>,
        /// Those that give it now.
        now: Vec<String>,
        /// A new header that is not read, and may be the one.
        candidate: Option<String>,
        /// The field that it would be.
        field: Field,
        /// A row's key, its trusted value and its value now.
        example: Option<[String; 3]>,
    },
    /// So many of so many rows are gone.
    Vanished(usize, usize),
    /// So many of so many rows that were in stock are no longer, or have no figure.
    SoldOut(usize, usize),
    /// So many of so many rows that had a cost have none.
    CostsLost(usize, usize),
    /// So many of so many rows cost what another of their amounts was, such as the list price.
    OtherAmount(usize, usize),
    /// So many of so many rows have lost the cost of their smallest order, and have only a larger one's.
    LargerOrders(usize, usize),
    /// A file of changes counts by warehouse, and may leave some out. This is the first row whose stock it lowers.
    SomeWarehouses(String),
    /// The file breaks off.
    CutOff {
        /// Its last row.
        row: u32,
        /// Whether it is a stock file.
        is_stock: bool,
    },
    /// A file of changes gives a cost for this SKU, which several rows have.
    SharedSku(String),
    /// So many SKUs have several costs. This is the first.
    SeveralCosts(usize, String),
    /// The settings that said what the supplier's amounts mean are gone.
    SettingsGone,
}

/// What a row's offer is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Term {
    /// The amount.
    Cost,
    /// The percent that comes off it.
    Discount,
    /// Its currency.
    Currency,
    /// The tax in it.
    Tax,
    /// What it is the amount for.
    Unit,
    /// The days on which it or a promotion holds.
    Dates,
    /// The cost during a promotion.
    Promotion,
    /// The minimum advertised price.
    #[strum(to_string = "minimum price")]
    MinPrice,
    /// The stock.
    Stock,
    /// Whether the row is discontinued.
    Status,
    /// Where its stock lies.
    Warehouse,
}

impl Term {
    /// The fields that give it, the usual one first.
    pub(crate) fn fields(self) -> &'static [Field] {
        match self {
            Term::Cost => &[Field::Cost, Field::Price],
            Term::Discount => &[Field::Discount],
            Term::Currency => &[Field::Currency],
            Term::Tax => &[Field::TaxRate],
            Term::Unit => &[Field::Unit, Field::CaseQuantity, Field::Multipack, Field::PriceUnit],
            Term::Dates => &[Field::ValidTo, Field::ValidFrom, Field::PromoTo, Field::PromoFrom],
            Term::Promotion => &[Field::PromoCost],
            Term::MinPrice => &[Field::MinPrice],
            Term::Stock => &[Field::Stock],
            Term::Status => &[Field::Status, Field::Discontinued],
            Term::Warehouse => &[Field::Warehouse],
        }
    }

    pub(crate) fn is_about_stock(self) -> bool {
        matches!(self, Term::Stock | Term::Status | Term::Warehouse)
    }
}

impl Doubt {
    /// What clears it for this supplier.
    pub fn fix(&self, supplier: &str) -> Fix {
        let supplier = supplier.to_owned();
        match &self.cause {
            Cause::Reading { field, candidate: Some(header), .. } => {
                Fix::NameColumnOrTrust { supplier, field: field.to_string().into(), header: header.clone() }
            }
            Cause::SeveralCosts(..) => Fix::IgnoreRowsOrTrust(supplier),
            Cause::SettingsGone => Fix::RestoreOrRetire(supplier),
            _ => Fix::Trust(supplier),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = &self.file;
        let quoted =
            |headers: &[String]| headers.iter().map(|header| excerpt(header)).collect::<Vec<_>>().join(" and ");
        match &self.cause {
            Cause::Reading { term, before, now, example, .. } => {
                match (quoted(before), quoted(now)) {
                    (before, _) if before.is_empty() => write!(f, "{file} does not state the {term} as before")?,
                    (before, now) if now.is_empty() => write!(f, "{file} lacks the {term} that {before} gave")?,
                    (before, now) if before == now => write!(f, "in {file}, {now} does not give the {term} as before")?,
                    (before, now) => write!(f, "in {file}, {now} gives the {term} in place of {before}")?,
                }
                match example {
                    Some([key, before, now]) => write!(f, ", so that {key} goes from {before} to {now}"),
                    None => Ok(()),
                }
            }
            Cause::Vanished(count, all) => write!(f, "{file} lacks {count} of the {all} rows that were listed"),
            Cause::SoldOut(count, all) => {
                write!(f, "by {file}, {count} of the {all} rows that were in stock have none, or no figure")
            }
            Cause::CostsLost(count, all) => write!(f, "by {file}, {count} of the {all} rows that had a cost have none"),
            Cause::OtherAmount(count, all) => {
                write!(f, "by {file}, {count} of {all} rows cost their list price, and no longer their net price")
            }
            Cause::LargerOrders(count, all) => {
                write!(f, "by {file}, {count} of {all} rows have only the cost of a larger order than before")
            }
            Cause::SomeWarehouses(key) => {
                write!(f, "{file} lowers the stock of {key}, and may not name all its warehouses")
            }
            Cause::CutOff { row, .. } => write!(f, "{file} breaks off in row {row}"),
            Cause::SharedSku(sku) => write!(f, "{file} gives a cost for {}, which several rows have", excerpt(sku)),
            Cause::SeveralCosts(count, sku) => {
                let more = if *count > 1 { format!(" and {} more SKUs", count - 1) } else { String::new() };
                write!(f, "{file} has several costs for {}{more}, and no column that is read says why", excerpt(sku))
            }
            Cause::SettingsGone => write!(f, "the settings under which {file} was read are gone"),
        }
    }
}
