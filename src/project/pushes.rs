//! Writing to a connected shop: a push, its rollback, and drafts.

use super::{Project, Update, UpdateOptions, Week, plans::shop_state, updates::absolute};
use crate::{
    drafts::{Draft, DraftChoice},
    error::{Error, Result},
    shop::{Access, Creation, LiveShop, Outcome, ShopProgress, ShopReading, ShopStage},
    store::{Fact, PushedDraft, Store},
    update::{ItemChange, Plan, Pushed, Rollback},
};
use jiff::Timestamp;

/// What came of pushing drafts.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PushedDrafts {
    /// The title of each product that the shop has answered for, and its answer.
    pub results: Vec<(String, Creation)>,
    /// What ended it early.
    pub failure: Option<Error>,
}

impl Project {
    /// Reads the shop, plans from what is recorded, and writes the plan's changes to the shop if `approve` lets it.
    /// A person's approval of an earlier plan is [`Plan::require_as_seen`]. The outcomes are in [`Week::pushed`].
    pub fn push(&self, approve: impl FnOnce(&Plan) -> Result<()>, progress: &dyn Fn(ShopProgress)) -> Result<Week> {
        let (store, _turn) = (self.store()?, self.wait_for_turn()?);
        let reading = ShopReading(Access::Api(self.read_live_shop(progress)?));
        let (plan, (suppliers, failures)) = self.gather(&reading, false)?;
        approve(&plan)?;
        let update = self.write_update(&store, plan, &reading, &UpdateOptions::default())?;
        let pushed = push_update(&store, &update, &reading, progress)?;
        Ok(Week { suppliers, failures, update, pushed })
    }

    /// The results of the push with this number, as long as it can be rolled back.
    pub fn push_results(&self, push: i64) -> Result<Pushed> {
        Ok(Pushed { results: self.store()?.pushed_changes(push)?, failure: None })
    }

    /// What taking back the last push would do. Reads the shop, and writes nothing.
    pub fn plan_rollback(&self, progress: &dyn Fn(ShopProgress)) -> Result<Rollback> {
        last_rollback(&self.store()?, &self.read_live_shop(progress)?)
    }

    /// Takes back the last push if `approve` lets it, but not what has changed in the shop since.
    pub fn rollback(
        &self,
        approve: impl FnOnce(&Rollback) -> Result<()>,
        progress: &dyn Fn(ShopProgress),
    ) -> Result<Pushed> {
        let (store, _turn) = (self.store()?, self.wait_for_turn()?);
        let shop = self.read_live_shop(progress)?;
        let rollback = last_rollback(&store, &shop)?;
        approve(&rollback)?;
        let id = store.write(|| {
            let mut state = shop_state(&store)?;
            state.note_rollback(&rollback);
            store.set_fact(Fact::LastUpdate, &state)?;
            store.add_push(Timestamp::now(), Some(rollback.push), rollback.changes.iter().map(|(a, b)| (a, b)))
        })?;
        let pushed = deliver(&store, &shop, (id, rollback.changes), progress);
        if pushed.is_whole() {
            store.set_undone(rollback.push)?;
        }
        Ok(pushed)
    }

    /// The new products that a person has marked, and that were never created in the shop.
    pub fn drafts_to_push(&self, choice: DraftChoice) -> Result<Vec<Draft>> {
        let (sent, mut drafts) = (self.store()?.pushed_drafts()?, self.drafts(DraftChoice { marked: true, ..choice })?);
        let is_created =
            |draft: &Draft| draft.marks.iter().any(|mark| sent.get(mark).is_some_and(|sent| sent.is_created));
        drafts.retain(|draft| draft.variant_of.is_none() && !is_created(draft));
        Ok(drafts)
    }

    /// Creates those of the `chosen` drafts, unpublished, that are still to push once the shop has been read again.
    pub fn push_drafts(&self, chosen: &[Draft], progress: &dyn Fn(ShopProgress)) -> Result<PushedDrafts> {
        let (store, _turn) = (self.store()?, self.wait_for_turn()?);
        let (shop, platform) = (self.read_live_shop(progress)?, self.config.shop.platform.unwrap_or_default());
        let chosen: rustc_hash::FxHashSet<_> = chosen.iter().flat_map(|draft| &draft.marks).collect();
        let mut drafts = self.drafts_to_push(DraftChoice::default())?;
        drafts.retain(|draft| draft.marks.iter().any(|mark| chosen.contains(mark)));
        let (products, sent) = (self.as_products(drafts, platform)?, store.pushed_drafts()?);
        let (mut pushed, new) = (PushedDrafts::default(), products.build());
        let total = Some(new.len());
        for (done, (mut product, marks)) in new.into_iter().zip(products.marks()).enumerate() {
            progress(ShopProgress { stage: ShopStage::Creating, done, total });
            // One that was sent before may be there, under the handle that it had then.
            if let Some(earlier) = marks.iter().find_map(|mark| sent.get(*mark)) {
                product.handle.clone_from(&earlier.handle);
            }
            let note = |is_created| {
                store.set_pushed_draft(&marks, &PushedDraft { handle: product.handle.clone(), is_created })
            };
            note(false)?;
            match shop.api.create(&product) {
                Ok(creation) => {
                    note(!matches!(creation, Creation::Refused(_)))?;
                    pushed.results.push((product.title.to_owned(), creation));
                }
                Err(error) => return Ok(PushedDrafts { failure: Some(error), ..pushed }),
            }
        }
        Ok(pushed)
    }
}

/// Pushes an update that no person has seen, unless it calls for one.
pub(super) fn push_unattended(
    store: &Store,
    update: &Update,
    reading: &ShopReading,
    progress: &dyn Fn(ShopProgress),
) -> Result<Option<Pushed>> {
    match update.plan.require_fit_to_push_unattended() {
        _ if update.plan.figures().changed == 0 => Ok(Some(Pushed::default())),
        Ok(()) => push_update(store, update, reading, progress),
        Err(stop) => Ok(Some(Pushed { results: update.plan.unsent_changes(), failure: Some(stop) })),
    }
}

/// `None` for a shop that takes files.
fn push_update(
    store: &Store,
    update: &Update,
    reading: &ShopReading,
    progress: &dyn Fn(ShopProgress),
) -> Result<Option<Pushed>> {
    let Access::Api(shop) = &reading.0 else { return Ok(None) };
    let (changes, now, folder) = (update.plan.unsent_changes(), Timestamp::now(), absolute(&update.folder)?);
    let id = store.write(|| {
        let results = changes.iter().map(|(change, outcome)| (change, outcome));
        let id = if changes.is_empty() { None } else { Some(store.add_push(now, None, results)?) };
        let mut state = shop_state(store)?;
        state.follows_rollback = false;
        update.plan.note_in(&mut state, now, &folder, id);
        store.set_fact(Fact::LastUpdate, &state).map(|()| id)
    })?;
    Ok(Some(id.map_or_else(Pushed::default, |id| deliver(store, shop, (id, changes), progress))))
}

/// Sends those of a push's changes that are unsent.
fn deliver(
    store: &Store,
    shop: &LiveShop,
    (push, mut results): (i64, Vec<(ItemChange, Outcome)>),
    progress: &dyn Fn(ShopProgress),
) -> Pushed {
    let unsent = results.iter().enumerate().filter(|(_, (_, outcome))| *outcome == Outcome::Unsent);
    let (places, changes): (Vec<usize>, Vec<_>) = unsent
        .filter_map(|(place, (own, _))| Some((place, (shop.items().index.with_id(&own.id)?, own.change))))
        .unzip();
    let mut journal = |outcomes: &[(usize, Outcome)]| {
        store.set_outcomes(push, &outcomes.iter().map(|(at, outcome)| (places[*at], outcome)).collect::<Vec<_>>())
    };
    let (outcomes, failure) = shop.deliver(&changes, &mut journal, progress);
    places.iter().zip(outcomes).for_each(|(place, outcome)| results[*place].1 = outcome);
    Pushed { results, failure }
}

fn last_rollback(store: &Store, shop: &LiveShop) -> Result<Rollback> {
    for push in store.pushes_in_force()? {
        if let Some(rollback) = Rollback::of(push, &store.pushed_changes(push.0)?, shop.items()) {
            return Ok(rollback);
        }
    }
    Err(Error::refused("there is no push to take back", "Nothing was changed"))
}
