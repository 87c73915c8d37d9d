use super::{inspected, lines};

fn kept(header: &str, codes: &[&str]) -> Vec<String> {
    let rows: String = codes.iter().zip('a'..).map(|(code, letter)| format!("Thing {letter}\t{code}\n")).collect();
    lines(format!("name\t{header}\n{rows}"), "barcode")
}

#[test]
fn only_real_barcodes_reach_a_record() {
    let codes =
        ["0 42100 00526 4", "4006381333931, 2001234567893, 042100005264", "1000233", "9901234567899", "0000000000000"];
    assert_eq!(kept("ean", &codes), ["042100005264", "4006381333931; 042100005264", "-", "-", "-"]);
}

#[test]
fn a_filler_is_no_barcode() {
    assert_eq!(kept("ean", &["4006381333931"; 5]), ["-"; 5]);
    assert_eq!(kept("ean", &["4006381333931"; 2]), ["4006381333931"; 2]);
}

#[test]
fn an_in_house_number_that_passes_by_luck_is_no_barcode() {
    assert_eq!(kept("ean", &["40170725"]), ["40170725"]);
    assert_eq!(
        kept("ean", &["40170723", "40170724", "40170725", "40170726", "4006381333931"]),
        ["-", "-", "-", "-", "4006381333931"]
    );
}

#[test]
fn an_isbn_10_becomes_its_isbn_13() {
    assert_eq!(kept("isbn", &["0140449132", "080442957X"]), ["9780140449136", "9780804429573"]);
    assert_eq!(kept("barcode", &["0-14-044913-2"]), ["9780140449136"]);
}

#[test]
fn rounded_barcodes_are_counted() {
    let file = "name,ean\nMug,4.00638E+12\nCup,4006380000000\nJug,4.006381333931E+12\n";
    assert_eq!(lines(file, "barcode"), ["-", "-", "4006381333931"]);
    assert!(inspected(file).contains("in 2 rows, the first being row 2"));
}

#[test]
fn barcodes_may_be_spread_over_columns_but_a_cases_is_not_the_items() {
    let file = "name,upc,ean,case ean\nMug,042100005264,,14006381333938\nCup,,4006381333931,\nJug,042100005264,0042100005264,\n";
    assert_eq!(lines(file, "barcode"), ["042100005264", "4006381333931", "042100005264"]);
}
