use crate::{
    LARGE, MEDIUM, ROWS, Shop,
    generator::{catalog, csv, feed_in_other_words, read},
    record, slow_group,
};
use criterion::{BatchSize, Criterion};
use skumatch::{Destination, Index, Matcher, Run, Verdict};
use tempfile::{TempDir, tempdir};

fn write(run: &Run, shop: &Shop, folder: &TempDir) {
    run.write(&read(&shop.feed), &Destination::file(folder.path().join("result.csv"), &[]).unwrap()).unwrap();
}

fn plain_match(shop: &Shop, folder: &TempDir) {
    write(&Run::once(&read(&shop.feed), &Matcher::new(&shop.index)), shop, folder);
}

pub fn core(criterion: &mut Criterion) {
    let (mut group, folder) = (slow_group(criterion, "core"), tempdir().unwrap());
    group.bench_function("index 100k", |bencher| {
        let items = read(&csv(catalog(100_000))).records();
        bencher.iter(|| Index::create(&folder, &items).unwrap());
    });
    for (name, shop) in [("match 50k on 100k", &MEDIUM), ("match 50k on 1m", &LARGE)] {
        group.bench_function(name, |bencher| {
            bencher.iter_batched(|| &**shop, |shop| plain_match(shop, &folder), BatchSize::PerIteration)
        });
    }
    group.bench_function("match 50k in other words on 100k", |bencher| {
        let (feed, matcher) = (csv(feed_in_other_words(ROWS, 100_000)), Matcher::new(&MEDIUM.index));
        let destination = Destination::file(folder.path().join("result.csv"), &[]).unwrap();
        bencher.iter(|| {
            let feed = read(&feed);
            Run::once(&feed, &matcher).write(&feed, &destination).unwrap();
        });
    });
    group.bench_function("search on 1m", |bencher| {
        bencher.iter_batched(
            || Matcher::new(&LARGE.index),
            |matcher| matcher.search("koba tenri black 500 ml"),
            BatchSize::SmallInput,
        )
    });
}

pub fn weekly(criterion: &mut Criterion) {
    let mut group = slow_group(criterion, "weekly");
    let empty_store = || {
        let folder = tempdir().unwrap();
        (&*MEDIUM, MEDIUM.project(folder.path()), folder)
    };
    group.bench_function("plain match", |bencher| {
        bencher.iter_batched_ref(empty_store, |(shop, _, folder)| plain_match(shop, folder), BatchSize::PerIteration)
    });
    group.bench_function("recorded match", |bencher| {
        bencher.iter_batched_ref(
            empty_store,
            |(shop, project, folder)| write(&record(project, folder.path()), shop, folder),
            BatchSize::PerIteration,
        );
    });
    group.bench_function("rerun, all confirmed", |bencher| {
        let (shop, project, folder) = empty_store();
        let run = record(&project, folder.path());
        let decisions =
            run.keys.iter().zip(&run.verdicts).map(|(key, verdict)| {
                format!("{key},{}\n", verdict.candidates.first().map_or("ignore", |best| &best.id))
            });
        std::fs::write(folder.path().join("table.csv"), "key,decision\n".to_owned() + &decisions.collect::<String>())
            .unwrap();
        project.decide_from("Acme", &folder.path().join("table.csv"), "bench").unwrap();
        bencher.iter(|| write(&record(&project, folder.path()), shop, &folder));
    });
    group.bench_function("refit after 100 answers", |bencher| {
        let (_, project, folder) = empty_store();
        std::fs::write(folder.path().join("feed.csv"), csv(feed_in_other_words(ROWS, 100_000))).unwrap();
        let run = record(&project, folder.path());
        let asked: Vec<String> = project.supplier("Acme").unwrap().questions().into_iter().take(100).collect();
        let answer = |(key, verdict): (&String, &Verdict)| {
            format!("{key},{}\n", verdict.candidates.first().map_or("new", |best| &best.id))
        };
        let answers: String =
            run.keys.iter().zip(&run.verdicts).filter(|(key, _)| asked.contains(key)).map(answer).collect();
        std::fs::write(folder.path().join("table.csv"), "key,decision\n".to_owned() + &answers).unwrap();
        project.decide_from("Acme", &folder.path().join("table.csv"), "bench").unwrap();
        bencher.iter(|| record(&project, folder.path()));
    });
    group.bench_function("duplicates in 100k", |bencher| {
        bencher.iter_batched(
            empty_store,
            |(_, project, _folder)| project.duplicates(None).unwrap(),
            BatchSize::PerIteration,
        )
    });
}
