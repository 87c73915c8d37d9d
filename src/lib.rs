//! Matches a supplier's price list against a shop's catalog: which rows the shop already sells, which are new,
//! and which need a person. A wrong match is worse than a miss, so every doubt ends in [`Status::Review`].
//!
//! ```
//! use skumatch::{Index, Matcher, Record, Status};
//!
//! let folder = tempfile::tempdir()?;
//! let item = |sku: &str, name: &str| Record { sku: sku.into(), ..Record::named(name) };
//! let index = Index::create(&folder, &[item("OIL-1", "Sierra Olive Oil 1L"), item("TEA-G", "Kiri Green Tea 100 g")])?;
//!
//! let rows = [Record::named("SIERRA olive oil, 1000 ml"), Record::named("Sierra Olive Oil 5 L")];
//! let verdicts = Matcher::new(&index).match_rows(&rows);
//!
//! assert_eq!(verdicts[0].item().map(|item| item.sku.as_str()), Some("OIL-1"));
//! assert_ne!(verdicts[1].status, Status::Matched);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Source`] reads records from a file in any supported format. A [`Project`] remembers decisions from week to week
//! and turns confirmed offers into an update of the shop. [`merge`] makes one shop import of several suppliers, and
//! [`strict`] matches on hashes alone.

#![deny(missing_docs)]

mod config;
mod download;
mod drafts;
mod error;
pub mod evaluation;
mod identity;
mod index;
mod input;
mod matching;
pub mod merge;
mod network;
mod opinion;
mod output;
mod pricing;
mod product;
mod project;
mod shop;
mod store;
pub mod strict;
mod supplier;
pub mod update;
pub mod web;

pub use config::Config;
pub use drafts::{Draft, DraftChoice};
pub use error::{Error, Fix, Result};
pub use index::{Index, IndexChanges, Item};
pub use input::{Fault, Field, FieldColumn, MissingField, ReadOptions, SheetSummary, Source, Warning};
pub use matching::{Explanation, Matcher, Model, Settings, Stage};
pub use network::SecretName;
pub use opinion::{Asking, Exam, Standing};
pub use output::{Cell, Destination, Format, Table, write_records};
pub use pricing::{Blocker, Offer, Step};
pub use product::{
    Candidate, Condition, Cost, Currency, DecimalMark, Gtin, MatchType, Money, Pack, Period, ProductOption, Record,
    Status, Stock, Terms, UnitOfSale, Verdict, Veto,
};
pub use project::{
    Asked, Decided, DraftImport, DuplicateGroup, Event, Export, Feed, Fetched, ItemQuestion, LikelyRow, ListOptions,
    Project, PushedDrafts, RecentFile, Update, UpdateOptions, Week,
};
pub use shop::{Connection, Creation, Platform, ShopProgress, ShopReading, ShopStage};
pub use store::{Batch, Cause, Doubt, Grounds, ItemRule, Term};
pub use supplier::{
    Blockers, CategoryMapping, Change, ChangeKind, CheckedGroup, Choice, DoubtedRow, Estimate, Extent, Learned,
    Opinion, Progress, Run, Sampled, SpotCheck, Summary, Supplier, Worth,
};
