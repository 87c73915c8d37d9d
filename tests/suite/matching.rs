use crate::shop::{Shop, columns, table};
use serde_json::Value;
use skumatch::{Index, Matcher, Record};

const CATALOG: &str = "sku,name,barcode,brand
77,Tern Enamel Camping Mug 300ml,7649988000379,
HOSE-20,Verdo Garden Hose 20 m,7649988000744,
HOSE-30,Verdo Garden Hose 30 m,7649988000744,
PEN-A,Gel Pen Blue,,Inko
PEN-B,Gel Pen Blue,,Scriba
TEA,有机绿茶礼盒 250克,0000000000000,
BLANK,,,
";

#[test]
fn a_sku_settles_a_row_only_if_something_agrees() {
    let shop = Shop::with_catalog(CATALOG);
    let feed = "sku,name\n hose-20 ,Verdo hose for the garden 20m\n77,Cordless Angle Grinder\n";
    assert_eq!(shop.verdicts(feed, ""), ["matched HOSE-20", "new"]);
    assert_eq!(shop.verdicts(feed, "--shared-skus"), ["matched HOSE-20", "matched 77"]);
    assert_eq!(shop.verdicts("sku,name\nHOSE-20,Verdo Garden Hose 50 m\n", "--shared-skus"), ["review"]);
}

#[test]
fn a_barcode_crosses_languages_but_not_sizes_ties_or_other_identifiers() {
    let feed = "sku,name,ean
A,Emaillebecher,7649988000379
B,Tern Enamel Camping Mug 500ml,7649988000379
C,Gartenschlauch,7649988000744
PEN-A,Emaillebecher,7649988000379
E,Tern Enamel Camping Mug 300ml,7649988001116
F,Snow Shovel,0000000000000
";
    assert_eq!(
        Shop::with_catalog(CATALOG).verdicts(feed, ""),
        ["matched 77", "review", "review", "review", "review", "new"]
    );
}

#[test]
fn a_barcode_that_fills_a_column_is_no_evidence() {
    let names = ["Snow Shovel", "Bird Feeder", "Kayak Paddle", "Wool Blanket", "Tern Enamel Camping Mug 300ml"];
    let list = names
        .iter()
        .zip(1..)
        .fold("sku,name,ean\n".to_owned(), |list, (name, sku)| list + &format!("F{sku},{name},7649988000379\n"));
    assert_eq!(Shop::with_catalog(CATALOG).verdicts(&list, ""), ["new", "new", "new", "new", "matched 77"]);

    let shop = Shop::with_catalog(&list);
    assert_eq!(shop.verdicts("name,ean\nBird Feeder,7649988000379\n", ""), ["matched F2"]);
    assert!(shop.rows("duplicates").is_empty());

    let records = names.map(|name| Record { barcode: "7649988000379".into(), ..Record::named(name) });
    let folder = tempfile::tempdir().unwrap();
    let verdicts = Matcher::new(&Index::create(&folder, &records).unwrap()).match_rows(&records[1..2]);
    assert_eq!(verdicts[0].item().map(|item| item.name.as_str()), Some("Bird Feeder"));
}

#[test]
fn equal_names_tie_unless_a_column_decides_and_empty_never_equals_empty() {
    let feed = "sku,name,brand\nA,GEL PEN (blue),\nB,Gel Pen Blue,Scriba\nC,,\nD,有机绿茶礼盒0.25kg,\n";
    assert_eq!(
        Shop::with_catalog(CATALOG).verdicts(feed, ""),
        ["review", "matched PEN-B", "incomplete", "matched TEA"]
    );
}

#[test]
fn a_vague_row_is_incomplete_and_not_new() {
    let shop = Shop::with_catalog(
        "sku,name\n1,Arvo W700 Washing Machine 7 kg\n2,Belmo Eco 9 Washing Machine White\n3,Arvo Dryer D2\n",
    );
    assert_eq!(shop.verdicts("name\nwashing machine\n", ""), ["incomplete"]);
}

#[test]
fn a_price_far_from_the_suppliers_usual_ratio_sends_an_equal_name_to_review() {
    let names = ["Almonds", "Cashews", "Walnuts", "Pecans", "Raisins", "Dates", "Figs", "Prunes"];
    let list = |price: &dyn Fn(usize) -> usize| {
        names.iter().enumerate().fold("sku,name,price\n".to_owned(), |list, (at, name)| {
            list + &format!("{},Grove {name},{}\n", price(0) + at, price(at))
        })
    };
    let verdicts =
        Shop::with_catalog(&list(&|at| 100 + at)).verdicts(&list(&|at| if at == 7 { 300 } else { 60 + at }), "");
    assert_eq!((verdicts[0].as_str(), verdicts[7].as_str()), ("matched 100", "review"));
}

#[test]
fn results_do_not_depend_on_threads_or_the_order_of_rows_and_items() {
    // More rows than a batch and more items than a chunk, with siblings, ties, habits and new products.
    let [makers, woods, things] = [
        "Arvo Belmo Corda Dormo Elka Ferro Gusto Holm Inko Jarl Kiri Lumo",
        "oak ash birch cedar maple teak walnut pine alder beech",
        "stool shelf tray bench ladder frame crate easel bowl spoon",
    ]
    .map(|words| words.split(' ').collect::<Vec<_>>());
    let (mut catalog, mut feed) = ("sku,name,price\n".to_owned(), "sku,name,price\n".to_owned());
    for at in 0..6000 {
        let (maker, wood, thing, size) = (makers[at % 12], woods[at / 12 % 10], things[at / 120 % 10], 20 + at / 1200);
        if at % 7 != 0 {
            catalog += &format!("I{at},{maker} solid {wood} {thing} {size} cm,{}\n", 10 + at % 50);
        }
        if at % 5 == 0 {
            let end = [format!("{size}cm"), format!("{size} cm import"), String::new()];
            feed += &format!(
                "R{at},{thing} {} {maker} {},{}\n",
                &wood[..3 + at % 2 * (wood.len() - 3)],
                end[at % 3],
                6 + at % 50
            );
        }
    }
    let shop = Shop::new();
    shop.write("catalog.csv", catalog).write("feed.csv", feed);
    let results = |threads: &str| {
        let output = shop
            .command(&format!("match feed.csv --catalog catalog.csv --index index-{threads} --format jsonl"))
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap();
        let mut lines: Vec<String> = String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| line.split_once(',').unwrap().1.to_owned())
            .collect();
        lines.sort();
        lines
    };
    let before = results("1");
    for file in ["feed.csv", "catalog.csv"] {
        let text = shop.read(file);
        shop.write(
            file,
            text.lines()
                .take(1)
                .chain(text.lines().skip(1).collect::<Vec<_>>().into_iter().rev())
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    assert_eq!(before.len(), 1200);
    assert_eq!(results("5"), before);
}

#[test]
fn a_result_keeps_guesses_apart_and_the_suppliers_columns_as_text() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("feed.csv", "sku,name,Note\n007,Verdo Garden Hose,=1+1\n").ok("match feed.csv --out result.csv");
    let row = &table(&shop.read("result.csv"))[0];
    assert_eq!((row["catalog_sku"].as_str(), &row["suggested_sku"][..4], row["Note"].as_str()), ("", "HOSE", "'=1+1"));

    shop.ok("match feed.csv --out result.jsonl");
    let line: Value = serde_json::from_str(&shop.read("result.jsonl")).unwrap();
    assert_eq!(
        (&line["row"], &line["status"], &line["columns"]["Note"]),
        (&2.into(), &"review".into(), &"=1+1".into())
    );

    shop.ok("match feed.csv --out result.xlsx");
    assert_eq!(shop.records("result.xlsx")[0]["sku"], "007");
}

#[test]
fn an_input_is_never_overwritten_and_nothing_is_stored_without_a_supplier() {
    let shop = Shop::with_catalog(CATALOG);
    shop.verdicts("name\nGel Pen\n", "");
    shop.refuses("match feed.csv --out ./feed.csv", "would be overwritten");
    shop.refuses("match feed.csv --catalog catalog.csv --out catalog.csv", "would be overwritten");
    shop.refuses("match feed.csv --out result.pdf", ".csv, .jsonl or .xlsx");
    shop.expect(2, "match feed.csv --matched-from 7");
    assert!(!shop.path("skumatch.db").exists());
}

#[test]
fn reasons_and_search_name_the_deciding_evidence() {
    let shop = Shop::with_catalog("sku,name\nP,Orbit Z9 Phone 256 GB Black\nQ,Чай Кедровый чёрный 100 г\n");
    let reasons = columns(
        &shop
            .write("feed.csv", "name\nOrbit Z9 Phone 512 GB Black\nЧай Кедровый зелёный 100 г\n")
            .rows("match feed.csv"),
        &["reason"],
    );
    assert!(
        reasons[0].ends_with("512 GB, but the item is 256 GB")
            && reasons[1].ends_with("зелёный, but the item is чёрный"),
        "{reasons:?}"
    );
    let shown = shop.ok("search Orbit Z9 512GB --all");
    assert!(
        shown.contains("veto: 512GB, but the item is 256 GB") && shown.contains("quantity conflict = 1.00"),
        "{shown}"
    );
    assert!(shop.ok("search q").starts_with("matched: same SKU"));
}

#[test]
fn bench_times_every_stage() {
    let stages: Vec<String> =
        Shop::demo().ok("bench feed.csv").lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(stages, ["reading", "analysis", "candidates", "ranking", "verdicts", "writing", "total"]);
}
