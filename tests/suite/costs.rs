//! What one of the shop's items really costs.

use crate::shop::{Shop, columns};

const CATALOG: &str = "sku,name,price\nWAX,Slalom Ski Wax,8.00\nTRIO,Slalom Cork Block 3 pack,15.00\n";

/// The offer of a row that is accepted as `item`, as "cost price stock blocker".
fn offer(settings: &str, item: &str, header: &str, row: &str) -> String {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("skumatch.toml", settings).list(&format!("sku,name,{header}\nR,{row}\n"));
    shop.ok(&format!("decide --supplier Acme R --accept {item}"));
    columns(&shop.rows("export offers"), &["unit_cost", "price", "stock", "blocked_by"]).concat()
}

#[test]
fn a_unit_of_sale_and_a_pack_apply_once() {
    let header = "UOM,Case qty,cost,stock";
    for (item, row, expected) in [
        ("WAX", "Slalom Ski Wax,CS,10,40.00,2", "4.00  20"),
        ("WAX", "Slalom Ski Wax,EA,10,4.00,2", "4.00  2"),
        ("WAX", "Slalom Ski Wax 10 pcs,CS,10,40.00,2", "4.00  20"),
        ("WAX --pack 8", "Slalom Ski Wax,CS,10,40.00,2", "5.00  16"),
        ("TRIO", "Slalom Cork Block,CS,12,36.00,2", "9.00  8"),
        ("TRIO", "Slalom Cork Block,CS,10,30.00,2", "   unsettled pack"),
        ("WAX", "Slalom Ski Wax,CS,,40.00,2", "   unsettled pack"),
        ("WAX", "Slalom Ski Wax,CS,,40.00,0", "  0 unsettled pack"),
    ] {
        assert_eq!(offer("", item, header, row), expected, "{row}");
    }
    assert_eq!(
        offer("[suppliers.Acme]\nstock_counts = 'pieces'", "TRIO", header, "Slalom Cork Block,CS,12,36.00,25"),
        "9.00  8"
    );
    assert_eq!(offer("", "WAX", "cost,Price unit,stock", "Slalom Ski Wax,3500,1000,1"), "3.5  1");
}

#[test]
fn the_files_discount_replaces_the_usual_one() {
    let usual = "[suppliers.Acme]\ndiscount = 50";
    assert_eq!(offer(usual, "WAX", "cost,stock", "Slalom Ski Wax,6.00,1"), "3.00  1");
    assert!(offer(usual, "WAX", "List price,Discount %,stock", "Slalom Ski Wax,6.00,25,1").starts_with("4.50 "));
    assert!(
        offer(usual, "WAX", "List price,Discount %,Net price,stock", "Slalom Ski Wax,6.00,25,4.40,1")
            .starts_with("4.40 ")
    );
}

#[test]
fn tax_and_rates_bring_a_cost_into_the_shops_terms() {
    let settings = "[shop]\ncurrency = 'EUR'\n[rates]\nCHF = 1.05\n[suppliers.Acme]\ncurrency = 'CHF'\ncosts_include_tax = 25\nin_stock = 4";
    assert_eq!(offer(settings, "WAX", "cost,stock", "Slalom Ski Wax,5.00,yes"), "4.20  4");
    assert_eq!(offer(settings, "WAX", "cost,stock", "Slalom Ski Wax,5.00 EUR,1"), "4.00  1");
    assert_eq!(offer(settings, "WAX", "cost,stock", "Slalom Ski Wax,5.00 GBP,1"), "4.00  1 no rate");
    assert_eq!(offer("", "WAX", "cost,rrp,stock", "Slalom Ski Wax,5 GBP,90 NOK,1"), "5  1");
}

#[test]
fn a_recommended_price_is_for_one_item_however_it_is_listed() {
    for listed in ["7.90", "79.00"] {
        assert_eq!(offer("", "WAX --pack 10", "cost,rrp,stock", &format!("Skiwachs,40.00,{listed},1")), "4.00 7.90 10");
    }
}

#[test]
fn what_cannot_be_a_cost_blocks_the_offer() {
    assert_eq!(offer("", "WAX", "cost,stock", "Slalom Ski Wax,0,3"), "  3 no cost");
    assert_eq!(offer("", "WAX", "cost,stock", "Slalom Ski Wax,8.01,3"), "8.01  3 cost above the shop's price");
    assert_eq!(offer("", "WAX", "cost,stock,Discontinued", "Slalom Ski Wax,4,3,yes"), "4  0 discontinued");
}

#[test]
fn approving_shows_each_cost_beside_the_shops_price() {
    let shop = Shop::with_catalog(CATALOG);
    shop.list("sku,name,cost\nR,Slalom Ski Wax,48.00\n");
    assert!(
        shop.expect(0, "approve --supplier Acme --yes")
            .1
            .contains("(cost 48.00, shop's price 8.00, cost above the shop's price)")
    );
    shop.expect(3, "status --exit-code");
}

#[test]
fn tax_comes_off_only_a_cost_that_has_it() {
    let (usual, shops) = ("[suppliers.Acme]\ncosts_include_tax = 25", "[pricing]\nmarkup = 1\ntax = 25");
    for (settings, header, cost) in [
        (usual, "cost", "4.00"),
        (usual, "Cost excl. VAT", "5.00"),
        (shops, "Cost incl. VAT", "4.00"),
        (shops, "Gross cost", "5.00"),
    ] {
        assert_eq!(offer(settings, "WAX", &format!("{header},stock"), "Slalom Ski Wax,5.00,1"), format!("{cost}  1"));
    }
}

#[test]
fn a_pack_that_repeats_the_price_unit_divides_once() {
    assert_eq!(offer("", "WAX --pack 100", "cost,Price unit,stock", "Slalom Ski Wax,350.00,100,1"), "3.50  100");
}

#[test]
fn the_usual_discount_does_not_come_off_a_net_price() {
    let usual = "[suppliers.Acme]\ndiscount = 50";
    assert_eq!(offer(usual, "WAX", "Net price,stock", "Slalom Ski Wax,6.00,1"), "6.00  1");
    assert_eq!(offer(usual, "WAX", "Net list price,stock", "Slalom Ski Wax,6.00,1"), "3.00  1");
}

#[test]
fn a_cost_and_a_promotion_count_only_on_their_days() {
    let header = "cost,valid from,special cost,special until,stock";
    for (cells, expected) in [
        ("5.00,2001-01-01,4.00,2090-01-01", "4.00  1"),
        ("5.00,2001-01-01,4.00,2002-01-01", "5.00  1"),
        ("5.00,2001-01-01,6.00,2090-01-01", "5.00  1"),
        ("5.00,2090-01-01,4.00,2091-01-01", "  1 no cost"),
    ] {
        assert_eq!(offer("", "WAX", header, &format!("Slalom Ski Wax,{cells},1")), expected, "{cells}");
    }
}

#[test]
fn a_rows_own_tax_rate_comes_before_any_in_the_settings() {
    let settings = "[pricing]\nmarkup = 1\ntax = 25\n[[pricing.rule]]\nsupplier = 'Acme'\ntax = 10";
    assert_eq!(offer(settings, "WAX", "Cost inc VAT,VAT %,stock", "Slalom Ski Wax,4.62,5,1"), "4.40  1");
    assert_eq!(offer(settings, "WAX", "Cost inc VAT,VAT %,stock", "Slalom Ski Wax,4.62,,1"), "4.20  1");
}

#[test]
fn of_two_currencies_the_shops_own_counts() {
    let settings = "[shop]\ncurrency = 'SEK'\n[rates]\nNOK = 1";
    let rows = "Slalom Ski Wax,5.00,NOK,1\nR,Slalom Ski Wax,6.00,SEK,1";
    assert_eq!(offer(settings, "WAX", "cost,currency,stock", rows), "6.00  1");
}
