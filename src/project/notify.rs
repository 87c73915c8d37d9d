//! Calls for a person after a run that nobody watched.

use super::{Project, Week};
use crate::{
    config::PrivateUrl,
    error::{Error, Fix, Result},
    network::{Client, Limits, Request, SecretName},
    product::Status,
    shop::ShopField,
    store::Fact,
};
use serde::Serialize;
use serde_json::json;
use std::{collections::BTreeSet, time::Duration};
use url::Url;

const TASK: &str = "the hook was not told";
const TIME_TO_ANSWER: Duration = Duration::from_secs(30);
/// Chats cut or refuse longer messages.
const MOST_LINES: usize = 20;

/// What a run has to say.
#[derive(Default, Serialize)]
struct Report {
    failed: Vec<String>,
    waiting: Vec<String>,
    changed: Option<Changed>,
}

#[derive(Serialize)]
struct Changed {
    prices: usize,
    costs: usize,
    stock: usize,
}

impl Changed {
    /// What the shop took, where the update was pushed.
    fn of(week: &Week) -> Changed {
        let Some(pushed) = &week.pushed else {
            let figures = week.update.plan.figures();
            return Changed { prices: figures.prices, costs: figures.costs, stock: figures.stock };
        };
        let [prices, costs, stock] =
            [ShopField::Price, ShopField::Cost, ShopField::Stock].map(|field| pushed.done(field));
        Changed { prices, costs, stock }
    }
}

/// The hashes of all that waits, so that the next run can tell what is new.
struct Waiting {
    before: BTreeSet<u64>,
    now: BTreeSet<u64>,
}

impl Waiting {
    /// Notes that these wait, and counts those that did not before.
    fn add<'a>(&mut self, kind: &str, names: impl Iterator<Item = &'a str>) -> usize {
        let hashes: Vec<u64> =
            names.map(|name| xxhash_rust::xxh3::xxh3_64(format!("{kind}\n{name}").as_bytes())).collect();
        self.now.extend(&hashes);
        hashes.iter().filter(|hash| !self.before.contains(hash)).count()
    }
}

impl Project {
    /// Tells the hook of the settings what came of a run, if anything failed or newly needs a person. `advice` words
    /// each fix. Returns whether a message was sent.
    pub fn notify(&self, run: Result<&Week, &Error>, advice: impl Fn(&Fix) -> String) -> Result<bool> {
        let Some(hook) = self.hook()? else { return Ok(false) };
        let week = match run {
            Ok(week) => week,
            Err(error) => return post(&hook, &Report { failed: vec![error.with_advice(advice)], ..Report::default() }),
        };
        let store = self.store()?;
        let mut waiting = Waiting { before: store.fact(Fact::Notified)?.unwrap_or_default(), now: BTreeSet::new() };
        let of_supplier = |(name, error): &(String, Error)| format!("{name}: {}", error.with_advice(&advice));
        let mut failed: Vec<String> = week.failures.iter().map(of_supplier).collect();
        if let Some(pushed) = &week.pushed {
            failed.extend(pushed.failure.iter().map(|error| error.with_advice(&advice)));
            failed.extend(pushed.refusals().map(|(item, why)| format!("the shop refused {item}. {why}")));
        }
        let report = Report {
            failed,
            waiting: self.newly_waiting(week, &mut waiting, &advice)?,
            changed: Some(Changed::of(week)),
        };
        let is_sent = !(report.failed.is_empty() && report.waiting.is_empty()) && post(&hook, &report)?;
        store.set_fact(Fact::Notified, &waiting.now).map(|()| is_sent)
    }

    /// Sends the hook a message that says no more than that it works.
    pub fn try_hook(&self) -> Result<()> {
        let hook = self.hook()?.ok_or_else(|| Error::refused("[notify] has no url", Fix::WriteSettings))?;
        post(&hook, &Report::default()).map(drop)
    }

    fn hook(&self) -> Result<Option<Url>> {
        if let Some(url) = &self.config.notify.url {
            return Ok(Some(url.0.clone()));
        }
        let Some(secret) = self.secrets().get(&SecretName::NotifyUrl)? else { return Ok(None) };
        let wrong = |cause| Error::refused(format!("{}: {cause}", SecretName::NotifyUrl.variable()), "Correct it");
        Ok(Some(PrivateUrl::try_from(secret.expose().to_owned()).map_err(wrong)?.0))
    }

    fn newly_waiting(
        &self,
        week: &Week,
        waiting: &mut Waiting,
        advice: impl Fn(&Fix) -> String,
    ) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for summary in week.suppliers.iter().filter(|summary| !summary.is_retired) {
            let name = &summary.progress.supplier;
            for doubt in &summary.doubts {
                let line = format!("{name} is in doubt: {doubt}. {}", advice(&doubt.fix(name)));
                if waiting.add("doubt", [line.as_str()].into_iter()) > 0 {
                    lines.push(line);
                }
            }
            if summary.waiting > 0 {
                let supplier = self.supplier(name)?;
                let rows = supplier.run().keys.iter().zip(&supplier.run().verdicts);
                let rows = rows.filter(|(_, row)| row.is_open() || (row.status == Status::Matched && !row.confirmed));
                let new = waiting.add(&format!("row of {name}"), rows.map(|(key, _)| key.as_str()));
                if new > 0 {
                    lines.push(format!("{name}: {new} more to decide or approve, {} in all", summary.waiting));
                }
            }
        }
        let plan = &week.update.plan;
        let held: Vec<_> = plan.lines().iter().filter(|line| line.waits()).map(|line| plan.item(line)).collect();
        let new = waiting.add("held", held.iter().map(|item| item.id));
        if new > 0 {
            lines.push(format!("Held items: {new} more, {} in all", held.len()));
        }
        Ok(lines)
    }
}

impl Report {
    fn text(&self) -> String {
        let heading = match (&self.failed[..], &self.waiting[..]) {
            ([], []) => "skumatch can reach this hook.",
            ([], _) => "skumatch needs a person.",
            _ => "skumatch: the run had a failure.",
        };
        let all = self.failed.iter().chain(&self.waiting);
        let mut text = all.clone().take(MOST_LINES).fold(heading.to_owned(), |text, line| text + "\n• " + line);
        if let more @ 1.. = all.count().saturating_sub(MOST_LINES) {
            text += &format!("\n… and {more} more");
        }
        if let Some(Changed { prices, costs, stock }) = &self.changed {
            text += &format!("\nIn the update: {prices} prices, {costs} costs, {stock} stock levels.");
        }
        // A header or a name from a file must not become a link, or call a whole channel.
        html_escape::encode_text(&text).replace('@', "@\u{200b}")
    }
}

fn post(hook: &Url, report: &Report) -> Result<bool> {
    let Report { failed, waiting, changed } = report;
    let body = json!({ "text": report.text(), "failed": failed, "waiting": waiting, "changed": changed });
    let client = Client::new(Limits { time: TIME_TO_ANSWER, bytes: 1 << 20, ..Limits::default() });
    // A message that comes twice does less harm than one that is lost.
    let reply = client.send(&Request::post(hook, &body).repeatable()).map_err(|failure| failure.during(TASK))?;
    if !reply.is_success() {
        return Err(Error::refused(format!("{TASK}: {}", reply.describe()), "Check the url under [notify]"));
    }
    Ok(true)
}
