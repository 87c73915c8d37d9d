//! From the catalog's files to an index that is up to date. The project remembers which files, and how they were read.

use super::{Event, Project, uploads::INVENTORY};
use crate::{
    error::{Error, Fix, Problem, Result},
    index::{Catalog, Index, IndexChanges},
    input::{ReadOptions, ShopColumn, Source, load},
    output::folder_of,
    product::Record,
    store::{Fact, Store},
};
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError},
};
use xxhash_rust::xxh3::Xxh3;

/// Kept with the index, and in the store too, since either may be lost.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    /// Stored relative to the index's parent folder where they lie within it, so that a project can be moved.
    pub files: Vec<PathBuf>,
    pub options: ReadOptions,
}

impl Project {
    /// Indexes catalog files, unless the index already holds just them. Returns what changed, if anything.
    ///
    /// Without `files`, they are those of the settings or else of last time. Remembered options apply where none is
    /// given. A catalog that lacks most of the indexed items is refused unless `replace` is set.
    pub fn index_catalog(
        &self,
        files: &[PathBuf],
        options: &ReadOptions,
        replace: bool,
    ) -> Result<Option<IndexChanges>> {
        if files.is_empty() && self.config.connected_platform().is_some() {
            self.download_catalog(&|_| {})?;
        }
        let files = if files.is_empty() { self.catalog_files()? } else { files.to_vec() };
        Ok(self.refresh(&files, options, replace, false)?.0)
    }

    /// The index. One that is damaged, outdated or gone is built again from the catalog's files, where those are known.
    pub fn index(&self) -> Result<Arc<Index>> {
        let mut opened = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = opened.as_ref().filter(|index| index.is_current(&self.index_folder)) {
            return Ok(index.clone());
        }
        let index = Index::open(&self.index_folder).or_else(|error| {
            let remembered = Some(self.catalog_origin().files)
                .filter(|files| !files.is_empty() && files.iter().all(|file| file.is_file()));
            let Some(files) =
                remembered.or(self.catalog_files().ok().filter(|files| files.iter().all(|file| file.is_file())))
            else {
                return Err(error);
            };
            if let (Error::File { cause, .. }, true) = (&error, self.has_index()) {
                self.warn(cause.clone(), format!("It is built again from {}", files[0].display()));
            }
            self.refresh(&files, &ReadOptions::default(), false, false)?;
            Index::open(&self.index_folder)
        })?;
        Ok(opened.insert(Arc::new(index)).clone())
    }

    /// Fails if the catalog was indexed again since work began on `index`.
    pub(super) fn require_index(&self, index: &Index) -> Result<()> {
        if self.index()?.build_id() == index.build_id() {
            return Ok(());
        }
        Err(Error::refused("the catalog was indexed again meanwhile, so nothing was changed", "Try again"))
    }

    /// Reads catalog files as [`Project::index_catalog`] would, and changes nothing.
    pub(crate) fn read_catalog(&self, files: &[PathBuf], given: &ReadOptions) -> Result<(Vec<Source>, ReadOptions)> {
        let contents = files.iter().map(|file| load(file)).collect::<Result<_>>()?;
        let (sources, options) = self.read_as_before((files, contents), given, self.catalog_origin().options)?;
        sources.iter().try_for_each(require_whole_catalog).map(|()| (sources, options))
    }

    /// The catalog's files by the settings. Those last indexed stand in where these name none, or for a newer upload.
    pub(crate) fn catalog_files(&self) -> Result<Vec<PathBuf>> {
        if self.config.connected_platform().is_some() {
            return Ok(vec![self.live_catalog_file()]);
        }
        let (indexed, named) = (self.catalog_origin().files, self.named_catalog());
        if !indexed.is_empty() && (self.config.shop.catalog.is_empty() || self.is_newer_upload(&indexed, &named)) {
            return Ok(indexed);
        }
        match named? {
            files if files.is_empty() => Err(Error::refused("the catalog's file is not known", Fix::IndexCatalog)),
            files => Ok(files),
        }
    }

    pub(super) fn named_catalog(&self) -> Result<Vec<PathBuf>> {
        self.config.shop.catalog.iter().map(|pattern| pattern.newest(self.config.folder())).collect()
    }

    fn home(&self) -> PathBuf {
        let parent = folder_of(&self.index_folder);
        parent.canonicalize().unwrap_or_else(|_| parent.to_owned())
    }

    pub(crate) fn catalog_origin(&self) -> Origin {
        let with_index = Index::origin(&self.index_folder).and_then(|json| serde_json::from_str(&json).ok());
        let in_store = || self.store_if_there().ok()??.fact(Fact::Catalog).ok()?;
        let origin: Origin = with_index.or_else(in_store).unwrap_or_default();
        Origin { files: origin.files.iter().map(|file| self.home().join(file)).collect(), ..origin }
    }

    /// Copies to the store what the index knows of its catalog.
    pub(super) fn keep_origin(&self, store: &Store) -> Result<()> {
        match Index::origin(&self.index_folder).and_then(|json| serde_json::from_str::<Origin>(&json).ok()) {
            Some(origin) if store.fact(Fact::Catalog)?.as_ref() != Some(&origin) => {
                store.set_fact(Fact::Catalog, &origin)
            }
            _ => Ok(()),
        }
    }

    /// Also returns the files as they were read, if they had to be or `must_read` asks for it.
    pub(super) fn refresh(
        &self,
        files: &[PathBuf],
        given: &ReadOptions,
        replace: bool,
        must_read: bool,
    ) -> Result<(Option<IndexChanges>, Vec<Source>)> {
        let contents = files.iter().map(|file| load(file)).collect::<Result<Vec<_>>>()?;
        let mut hasher = Xxh3::new();
        for content in &contents {
            hasher.update(&content.len().to_le_bytes());
            hasher.update(content);
        }
        // A new release may read the same file differently.
        let fingerprint =
            |options: &ReadOptions| format!("{:032x} {} {options:?}", hasher.digest128(), env!("CARGO_PKG_VERSION"));
        let remembered = self.catalog_origin().options;
        let origin = |options| {
            let relative = |file: PathBuf| file.strip_prefix(self.home()).map_or(file.clone(), Path::to_owned);
            let files = files.iter().map(|file| file.canonicalize().ok().filter(|file| file.is_file()).map(relative));
            serde_json::to_string(&Origin { files: files.collect::<Option<_>>().unwrap_or_default(), options })
                .unwrap_or_default()
        };
        let options = given.over(remembered.clone());
        let is_current =
            Index::open(&self.index_folder).is_ok_and(|index| index.fingerprint() == fingerprint(&options));
        let (mut changes, mut sources) = (None, Vec::new());
        if is_current {
            Index::set_origin(&self.index_folder, origin(options.clone()))?;
            sources = if must_read { Source::read_each(files, contents, &options)? } else { sources };
        } else {
            let (read, options) = self.read_as_before((files, contents), given, remembered)?;
            sources = read;
            sources.iter().try_for_each(require_whole_catalog)?;
            let (len, record) = (sources.iter().map(Source::len).sum(), |at| catalog_record(&sources, at));
            let catalog = Catalog { len, record: &record, fingerprint: fingerprint(&options), origin: origin(options) };
            let built = Index::build(&self.index_folder, &catalog, replace)?;
            (self.on_event)(Event::Indexed(built));
            changes = Some(built);
        }
        // A store that cannot be used is for the commands that need it to report.
        self.store_if_there().and_then(|store| store.map_or(Ok(()), |store| self.keep_origin(&store))).ok();
        Ok((changes, sources))
    }
}

fn require_whole_catalog(source: &Source) -> Result<()> {
    if source.dialect() == Some(INVENTORY) {
        let cause = "it is Shopify's inventory export, which has no prices and cannot be the catalog";
        return Err(Error::file(
            source.path(),
            cause,
            "Use the export of the products, and give this one as the inventory",
        ));
    }
    // The last row's price may have lost digits, and the items after it would seem to have left the shop.
    let Some(row) = source.is_cut_off() else { return Ok(()) };
    let fix = "Export it again. If it is whole, end its last row with a line break";
    Err(Problem::new("it breaks off in this row", fix).at(row).in_file(source.path()))
}

fn catalog_record(sources: &[Source], mut at: usize) -> Record {
    for source in sources {
        if at < source.len() {
            // A product that is no item itself still owns its SKU.
            let family = source.shop_cell(at, ShopColumn::ParentSku).unwrap_or_default().to_owned();
            return Record { family, ..source.record(at) };
        }
        at -= source.len();
    }
    Record::default()
}
