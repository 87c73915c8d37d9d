//! One file a command: arguments in, a library call, output out.

#[macro_use]
mod terminal;

mod bench;
mod evaluate;
mod flags;
mod index;
mod inspect;
mod r#match;
mod search;
mod train;

use clap::{Parser, Subcommand};
use flags::Places;
use skumatch::Result;

/// Matches supplier price lists against a shop's catalog.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  skumatch match supplier.xlsx --catalog shop.csv --out result.xlsx")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    places: Places,
}

#[derive(Subcommand)]
enum Command {
    Index(index::Args),
    Match(r#match::Args),
    Search(search::Args),
    Inspect(inspect::Args),
    Evaluate(evaluate::Args),
    Train(train::Args),
    Bench(bench::Args),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        let places = &self.places;
        match self.command {
            Command::Index(args) => args.run(places),
            Command::Match(args) => args.run(places),
            Command::Search(args) => args.run(places),
            Command::Inspect(args) => args.run(places),
            Command::Evaluate(args) => args.run(places),
            Command::Train(args) => args.run(),
            Command::Bench(args) => args.run(places),
        }
    }
}
