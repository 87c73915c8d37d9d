//! A supplier's files: reading them as before, recording them, and taking one back.

use super::Project;
use crate::{
    config::modified,
    error::{Error, Result, excerpt},
    input::{ReadOptions, Source, load},
    matching::{Matcher, Settings},
    product::fold_name,
    store::{Store, from_json},
    supplier::{Change, Delivery, Recorded, Recording, Run},
};
use jiff::Timestamp;
use std::path::{Path, PathBuf};

/// A supplier's file that has been read, and can be recorded.
pub struct Feed {
    supplier: String,
    source: Source,
    options: ReadOptions,
    date: Timestamp,
    is_stock: bool,
    hash: u64,
}

impl Feed {
    /// The file as it was read.
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn into_source(self) -> Source {
        self.source
    }
}

/// How a feed becomes its supplier's list.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListOptions {
    /// It holds only changes: the rows that it lacks stay as they were. The settings can say so too.
    pub partial: bool,
    /// Record it even if it lost most of the rows, or its prices jumped fiftyfold.
    pub force: bool,
}

impl Project {
    /// Reads a supplier's file with the `given` options, else with those of the settings, else as last time.
    pub fn read_feed(&self, path: impl AsRef<Path>, supplier: &str, given: &ReadOptions) -> Result<Feed> {
        self.read_file(path.as_ref(), supplier, given, false)
    }

    /// `is_stock` says that the file is for its stock alone, whatever else it holds.
    pub(crate) fn read_file(&self, path: &Path, supplier: &str, given: &ReadOptions, is_stock: bool) -> Result<Feed> {
        let known = self.store_if_there()?.map(|store| store.find_supplier(supplier)).transpose()?.flatten();
        let remembered =
            known.map(|known| from_json(if is_stock { known.stock_reading } else { known.reading })).transpose()?;
        let earlier = self.config.supplier(supplier).reading(is_stock).over(remembered.unwrap_or_default());
        let (date, hash) = (modified(path), self.file_hash(path, supplier, is_stock));
        let (mut sources, options) = self.read_as_before((&[path.to_owned()], vec![load(path)?]), given, earlier)?;
        Ok(Feed { supplier: supplier.to_owned(), source: sources.remove(0), options, date, is_stock, hash })
    }

    /// Names a file as it is now, and as the settings would have it read.
    pub(super) fn file_hash(&self, path: &Path, supplier: &str, is_stock: bool) -> u64 {
        let size = path.metadata().map(|metadata| metadata.len()).ok();
        let file = (path.file_name(), size, modified(path), self.config.supplier(supplier).reading(is_stock));
        xxhash_rust::xxh3::xxh3_64(format!("{file:?}").as_bytes())
    }

    /// Matches a feed, with confirmed mappings first, and makes it its supplier's newest list. Returns the result for
    /// each of its rows. A `matcher` must be of this project's index.
    pub fn record(&self, feed: &Feed, options: ListOptions, matcher: Option<Matcher>) -> Result<Run> {
        Ok(self.record_all(&feed.supplier, &[feed], options, matcher)?.into_run(&feed.source))
    }

    /// Without `feeds`, the newest list is matched again.
    pub(super) fn record_all(
        &self,
        supplier: &str,
        feeds: &[&Feed],
        options: ListOptions,
        matcher: Option<Matcher>,
    ) -> Result<Recorded> {
        let (shop, settings) = (self.shop()?, self.config.supplier(supplier));
        let matcher = matcher.unwrap_or_else(|| Matcher::new(&shop.index));
        if matcher.index().build_id() != shop.index.build_id() {
            return Err(Error::refused(
                "the catalog was indexed again meanwhile, so nothing was recorded",
                "Try again",
            ));
        }
        let shared_skus = settings.shared_skus || matcher.settings().shared_skus;
        let matcher = matcher.clone().with_settings(Settings { shared_skus, ..matcher.settings().clone() });
        let is_partial = options.partial || settings.partial;
        let deliveries: Vec<Delivery> = feeds
            .iter()
            .map(|feed| Delivery { source: &feed.source, date: feed.date, is_partial, is_stock: feed.is_stock })
            .collect();
        let files: Vec<u64> = feeds.iter().map(|feed| feed.hash).collect();
        let store = Store::open_or_create(&self.store_file)?;
        self.warn_of_typo(&store, supplier)?;
        let mut recorded = store.write(|| {
            let recorded = Recording { supplier, deliveries: &deliveries, files: &files, force: options.force }
                .record(&shop, &store, &matcher)?;
            feeds
                .iter()
                .try_for_each(|feed| store.set_reading(recorded.supplier.id(), feed.is_stock, &feed.options))?;
            self.keep_origin(&store).map(|()| recorded)
        })?;
        if settings.confirm_barcodes {
            recorded.supplier.confirm_barcodes(&store)?;
        }
        let summary = recorded.supplier.summarize(&store)?;
        if summary.catalog_is_foreign {
            self.warn_of_foreign_catalog(supplier);
        }
        if let count @ 1.. = summary.blockers.cost_above_price {
            let cause =
                format!("{count} of {supplier}'s offers cost more than the shop sells the item for, and are blocked");
            self.warn(cause, "Each is a wrong pack or a real loss: give the row its pack, or release the item");
        }
        Ok(recorded)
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

    /// Takes back a supplier's newest list, so that the one before it counts again. Returns its file's name.
    ///
    /// A supplier that then has neither a list nor a decision is forgotten.
    pub fn undo_list(&self, supplier: &str, by: &str) -> Result<String> {
        let (store, shop) = (self.store()?, self.shop()?);
        store.write(|| {
            let info = store.supplier(supplier)?;
            let lists = store.lists(info.id)?;
            let newest = lists
                .first()
                .ok_or_else(|| Error::refused(format!("{} has no list", info.name), "Nothing was changed"))?;
            if lists.len() == 1 && newest.details.is_later {
                let cause = format!("only two lists are kept, and the one before {} is gone", newest.file);
                return Err(Error::refused(cause, "Record the right list instead"));
            }
            store.remove_list(info.id, newest, by)?;
            if lists.len() > 1 {
                Recording { supplier, deliveries: &[], files: &[], force: true }.record(
                    &shop,
                    &store,
                    &Matcher::new(&shop.index),
                )?;
            }
            Ok(newest.file.clone())
        })
    }

    /// The changes from a supplier's list before to its newest. `None` until two different lists are recorded.
    pub fn changes(&self, supplier: &str) -> Result<Option<Vec<Change>>> {
        Change::of_supplier(&self.store()?, supplier)
    }

    /// The files that the settings name for a supplier and that are not recorded yet, each with whether it is of stock.
    pub(super) fn new_files(&self, supplier: &str, store: &Store) -> Result<Vec<(PathBuf, bool)>> {
        let (settings, folder) = (self.config.supplier(supplier), self.config.folder());
        let last =
            store.find_supplier(supplier)?.map(|known| store.lists(known.id)).transpose()?.into_iter().flatten().next();
        let mut files = Vec::new();
        for (pattern, is_stock) in [(&settings.list, false), (&settings.stock, true)] {
            let Some(pattern) = pattern else { continue };
            // Each file of changes counts, and not only the last.
            let all = settings.partial.then(|| pattern.files(folder));
            let found = match all {
                Some(all) if last.is_some() || !all.is_empty() => all,
                _ => vec![pattern.newest(folder)?],
            };
            let is_new = |path: &PathBuf| {
                let Some(list) = &last else { return true };
                // A newer list may have been recorded by hand.
                let recorded =
                    if settings.partial { list.details.whole_at.unwrap_or(list.date()) } else { list.date() };
                let is_superseded =
                    !is_stock && modified(path) < recorded && path.file_name().is_none_or(|name| *name != *list.file);
                !is_superseded && !list.details.files.contains(&self.file_hash(path, supplier, is_stock))
            };
            // A file of changes that arrives late must not have the last word, so the later ones follow it again.
            let follows_list = is_stock && !settings.partial && !files.is_empty();
            files.extend(
                found.into_iter().skip_while(|path| !follows_list && !is_new(path)).map(|path| (path, is_stock)),
            );
        }
        Ok(files)
    }
}
