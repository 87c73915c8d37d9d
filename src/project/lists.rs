//! A supplier's files: recording one, matching its list, and taking one back.

use super::{Feed, Project, feeds::content_hash, uploads::no_such_upload};
use crate::{
    error::{Result, excerpt},
    input::load,
    matching::Matcher,
    product::fold_name,
    store::{Delivery, KeptWording, MatchChoices, Recent, Store},
    supplier::{Change, Loans, Recorder, Run, Supplier},
};
use std::path::PathBuf;

/// How a feed becomes its supplier's list.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListOptions {
    /// It holds only changes: the rows that it lacks stay as they were. The settings or the file can say so too.
    pub partial: bool,
    /// Record it even if it lost most of the rows, or its prices jumped fiftyfold.
    pub force: bool,
}

/// A recent file of a supplier's, which can be taken back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecentFile {
    /// What [`Project::undo_file`] takes.
    pub id: i64,
    /// Its name.
    pub name: String,
    /// When it was recorded, in RFC 3339.
    pub recorded_at: String,
    /// Whether it gave only stock.
    pub is_stock: bool,
    /// Whether it held only changes.
    pub is_partial: bool,
    pub(super) path: Option<PathBuf>,
}

impl Project {
    /// Matches a feed, with confirmed mappings first, and makes it its supplier's newest list. Returns the result for
    /// each of its rows. A `matcher` must be of this project's index, and where its settings are the default, the
    /// supplier's count.
    pub fn record(&self, feed: &Feed, options: ListOptions, matcher: Option<Matcher>) -> Result<Run> {
        let (shop, store) = (self.shop()?, Store::open_or_create(&self.store_file)?);
        let matcher = matcher.unwrap_or_else(|| Matcher::new(&shop.index));
        self.require_index(matcher.index())?;
        self.warn_of_typo(&store, &feed.supplier)?;
        let is_partial = options.partial || feed.delivery.is_partial;
        let delivery = Delivery { is_partial, is_by_hand: true, ..feed.delivery.clone() };
        let (mut supplier, places) = store.write(|| {
            let mut recorder = Recorder::open(&shop, &store, &feed.supplier)?;
            let places = recorder.add(&delivery, feed.source(), options.force)?;
            store.set_failed(store.supplier(&feed.supplier)?.id, false)?;
            let by_hand = MatchChoices::of(matcher.settings());
            Ok((self.finish_recording(recorder, &store, Some(matcher), by_hand)?, places))
        })?;
        self.confirm_barcodes(&mut supplier, &store)?;
        self.warn_of_list(&supplier, &store)?;
        Ok(supplier.into_run(feed.source(), places))
    }

    pub(super) fn finish_recording(
        &self,
        recorder: Recorder,
        store: &Store,
        matcher: Option<Matcher>,
        by_hand: MatchChoices,
    ) -> Result<Supplier> {
        let (mut supplier, wording) = recorder.finish()?;
        let wording = self.propose(&mut supplier, store, matcher, (by_hand, wording))?;
        supplier.save_proposals(store, &wording)?;
        self.note_terms(&supplier, store)?;
        self.keep_origin(store).map(|()| supplier)
    }

    /// Matches a supplier's list again, with today's catalog, settings and decisions.
    pub(super) fn match_again(&self, supplier: &mut Supplier, store: &Store) -> Result<()> {
        let known = (supplier.choices_by_hand(), supplier.earlier_wording(store)?);
        let wording = self.propose(supplier, store, None, known)?;
        supplier.save_proposals(store, &wording)
    }

    /// Matches a list again on a copy of its supplier, so that decisions can go on meanwhile.
    pub(crate) fn learn(&self, name: &str) -> Result<(Supplier, KeptWording)> {
        let (mut copy, store) = (self.supplier(name)?, self.store()?);
        let known = (copy.choices_by_hand(), copy.earlier_wording(&store)?);
        let wording = self.propose(&mut copy, &store, None, known)?;
        Ok((copy, wording))
    }

    /// Gives a supplier what [`Project::learn`] found, and stores it.
    pub(crate) fn adopt(&self, supplier: &mut Supplier, (copy, wording): &mut (Supplier, KeptWording)) -> Result<()> {
        if supplier.adopt_proposals(copy) { supplier.save_proposals(&self.store()?, wording) } else { Ok(()) }
    }

    /// Every list is matched here.
    fn propose(
        &self,
        supplier: &mut Supplier,
        store: &Store,
        matcher: Option<Matcher>,
        (by_hand, wording): (MatchChoices, Vec<u8>),
    ) -> Result<KeptWording> {
        let index = supplier.shared_index();
        let loans = if supplier.has_unsettled_rows() { supplier.loans(store)? } else { Loans::default() };
        Ok(supplier.propose(matcher.unwrap_or_else(|| Matcher::new(&index)), by_hand, wording, &loans.all()))
    }

    /// Remembers whether the settings say what a supplier's amounts mean, so that their loss is noticed.
    pub(super) fn note_terms(&self, supplier: &Supplier, store: &Store) -> Result<()> {
        match self.config.find_supplier(supplier.name()).map(|settings| settings.has_terms()) {
            Some(has_terms) if has_terms != supplier.had_terms() => store.set_had_terms(supplier.id(), has_terms),
            _ => Ok(()),
        }
    }

    pub(super) fn confirm_barcodes(&self, supplier: &mut Supplier, store: &Store) -> Result<()> {
        if self.config.supplier(supplier.name()).confirm_barcodes && !supplier.is_retired() {
            supplier.confirm_barcodes(store)?;
        }
        Ok(())
    }

    fn warn_of_list(&self, supplier: &Supplier, store: &Store) -> Result<()> {
        let (summary, name) = (supplier.summarize(store)?, supplier.name());
        if summary.catalog_is_foreign {
            self.warn_of_foreign_catalog(name);
        }
        if summary.is_retired {
            self.warn(format!("{name} is retired, so its offers do not count"), "Undo that to use them");
        }
        for doubt in &summary.doubts {
            self.warn(format!("{doubt}; what rests on that is held"), doubt.fix(name));
        }
        if let count @ 1.. = summary.blockers.cost_above_price {
            let cause =
                format!("{count} of {name}'s offers cost more than the shop sells the item for, and are blocked");
            self.warn(cause, "Each is a wrong pack or a real loss: give the row its pack, or release the item");
        }
        Ok(())
    }

    fn warn_of_typo(&self, store: &Store, supplier: &str) -> Result<()> {
        let distance = |known: &String| strsim::damerau_levenshtein(&fold_name(known), &fold_name(supplier));
        if let Some(near) = store.supplier_names()?.into_iter().min_by_key(distance).filter(|near| distance(near) == 1)
        {
            let cause = format!("{} is a new supplier, and one letter from {}", excerpt(supplier), excerpt(&near));
            self.warn(cause, "If that is a slip, take this list back and record it under the right name");
        }
        Ok(())
    }

    /// A supplier's recent files, the newest first.
    pub fn recent_files(&self, supplier: &str) -> Result<Vec<RecentFile>> {
        let store = self.store()?;
        let describe = |Recent { id, recorded_at, delivery, state, .. }| RecentFile {
            id,
            name: delivery.file,
            recorded_at,
            is_stock: state.listed_by != id,
            is_partial: delivery.is_partial,
            path: delivery.path,
        };
        Ok(store.recent_deliveries(store.supplier(supplier)?.id)?.into_iter().map(describe).collect())
    }

    /// Where one of the [`Project::recent_files`] still lies, as it was recorded.
    pub(crate) fn path_of_recent(&self, supplier: &str, id: i64) -> Result<PathBuf> {
        let store = self.store()?;
        let recent = store.recent_deliveries(store.supplier(supplier)?.id)?.into_iter().find(|recent| recent.id == id);
        let Some(Delivery { path: Some(path), content, .. }) = recent.map(|recent| recent.delivery) else {
            return Err(no_such_upload());
        };
        if load(&path).is_ok_and(|bytes| Some(content_hash(&[bytes])) == content) {
            Ok(path)
        } else {
            Err(no_such_upload())
        }
    }

    /// Takes back a supplier's newest file, so that its list is as it was before. Returns the file's name.
    ///
    /// A supplier that then has no list, no decision and no settings is forgotten.
    pub fn undo_list(&self, supplier: &str, by: &str) -> Result<String> {
        self.take_back(supplier, |_| true, by)
    }

    /// Takes back one of the [`Project::recent_files`]. Those that came after it still count.
    pub fn undo_file(&self, supplier: &str, id: i64, by: &str) -> Result<String> {
        self.take_back(supplier, |recent| recent.id == id, by)
    }

    /// Takes back the newest of a supplier's recent files that has this name.
    pub fn undo_file_named(&self, supplier: &str, name: &str, by: &str) -> Result<String> {
        self.take_back(supplier, |recent| recent.delivery.file == name, by)
    }

    fn take_back(&self, supplier: &str, is_meant: impl Fn(&Recent) -> bool, by: &str) -> Result<String> {
        let (store, shop) = (self.store()?, self.shop()?);
        store.write(|| {
            let info = store.supplier(supplier)?;
            let mut recorder = Recorder::open(&shop, &store, supplier)?;
            let file = recorder.take_back(is_meant, by)?.file;
            self.finish_recording(recorder, &store, None, info.matched.by_hand)?;
            if self.config.find_supplier(supplier).is_none() {
                store.forget_if_unused(info.id)?;
            }
            Ok(file)
        })
    }

    /// The changes from a supplier's list before to its newest. `None` until two different lists are recorded.
    pub fn changes(&self, supplier: &str) -> Result<Option<Vec<Change>>> {
        Change::of_supplier(&self.config, &self.store()?, supplier)
    }
}
