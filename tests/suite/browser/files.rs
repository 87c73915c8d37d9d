//! Files that are dropped on the page.

use super::Visit;
use crate::shop::{Shop, columns};

const CATALOG: &str =
    "sku,name,price\nPEG,Ridge Tent Peg,2.00\nPOLE,Ridge Tarp Pole,20.00\nPOT,Ember Billy Pot,16.00\n";
const LIST: &str = "sku,name,cost,stock\n1,Ridge Tent Peg,1,4\n2,Ridge Tarp Pole,10,4\n3,Ember Billy Pot,8,4\n";
const INVENTORY: &str = "Handle,Title,Option1 Name,Option1 Value,SKU,Location,Incoming (not editable),\
Unavailable (not editable),Committed (not editable),Available (not editable),On hand (current),On hand (new)
peg,Ridge Tent Peg,Title,Default Title,PEG,Shop,0,0,0,5,5,\n";

fn with_list() -> Visit {
    let shop = Shop::with_catalog(CATALOG);
    shop.list(LIST);
    Visit::to(shop, "/files")
}

impl Visit {
    fn upload_of_acme(&self, kind: &str, name: &str, content: impl AsRef<[u8]>) {
        self.open("/files");
        self.browser.fill("[name=supplier]", "Acme");
        self.browser.click(&format!("#list [value={kind}]"));
        self.upload("#list", name, content);
    }
}

#[test]
#[ignore = "needs a browser"]
fn only_changes_stays_ticked_while_a_column_is_corrected() {
    let visit = with_list();
    visit.upload_of_acme("list", "desktop/changes.csv", "sku,name,Gold\n1,Ridge Tent Peg,1.10\n");
    visit.browser.click("#partial");
    visit.browser.click("[data-header=Gold] [value=cost]");
    visit.take();
    assert_eq!(visit.shop.rows("export mappings").len(), 3);
}

#[test]
#[ignore = "needs a browser"]
fn a_remembered_sheet_or_encoding_is_shown_and_can_be_unchosen() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (sheet, name) in [("Tents", "Ridge Tent Peg"), ("Cooking", "Ember Billy Pot")] {
        let sheet = workbook.add_worksheet().set_name(sheet).unwrap();
        sheet.write_row(0, 0, ["sku", "name", "cost"]).unwrap().write_row(1, 0, [&name[..5], name, "1"]).unwrap();
    }
    let (shop, bytes) = (Shop::with_catalog(CATALOG), workbook.save_to_buffer().unwrap());
    shop.write("a.xlsx", &bytes).ok("match a.xlsx --supplier Acme --sheet Tents --encoding windows-1250");
    let visit = Visit::to(shop, "/files");
    visit.upload_of_acme("list", "desktop/b.xlsx", bytes);
    assert_eq!(["[name=sheet]", "[name=encoding]"].map(|field| visit.browser.value(field)), ["Tents", "windows-1250"]);
    visit.browser.click("[name=sheet] [value='']");
    visit.take();
    assert_eq!(visit.shop.rows("export mappings").len(), 2);
}

#[test]
#[ignore = "needs a browser"]
fn the_catalog_and_the_inventory_are_not_taken_for_each_other() {
    let visit = with_list();
    visit.upload("#catalog", "desktop/inventory.csv", INVENTORY);
    assert!(visit.browser.text(".failure").contains("inventory export") && visit.browser.has("#take:disabled"));
    visit.open("/files");
    visit.browser.click("#catalog [value=inventory]");
    visit.upload("#catalog", "desktop/products.csv", CATALOG);
    assert!(visit.browser.text(".failure").contains("not Shopify's inventory") && visit.browser.has("#take:disabled"));
}

#[test]
#[ignore = "needs a browser"]
fn an_uploaded_export_counts_until_the_settings_name_a_newer_one() {
    let visit = with_list();
    let (shop, settings) = (&visit.shop, "[shop]\ncatalog = 'shop-*.csv'\n");
    shop.write("skumatch.toml", settings).write("shop-1.csv", CATALOG).set_age("shop-1.csv", 2);
    visit.upload("#catalog", "desktop/export.csv", format!("{CATALOG}MAP,Fell Map Case,9\n"));
    visit.take();
    shop.ok("run");
    assert!(shop.read("skumatch.toml") == settings && shop.ok("search 'Fell Map Case'").contains("MAP"));
    shop.write("shop-2.csv", format!("{CATALOG}CUP,Tin Cup,3\n")).ok("run");
    assert!(shop.ok("search 'Tin Cup'").contains("CUP"));
}

#[test]
#[ignore = "needs a browser"]
fn a_stock_file_is_reported_and_listed_as_one() {
    let visit = with_list();
    visit.upload_of_acme("stock", "desktop/no-stock.csv", "sku,name,cost\n1,Ridge Tent Peg,1\n");
    assert!(visit.browser.text(".failure").contains("no column is read as that"));
    visit.upload_of_acme("stock", "desktop/counts.csv", "sku,stock\n1,3\n2,4\n3,4\n9,1\n");
    visit.take();
    visit.expect_notice("4 lines, of which 3 name a row");
    visit.open("/files");
    assert!(visit.browser.text(".recent tbody tr").starts_with("counts.csv\tstock"));
}

#[test]
#[ignore = "needs a browser"]
fn lists_wait_for_the_export_and_for_each_other() {
    let visit = Visit::to(Shop::new(), "/files");
    let Visit { browser, shop, .. } = &visit;
    shop.write("list.csv", LIST).write("counts.csv", "sku,stock\n1,3\n2,4\n3,4\n");
    browser.fill("[name=supplier]", "Acme");
    browser.fill(
        "#list [type=file]",
        &["list.csv", "counts.csv"].map(|name| shop.path(name).display().to_string()).join("\n"),
    );
    browser.click("#export-first");
    assert!(browser.text("#waiting").contains("list.csv counts.csv"));
    visit.upload("#catalog", "export.csv", CATALOG);
    for name in ["export.csv", "list.csv"] {
        browser.wait_until(&format!("document.title.startsWith('{name}')"));
        browser.click("#take");
    }
    browser.wait_until("document.title.startsWith('counts.csv')");
    visit.take();
    shop.ok("approve --supplier Acme --yes");
    assert_eq!(columns(&shop.rows("export offers"), &["unit_cost", "stock"])[0], "1 3");
}

#[test]
#[ignore = "needs a browser"]
fn the_drafts_say_what_they_leave_out() {
    let shop = Shop::with_catalog(CATALOG);
    shop.list("sku,name,rrp,brand\nPEG,Wool Picnic Blanket,30,Fell\n2,Brass Compass,,Nord\n");
    shop.ok("decide --supplier Acme PEG --new");
    let visit = Visit::to(shop, "/drafts/Acme");
    let notes = visit.browser.text("#results");
    assert!(notes.contains("PEG is taken") && notes.contains("1 of them has no selling price"), "{notes}");
    visit.browser.click("[name=marked]");
    let address = visit.browser.script("document.querySelector('#download').getAttribute('href')");
    let import = visit.page.get(address.as_str().unwrap());
    assert!(import.contains("Picnic Blanket") && !import.contains("Compass"));
}

#[test]
#[ignore = "needs a browser"]
fn a_category_is_unmapped_and_one_member_leaves_its_group() {
    let shop = Shop::demo();
    shop.write("catalog.csv", shop.read("catalog.csv") + "BRD-3,Oak Serving Board 40 x 20 cm\n")
        .ok("index catalog.csv");
    shop.ok("categories --supplier Northline --map Textiles L");
    let visit = Visit::to(shop, "/categories/Northline");
    visit.browser.fill("[data-theirs=Textiles]", "\u{e003}\u{e007}");
    assert!(columns(&visit.shop.rows("categories"), &["category", "mapped_to"]).contains(&"Textiles".to_owned()));
    visit.open("/duplicates");
    visit.browser.click("[aria-label='BRD-3 is another product']");
    assert!(visit.shop.rows("duplicates").len() == 2 && !visit.browser.text(".group").contains("BRD-3"));
}
