//! A folder to run the binary in.

use serde_json::Value;
use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    time::{Duration, SystemTime},
};

pub type Row = BTreeMap<String, String>;

pub struct Shop(tempfile::TempDir);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn table(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The given columns of each row, joined by spaces.
pub fn columns(rows: &[Row], names: &[&str]) -> Vec<String> {
    rows.iter()
        .map(|row| names.iter().map(|name| row[*name].as_str()).collect::<Vec<_>>().join(" ").trim_end().to_owned())
        .collect()
}

/// A seeded property test that leaves no files behind.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

impl Shop {
    pub fn new() -> Shop {
        Shop(tempfile::tempdir().unwrap())
    }

    pub fn with_catalog(csv: &str) -> Shop {
        let shop = Shop::new();
        shop.write("catalog.csv", csv).ok("index catalog.csv");
        shop
    }

    /// The demo shop, with its feed recorded as Northline's.
    pub fn demo() -> Shop {
        let shop = Shop::with_catalog(&std::fs::read_to_string(project("data/demo/catalog.csv")).unwrap());
        shop.write("feed.csv", std::fs::read(project("data/demo/feed.csv")).unwrap())
            .ok("match feed.csv --supplier Northline");
        shop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Shop {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn write_table(&self, name: &str, rows: &[Row]) -> &Shop {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(rows[0].keys()).unwrap();
        rows.iter().for_each(|row| writer.write_record(row.values()).unwrap());
        self.write(name, writer.into_inner().unwrap())
    }

    /// Makes a file so many days old.
    pub fn set_age(&self, name: &str, days: i64) -> &Shop {
        let (now, age) = (SystemTime::now(), Duration::from_secs(days.unsigned_abs() * 86_400));
        let file = std::fs::File::options().write(true).open(self.path(name)).unwrap();
        file.set_modified(if days < 0 { now + age } else { now - age }).unwrap();
        self
    }

    /// Records a feed as Acme's.
    #[track_caller]
    pub fn list(&self, feed: &str) {
        self.verdicts(feed, "--supplier Acme");
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skumatch"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(&self.0)
            .env("SKUMATCH_USER", "tester")
            .stdin(Stdio::null());
        command
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running(self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    #[track_caller]
    pub fn expect(&self, code: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "skumatch {arguments}\n{stderr}");
        (stdout, stderr)
    }

    /// Standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.expect(0, arguments).0
    }

    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<Row> {
        table(&self.ok(arguments))
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, because: &str) {
        let message = self.expect(1, arguments).1;
        assert!(message.contains(because), "skumatch {arguments}\n{message}");
    }

    /// Each row of a feed as "status item".
    #[track_caller]
    pub fn verdicts(&self, feed: &str, flags: &str) -> Vec<String> {
        columns(&self.write("feed.csv", feed).rows(&format!("match feed.csv {flags}")), &["status", "catalog_sku"])
    }

    #[track_caller]
    pub fn records(&self, file: &str) -> Vec<Value> {
        self.ok(&format!("inspect {file} --out records.jsonl"));
        self.read("records.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The mapping for a key, as "status item confirmed".
    pub fn mapping(&self, key: &str) -> String {
        let rows: Vec<Row> = self.rows("export mappings").into_iter().filter(|row| row["key"] == key).collect();
        columns(&rows, &["status", "catalog_sku", "confirmed"]).concat()
    }
}

/// A process that ends with its test.
pub struct Running(pub Child);

impl Running {
    pub fn line_with(&mut self, text: &str) -> String {
        self.find_line(text).unwrap()
    }

    /// `None` if it ends without one.
    pub fn find_line(&mut self, text: &str) -> Option<String> {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap).find(|line| line.contains(text))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
