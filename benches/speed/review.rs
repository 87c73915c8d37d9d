use crate::{LARGE, record};
use criterion::{BatchSize, Criterion};
use skumatch::web::Server;
use std::{path::Path, sync::LazyLock};

/// A page with 1,000,000 items and 50,000 rows behind it.
static ADDRESS: LazyLock<String> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("review");
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir(&folder).unwrap();
    let project = LARGE.project(&folder);
    record(&project, &folder);
    let server = Server::bind(project, 0, "bench").unwrap();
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
            |name: &str, nth| html.split(&format!("data-{name}=\"")).nth(nth).unwrap().split('"').next().unwrap();
        serde_json::json!({"key": attribute("row", 1), "fingerprint": attribute("fingerprint", 1), "choice": "accept",
                           "item": attribute("item", 1), "itemFingerprint": attribute("fingerprint", 2)})
    };
    group.bench_function("decision", |bencher| {
        bencher.iter_batched(
            look,
            |decision| client.post(at("decide", "")).send_json(decision).unwrap(),
            BatchSize::PerIteration,
        )
    });
}
