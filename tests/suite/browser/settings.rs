//! The settings and the connections as forms.

use super::{Visit, driver::ENTER};
use crate::shop::Shop;

const SETTINGS: &str = "# Our shop
[shop]
currency = 'EUR'

[rates]
USD = 0.5

# How we price
[pricing] # since spring
markup = 100 # agreed
# The state's share
tax = 0
";

fn visit() -> Visit {
    let shop = Shop::with_catalog(
        "sku,name,category,price\nPEG,Ridge Tent Peg,Camping > Tents,4.00\nPOT,Ember Billy Pot,Cooking,16.00\n",
    );
    shop.write("skumatch.toml", SETTINGS).list("sku,name,Net price (USD)\n1,Ridge Tent Peg,4\n2,Ember Billy Pot,16\n");
    shop.ok("approve --supplier Acme --yes");
    Visit::to(shop, "/settings")
}

impl Visit {
    fn set(&self, name: &str, text: &str) {
        self.browser.script(&format!("document.getElementsByName('{name}')[0].value = ''"));
        self.browser.fill(&format!("[name='{name}']"), text);
    }

    #[track_caller]
    fn expect(&self, selector: &str, text: &str) {
        self.browser.wait_until(&format!("document.querySelector(`{selector}`)?.textContent.includes(`{text}`)"));
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_example_is_a_real_row_and_each_rule_says_how_many_items_it_fits() {
    let visit = visit();
    visit.set("example.text", &format!("billy{ENTER}"));
    visit.expect("#example", "sells for 16.00");
    visit.set("suppliers.Acme.discount", "50");
    visit.set("pricing.add", "1");
    visit.expect("#example", "sells for 17.00");
    assert!(visit.browser.has("#categories [value='Camping > Tents']") && visit.shop.read("skumatch.toml") == SETTINGS);
    visit.browser.click("summary");
    visit.set("pricing.rule.0.category", "Campign");
    visit.expect("[data-fits]", "fits none");
    visit.set("pricing.rule.0.category", "Camping");
    visit.expect("[data-fits]", "fits 1 ");
}

#[test]
#[ignore = "needs a browser"]
fn a_number_is_read_as_it_was_meant_or_is_refused_beside_its_field() {
    let visit = visit();
    for (name, text, fault, place) in [
        ("pricing.add", "1,000", "may be 1 or 1000", "pricing.add"),
        ("rates.1.rate", "1.2", "Fill in both", "rates.1.code"),
        ("pricing.min_margin", "120", "from 0 to below 100", "pricing.min_margin"),
        ("pricing.margin", "30", "only one of", "pricing"),
    ] {
        visit.set(name, text);
        visit.browser.click("#save");
        visit.expect(&format!("[data-for='{place}']"), fault);
        assert_eq!(visit.shop.read("skumatch.toml"), SETTINGS);
        visit.browser.go("refresh");
    }
    for (name, text) in [("pricing.round", "0,99"), ("suppliers.Acme.freight", "2,5 %"), ("stock.buffer", "2")] {
        visit.set(name, text);
    }
    visit.browser.click("#save");
    let saved = visit.shop.read("skumatch.toml");
    assert!(
        ["round = \"0.99\"", "freight = \"2.5%\"", "buffer = 2"].iter().all(|line| saved.contains(line)),
        "{saved}"
    );
}

#[test]
#[ignore = "needs a browser"]
fn clearing_fields_keeps_every_comment() {
    let visit = visit();
    visit.set("pricing.tax", " ");
    visit.expect("[data-for='pricing.tax']", "Tax is missing");
    visit.set("pricing.markup", " ");
    visit.browser.click("#save");
    let cleared =
        SETTINGS.replace("[pricing]", "# [pricing]").replace("markup", "# markup").replace("tax =", "# tax =");
    assert_eq!(visit.shop.read("skumatch.toml"), cleared);
}
