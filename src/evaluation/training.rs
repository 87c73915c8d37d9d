//! Trains the ranker on a folder of labelled sets, through the code that `match` runs.

use super::{
    Gold,
    shops::{Shop, recut},
};
use crate::{
    error::{Error, Result},
    index::Index,
    input::{ReadOptions, Source},
    matching::{
        Batch, Matcher, Model, Pass,
        ranker::{Example, Lesson},
    },
    output::write_file,
};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// A shop with a share of one teaches as much as this many rows.
const MOST_EXAMPLES: f32 = 2200.0;

/// Labelled sets, indexed and ready to learn from.
pub struct TrainingSets {
    sets: Vec<Set>,
    _indexes: tempfile::TempDir,
}

struct Set {
    name: String,
    shops: Vec<(Shop, Index)>,
    /// These do not depend on any weights, so every model shares them.
    first_examples: Vec<Example>,
}

impl TrainingSets {
    /// Reads each subfolder that has a `catalog.csv`, a `feed.csv` and a `gold.csv`.
    pub fn read(folder: impl AsRef<Path>) -> Result<TrainingSets> {
        let folder = folder.as_ref();
        let entries = folder.read_dir().map_err(|error| Error::unreadable(folder, error))?;
        let mut paths: Vec<PathBuf> =
            entries.flatten().map(|entry| entry.path()).filter(|path| path.join("gold.csv").exists()).collect();
        paths.sort();
        if paths.is_empty() {
            return Err(Error::file(
                folder,
                "it holds no labelled set",
                "Give each set a folder in it with catalog.csv, feed.csv and gold.csv",
            ));
        }
        let indexes = tempfile::tempdir().map_err(|error| Error::unwritable(&std::env::temp_dir(), error))?;
        let sets = paths.par_iter().map(|path| Set::read(path, indexes.path())).collect::<Result<_>>()?;
        Ok(TrainingSets { sets, _indexes: indexes })
    }

    /// The names of the sets.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sets.iter().map(|set| set.name.as_str())
    }

    /// Trains on every set but those named. The same sets always give the same weights.
    pub fn train(&self, left_out: &[&str]) -> Model {
        let sets = || self.sets.iter().filter(|set| !left_out.contains(&set.name.as_str()));
        let mut model = Model::blank();
        model.learn_first_pass(&sets().flat_map(|set| &set.first_examples).collect::<Vec<_>>());
        let examples: Vec<Vec<Example>> =
            sets().collect::<Vec<_>>().par_iter().map(|set| set.examples(&model, Pass::Second)).collect();
        model.learn_second_pass(&examples);
        model
    }
}

impl Set {
    fn read(path: &Path, indexes: &Path) -> Result<Set> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let records = |file| Source::open(path.join(file), &ReadOptions::default()).map(|source| source.records());
        let shops = recut(&records("catalog.csv")?, &records("feed.csv")?, &Gold::read(path.join("gold.csv"))?);
        let index = |(number, shop): (usize, Shop)| {
            Index::create(indexes.join(format!("{name}-{number}")), &shop.items).map(|index| (shop, index))
        };
        let shops = shops.into_iter().enumerate().map(index).collect::<Result<_>>()?;
        let mut set = Set { name, shops, first_examples: Vec::new() };
        set.first_examples = set.examples(&Model::blank(), Pass::First);
        Ok(set)
    }

    fn examples(&self, model: &Model, pass: Pass) -> Vec<Example> {
        let mut examples = Vec::new();
        for (shop, index) in &self.shops {
            // Each set teaches about as much as another, however many rows it has.
            let rows: usize = shop.feeds.iter().map(Vec::len).sum();
            let step = rows.div_ceil((shop.share * MOST_EXAMPLES) as usize).max(1);
            let weight = (shop.share * MOST_EXAMPLES * step as f32 / rows as f32).min(2.5);
            let lesson = Lesson { weight, unlabelled: shop.unlabelled, calibrates: shop.is_usual };
            for feed in &shop.feeds {
                Matcher::new(index).with_model(model).rank_rows(Batch::of(feed), pass, |rankings, habits| {
                    let example = |at: usize| {
                        let is_right = |item| shop.gold.holds(&feed[at], index.item(item).sku);
                        Example::of(&rankings[at], (pass != Pass::First).then_some((&*habits, at)), is_right, lesson)
                    };
                    examples.extend((0..feed.len()).step_by(step).filter_map(example));
                });
            }
        }
        examples
    }
}

impl Model {
    /// Reads weights from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Model> {
        let path = path.as_ref();
        Model::from_json(&crate::input::load(path)?).map_err(|error| match error {
            Error::Refused { cause, fix } => Error::file(path, cause, fix),
            other => other,
        })
    }

    /// Writes the weights to a file.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), |out| Ok(serde_json::to_writer(out, self)?))
    }
}
