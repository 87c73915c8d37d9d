use super::{ACME, CATALOG};
use crate::shop::Shop;

#[test]
fn init_writes_settings_that_run_and_ask_for_nothing() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("lists/a [1].csv", ACME).ok("match 'lists/a [1].csv' --supplier 'Acme & Co.'");
    shop.ok("init");
    let settings = shop.read("skumatch.toml");
    assert!(
        settings.contains("\ncatalog = \"catalog.csv\"")
            && settings.contains("[suppliers.\"Acme & Co.\"]\nlist = \"lists/a "),
        "{settings}"
    );
    assert!(shop.ok("run").contains("The settings ask for no prices and no stock"));
    shop.refuses("init", "exists already");
}

#[test]
fn every_line_that_init_leaves_in_a_comment_is_a_valid_setting() {
    let shop = Shop::new();
    shop.ok("init");
    let text = shop.read("skumatch.toml");
    let uncommented: Vec<&str> = text.lines().skip(2).map(|line| line.trim_start_matches("# ")).collect();
    // A shop is read from its files or through its connection.
    for left_out in [&["catalog", "inventory"][..], &["url = \"https://acme.myshopify"]] {
        let lines = uncommented.iter().filter(|line| !left_out.iter().any(|start| line.starts_with(start)));
        shop.write("skumatch.toml", lines.copied().collect::<Vec<_>>().join("\n"));
        assert!(skumatch::Config::read(shop.path("skumatch.toml")).unwrap().asks_for_updates());
    }
}

#[test]
fn a_wrong_key_or_value_is_an_error_that_names_its_line() {
    let shop = Shop::new();
    for (settings, line, cause) in [
        ("[shop]\n\ncurency = 'EUR'", 3, "unknown field `curency`"),
        ("[shop]\ncurrency = 'Taler'", 2, "not a currency code"),
        ("[shop]\nmax_age = 0", 2, "nonzero"),
        ("[rates]\nUSD = 0.9\nGBP = -1", 3, "a rate above 0"),
        ("\n[pricing]\nmarkup = 60", 2, "tax is missing"),
        ("[pricing]\ntax = 0\nmargin = 100", 3, "below 100"),
        ("[pricing]\ntax = 0\nmarkup = '60%'", 3, "plain number"),
        ("[pricing]\ntax = 0\nmarkup = 5\nround = 'up'", 4, "the ending of a price"),
        (
            "[pricing]\ntax = 0\nmarkup = 5\n[[pricing.rule]]\nmarkup = 1\n[[pricing.rule]]\nmarkup = 1\nrrp = true",
            6,
            "only one of",
        ),
        ("[suppliers.Acme]\nlist = 'a.csv'\nstock_counts = 'boxes'", 3, "`units` or `pieces`"),
        ("[stock]\nupdate = yes", 2, "quoted"),
    ] {
        let message = shop.write("skumatch.toml", settings).expect(1, "run").1;
        assert!(
            message.contains(&format!("skumatch.toml: line {line} ")) && message.contains(cause),
            "{settings}\n{message}"
        );
    }
}
