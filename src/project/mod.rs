//! One shop's index, store and settings, and every operation on them. The command line and the page both call these.

mod catalog;
mod connection;
mod decisions;
mod downloads;
mod duplicates;
mod exports;
mod feeds;
mod history;
mod inbox;
mod items;
mod lists;
mod notify;
mod opinions;
mod plans;
mod pushes;
mod reading;
mod search;
mod secrets;
mod settings;
mod updates;
mod uploads;
mod week;

pub use crate::network::SecretName;
pub use downloads::Fetched;
pub use duplicates::DuplicateGroup;
pub use exports::{DraftImport, Export};
pub use feeds::Feed;
pub(crate) use feeds::file_name;
pub use history::Decided;
pub(crate) use history::Undo;
pub use items::{ItemQuestion, LikelyRow};
pub use lists::{ListOptions, RecentFile};
pub use opinions::Asked;
pub use pushes::PushedDrafts;
pub use updates::{Update, UpdateOptions, Week};

use crate::{
    config::Config,
    error::{Error, Fix, Result},
    index::{Index, IndexChanges},
    input::{Source, Warning},
    merge::Merge,
    output::{Destination, Format},
    store::Store,
    supplier::{ItemRules, Sheet, Shop, Summary, Supplier},
};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

/// What happens during an operation that a person may want to know.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A file was read.
    Read(&'a Source),
    /// The index was built.
    Indexed(IndexChanges),
    /// A run has asked for second opinions.
    Asked(&'a Asked),
    /// Something was left out, or may be a slip.
    Warning(&'a Warning),
}

/// A shop: its catalog's index, its store of lists and decisions, and its settings. None of them need exist yet.
///
/// ```
/// use skumatch::{ListOptions, Project, ReadOptions};
///
/// let folder = tempfile::tempdir()?;
/// let project = Project::in_folder(&folder)?;
/// project.index_catalog(&["data/demo/catalog.csv".into()], &ReadOptions::default(), false)?;
/// let feed = project.read_feed("data/demo/feed.csv", "Northline", &ReadOptions::default())?;
/// project.record(&feed, ListOptions::default(), None)?;
///
/// let mut northline = project.supplier("Northline")?;
/// northline.approve(&northline.awaiting_approval(), &[], "docs")?;
/// assert!(northline.blockers().ready > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Project {
    config: Arc<Config>,
    index_folder: PathBuf,
    store_file: PathBuf,
    /// The index as it was last opened.
    index: Arc<Mutex<Option<Arc<Index>>>>,
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Project {
    /// The project whose settings, index and store have their usual names in `folder`.
    pub fn in_folder(folder: impl AsRef<Path>) -> Result<Project> {
        Ok(Project::new(Config::read(folder.as_ref().join(Config::FILE))?))
    }

    /// The project with these settings. Its index and its store lie beside their file.
    pub fn new(config: Config) -> Project {
        Project {
            index_folder: config.folder().join("index"),
            store_file: config.folder().join("skumatch.db"),
            config: Arc::new(config),
            index: Arc::default(),
            on_event: Arc::new(|_| {}),
        }
    }

    /// Keeps the index in another folder.
    pub fn with_index(self, folder: impl Into<PathBuf>) -> Project {
        Project { index_folder: folder.into(), index: Arc::default(), ..self }
    }

    /// Keeps the store in another file.
    pub fn with_store(self, file: impl Into<PathBuf>) -> Project {
        Project { store_file: file.into(), ..self }
    }

    /// Calls `on_event` as operations go on.
    pub fn with_events(self, on_event: impl Fn(Event) + Send + Sync + 'static) -> Project {
        Project { on_event: Arc::new(on_event), ..self }
    }

    /// The settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    fn warn(&self, cause: String, fix: impl Into<Fix>) {
        (self.on_event)(Event::Warning(&Warning { cause, fix: Some(fix.into()) }));
    }

    pub(crate) fn store_file(&self) -> &Path {
        &self.store_file
    }

    /// Whether a catalog was ever indexed here.
    pub(crate) fn has_index(&self) -> bool {
        Index::manifest_file(&self.index_folder).exists()
    }

    pub(crate) fn store(&self) -> Result<Store> {
        Store::open(&self.store_file)
    }

    pub(crate) fn store_if_there(&self) -> Result<Option<Store>> {
        Store::open_if_there(&self.store_file)
    }

    pub(crate) fn shop(&self) -> Result<Shop> {
        Ok(Shop { store: self.store_file.clone(), index: self.index()?, config: self.config.clone() })
    }

    /// The names of the suppliers that are recorded, in order.
    pub fn supplier_names(&self) -> Result<Vec<String>> {
        self.store_if_there()?.map_or(Ok(Vec::new()), |store| store.supplier_names())
    }

    /// The supplier that is named, or else all that are not retired. It is an error if there is no store.
    pub fn chosen_suppliers(&self, name: Option<&str>) -> Result<Vec<String>> {
        let store = self.store()?;
        match name {
            Some(name) => Ok(vec![store.supplier(name)?.name]),
            None => Ok(store.suppliers()?.into_iter().filter(|info| !info.is_retired).map(|info| info.name).collect()),
        }
    }

    /// Loads a supplier, with each of its decisions checked against today's list and catalog. If the catalog or its
    /// settings are new, its list is matched again first.
    pub fn supplier(&self, name: &str) -> Result<Supplier> {
        self.load_supplier(name, &self.store()?, false)
    }

    /// The same, and its list is also matched again if there are answers, on its own rows or on another supplier's,
    /// that the matcher has not learned from.
    pub fn supplier_after_answers(&self, name: &str) -> Result<Supplier> {
        let store = self.store()?;
        let mut supplier = self.load_supplier(name, &store, true)?;
        if supplier.has_new_loans() && !supplier.is_retired() && !supplier.has_foreign_catalog() {
            self.match_again(&mut supplier, &store)?;
        }
        Ok(supplier)
    }

    /// The supplier that was `kept`, unless anything has changed since it was loaded.
    pub(crate) fn current(&self, kept: Option<Supplier>, name: &str) -> Result<Supplier> {
        match kept {
            Some(supplier) if !supplier.is_stale(&self.shop()?, &self.store()?)? => Ok(supplier),
            _ => self.supplier(name),
        }
    }

    fn load_supplier(&self, name: &str, store: &Store, learns: bool) -> Result<Supplier> {
        let mut supplier = Supplier::load(&self.shop()?, store, name)?;
        if supplier.has_foreign_catalog() {
            self.warn_of_foreign_catalog(supplier.name());
        } else if !supplier.is_retired() && (supplier.needs_matching() || (learns && supplier.has_new_answers())) {
            self.match_again(&mut supplier, store)?;
        }
        self.note_terms(&supplier, store).map(|()| supplier)
    }

    fn warn_of_foreign_catalog(&self, supplier: &str) {
        let cause = format!(
            "the catalog lacks nearly all the items that {supplier}'s rows were matched to, so it may be another shop's"
        );
        self.warn(cause, "Check that the index and the store belong together");
    }

    /// What waits and what is blocked, for one supplier or for all.
    pub fn status(&self, supplier: Option<&str>) -> Result<Vec<Summary>> {
        let (store, shop) = (self.store()?, self.shop()?);
        let names = supplier.map_or_else(|| store.supplier_names(), |name| self.chosen_suppliers(Some(name)))?;
        let rules = ItemRules::load(&shop, &store)?;
        let summary = |name: &String| {
            let Some(kept) = Summary::kept(&shop, &store, &store.supplier(name)?, &rules)? else {
                return self.load_supplier(name, &store, false)?.summarize(&store);
            };
            if kept.catalog_is_foreign {
                self.warn_of_foreign_catalog(name);
            }
            Ok(kept)
        };
        names.iter().map(summary).collect()
    }

    /// The files that no output may replace, beside `inputs`.
    pub fn kept_files(&self, inputs: &[&Path]) -> Vec<PathBuf> {
        let shops = self.config.shop.catalog.iter().chain(&self.config.shop.inventory);
        let lists =
            self.config.suppliers.keys().flat_map(|name| [false, true].map(|stock| self.config.patterns(name, stock)));
        let named = shops.cloned().chain(lists.flatten()).flat_map(|pattern| pattern.files(self.config.folder()));
        let own = [
            self.store_file.clone(),
            self.config.path.clone(),
            self.secrets().file().to_owned(),
            Index::manifest_file(&self.index_folder),
        ];
        inputs.iter().map(PathBuf::from).chain(own).chain(self.catalog_origin().files).chain(named).collect()
    }

    /// A file to write a table to. It is none of `inputs`, none of the project's own, and no result that holds
    /// decisions which are not stored yet.
    pub fn output(&self, path: &Path, inputs: &[&Path]) -> Result<Destination> {
        let kept = self.kept_files(inputs);
        let destination = Destination::file(path, &kept.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
        let sheet = (destination.format() != Format::Jsonl && path.is_file()).then(|| Sheet::read(path).ok()).flatten();
        if let Some(typed) = sheet.and_then(|sheet| sheet.typed(Index::open(&self.index_folder).ok().as_ref()))
            && !self.store_if_there()?.map_or(Ok(false), |store| store.has_sheet(&typed))?
        {
            return Err(Error::file(
                path,
                "it holds decisions that are not stored yet, and would be overwritten",
                Fix::StoreDecisions,
            ));
        }
        Ok(destination)
    }

    /// Writes a merge into `folder`, in place of none of the project's own files.
    pub fn write_merge(&self, merge: &Merge, folder: &Path) -> Result<()> {
        merge.write_beside(folder, &self.kept_files(&[]))
    }
}
