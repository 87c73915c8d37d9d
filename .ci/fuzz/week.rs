//! Any text as settings, as a list's amounts and as a sheet of decisions, through to an update.
#![no_main]

use skumatch::{Project, UpdateOptions};

const CATALOG: &str = "sku,name,price,cost,stock\nA,Ridge Tent Peg,2.00,1.00,5\nB,Ember Gas 6 pack,40.00,20.00,5\n";
const SETTINGS: &str =
    "[shop]\ncatalog = 'shop.csv'\n[stock]\nupdate = true\n[suppliers.Acme]\nlist = 'list.csv'\n[pricing]\ntax = 19\n";
const LIST: &str = "sku;name;cost;stock;rrp;case qty;price unit;discount %\n1;Ridge Tent Peg;1.10;4\n2;Ember Gas 6 pack;";
const SHEET: &str = "key,supplier_sku,name,catalog_sku,suggested_sku,decision,pack\n2,2,Ember Gas 6 pack,B,,accept,";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (folder, mut parts) = (tempfile::tempdir().unwrap(), text.split('|'));
    let [list, sheet, settings] = std::array::from_fn(|_| parts.next());
    for (name, content) in [
        ("shop.csv", [CATALOG, ""]),
        ("list.csv", [LIST, list.unwrap_or_default()]),
        ("sheet.csv", [SHEET, sheet.unwrap_or_default()]),
        ("skumatch.toml", [SETTINGS, settings.unwrap_or("markup = 60")]),
    ] {
        std::fs::write(folder.path().join(name), content.concat()).unwrap();
    }
    if let Ok(project) = Project::in_folder(&folder)
        && project.run(&UpdateOptions::default()).is_ok()
    {
        drop(project.decide_from("Acme", &folder.path().join("sheet.csv"), "fuzz"));
        drop(project.update(&UpdateOptions::default()));
    }
});
