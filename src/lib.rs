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
//! and turns confirmed offers into an update of the shop. The root has what those two jobs need, and the modules have
//! the rest: [`merge`] makes one shop import of several suppliers, and [`strict`] matches on hashes alone.
//!
//! # Features
//!
//! All are on by default. With none, the library reads, matches and writes results.
//!
//! | Feature | Adds |
//! |---|---|
//! | `project` | [`Project`] and all that it rests on, [`merge`] and [`strict`] |
//! | `network` | Downloads, shop connections, the hook and the second opinion. Without it, those calls fail and say so |
//! | `page` | [`web`], the page in the browser |
//! | `cli` | The `skumatch` command |

#![deny(missing_docs)]
// The lower modules also hold what only the higher ones call. The full build finds what nothing calls.
#![cfg_attr(not(all(feature = "page", feature = "network")), allow(dead_code, unused_imports))]

#[cfg(feature = "project")]
mod config;
#[cfg(feature = "project")]
mod download;
#[cfg(feature = "project")]
pub mod drafts;
mod error;
pub mod evaluation;
mod identity;
pub mod index;
pub mod input;
pub mod matching;
#[cfg(feature = "project")]
pub mod merge;
#[cfg(feature = "project")]
mod network;
#[cfg(feature = "project")]
pub mod opinion;
pub mod output;
#[cfg(feature = "project")]
pub mod pricing;
pub mod product;
#[cfg(feature = "project")]
pub mod project;
#[cfg(feature = "project")]
pub mod shop;
#[cfg(feature = "project")]
mod store;
#[cfg(feature = "project")]
pub mod strict;
#[cfg(feature = "project")]
pub mod supplier;
#[cfg(feature = "project")]
pub mod update;
#[cfg(feature = "page")]
pub mod web;

#[cfg(feature = "project")]
pub use config::Config;
pub use error::{Error, Fix, Result};
pub use index::{Index, Item};
pub use input::{Field, ReadOptions, Source, Warning};
pub use matching::{Matcher, Settings};
pub use output::{Destination, Format};
pub use product::{Candidate, MatchType, Money, Record, Status, Stock, Verdict};
#[cfg(feature = "project")]
pub use project::{Event, Feed, ListOptions, Project, UpdateOptions, Week};
pub use rust_decimal::Decimal;
#[cfg(feature = "project")]
pub use supplier::{Choice, Run, Summary, Supplier};
