use crate::shop::{Shop, columns};

const CATALOG: &str = "sku,name\nA,Slate Coaster\nB,Cork Trivet\nC,Brass Hook\nD,Linen Napkin\n";

#[test]
fn reports_what_changed_and_skips_an_unchanged_catalog() {
    let shop = Shop::with_catalog(CATALOG);
    assert!(shop.expect(0, "index catalog.csv").1.contains("unchanged"));
    shop.write("catalog.csv", CATALOG.replace("D,", "E,").replace("Brass", "Iron"));
    assert!(shop.expect(0, "index catalog.csv").1.contains("4 items: 1 added, 1 changed, 1 removed"));
}

#[test]
fn a_filtered_or_bad_catalog_leaves_the_old_index() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("few.csv", "sku,name\nA,Slate Coaster\n").refuses("index few.csv", "lacks 3 of the 4");
    shop.write("bad.csv", "sku,name\nA,\"Slate\n").refuses("index bad.csv", "never closed");
    assert_eq!(shop.verdicts("name\nCork Trivet\n", ""), ["matched B"]);
    shop.ok("index few.csv --replace");
    assert_eq!(shop.verdicts("name\nCork Trivet\n", ""), ["new"]);
}

#[test]
fn a_catalog_whose_items_only_got_other_ids_lacks_none() {
    let shop = Shop::with_catalog(CATALOG);
    let export = |names: [&str; 3]| format!("id,sku,name\n1,A,{}\n2,B,{}\n3,C,{}\n", names[0], names[1], names[2]);
    shop.write("other.csv", export(["Slate Coaster", "Kayak", "Paddle"]))
        .refuses("index other.csv", "lacks 3 of the 4");
    shop.write("same.csv", export(["Slate Coaster", "Cork Trivet", "Brass Hook"])).ok("index same.csv");
}

#[test]
fn several_files_make_one_catalog() {
    let shop = Shop::new();
    shop.write("one.csv", CATALOG)
        .write("two.csv", "Artikelnummer;Bezeichnung\nZ;Oak Shelf\n")
        .ok("index one.csv two.csv");
    assert_eq!(shop.verdicts("name\nOak Shelf\nBrass Hook\n", ""), ["matched Z", "matched C"]);
}

#[test]
fn never_deletes_a_file_that_it_did_not_create() {
    let shop = Shop::with_catalog(CATALOG);
    let build = shop.path("index").read_dir().unwrap().flatten().find(|entry| entry.path().is_dir()).unwrap().path();
    let inside = format!("index/{}/notes.txt", build.file_name().unwrap().display());
    shop.write("index/meta.json", "mine")
        .write(&inside, "mine")
        .write("catalog.csv", format!("{CATALOG}E,Tin Cup\n"))
        .ok("index catalog.csv");
    assert_eq!([shop.read("index/meta.json"), shop.read(&inside)], ["mine", "mine"]);
    assert_eq!(build.read_dir().unwrap().count(), 1);
}

#[test]
fn an_open_index_outlives_its_replacement() {
    let shop = Shop::with_catalog(CATALOG);
    let index = skumatch::Index::open(shop.path("index")).unwrap();
    shop.write("other.csv", "sku,name\nX,Kayak\n").ok("index other.csv --replace");
    let verdicts = skumatch::Matcher::new(&index).match_rows(&[skumatch::Record::named("brass hook")]);
    assert_eq!(verdicts[0].item().unwrap().sku, "C");
}

#[test]
fn an_unusable_index_whose_catalog_is_gone_says_how_to_build_it() {
    Shop::new().refuses("search hook", "skumatch index CATALOG");
    let shop = Shop::with_catalog(CATALOG);
    std::fs::rename(shop.path("catalog.csv"), shop.path("moved.csv")).unwrap();
    let manifest = shop.read("index/skumatch-index.json");
    shop.write("index/skumatch-index.json", manifest.replace("\"version\": \"", "\"version\": \"0."))
        .refuses("search hook", "another version");
    shop.write("index/skumatch-index.json", manifest.replace("\"items\": 4", "\"items\": 3"))
        .refuses("search hook", "damaged");
    shop.ok("index moved.csv");
    assert!(shop.ok("search brass hook").starts_with("matched"));
}

#[test]
fn finds_duplicates_without_chaining_and_remembers_those_that_are_not() {
    let shop = Shop::with_catalog(
        "sku,name,barcode
A1,Tern Camping Mug,7649988000379
A2,Emaillebecher,7649988000379
B1,Verdo Garden Hose 20 m,
B2,VERDO garden hose 2000cm,
B3,\"Garden Hose, 20 m - Verdo\",
B4,Verdo Garden Hose 30 m,
C1,Alto Wall Clock Red,
C2,Alto Wall Clock,
C3,Alto Wall Clock Blue,
D1,Brass Hook,7649988000744
D2,Brass Hook,7649988001116
",
    );
    let groups = || {
        let mut lines = columns(&shop.rows("duplicates"), &["group", "sku"]);
        lines.sort();
        lines
    };
    assert_eq!(groups(), ["1 A1", "1 A2", "2 B1", "2 B2", "2 B3"]);
    assert_eq!(shop.rows("duplicates catalog.csv").len(), 5);
    shop.ok("duplicates --not A1 A2");
    assert_eq!(groups(), ["1 B1", "1 B2", "1 B3"]);
    shop.ok("undo");
    assert_eq!(groups().len(), 5);
}
