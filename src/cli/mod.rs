//! One file a command: arguments in, a library call, output out.

#[macro_use]
mod terminal;

mod advice;
mod approve;
mod bench;
mod categories;
mod changes;
mod completions;
mod decide;
mod duplicates;
mod evaluate;
mod export;
mod flags;
mod history;
mod index;
mod inspect;
mod r#match;
mod merge;
mod reading;
mod review;
mod search;
mod status;
mod strict;
mod train;
mod undo;

use clap::{Parser, Subcommand};
use flags::Places;
use skumatch::Result;
use std::process::ExitCode;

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
    Review(review::Args),
    Decide(decide::Args),
    Approve(approve::Args),
    Status(status::Args),
    History(history::Args),
    Undo(undo::Args),
    Changes(changes::Args),
    Categories(categories::Args),
    Duplicates(duplicates::Args),
    Export(export::Args),
    Merge(merge::Args),
    Strict(strict::Args),
    Search(search::Args),
    Inspect(inspect::Args),
    Evaluate(evaluate::Args),
    Train(train::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        let places = &self.places;
        match self.command {
            Command::Index(args) => args.run(places),
            Command::Match(args) => args.run(places),
            Command::Review(args) => args.run(places),
            Command::Decide(args) => args.run(places),
            Command::Approve(args) => args.run(places),
            Command::History(args) => args.run(places),
            Command::Undo(args) => args.run(places),
            Command::Changes(args) => args.run(places),
            Command::Categories(args) => args.run(places),
            Command::Duplicates(args) => args.run(places),
            Command::Export(args) => args.run(places),
            Command::Merge(args) => args.run(),
            Command::Strict(args) => args.run(places),
            Command::Search(args) => args.run(places),
            Command::Status(args) => return args.run(places),
            Command::Completions(args) => args.run(),
            Command::Inspect(args) => args.run(places),
            Command::Evaluate(args) => args.run(places),
            Command::Train(args) => args.run(),
            Command::Bench(args) => args.run(places),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

pub fn report(error: &skumatch::Error) {
    tell!("error: {}", advice::explain(error));
}
