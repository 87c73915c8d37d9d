//! One file a command: arguments in, a library call, output out.

#[macro_use]
mod terminal;

mod advice;
mod approve;
mod ask;
mod bench;
mod categories;
mod changes;
mod completions;
mod decide;
mod duplicates;
mod evaluate;
mod export;
mod fetch;
mod flags;
mod help;
mod history;
mod imported;
mod index;
mod init;
mod inspect;
mod item;
mod r#match;
mod merge;
mod push;
mod queue;
mod reading;
mod retire;
mod review;
mod rollback;
mod run;
mod search;
mod spot_check;
mod status;
mod strict;
mod train;
mod trust;
mod undo;
mod update;
mod update_report;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use flags::ProjectFlags;
use skumatch::Result;
use std::process::ExitCode;

/// Matches supplier price lists against a shop's catalog.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  skumatch match supplier.xlsx --catalog shop.csv --out result.xlsx")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    project: ProjectFlags,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Run(run::Args),
    Fetch(fetch::Args),
    Update(update::Args),
    Push(push::Args),
    Rollback(rollback::Args),
    Imported(imported::Args),
    Item(item::Args),
    Index(index::Args),
    Match(r#match::Args),
    Review(review::Args),
    Queue(queue::Args),
    Ask(ask::Args),
    Decide(decide::Args),
    Approve(approve::Args),
    Trust(trust::Args),
    Retire(retire::Args),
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
    /// Ends the process if the arguments are wrong, or ask for help.
    pub fn from_arguments() -> Cli {
        Cli::from_arg_matches(&help::with_groups(Cli::command()).get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> Result<ExitCode> {
        let project = &self.project.open(matches!(self.command, Command::Init(_) | Command::Review(_)))?;
        match self.command {
            Command::Init(args) => args.run(project),
            Command::Run(args) => return args.run(project),
            Command::Fetch(args) => return args.run(project),
            Command::Update(args) => return args.run(project),
            Command::Push(args) => return args.run(project),
            Command::Rollback(args) => return args.run(project),
            Command::Imported(args) => args.run(project),
            Command::Item(args) => args.run(project),
            Command::Index(args) => args.run(project),
            Command::Match(args) => args.run(project),
            Command::Review(args) => args.run(project),
            Command::Queue(args) => args.run(project),
            Command::Ask(args) => args.run(project),
            Command::Decide(args) => args.run(project),
            Command::Approve(args) => args.run(project),
            Command::Trust(args) => args.run(project),
            Command::Retire(args) => args.run(project),
            Command::History(args) => args.run(project),
            Command::Undo(args) => args.run(project),
            Command::Changes(args) => args.run(project),
            Command::Categories(args) => args.run(project),
            Command::Duplicates(args) => args.run(project),
            Command::Export(args) => args.run(project),
            Command::Merge(args) => args.run(project),
            Command::Strict(args) => args.run(project),
            Command::Search(args) => args.run(project),
            Command::Status(args) => return args.run(project),
            Command::Completions(args) => args.run(),
            Command::Inspect(args) => args.run(project),
            Command::Evaluate(args) => args.run(project),
            Command::Train(args) => args.run(),
            Command::Bench(args) => args.run(project),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

pub fn report(error: &skumatch::Error) {
    tell!("error: {}", advice::explain(error));
}
