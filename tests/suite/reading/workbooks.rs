use super::{inspected, lines};
use crate::shop::Shop;
use rust_xlsxwriter::{Format, Formula, Workbook};
use std::io::Write;

#[test]
fn what_only_a_number_format_shows_is_read() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["SKU", "Name", "Price", "Discount"]).unwrap();
    for (row, currency) in [(1, "[$€-407] 0.00"), (2, "0.00 \"zł\""), (3, "0.00")] {
        sheet.write(row, 1, "Mug").unwrap();
        for (column, number, format) in [(0, 40.0 + f64::from(row), "00000"), (2, 2.5, currency), (3, 0.07, "0%")] {
            sheet.write_with_format(row, column, number, &Format::new().set_num_format(format)).unwrap();
        }
    }
    let expected = ["00041|2.5|EUR|less 7%", "00042|2.5|PLN|less 7%", "00043|2.5|-|less 7%"];
    assert_eq!(lines(workbook.save_to_buffer().unwrap(), "sku price currency terms"), expected);
}

#[test]
fn an_error_cell_is_no_value() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["Name", "SKU", "Brand", "Price"]).unwrap().write(1, 0, "Mug").unwrap();
    for column in 1..4 {
        sheet.write(1, column, Formula::new("=NA()").set_result("#N/A")).unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!(lines(&bytes, "name sku brand price"), ["Mug|-|-|-"]);
    assert!(inspected(&bytes).contains("\"#N/A\" is not a price"));
}

fn ods(rows: &str) -> Vec<u8> {
    let header =
        ["SKU", "Name", "Price", "Cost"].map(|text| format!("<t:table-cell><x:p>{text}</x:p></t:table-cell>")).concat();
    let content = format!(
        r#"<o:document-content><s:style s:name="off"><s:table-properties t:display="false"/></s:style>
<t:table t:name="List"><t:table-row>{header}</t:table-row>{rows}</t:table>
<t:table t:name="Old" t:style-name="off"><t:table-row>{header}</t:table-row>{rows}</t:table></o:document-content>"#
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_ods_is_read_with_its_repeats_and_without_its_comments() {
    let rows = r#"<t:table-row t:number-rows-repeated="2"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>
<t:table-row><t:table-cell o:value-type="float" o:value="7"><x:p>007</x:p></t:table-cell>
<t:table-cell><o:annotation><x:p>Ask Jo</x:p></o:annotation><x:p>Blue<x:s/><x:span>Big</x:span> <x:span>Mug</x:span></x:p></t:table-cell>
<t:table-cell t:number-columns-repeated="2" o:value-type="currency" o:currency="EUR" o:value="1.234"><x:p>1,23 €</x:p></t:table-cell></t:table-row>
<t:table-row t:number-rows-repeated="1048570"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>"#;
    assert_eq!(lines(ods(rows), "row sku name price cost currency"), ["4|007|Blue Big Mug|1.234|1.234|EUR"]);
}

#[test]
fn a_small_file_that_stands_for_a_huge_table_is_refused() {
    let repeated = |rows: u32, columns: u32, text: &str| {
        ods(&format!(
            r#"<t:table-row t:number-rows-repeated="{rows}"><t:table-cell t:number-columns-repeated="{columns}"><x:p>{text}</x:p></t:table-cell></t:table-row>"#
        ))
    };
    let shop = Shop::new();
    shop.write("long", repeated(1_000_000, 100, "x")).refuses("inspect long", "row 2: it repeats filled rows");
    shop.write("wide", repeated(2, u32::MAX, "x")).refuses("inspect wide", "limit of 2000 columns");
    shop.write("large", repeated(1000, 1000, &"x".repeat(100_000))).refuses("inspect large", "8 times its size");
    let item = format!("{{\"name\": [{}0]}}", "0,".repeat(1_000_000));
    shop.write("item", item).refuses("inspect item", "limit of 1000000 values");
}
