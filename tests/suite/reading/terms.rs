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
    assert_eq!(charged("name;net price\nSaw;12"), ["12"]);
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
