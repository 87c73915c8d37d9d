use crate::LARGE;
use criterion::{BatchSize, Criterion};
use skumatch::{Store, web::Server};
use std::{path::Path, sync::LazyLock};

/// A page with 1,000,000 items and 50,000 rows behind it.
static ADDRESS: LazyLock<String> = LazyLock::new(|| {
    let store = Path::new(env!("CARGO_TARGET_TMPDIR")).join("review.db");
    std::fs::remove_file(&store).ok();
    LARGE.record(&Store::open_or_create(&store).unwrap());
    let server = Server::bind(0, &store, &LARGE.home, "bench").unwrap();
    let address = server.address();
    std::thread::spawn(|| server.run());
    address
});

pub fn page(criterion: &mut Criterion) {
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let at = |path: &str, query: &str| format!("{}&{query}", ADDRESS.replace("/?", &format!("/review/Acme/{path}?")));
    let get = |address: String| client.get(address).call().unwrap().body_mut().read_to_string().unwrap();
    let mut group = criterion.benchmark_group("review");
    group.sample_size(20);
    for (name, path, query) in [
        ("next row", "row", "skip=7"),
        ("filtered row", "row", "status=all&text=ten"),
        ("search", "search", "key=R5&text=koba+tenri+bla"),
    ] {
        group.bench_function(name, |bencher| bencher.iter_batched(|| at(path, query), get, BatchSize::PerIteration));
    }
    let look = || {
        let html = get(at("row", "status=all"));
        let attribute =
            |name: &str| html.split(&format!("data-{name}=\"")).nth(1).unwrap().split('"').next().unwrap().to_owned();
        serde_json::json!({"key": attribute("row"), "stamp": attribute("stamp"), "choice": "accept", "item": attribute("item")})
    };
    group.bench_function("decision", |bencher| {
        bencher.iter_batched(
            look,
            |decision| client.post(at("decide", "")).send_json(decision).unwrap(),
            BatchSize::PerIteration,
        )
    });
}
