//! Talking to the person at the terminal.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use skumatch::{Error, Result};
use std::{
    io::{IsTerminal, Write},
    sync::LazyLock,
    time::Duration,
};

/// The progress bars, which make way for a message.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A line of results on standard output. Returns from the function if it cannot be written.
macro_rules! say {
    ($($format:tt)*) => {
        $crate::cli::terminal::write_line(std::io::stdout(), &format!($($format)*)).map_err(skumatch::Error::on_standard_output)?
    };
}

/// A line on standard error.
macro_rules! tell {
    ($($format:tt)*) => {
        $crate::cli::terminal::BARS.suspend(|| $crate::cli::terminal::write_line(std::io::stderr(), &format!($($format)*))).unwrap_or_default()
    };
}

/// Text from a file must not be able to steer the terminal.
pub fn write_line(mut out: impl Write, line: &str) -> std::io::Result<()> {
    writeln!(out, "{}", line.replace(|c: char| c.is_control() && c != '\n', " "))
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn refused(cause: impl Into<String>, fix: &str) -> Error {
    Error::Refused { cause: cause.into(), fix: fix.into() }
}

/// Asks before a change, unless `--yes` has answered.
pub fn confirm(question: &str, yes: bool) -> Result<()> {
    let mut answer = String::new();
    if !yes && std::io::stdin().is_terminal() {
        write!(std::io::stderr(), "{question} [y/N] ").ok();
        std::io::stdin().read_line(&mut answer).ok();
    }
    if yes || matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        return Ok(());
    }
    Err(refused("it was not approved, and nothing was changed", "Answer y at the prompt, or pass --yes"))
}

/// Asks until one of the `answers`, or its start, is given. `None` when the input ends.
pub fn ask<'a>(question: &str, answers: &[&'a str]) -> Option<&'a str> {
    loop {
        write!(std::io::stderr(), "{question} [{}] ", answers.join("/")).ok();
        let typed = std::io::stdin().lines().next()?.ok()?.trim().to_lowercase();
        if let Some(answer) = answers.iter().find(|answer| !typed.is_empty() && answer.starts_with(&typed)) {
            return Some(answer);
        }
    }
}

/// Progress is drawn only on a terminal, and leaves nothing behind.
pub fn progress(doing: &'static str, length: Option<usize>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length as u64), "{msg} {bar:40} {pos}/{len}"),
        None => (ProgressBar::new_spinner(), "{msg} {spinner} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = BARS.add(bar).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

pub fn report_batch(batch: &skumatch::supplier::Batch) {
    tell!("Saved: {}. `skumatch undo {}` takes it back.", batch.summary, batch.id);
}
