//! The files that the settings name for each supplier: which are new, and recording them with no person at hand.

use super::{
    Project,
    feeds::{content_hash, file_name, first_modified, load_each},
};
use crate::{
    config::Pattern,
    error::{Error, Result},
    input::{ReadOptions, Source},
    product::fold_name,
    store::{Delivery, ListState, MatchChoices, Store},
    supplier::{Recorder, Summary, Supplier},
};
use jiff::Timestamp;
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// Where each supplier stands, and whose newest files could not be recorded.
pub(super) type Standings = (Vec<Summary>, Vec<(String, Error)>);

/// A file that the settings name, or several that make one list.
struct Named {
    paths: Vec<PathBuf>,
    is_stock: bool,
    modified: Timestamp,
    /// When it arrived, as far as that is known.
    date: Timestamp,
}

/// What became of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    New,
    Recorded,
    TakenBack,
}

/// A supplier's deliveries so far.
#[derive(Default)]
struct Known {
    /// The last with each content, and whether it was taken back.
    by_content: FxHashMap<i64, (Delivery, bool)>,
    /// Those from before store version 3, whose content is not known.
    by_name: Vec<(Delivery, bool)>,
    /// When each file that was dated ahead arrived.
    arrivals: FxHashMap<(String, Timestamp), Timestamp>,
    state: ListState,
}

impl Known {
    fn of(store: &Store, supplier: &str) -> Result<Known> {
        let mut known = Known::default();
        let Some(info) = store.find_supplier(supplier)? else { return Ok(known) };
        for (delivery, is_taken_back) in store.all_deliveries(info.id)? {
            if delivery.date < delivery.modified && delivery.content.is_some() {
                known.arrivals.insert((delivery.file.clone(), delivery.modified), delivery.date);
            }
            match delivery.content {
                Some(content) => drop(known.by_content.insert(content, (delivery, is_taken_back))),
                None => known.by_name.push((delivery, is_taken_back)),
            }
        }
        known.state = store.recent_deliveries(info.id)?.into_iter().next().unwrap_or_default().state;
        Ok(known)
    }

    fn name(&self, paths: Vec<PathBuf>, is_stock: bool) -> Named {
        let modified = first_modified(&paths);
        let arrived = self.arrivals.get(&(file_name(&paths), modified)).copied();
        Named { date: arrived.unwrap_or(modified.min(Timestamp::now())), paths, is_stock, modified }
    }

    /// A file that cannot be read is new, so that recording it says why.
    fn fate(&self, file: &Named, reading: &ReadOptions) -> Fate {
        let name = file_name(&file.paths);
        let by_name = self.by_name.iter().rfind(|(known, _)| known.file == name && file.modified <= known.modified);
        match load_each(&file.paths).ok().and_then(|all| self.by_content.get(&content_hash(&all))).or(by_name) {
            Some((_, true)) => Fate::TakenBack,
            Some((known, _)) if known.content.is_none() => Fate::Recorded,
            Some((known, _))
                if file.date <= known.date && (known.set_reading == *reading || file.is_stock != known.is_stock) =>
            {
                Fate::Recorded
            }
            _ => Fate::New,
        }
    }

    /// Whether a whole file that is newer has been recorded, perhaps by hand.
    fn supersedes(&self, file: &Named) -> bool {
        match file.is_stock {
            true => Some(file.date) < self.state.whole_stock_at,
            false => Some(file.date) < self.state.whole_at && file_name(&file.paths) != self.state.file,
        }
    }
}

impl Project {
    /// Fetches and records each supplier's new files, as a run does. Returns the suppliers whose files failed.
    pub fn record_new(&self) -> Result<Vec<(String, Error)>> {
        Ok(self.for_each_supplier(true, |_| {})?.1)
    }

    /// Lends each supplier in turn, so that memory follows the largest list. With `records`, the suppliers of the
    /// settings are among them, and each one's new files are downloaded and recorded first.
    pub(super) fn for_each_supplier(&self, records: bool, mut work: impl FnMut(&Supplier)) -> Result<Standings> {
        let store = if records { Store::open_or_create(&self.store_file)? } else { self.store()? };
        let mut names = store.supplier_names()?;
        if records {
            let is_known = |name: &&String| names.iter().any(|known| fold_name(known) == fold_name(name));
            let new: Vec<String> = self.config.suppliers.keys().filter(|name| !is_known(name)).cloned().collect();
            names.extend(new);
        }
        names.sort_by_key(|name| fold_name(name));
        let (mut summaries, mut failures) = (Vec::new(), Vec::new());
        let mut rows_to_ask = self.config.second_opinion.as_ref().map_or(0, |settings| settings.max_rows);
        let mut not_fetched = if records { self.fetch_for_run()? } else { Vec::new() };
        for name in names {
            let failure = not_fetched.extract_if(.., |(of, _)| fold_name(of) == fold_name(&name)).next();
            let (mut supplier, failure) = if records {
                self.record_new_files(&name, &store, failure.map(|(_, error)| error))?
            } else {
                (None, None)
            };
            if supplier.is_none() && store.find_supplier(&name)?.is_some() {
                supplier = Some(self.load_supplier(&name, &store, records)?);
            }
            failures.extend(failure.map(|error| (name, error)));
            let Some(mut supplier) = supplier else { continue };
            if records {
                self.confirm_barcodes(&mut supplier, &store)?;
                self.ask_in_run(&mut supplier, &mut rows_to_ask);
            }
            work(&supplier);
            summaries.push(supplier.summarize(&store)?);
            supplier.put_away();
        }
        Ok((summaries, failures))
    }

    /// Returns the supplier if it has a new list, and the first failure. One bad file does not stop the others.
    fn record_new_files(
        &self,
        name: &str,
        store: &Store,
        not_fetched: Option<Error>,
    ) -> Result<(Option<Supplier>, Option<Error>)> {
        let known = store.find_supplier(name)?;
        if known.as_ref().is_some_and(|known| known.is_retired) {
            return Ok((None, None));
        }
        let (files, missing) = self.new_files(name, &Known::of(store, name)?);
        let mut failure = not_fetched.or(missing);
        if files.is_empty() {
            known.iter().try_for_each(|known| store.set_failed(known.id, failure.is_some()))?;
            return Ok((None, failure));
        }
        let shop = self.shop()?;
        let supplier = store.write(|| {
            let (mut recorder, mut has_recorded) = (Recorder::open(&shop, store, name)?, false);
            for file in &files {
                match self.record_named(&mut recorder, name, file) {
                    Ok(()) => has_recorded = true,
                    Err(error @ Error::Store { .. }) => return Err(error),
                    Err(error) => drop(failure.get_or_insert(error)),
                }
            }
            let id = store.supplier(name)?.id;
            store.set_failed(id, failure.is_some())?;
            if has_recorded {
                return self.finish_recording(recorder, store, None, MatchChoices::default()).map(Some);
            }
            if known.is_none() {
                store.forget_if_unused(id)?;
            }
            Ok(None)
        })?;
        Ok((supplier, failure))
    }

    fn record_named(&self, recorder: &mut Recorder, supplier: &str, file: &Named) -> Result<()> {
        let feed =
            self.read_after((&file.paths, file.is_stock), supplier, &ReadOptions::default(), recorder.state())?;
        feed.source().require_clear_prices()?;
        recorder.add(&Delivery { date: file.date, ..feed.delivery.clone() }, feed.source(), false).map(drop)
    }

    /// The lists before the stock files, each the oldest first, and the first name that no file has.
    fn new_files(&self, supplier: &str, known: &Known) -> (Vec<Named>, Option<Error>) {
        let (mut files, mut failure) = (Vec::new(), None);
        for is_stock in [false, true] {
            let (patterns, of) = (self.config.patterns(supplier, is_stock), (supplier, is_stock));
            let found = if patterns.len() > 1 && !self.config.supplier(supplier).partial {
                vec![self.new_whole_of(&patterns, of, known)]
            } else {
                patterns.iter().map(|pattern| self.new_files_of(pattern, of, known)).collect()
            };
            for found in found {
                match found {
                    Ok(found) => files.extend(found),
                    Err(error) => drop(failure.get_or_insert(error)),
                }
            }
        }
        files.sort_by_key(|file| (file.is_stock, file.date));
        (files, failure)
    }

    /// The newest file of each pattern, as one list, if any of them is new.
    fn new_whole_of(
        &self,
        patterns: &[Pattern],
        (supplier, is_stock): (&str, bool),
        known: &Known,
    ) -> Result<Vec<Named>> {
        let paths = patterns.iter().map(|pattern| pattern.newest(self.config.folder())).collect::<Result<_>>()?;
        let whole = known.name(paths, is_stock);
        let is_new = known.fate(&whole, &self.config.supplier(supplier).reading(is_stock)) == Fate::New;
        Ok(if is_new { vec![whole] } else { Vec::new() })
    }

    fn new_files_of(&self, pattern: &Pattern, (supplier, is_stock): (&str, bool), known: &Known) -> Result<Vec<Named>> {
        let (settings, folder) = (self.config.supplier(supplier), self.config.folder());
        let (reading, has_list) = (settings.reading(is_stock), known.state.whole_at.is_some());
        let mut files: Vec<Named> =
            pattern.files(folder).into_iter().map(|path| known.name(vec![path], is_stock)).collect();
        if files.is_empty() && !(settings.partial && has_list) {
            pattern.newest(folder)?;
        }
        files.sort_by_key(|file| file.date);
        files.retain(|file| !known.supersedes(file));
        if settings.partial {
            files.retain(|file| known.fate(file, &reading) == Fate::New);
            return Ok(files);
        }
        // Back to the newest whole file: each after it says that it holds only changes, and counts too.
        let mut new = Vec::new();
        while let Some(file) = files.pop() {
            let fate = known.fate(&file, &reading);
            let is_last = match fate {
                Fate::TakenBack => false,
                Fate::Recorded => true,
                Fate::New => files.is_empty() || !holds_only_changes(&file, &reading),
            };
            new.extend((fate == Fate::New).then_some(file));
            if is_last {
                break;
            }
        }
        new.reverse();
        Ok(new)
    }
}

/// Only trade feeds say so. Tables are spared the reading.
fn holds_only_changes(file: &Named, reading: &ReadOptions) -> bool {
    const TABLES: [&str; 7] = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "json"];
    file.paths.iter().any(|path| {
        let is_table = path.extension().is_some_and(|end| TABLES.iter().any(|own| end.eq_ignore_ascii_case(own)));
        !is_table && Source::open(path, reading).is_ok_and(|source| source.is_changes_only())
    })
}
