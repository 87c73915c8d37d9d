//! Benchmarks on a seeded generator. `cargo bench -- weekly` runs one group.

mod files;
mod generator;
mod matching;
mod review;
mod strict;
mod update;

use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main, measurement::WallTime};
use generator::{catalog, csv, feed, read};
use skumatch::{Index, ListOptions, Project, ReadOptions, Run};
use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
    time::Duration,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROWS: usize = 50_000;

/// An indexed catalog with its feed, built when a benchmark first needs it.
struct Shop {
    home: PathBuf,
    index: Index,
    feed: Vec<u8>,
}

static MEDIUM: LazyLock<Shop> = LazyLock::new(|| Shop::of(100_000));
static LARGE: LazyLock<Shop> = LazyLock::new(|| Shop::of(1_000_000));

impl Shop {
    fn of(items: usize) -> Shop {
        let home = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("index-{items}"));
        Shop {
            index: Index::create(&home, &read(&csv(catalog(items))).records()).unwrap(),
            home,
            feed: csv(feed(ROWS, items)),
        }
    }

    /// A project on this index, with an empty store in `folder`.
    fn project(&self, folder: &Path) -> Project {
        std::fs::write(folder.join("feed.csv"), &self.feed).unwrap();
        Project::in_folder(folder).unwrap().with_index(&self.home)
    }
}

/// Records the feed in `folder` as Acme's.
fn record(project: &Project, folder: &Path) -> Run {
    let feed = project.read_feed(folder.join("feed.csv"), "Acme", &ReadOptions::default()).unwrap();
    project.record(&feed, ListOptions::default(), None).unwrap()
}

/// A group whose runs are too long for criterion's usual hundred samples.
fn slow_group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(2));
    group
}

criterion_group!(
    benches,
    matching::core,
    matching::weekly,
    update::week,
    files::reading,
    files::merging,
    review::page,
    strict::classifying,
    strict::quality
);
criterion_main!(benches);
