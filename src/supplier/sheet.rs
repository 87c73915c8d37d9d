//! Decisions from a table: an edited result, or the mappings that a shop kept before.
//!
//! A result may be days old, and has been through a spreadsheet. So each line is checked against what it shows.

use super::{Choice, Shop, Supplier, find_item};
use crate::{
    error::{Error, Result, excerpt},
    identity::Change,
    index::{Index, ItemNo},
    input::read_columns,
    product::{MatchType, Pack, Status, fold_sku},
    store::{Batch, Decision, Outcome, Snapshot, Store},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    cell::LazyCell,
    path::{Path, PathBuf},
};

const HEADERS: [&[&str]; 16] = [
    &["key", "supplier_sku", "supplier code", "supplier article", "vendor sku", "their sku"],
    &["catalog_sku", "shop_sku", "our sku", "item", "sku"],
    &["decision"],
    &["pack"],
    &["suggested_pack"],
    &["decided_pack"],
    &["row"],
    &["name"],
    &["status"],
    &["confirmed"],
    &["reason"],
    &["catalog_id"],
    &["catalog_name"],
    &["suggested_id"],
    &["suggested_sku"],
    &["suggested_name"],
];

pub(crate) struct Sheet {
    path: PathBuf,
    lines: Vec<Line>,
}

struct Line {
    number: u32,
    key: String,
    /// What stands under `catalog_sku`, whoever wrote it.
    sku: String,
    decision: String,
    pack: String,
    /// What skumatch wrote, if it wrote the table.
    shown: Option<Shown>,
}

struct Shown {
    row: String,
    name: String,
    status: String,
    is_confirmed: bool,
    reason: String,
    suggested_pack: String,
    decided_pack: String,
    /// The matched item, or else the suggested one.
    item: Snapshot,
    is_suggestion: bool,
    /// A matched row has no suggestion, so a person must have typed this one.
    has_typed_suggestion: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Sheet> {
        let line = |(number, cells): (u32, [String; 16])| {
            let [key, sku, decision, pack, suggested_pack, decided_pack, row, name, rest @ ..] = cells;
            let [status, confirmed, reason, id, item_name, rest @ ..] = rest;
            let (is_suggestion, is_confirmed) =
                (id.is_empty(), matches!(confirmed.to_lowercase().as_str(), "true" | "1"));
            let has_typed_suggestion = !is_suggestion && !rest[1].is_empty();
            let item = match rest {
                [id, sku, name] if is_suggestion => Snapshot { id, sku, name, ..Snapshot::default() },
                _ => Snapshot { id, sku: sku.clone(), name: item_name, ..Snapshot::default() },
            };
            let is_ours = status == "absent" || status.parse::<Status>().is_ok();
            let shown = is_ours.then_some(Shown {
                row,
                name,
                status,
                is_confirmed,
                reason,
                suggested_pack,
                decided_pack,
                item,
                is_suggestion,
                has_typed_suggestion,
            });
            Line { number, key, sku, decision, pack, shown }
        };
        Ok(Sheet { path: path.to_owned(), lines: read_columns(path, HEADERS, 1)?.into_iter().map(line).collect() })
    }

    /// A hash of what a person typed into a result. `None` if nothing was typed.
    pub fn typed(&self, index: Option<&Index>) -> Option<String> {
        let typed = self.lines.iter().filter(|line| line.shown.is_some() && line.is_typed(index));
        let typed = typed.filter(|line| !line.has_only_an_old_pack(index));
        let mut typed: Vec<_> = typed.map(|line| [&line.key, &line.sku, &line.decision, &line.pack]).collect();
        typed.sort_unstable();
        (!typed.is_empty()).then(|| blake3::hash(format!("{typed:?}").as_bytes()).to_string())
    }

    /// Stores the decisions as one batch, or none of them if any line is at fault. `None` if none is new.
    pub fn store(&self, shop: &Shop, store: &Store, supplier: &str, by: &str) -> Result<Option<Batch>> {
        store.write(|| {
            // Only an old table can come before the supplier's first list. With a result, the name is a slip.
            if self.lines.iter().all(|line| line.shown.is_none() && line.decision.is_empty()) {
                store.add_supplier(supplier)?;
            }
            let mut supplier = Supplier::load(shop, store, supplier)?;
            let decisions = self.decisions(&supplier, &store.undone_keys(supplier.id())?)?;
            self.typed(Some(&shop.index)).iter().try_for_each(|hash| store.add_sheet(hash))?;
            let file = self.path.file_name().unwrap_or_default().to_string_lossy();
            let summary = format!("decisions from {file}: {}", decisions.len());
            (!decisions.is_empty()).then(|| supplier.commit_in(store, by, &summary, decisions)).transpose()
        })
    }

    fn decisions(&self, supplier: &Supplier, undone: &FxHashSet<String>) -> Result<Vec<(String, Decision)>> {
        const SHOWN: usize = 20;
        let by_look: LazyCell<ByLook, _> = LazyCell::new(|| {
            let mut rows = ByLook::default();
            for (at, (key, row)) in supplier.run.keys.iter().zip(&supplier.run.rows).enumerate() {
                [without_zeros(key), row.full_name().into_owned()]
                    .into_iter()
                    .for_each(|look| rows.entry(look).or_default().push(at));
            }
            rows
        });
        let (mut decisions, mut faults, mut chosen) = (Vec::new(), Vec::new(), FxHashMap::default());
        for line in self.lines.iter().filter(|line| line.is_typed(Some(supplier.index())) || line.repeats_mapping()) {
            let mut decide = || {
                let at = line.locate(supplier, &|| &*by_look)?;
                let key = fold_sku(at.map_or(&line.key, |at| &supplier.run.keys[at]));
                // An old result repeats decisions that may have been changed since.
                let is_decided = supplier.log.on(&key).next().is_some() || undone.contains(&key);
                let choice = match line.choice(supplier.index()) {
                    _ if !line.is_typed(Some(supplier.index())) && is_decided => return Ok(None),
                    Err(_) if !line.is_typed(Some(supplier.index())) => return Ok(None),
                    choice => choice?,
                };
                match chosen.insert(key, choice.clone()) {
                    Some(earlier) if earlier != choice => {
                        Err(fault("an earlier line decides this row differently", "Keep one of them"))
                    }
                    Some(_) => Ok(None),
                    None => line.decision(supplier, at, &choice),
                }
            };
            match decide() {
                Ok(decision) => decisions.extend(decision),
                Err(fault) => faults.push(format!("\n  row {}: {fault}", line.number)),
            }
        }
        if faults.is_empty() {
            return Ok(decisions);
        }
        let fix = format!("Correct or remove them, and try again:{}", faults[..faults.len().min(SHOWN)].concat());
        Err(Error::file(
            &self.path,
            format!("nothing was saved, because of faults in {} of its rows", faults.len()),
            fix,
        ))
    }
}

/// The rows under each name, and under each key as a spreadsheet leaves it.
type ByLook = FxHashMap<String, Vec<usize>>;

fn without_zeros(key: &str) -> String {
    let is_number = key.bytes().all(|byte| byte.is_ascii_digit());
    format!("\0{}", fold_sku(if is_number { key.trim_start_matches('0') } else { key }))
}

fn fault(cause: impl std::fmt::Display, fix: &str) -> Error {
    Error::refused(cause, fix)
}

const ON_NEW_RESULT: &str = "Decide it on a new result";

impl Line {
    fn is_typed(&self, index: Option<&Index>) -> bool {
        !self.decision.is_empty() || self.has_typed_sku(index) || self.has_typed_pack()
    }

    fn has_typed_sku(&self, index: Option<&Index>) -> bool {
        let Some(shown) = self.shown.as_ref().filter(|shown| !shown.is_suggestion) else { return !self.sku.is_empty() };
        let item = index
            .and_then(|index| index.get(&shown.item.id))
            .filter(|item| shown.item.name.is_empty() || item.name == shown.item.name);
        !self.sku.is_empty() && item.is_some_and(|item| without_zeros(item.sku) != without_zeros(&self.sku))
    }

    /// A table of mappings shows the packs that were decided. A result leaves the column empty.
    fn has_typed_pack(&self) -> bool {
        !self.pack.is_empty() && self.shown.as_ref().is_none_or(|shown| shown.decided_pack != self.pack)
    }

    /// A table of mappings without `decided_pack` cannot show whether its packs were typed.
    fn has_only_an_old_pack(&self, index: Option<&Index>) -> bool {
        let is_old = |shown: &Shown| shown.is_confirmed && shown.row.is_empty() && shown.decided_pack.is_empty();
        self.shown.as_ref().is_some_and(is_old) && self.decision.is_empty() && !self.has_typed_sku(index)
    }

    /// A confirmed line that nobody touched carries its mapping into a store that lacks it.
    fn repeats_mapping(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.is_confirmed && !shown.is_suggestion)
    }

    /// `None` for a mapping of a row that the list lacks.
    fn locate<'a>(&self, supplier: &Supplier, by_look: &dyn Fn() -> &'a ByLook) -> Result<Option<usize>> {
        let (rows, exact) = (&supplier.run.rows, supplier.position(&self.key));
        let alike = |look: &str| by_look().get(look).map_or(&[][..], Vec::as_slice);
        let Some(shown) = self.shown.as_ref().filter(|shown| shown.status != "absent") else {
            let is_rounded = self.key.contains(['E', 'e'])
                && self.key.contains('+')
                && self.key.replace(',', ".").parse::<f64>().is_ok();
            return match (exact?, alike(&without_zeros(&self.key))) {
                (Some(at), _) | (None, &[at]) => Ok(Some(at)),
                (None, []) if !is_rounded && !self.key.is_empty() => Ok(None),
                _ => Err(fault(
                    format!("the key {} is missing, or a spreadsheet has damaged it", excerpt(&self.key)),
                    "Type it again, as text",
                )),
            };
        };
        let seen = Snapshot { name: shown.name.clone(), ..Snapshot::default() };
        let is_as_shown = |at: &usize| seen.change_to(&rows[*at], None) == Change::None;
        let is_in_place = |at: &usize| rows[*at].row.to_string() == shown.row;
        let exact = exact.ok().flatten();
        // Without its zeros a key may be another row's, and as a date or a rounded number it is none.
        let is_intact = exact.is_some_and(|at| is_as_shown(&at) && is_in_place(&at));
        let mut found: Vec<usize> =
            if is_intact { Vec::from_iter(exact) } else { alike(&without_zeros(&self.key)).to_vec() };
        if found.is_empty() && self.key.starts_with(|c: char| c.is_ascii_digit()) {
            found.extend(alike(&shown.name).iter().copied().filter(is_in_place));
        }
        found.retain(is_as_shown);
        if found.len() > 1 {
            found.retain(is_in_place);
        }
        match (&found[..], exact) {
            (&[at], _) if supplier.twins.contains_key(&at) && !shown.row.is_empty() && !is_in_place(&at) => {
                Err(fault("another row has the same SKU and name, and they have moved", ON_NEW_RESULT))
            }
            (&[at], _) => Ok(Some(at)),
            _ if !self.is_typed(Some(supplier.index())) => Ok(None),
            (_, Some(at)) => Err(fault(format!("the row is now {}", excerpt(&rows[at].full_name())), ON_NEW_RESULT)),
            _ => Err(fault(format!("{}'s list has no row {}", supplier.name(), excerpt(&self.key)), ON_NEW_RESULT)),
        }
    }

    fn choice(&self, index: &Index) -> Result<Choice> {
        let pack = Some(&self.pack).filter(|pack| !pack.is_empty()).map(|pack| pack.parse::<Pack>()).transpose();
        let pack = pack.map_err(|_| {
            fault(
                format!("the pack {} is not a whole number from 1, or a fraction such as 1/2", excerpt(&self.pack)),
                "Correct it",
            )
        })?;
        let by_id = |item: ItemNo| format!("id:{}", index.item(item).id);
        let own =
            || if self.has_typed_sku(Some(index)) { typed_item(index, &self.sku) } else { self.shown_item(index) };
        // A decided pack is one of the item that is shown, and of no other.
        let accept = |item: ItemNo| {
            let holds = self.has_typed_pack() || self.shown_item(index).ok() == Some(item);
            Choice::Accept { item: by_id(item), pack: if holds { pack } else { None } }
        };
        let is_open = self.shown.as_ref().is_some_and(|shown| shown.is_suggestion) && self.sku.is_empty();
        let choice = match self.decision.to_lowercase().as_str() {
            "" if is_open => return Err(fault("it has a pack, but no decision", "Write accept or a SKU beside it")),
            "" | "accept" | "yes" | "y" | "ok" | "x" => return own().map(accept),
            "reject" | "no" | "n" => Choice::Reject { item: by_id(own()?) },
            "new" => Choice::New,
            "ignore" => Choice::Ignore,
            _ => return typed_item(index, &self.decision).map(accept),
        };
        if self.has_typed_pack() {
            Err(fault("it has a pack, but accepts no item", "Remove the pack"))
        } else {
            Ok(choice)
        }
    }

    /// The item that the line shows, wherever it is now.
    fn shown_item(&self, index: &Index) -> Result<ItemNo> {
        let item =
            self.shown.as_ref().map(|shown| &shown.item).filter(|item| !item.id.is_empty() || !item.sku.is_empty());
        let item = item.ok_or_else(|| fault("the row names no item", "Write the item's SKU as the decision"))?;
        let has_sku = |found: &ItemNo| {
            !item.name.is_empty()
                || item.sku.is_empty()
                || without_zeros(index.item(*found).sku) == without_zeros(&item.sku)
        };
        let found = item.find(index, None, Change::None).map(|(found, _)| found).filter(has_sku);
        found.ok_or_else(|| fault(format!("the item {} has changed or left the catalog", item.label()), ON_NEW_RESULT))
    }

    fn decision(&self, supplier: &Supplier, at: Option<usize>, choice: &Choice) -> Result<Option<(String, Decision)>> {
        let Some(at) = at else { return self.on_absent_row(supplier, choice) };
        if let Some(shown) = self.shown.as_ref().filter(|shown| !shown.row.is_empty()) {
            let suggested = supplier.run.verdicts[at].pack.map(|pack| pack.to_string());
            let is_stray = self.pack.is_empty()
                && !shown.suggested_pack.is_empty()
                && suggested.as_ref() != Some(&shown.suggested_pack);
            if shown.has_typed_suggestion || (is_stray && !supplier.run.verdicts[at].confirmed) {
                return Err(fault("a suggestion was edited", "Write a SKU under decision, and a pack under pack"));
            }
        }
        let (state, outcome) = (&supplier.states[at], supplier.outcome(at, choice)?);
        let item = if let Choice::Accept { item, .. } | Choice::Reject { item } = choice {
            find_item(supplier.index(), item).ok()
        } else {
            None
        };
        let (status, is_rejected) = (
            state.settled.as_ref().map(|settled| settled.status),
            item.is_some_and(|item| supplier.has_rejected(at, item)),
        );
        let is_known = match &outcome {
            Outcome::Accept { pack, .. } => {
                state.mapping().is_some_and(|known| Some(known.item) == item && (pack.is_none() || *pack == known.pack))
            }
            Outcome::Reject { .. } => is_rejected,
            Outcome::New { .. } => status == Some(Status::New),
            _ => status == Some(Status::Ignored),
        };
        if is_known {
            return Ok(None);
        }
        if is_rejected || self.is_outdated(supplier, at) {
            let now = if is_rejected { "this item was rejected" } else { &supplier.run.verdicts[at].reason };
            return Err(fault(
                format!("the row has a decision that the table does not show ({now})"),
                "Decide it by itself, or on a new result",
            ));
        }
        let (key, mut decision) = supplier.on_row(at, outcome);
        if let Decision::Row { row, .. } = &mut decision {
            row.is_imported = self.shown.is_none() && self.decision.is_empty();
        }
        Ok(Some((key, decision)))
    }

    /// Whether the row has been decided since the line was written. A table of mappings is older than any person's decision.
    fn is_outdated(&self, supplier: &Supplier, at: usize) -> bool {
        let Some(last) = supplier.check(at).decisions().first().copied() else { return false };
        let verdict = &supplier.run.verdicts[at];
        let Some(shown) = &self.shown else {
            return self.decision.is_empty() && verdict.confirmed && !last.row.is_imported;
        };
        let is_reworded = (verdict.confirmed || matches!(last.outcome, Outcome::Question { .. }))
            && !shown.reason.is_empty()
            && shown.reason != verdict.reason;
        let has_other_item = verdict.confirmed
            && verdict
                .item()
                .is_some_and(|item| self.shown_item(supplier.index()).ok() != supplier.index().with_id(&item.id));
        shown.is_confirmed != verdict.confirmed
            || shown.status != <&str>::from(verdict.status)
            || is_reworded
            || has_other_item
    }

    /// An old table also maps rows that this week's list lacks.
    fn on_absent_row(&self, supplier: &Supplier, choice: &Choice) -> Result<Option<(String, Decision)>> {
        let Choice::Accept { item, pack } = choice else { return supplier.find(&self.key).map(|_| None) };
        let (item, pack) = (Snapshot::of_item(supplier.index(), find_item(supplier.index(), item)?), *pack);
        match supplier.log.on(&fold_sku(&self.key)).next() {
            Some(last) if matches!(last.outcome, Outcome::Accept { item: known, pack: same, .. } if known.id == item.id && (pack.is_none() || pack == *same)) =>
            {
                return Ok(None);
            }
            Some(last) if self.decision.is_empty() && !last.row.is_imported && !last.row.name.is_empty() => {
                return Err(fault("the row has a decision that the table does not show", "Remove the line"));
            }
            _ => {}
        }
        let name = self.shown.as_ref().map(|shown| shown.name.clone()).unwrap_or_default();
        let row = Snapshot { sku: self.key.clone(), is_imported: name.is_empty(), name, ..Snapshot::default() };
        let outcome = Outcome::Accept { item, pack, match_type: MatchType::Manual, score: 1.0 };
        Ok(Some((self.key.clone(), Decision::Row { row, outcome })))
    }
}

/// A sheet names items by their SKUs. An id serves only after `id:`, or for an item that has no SKU of its own.
fn typed_item(index: &Index, typed: &str) -> Result<ItemNo> {
    let by_sku = index.with_sku(typed);
    let has_no_own_sku = |item: &ItemNo| index.with_sku(index.item(*item).sku).len() != 1;
    match (&by_sku[..], index.with_id(typed)) {
        (&[item], _) => Ok(item),
        ([], Some(item)) if !has_no_own_sku(&item) => {
            Err(fault(format!("no item has the SKU {}", excerpt(typed)), &format!("If it is an id, write id:{typed}")))
        }
        _ => find_item(index, typed),
    }
}
