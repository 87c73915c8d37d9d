use super::{inspected, lines, source};

/// What each row is charged, and on which terms.
#[track_caller]
fn charged(file: &str) -> Vec<String> {
    let line = |record: skumatch::Record| {
        format!("{} {}", record.charged().map_or("-".to_owned(), |cost| cost.to_string()), record.terms)
            .trim()
            .to_owned()
    };
    source(file).iter().map(line).collect()
}

#[test]
fn a_case_quantity_counts_only_where_cases_are_sold() {
    let file = "Item #,Description,U/M,Case Pack,Dealer\n1,Wax,CS,24,48\n2,Oil,ea,24,2\n3,Rag,Carton,,9\n4,Tie,Box of 50,,7\n5,Pin,DZ,,3\n6,Nut,PK,10,4\n7,Sand,kg,20,1";
    assert_eq!(charged(file), ["48 case of 24", "2 each", "9 case", "7 case of 50", "3 case of 12", "4 case", "1"]);
    assert_eq!(charged("品名,入数,単位,単価\n箸,6本,1箱,900"), ["900 case of 6"]);
    assert_eq!(charged("name,unit,cost\nCola,6 x 330ml,4"), ["4 case of 6"]);
    assert_eq!(charged("name,case qty,cost\nWax,24,2.10"), ["2.10"]);
    assert_eq!(charged("name,case qty,cost per case\nWax,24,48"), ["48 case of 24"]);
    assert_eq!(charged("name,uom,case qty,case price,unit price\nWax,CS,24,48,2"), ["2 each"]);
}

#[test]
fn a_price_unit_stands_in_a_column_or_a_header() {
    let file = "Bezeichnung;EK;PE\nNiete;4,20;1.000\nZange;9,00;1\nDübel;3,10;je 100\nHaken;2,00;viele";
    assert_eq!(charged(file), ["4.20 per 1000", "9.00", "3.10 per 100", "-"]);
    assert_eq!(
        charged("name;cost;price unit\nTea;2;100 g\nWire;30;100 m\nLug;80;M\nNut;9;2\nPin;5;1E+02"),
        ["2", "30 per 100", "-", "-", "5 per 100"]
    );
    for header in ["Price per 100", "Cost/100 pcs", "Preis je 100 Stk", "Цена за 100 шт"] {
        assert_eq!(charged(&format!("name;{header}\nRivet;4.20")), ["4.20 per 100"], "{header}");
    }
    assert_eq!(charged("name;Price per 100 g;Price 01/2027\nTea;1.10;5.50"), ["5.50"]);
}

#[test]
fn a_discount_comes_off_once() {
    assert_eq!(
        charged("name;list price;discount %\nSaw;20;40\nAxe;30;50+10\nAwl;5;net"),
        ["20 less 40%", "30 less 55%", "5 net"]
    );
    assert_eq!(charged("name;list price;discount %\nSaw;2.05E+01;4E+01"), ["20.5 less 40%"]);
    assert_eq!(charged("name;list price;discount %\nSaw;20;0.4"), ["20 less 40%"]);
    assert_eq!(charged("name;list price;discount;net price\nSaw;20;40;12\nAxe;30;10;"), ["12 net", "30 less 10%"]);
    assert_eq!(charged("name;rrp;discount;trade price\nSaw;20;40%;12\nAxe;30;5%;18"), ["12 net", "18 less 5%"]);
    assert_eq!(charged("name;list price;discount;price\nSaw;20;40;12"), ["12 net"]);
    assert_eq!(charged("name;tier A;discount;price\nSaw;20;40;12"), ["12 net"]);
    assert_eq!(charged("name;list price net;discount\nSaw;20;40"), ["20 less 40%"]);
    assert_eq!(charged("name;cost;cost after discount\nSaw;20;12"), ["12 net"]);
    assert_eq!(charged("nazwa;cena netto;cena brutto;rabat\nPiła;100;123;10"), ["100 less 10%"]);
    assert_eq!(charged("name;net price\nSaw;12"), ["12 net"]);
    let may_be_money = "name;cost;discount\nSaw;20;2.50";
    assert_eq!(charged(may_be_money), ["20"]);
    assert!(inspected(may_be_money).contains("--column \"discount=discount\""));
}

#[test]
fn condition_multipack_and_the_end_of_a_line_are_read() {
    let file = "title,price,condition,multipack,availability,status\nCola,6,new,8,>0,active\nPhone,90,Refurbished,,discontinued,\nLamp,9,used,,3,EOL";
    assert_eq!(charged(file), ["6 case of 8", "90 refurbished, discontinued", "9 used, discontinued"]);
    assert_eq!(lines(file, "stock"), ["in stock", "0", "3"]);
}

#[test]
fn each_amount_has_its_own_currency() {
    let files = [
        "name,cost (USD),rrp SEK\nSaw,6,120",
        "name,cost,currency,rrp,currency\nSaw,6,USD,120,SEK",
        "name,rrp currency,cost currency,cost,rrp\nSaw,SEK,USD,6,120",
    ];
    for file in files {
        assert_eq!(lines(file, "cost cost_currency price currency"), ["6|USD|120|SEK"], "{file}");
    }
    assert_eq!(charged("name;cost in cents\nSaw;1999"), ["19.99"]);
    assert_eq!(charged("name;price\nSaw;24,000円"), ["24000 JPY"]);
}

#[test]
fn a_file_of_stock_needs_no_names() {
    let stock = source("SKU,Stock\nA1,4\nA2,0\n");
    assert_eq!((stock.len(), stock.warnings()), (2, &[][..]));
}

#[test]
fn the_smallest_order_counts_in_columns() {
    for header in [
        "Price 50+;Price 1-9;Price 10-49",
        "EK ab 50;EK;EK ab 10",
        "Цена от 50 шт;Цена до 10 шт;Цена от 10 шт",
        "Price 50 pcs;Price 1 pc;Price 10 pcs",
        "50+;1-9;10-49",
    ] {
        assert_eq!(
            charged(&format!("name;{header}\nHinge;3.10;4.20;3.80\nLatch;1.10;;1.60")),
            ["4.20", "-"],
            "{header}"
        );
    }
    assert_eq!(charged("name;Price 1-9;Price 10-49;Price 50+\nHinge;;3.80;3.10"), ["3.80"]);
    let numbered = "name;Qty 1;Price 1;Qty 2;Price 2\nHinge;1;4.20;25;3.80";
    assert_eq!(lines(numbered, "price stock"), ["4.20|-"]);
    assert_eq!(charged("name;Price 2030-2031;Price 2031-2032\nHinge;4.20;4.40"), ["-"]);
}

#[test]
fn the_smallest_order_counts_in_rows() {
    for header in ["Staffelmenge", "Quantité minimum", "起订量"] {
        let file = format!("sku;name;{header};cost;stock\nH;Hinge;100;3.10;7\nL;Latch;5;1.60;2\nH;Hinge;1;4.20;7\n");
        assert_eq!(lines(file, "row cost stock terms"), ["2|4.20|7|-", "3|1.60|2|for 5 or more"], "{header}");
    }
    let merged = "sku,name,brand,from qty,cost\nH,Hinge,Alno,1-9,4.20\n,,,10+,3.80\nL,Latch,Alno,1-9,1.60\n";
    assert_eq!(lines(merged, "sku cost"), ["H|4.20", "L|1.60"]);
    assert!(inspected(merged).contains("4 rows = 2 records + 1 header + 1 another quantity"));
    assert_eq!(charged("sku,name,moq,cost\nH,Hinge,1,4.20\nH,Hinge,1,3.90\nH,Hinge,10,3.00").len(), 3);
    assert_eq!(charged("sku,name,size,moq,cost\nH,Hinge,S,1,4.20\nH,Hinge,L,10,5.00").len(), 2);
}

#[test]
fn a_larger_order_does_not_stand_in_for_a_cost_that_cannot_be_read() {
    for (header, cell) in [("cost", "#REF!"), ("cost", "n/a"), ("cost", ""), ("price", "about four")] {
        let file =
            format!("sku,name,moq,{header}\nH,Hinge,50,3.10\nH,Hinge,1,{cell}\nL,Latch,1,1.60\nL,Latch,50,{cell}\n");
        assert_eq!(charged(&file), ["-", "1.60"], "{cell}");
    }
}

#[test]
fn a_date_may_be_a_spreadsheets_count_of_days() {
    let file = "name,cost,valid to\nHinge,4.20,40178\nLatch,1.60,73050.5\nBolt,2,\n";
    assert_eq!(charged(file), ["4.20 until 2009-12-31", "1.60 until 2099-12-31", "2"]);
    assert_eq!(charged("name,cost,to\nHinge,4.20,99\nLatch,1.60,50000\n"), ["4.20", "1.60"]);
}

#[test]
fn a_row_keeps_its_costs_of_other_days() {
    let file = "sku;name;EK;gültig ab;gültig bis\nH;Hinge;5,00;1.7.2090;\nH;Hinge;4,20;1.1.2010;auf Widerruf\nH;Hinge;3,00;;31.12.2009";
    assert_eq!(
        lines(file, "cost terms other_costs"),
        ["4.20|from 2010-01-01|5.00 (from 2090-07-01); 3.00 (until 2009-12-31)"]
    );
    let lapsed = "name,cost,Price valid until\nHinge,4.20,12/31/2009\nLatch,1.60,04/05/2090\nBolt,2,Q3";
    assert_eq!(charged(lapsed), ["4.20 until 2009-12-31", "1.60 until 2090-04-05", "-"]);
    assert!(inspected(lapsed).contains("no cost is valid today in 2 rows"));
}

#[test]
fn a_promotion_stands_beside_the_regular_cost() {
    for header in ["Promo price;Promo end", "Aktionspreis;Aktion bis", "Precio oferta;Válido hasta", "促销价;促销结束"]
    {
        let file = format!("name;cost;{header}\nHinge;4.20;3.50;2090-01-31\nLatch;1.60;;");
        let expected = ["4.20|-|promotion 3.50 (net, until 2090-01-31)", "1.60|-|-"];
        assert_eq!(lines(file, "cost terms other_costs"), expected, "{header}");
    }
    assert_eq!(lines("name,cost,rrp,sale price\nHinge,4.20,9,3.99", "other_costs"), ["-"]);
}

#[test]
fn a_tax_rate_is_told_from_an_amount_of_tax_and_a_code() {
    assert_eq!(charged("name;Prix TTC;TVA\nMiel;10,55;5,5\nPot;12;20"), ["10.55 with 5.5% tax", "12 with 20% tax"]);
    assert_eq!(charged("name;cost;tax rate\nJam;4;0.07\nBook;9;exempt"), ["4 taxed at 7%", "9 taxed at 0%"]);
    assert_eq!(charged("name;EK inkl. 7% MwSt\nHonig;5,35"), ["5.35 with 7% tax"]);
    for cells in ["1.90", "1", "S"] {
        assert_eq!(charged(&format!("name;cost inc VAT;VAT\nJam;11.90;{cells}")), ["11.90 with tax"], "{cells}");
    }
}

#[test]
fn a_minimum_price_is_neither_cost_nor_retail_price() {
    for header in ["MAP ($)", "Min. advertised price ($)", "МРЦ"] {
        let file = format!("name;dealer;{header};rrp\nDrone;$90;149;$179");
        assert_eq!(lines(file, "cost price terms"), ["90|179|advertised at 149 $ or more"], "{header}");
    }
    assert_eq!(charged("name;cost;MAP\nDrone;90;Y"), ["90"]);
}

#[test]
fn only_the_stocks_of_places_are_added() {
    for (header, expected) in [
        ("Bestand Köln;Bestand Ulm", "9"),
        ("Склад Москва;Склад Тверь", "9"),
        ("Qty NJ;Qty TX", "9"),
        ("Stock (Leeds);Stock (Bath)", "9"),
        ("Stock Leeds;Stock incoming", "4"),
        ("Stock free;Stock physical", "4"),
        ("Stock;Stock Leeds", "4"),
        ("Stock reserved;Stock Leeds", "5"),
        ("Qty inner;Qty master", "-"),
    ] {
        assert_eq!(lines(format!("name;cost;{header}\nHinge;2.50;4;5"), "stock"), [expected], "{header}");
    }
    let vague = "name;Stock A;Stock B\nHinge;>10;2\nLatch;0;yes\nBolt;-3;2\nNut;0;soon\nPin;;0";
    assert_eq!(lines(vague, "stock"), ["12+", "in stock", "2", "-", "0"]);
    let rows = "sku;Lager;Staffel;Bestand;EK\nH;Nord;1;4;2,50\nH;Nord;10;4;2,00\nH;Süd;1;5;2,60\nH;Ost;1;0;2,90";
    assert_eq!(lines(rows, "stock cost"), ["9|2.60"]);
}

#[test]
fn dinars_are_written_with_three_decimals() {
    assert_eq!(charged("name;cost (BHD)\nDates;1.250"), ["1.250 BHD"]);
    assert_eq!(charged("name;cost;currency\nCocoa;1.250;xof"), ["1250 XOF"]);
}

#[test]
fn goods_to_come_are_no_stock() {
    let stocks = |date: &str| {
        lines(format!("sku;stock;{date}\nH;200;1.3.2090\nH;2;\nL;5;1.3.2090\nB;7;1.3.2010\n"), "sku stock")
    };
    for header in ["Available from", "Lieferbar ab", "Valid from"] {
        assert_eq!(stocks(header), ["H|2", "L|0", "B|7"], "{header}");
    }
    assert_eq!(stocks("ETA"), ["H|2", "L|5", "B|7"]);
    assert_eq!(lines("sku;name;cost;stock;valid from\nL;Latch;2;5;1.3.2090\n", "stock"), ["5"]);
}

#[test]
fn a_file_of_changes_may_give_a_discount_or_a_promotion_alone() {
    assert_eq!(source("sku,discount %\nH,40\n").records()[0].terms.discount, Some(40.into()));
    let promotion = source("sku,promo price,promo end\nH,3.50,2090-01-31\n");
    let cost = promotion.records()[0].other_costs[0];
    assert!(cost.is_promotion && cost.amount.amount.to_string() == "3.50" && cost.terms.valid.to.is_some());
    assert!(promotion.warnings().is_empty(), "{:?}", promotion.warnings());
}

#[test]
fn a_file_of_codes_needs_no_names_and_says_where_it_has_no_line_end() {
    assert!(source("sku,cost\nH,4.20\n").warnings().is_empty());
    assert_eq!(source("sku,Frei27\nH,6\nL,7").lacks_last_line_end(), Some(3));
    assert_eq!(source("sku,Frei27\nH,6\nL,7\r\n").lacks_last_line_end(), None);
}
