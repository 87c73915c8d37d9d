use crate::shop::{Row, Shop, columns, table};

const CATALOG: &str = "sku,name,barcode,category
MUG,Tern Enamel Mug 300ml,7649988000379,Kitchen > Mugs
HOSE,Verdo Garden Hose 20 m,,Garden
RAKE,Verdo Leaf Rake,,Garden
SODA,Fizzwell Ginger Soda 330 ml,,Drinks
LAMP,Glowa Desk Lamp,,Lighting
";

const ACME: &str = "sku,name,ean,price,stock,category
A1,Emaillebecher,7649988000379,3.00,10,Haushalt
A2,Gartenschlauch zwanzig Meter,,8.00,5,Garten
A3,Verdo Leaf Rake,,6.00,2,Garten
A4,Fizzwell Ginger Soda 12 x 330 ml,,9.00,4,Getränke
A5,Delivery charge,,5.00,,
A6,Verdo Pruning Shears,,7.00,9,Garten
";

fn week(shop: &Shop, supplier: &str, feed: &str) -> Vec<Row> {
    shop.write("feed.csv", feed).rows(&format!("match feed.csv --supplier {supplier}"))
}

fn standings(rows: &[Row]) -> Vec<String> {
    columns(rows, &["key", "confirmed", "status", "catalog_sku"])
}

fn decided_shop() -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    week(&shop, "Acme", ACME);
    for decision in ["A2 --accept hose", "A4 --accept SODA --pack 12", "A5 --ignore", "A6 --new"] {
        shop.ok(&format!("decide --supplier Acme {decision}"));
    }
    shop.refuses("approve --supplier Acme", "--yes");
    shop.ok("approve --supplier Acme --yes");
    shop
}

#[test]
fn three_weeks_of_two_suppliers() {
    let shop = decided_shop();
    let settled = [
        "A1 true matched MUG",
        "A2 true matched HOSE",
        "A3 true matched RAKE",
        "A4 true matched SODA",
        "A5 true ignored",
        "A6 true new",
    ];
    assert_eq!(standings(&week(&shop, "acme", ACME)), settled);
    let globex = "sku,name\nA2,Glowa Desk Lamp\nG7,Verdo Garden Hose\n";
    let first = week(&shop, "Globex", globex);
    assert_eq!(standings(&first)[0], "A2 false matched LAMP");
    assert_eq!(week(&shop, "Globex", globex), first);

    // Week two: Acme renames one SKU and reuses another, and the shop deletes its mug.
    shop.write("catalog.csv", CATALOG.replace("MUG,Tern Enamel Mug 300ml,7649988000379,Kitchen > Mugs\n", ""))
        .ok("index catalog.csv");
    let second =
        week(&shop, "Acme", &ACME.replace("A2,", "B2,").replace("Verdo Leaf Rake,,6.00", "Steel Wheelbarrow,,40.00"));
    assert_eq!(
        standings(&second)[..4],
        ["A1 false review", "B2 false review", "A3 false review", "A4 true matched SODA"]
    );
    assert!(second[0]["reason"].contains("left the catalog") && second[2]["reason"].contains("named another product"));
    assert_eq!(second[1]["suggested_sku"], "HOSE");
    assert_eq!(columns(&shop.rows("export offers --supplier Acme"), &["key"]), ["A4"]);
    assert_eq!(
        columns(&shop.rows("changes --supplier Acme"), &["change", "key", "percent"]),
        ["key B2", "name A3", "cost A3 566.7"]
    );
    shop.ok("decide --supplier Acme B2 --accept HOSE");

    // Week three: the index is gone, the mug is back under another SKU, and the shop has added the shears.
    std::fs::remove_dir_all(shop.path("index")).unwrap();
    shop.write("catalog.csv", CATALOG.replace("MUG,", "MUG-2,") + "SHEARS,Verdo Pruning Shears,,Garden\n")
        .ok("index catalog.csv");
    let third = standings(&week(&shop, "Acme", &ACME.replace("A2,", "B2,")));
    assert_eq!(
        third,
        [
            "A1 true matched MUG-2",
            "B2 true matched HOSE",
            settled[2],
            settled[3],
            settled[4],
            "A6 false matched SHEARS"
        ]
    );
}

#[test]
fn a_rejected_item_is_never_offered_again_and_undo_takes_anything_back() {
    let shop = decided_shop();
    shop.ok("decide --supplier Acme A3 --reject RAKE");
    let row = &week(&shop, "Acme", ACME)[2];
    assert_eq!([&row["status"], &row["catalog_sku"], &row["suggested_sku"]], ["review", "", ""]);
    shop.ok("undo");
    assert_eq!(shop.mapping("A3"), "matched RAKE true");
    shop.ok("undo --supplier Acme --row A3");
    assert_eq!([shop.mapping("A1"), shop.mapping("A3")], ["matched MUG true", "matched RAKE false"]);
    shop.ok("undo 5");
    assert_eq!(shop.mapping("A1"), "matched MUG false");
    shop.refuses("undo 5", "nothing left");
    assert_eq!(columns(&shop.rows("history"), &["by", "summary"]).last().unwrap(), "tester accepted A2 as HOSE");
}

#[test]
fn a_renamed_row_keeps_its_pack_and_what_was_ruled_out() {
    let shop = decided_shop();
    shop.ok("decide --supplier Acme A3 --reject RAKE");
    let renamed = standings(&week(&shop, "Acme", &ACME.replace("\nA", "\nB")));
    assert_eq!(renamed[2..], ["B3 false review", "B4 false review", "B5 true ignored", "B6 true new"]);
    shop.ok("decide --supplier Acme B4 --accept SODA");
    assert_eq!(columns(&shop.rows("export offers"), &["key", "pack"]), ["B4 12"]);
}

#[test]
fn a_row_that_comes_to_contradict_its_item_returns_to_review() {
    let shop = Shop::with_catalog(CATALOG);
    week(&shop, "Acme", "sku,name\nS,Fizzwell Soda 330 ml\n");
    shop.ok("decide --supplier Acme S --accept SODA");
    assert_eq!(standings(&week(&shop, "Acme", "sku,name\nS,Fizzwell Ginger Soda 330 ml\n")), ["S true matched SODA"]);
    assert_eq!(standings(&week(&shop, "Acme", "sku,name\nS,Fizzwell Lemon Soda 330 ml\n")), ["S false review"]);
}

#[test]
fn two_rows_with_one_sku_keep_their_own_decisions() {
    let shop = decided_shop();
    let (result, warnings) = shop
        .write("feed.csv", format!("{ACME}A2,Snow Shovel,,9.00,1,Garten\n"))
        .expect(0, "match feed.csv --supplier Acme");
    let rows = table(&result);
    assert!(warnings.contains("on more than one row (A2)") && rows[1]["key"] != rows[6]["key"]);
    assert_eq!([&rows[1]["catalog_sku"], &rows[6]["catalog_sku"]], ["HOSE", ""]);
    shop.refuses("decide --supplier Acme A2 --new", "2 rows have the SKU");
    shop.ok(&format!("decide --supplier Acme {} --new", rows[6]["key"]));
}

#[test]
fn an_implausible_list_needs_the_users_say() {
    let shop = decided_shop();
    shop.write("few.csv", ACME.lines().take(2).collect::<Vec<_>>().join("\n"))
        .refuses("match few.csv --supplier Acme", "lacks 5 of the 6 rows");
    shop.write("dear.csv", ACME.replace(".00", "00")).refuses("match dear.csv --supplier Acme", "fiftyfold");
    assert_eq!(shop.rows("export offers").len(), 4);
    shop.ok("match few.csv --supplier Acme --force");
    assert_eq!((shop.rows("export offers").len(), shop.mapping("A2")), (1, "absent HOSE true".to_owned()));
}

#[test]
fn how_a_suppliers_file_is_read_is_remembered() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("odd.csv", "Wat;Nummer\nGlowa Desk Lamp;1\n")
        .ok("match odd.csv --supplier Odd --column name=Wat --column sku=Nummer");
    assert_eq!(standings(&shop.rows("match odd.csv --supplier Odd")), ["1 false matched LAMP"]);
}

#[test]
fn decisions_come_back_from_an_edited_result_all_or_none() {
    let shop = Shop::with_catalog(CATALOG);
    let edit = |decisions: [&str; 6]| {
        let rows = week(&shop, "Acme", ACME);
        let mut writer = csv::WriterBuilder::new().delimiter(b';').from_path(shop.path("edited.csv")).unwrap();
        writer.write_record(rows[0].keys()).unwrap();
        for (mut row, decision) in rows.into_iter().zip(decisions) {
            row.insert("decision".into(), decision.into());
            writer.write_record(row.values()).unwrap();
        }
    };
    edit(["Yes", "NOPE", "", "", "ignore", "new"]);
    shop.refuses("decide --supplier Acme --from edited.csv", "row 3: the catalog has no item \"NOPE\"");
    assert!(shop.rows("history").is_empty());
    edit(["Yes", "hose", "", "", "ignore", "new"]);
    shop.refuses("decide --supplier Acne --from edited.csv", "no supplier");
    shop.ok("decide --supplier Acme --from edited.csv");
    assert_eq!(
        ["A1", "A2", "A3", "A5"].map(|key| shop.mapping(key)),
        ["matched MUG true", "matched HOSE true", "matched RAKE false", "ignored  true"]
    );
}

#[test]
fn an_old_mapping_table_can_come_before_the_first_list() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("old.csv", "Supplier SKU,Our SKU,Pack\nA2,HOSE,\nA4,SODA,12\n")
        .ok("decide --supplier Acme --from old.csv");
    week(&shop, "Acme", ACME);
    assert_eq!(columns(&shop.rows("export offers"), &["catalog_sku", "unit_cost"]), ["HOSE 8.00", "SODA 0.75"]);
}
