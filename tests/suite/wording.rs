//! Words that only one side has, cases of an item, and what a supplier's wording teaches.

use crate::shop::{Shop, project, table};
use skumatch::{
    Index, Matcher, Record, Status, Verdict,
    product::{Terms, UnitOfSale, Veto},
};

fn verdicts(items: &[impl AsRef<str>], rows: &[Record]) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    let items: Vec<Record> = items.iter().map(|name| Record::named(name.as_ref())).collect();
    Matcher::new(&Index::create(&folder, &items).unwrap()).match_rows(rows)
}

/// The pairs are model-labelled. Each is matched in one list with the others, and alone.
#[test]
fn a_leftover_word_needs_a_reason_and_a_case_is_no_single() {
    let pairs = table(&std::fs::read_to_string(project("tests/fixtures/pairs.csv")).unwrap());
    let [items, rows] =
        ["item", "row"].map(|side| pairs.iter().map(|pair| Record::named(&pair[side])).collect::<Vec<_>>());
    let folder = tempfile::tempdir().unwrap();
    let index = Index::create(&folder, &items).unwrap();
    let matcher = Matcher::new(&index);
    let alone = rows.chunks(1).flat_map(|row| matcher.match_rows(row));
    let mut wrong = Vec::new();
    for (pair, verdict) in pairs.iter().cycle().zip(matcher.match_rows(&rows).into_iter().chain(alone)) {
        let best = verdict.candidates.first().filter(|best| best.name == pair["item"]);
        let is_right = best.is_some_and(|best| match pair["expect"].as_str() {
            "different" => {
                verdict.status != Status::Matched && (verdict.status == Status::New || !verdict.vetoes.is_empty())
            }
            "same" => verdict.status == Status::Matched,
            "unvetoed" => best.score > 0.75 && verdict.vetoes.is_empty(),
            "found" => verdict.status != Status::New,
            case => verdict.status == Status::Review && verdict.pack == case["case ".len()..].parse().ok(),
        });
        wrong.extend(
            (!is_right)
                .then(|| format!("{pair:?}: {} {:?} {}", verdict.status, best.map(|best| best.score), verdict.reason)),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_case_that_columns_state_is_matched_as_usual() {
    let case = |name: &str, count: u32| {
        let terms = Terms { unit_of_sale: Some(UnitOfSale::Case(count.try_into().unwrap())), ..Terms::default() };
        Record { terms, ..Record::named(name) }
    };
    let rows = [
        case("Tindra Wick Trimmer", 12),
        case("Tindra Wick Trimmer CS/12", 12),
        case("Tindra Wick Trimmer 6 pack", 12),
    ];
    let found: Vec<_> =
        verdicts(&["Tindra Wick Trimmer"], &rows).iter().map(|verdict| (verdict.status, verdict.pack)).collect();
    assert_eq!(found, [(Status::Matched, None), (Status::Matched, None), (Status::Review, Some(6))]);
}

#[test]
fn siblings_that_a_row_fits_equally_score_equally() {
    let items = ["Loom Canvas Smock Sand M", "Loom Canvas Smock Sand L", "Loom Canvas Tote"];
    // The second row takes one of the siblings, which says nothing about the first.
    let verdict = verdicts(&items, &["Loom Canvas Smock Sand", items[1]].map(Record::named)).remove(0);
    let [first, second] = [0, 1].map(|at| verdict.candidates[at].score);
    assert!(verdict.status == Status::Review && first == second && first <= 0.5, "{verdict:?}");
}

#[test]
fn an_equal_name_in_doubt_comes_with_other_candidates() {
    let shop = Shop::with_catalog("sku,name,barcode\nA,Birch Bread Bin,7649988000379\nB,Birch Bread Bin Large,\n");
    let line = shop.write("feed.csv", "name,ean\nBirch Bread Bin,7649988000744\n").ok("match feed.csv --format jsonl");
    let row: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!([&row["status"], &row["candidates"][0]["sku"], &row["candidates"][1]["sku"]], ["review", "A", "B"]);
}

const CODES: [&str; 2] = ["7649988000379", "7649988000744"];

fn coded(name: &str, barcode: &str) -> Record {
    Record { barcode: barcode.to_owned(), ..Record::named(name) }
}

fn verdicts_among(items: &[Record], rows: &[Record]) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    Matcher::new(&Index::create(&folder, items).unwrap()).match_rows(rows)
}

#[test]
fn a_word_added_to_copied_titles_needs_one_proof() {
    let things = ["Ladle", "Whisk", "Grater", "Peeler", "Sieve", "Spatula", "Corkscrew", "Funnel", "Tongs", "Masher"];
    let mut items = things.map(|thing| Record::named(format!("Kuchar Chrome Steel {thing}")));
    let mut rows = items.each_ref().map(|item| Record::named(format!("{} boxed", item.name)));
    let is_held = |verdict: &Verdict| verdict.status == Status::Review && verdict.vetoes == [Veto::Word];
    assert!(verdicts_among(&items, &rows).iter().all(is_held));
    (items[0].barcode, rows[0].barcode) = (CODES[0].to_owned(), CODES[0].to_owned());
    assert!(verdicts_among(&items, &rows).iter().all(|verdict| verdict.status == Status::Matched));
}

#[test]
fn another_barcode_makes_a_row_new_unless_its_title_is_all_but_the_items() {
    let items = [coded("Brisa Rosemary Mint Body Wash 300 ml", CODES[0]), Record::named("Oak Tray")];
    let status = |name, barcode| verdicts_among(&items, &[coded(name, barcode)])[0].status;
    assert_eq!(status("Brisa Rosemary Mint Body Scrub 300 ml", ""), Status::Review);
    assert_eq!(status("Brisa Rosemary Mint Body Scrub 300 ml", CODES[1]), Status::New);
    assert_eq!(status("Body Wash 300ml Brisa Rosemary Mint", CODES[1]), Status::Review);
}

#[test]
fn an_equal_barcode_yields_only_to_another_product() {
    use Status::{Matched, Review};
    for (item, row, expected) in [
        ("Moka Sur Capsulas Intenso 52g", "Moka Sur Intenso 10caps 52g", (Matched, None)),
        ("Dolven Forte 400 mg box of 30", "Dolven Forte 400mg", (Matched, None)),
        ("Alpa Liver Pate 0.4 kg", "Alpa Liver Pate 4x100g", (Matched, None)),
        ("Nuvia Cocoa Cream 350 ml", "Nuvia Cocoa Cream 350 g", (Matched, None)),
        ("Festa Paper Plates 22 cm", "Festa Paper Plates 9in", (Matched, None)),
        ("Kelvo Ceramic Mini Bowls Glazed Ovenproof", "KELVO RAMEKINS STONEWARE", (Matched, None)),
        ("Kelvo Ceramic Bowl", "Kelvo Ceramic Bowl Mini", (Review, None)),
        ("Alpa Liver Pate 100 g", "Alpa Liver Pate 4x100g", (Review, Some(4))),
        ("Alpa Cola 6 x 330 ml", "Alpa Cola 330 ml", (Review, None)),
        ("Nuvia Cocoa Cream 350 ml", "Nuvia Cocoa Cream 250 ml", (Review, None)),
    ] {
        let verdict = verdicts_among(&[coded(item, CODES[0])], &[coded(row, CODES[0])]).remove(0);
        assert_eq!((verdict.status, verdict.pack), expected, "{row}: {}", verdict.reason);
    }
}
