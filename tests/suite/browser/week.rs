//! A whole week without a terminal.

use super::Visit;
use crate::{
    page::client,
    shop::{Shop, columns, table},
};

const EXPORT: &str = "ID,Type,SKU,Name,In stock?,Stock,Sale price,Regular price
1,simple,PEG,Ridge Tent Peg,1,5,,2.00
2,simple,POLE,Ridge Tarp Pole,1,5,,20.00
3,simple,POT,Ember Billy Pot,1,5,,16.00
";

const LIST: &str = "sku,name,price,Gold,stock,category
1,Ridge Tent Peg,1.90,1.10,0,Tents
2,Ridge Tarp Pole,19.00,11.00,8,Tents
3,Ember Billy Pot,15.00,12.00,5,Cooking
4,Pallet deposit,9.00,9.00,,Fees
5,Express freight,9.00,9.00,,Fees
";

#[test]
#[ignore = "needs a browser"]
fn from_an_empty_folder_to_a_downloaded_update() {
    let visit = Visit::to(Shop::new(), "/");
    let Visit { browser, shop, page } = &visit;
    browser.click(".steps a");
    visit.upload("#catalog", "desktop/export.csv", EXPORT);
    assert!(
        browser.text("#records").contains("Ridge Tarp Pole") && browser.text("main").contains("WooCommerce export")
    );
    visit.take();

    visit.open("/files");
    browser.fill("[name=supplier]", "Acme");
    visit.upload("#list", "desktop/acme.csv", LIST);
    browser.click("[data-header=Gold] [value=cost]");
    assert!(browser.text("#records").contains("11.00") && visit.fits(1280));
    visit.take();

    browser.click(".tasks a[href*=approve]");
    browser.press("a");
    visit.open("/approve/Acme?status=all&category=Fees");
    browser.click("#tick");
    browser.click("#ignore");
    assert_eq!([shop.mapping("2"), shop.mapping("5")], ["matched POLE true", "ignored  true"]);

    shop.write("skumatch.toml", "# Ours\n[stock]\nupdate = false # not yet\n");
    visit.open("/settings");
    browser.fill("[name='pricing.markup']", "100");
    browser.wait_until("document.querySelector('main').innerText.includes('Tax is missing')");
    browser.fill("[name='pricing.tax']", "0");
    browser.click("summary");
    browser.fill("[name='pricing.rule.0.cost_from']", "10,5");
    browser.fill("[name='pricing.rule.0.round']", ".90");
    browser.wait_until("document.querySelector('#example').textContent.includes('sells for')");
    browser.click("[name='stock.update']");
    browser.click("[data-do=save]");
    let settings = shop.read("skumatch.toml");
    assert!(
        settings.starts_with("# Ours\n[stock]\nupdate = true # not yet\n") && settings.contains("cost_from = 10.5"),
        "{settings}"
    );

    visit.open("/update");
    assert!(
        browser.text("[data-sku=POT]").contains("the price would move by +55.6%")
            && browser.script("document.querySelectorAll('.chart rect').length") == 16
    );
    browser.click("[data-sku=POT] button");
    browser.click("#write");
    browser.wait_until("document.querySelector('#download')");
    let address = browser.script("document.querySelector('#download').pathname");
    let download = client().get(page.at(address.as_str().unwrap())).call().unwrap().body_mut().read_to_vec().unwrap();
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(download)).unwrap();
    let mut cells = |file: &str, column| {
        columns(&table(&std::io::read_to_string(archive.by_name(file).unwrap()).unwrap()), &["SKU", column])
    };
    assert_eq!(cells("update-prices.csv", "Regular price"), ["POLE 22.90", "POT 24.90"]);
    assert_eq!(cells("update-stock.csv", "Stock"), ["PEG 0", "POLE 8"]);
    assert_eq!(cells("rollback-prices.csv", "Regular price"), ["POLE 20.00", "POT 16.00"]);

    // The corrected column is remembered, and any batch can be undone.
    visit.open("/files");
    browser.fill("[name=supplier]", "Acme");
    visit.upload("#list", "desktop/acme-2.csv", LIST.replace("11.00", "11.50"));
    assert!(browser.text("#records").contains("11.50"));
    visit.open("/history");
    browser.click("[aria-label='Undo batch 1']");
    assert_eq!(shop.mapping("2"), "matched POLE false");
    for path in [
        "/",
        "/files",
        "/review/Acme?status=all",
        "/approve/Acme",
        "/categories/Acme",
        "/settings",
        "/update",
        "/history",
    ] {
        visit.open(path);
        assert!(visit.fits(1280), "{path}");
    }
}
