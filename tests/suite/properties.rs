use crate::shop::seeded;
use proptest::{collection::vec, prelude::*};
use rust_decimal::Decimal;
use skumatch::{Index, Matcher, ReadOptions, Record, Source, Stock, product::Gtin};

/// Text made of the pieces that the parsers branch on.
const AWKWARD: &str = r#"([0-9]{1,4}|[-+./,x*'"% ]|[a-z]{1,3}|ml|kg|in|no|pack of|for|to|л|с|½|×|茶|克|ｶﾞ|\PC){0,24}"#;

fn first_record(csv: String) -> Record {
    Source::from_bytes("list.csv", csv.into_bytes(), &ReadOptions::default()).unwrap().records().remove(0)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_price_is_read_in_every_spelling(cents in 0..100_000_000_000_i64, style in 0..5_usize, currency in "(|€| EUR| zł)") {
        let (group, mark) = [("", '.'), (",", '.'), (".", ','), (" ", ','), ("'", '.')][style];
        let digits: Vec<char> = (cents / 100).to_string().chars().collect();
        let whole = digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(group);
        let record = first_record(format!("name;price\nMug;{whole}{mark}{:02}{currency}\n", cents % 100));
        prop_assert_eq!(record.price.map(|price| price.amount), Some(Decimal::new(cents, 2)));
    }

    #[test]
    fn a_count_is_read_exactly_or_as_a_bound(count in 0..1_000_000_i64) {
        prop_assert_eq!(first_record(format!("name;stock\nMug;{count} pcs\n")).stock, Some(Stock::Count(count)));
        prop_assert_eq!(first_record(format!("name;stock\nMug;> {count}\n")).stock, Some(Stock::AtLeast(count)));
    }

    #[test]
    fn one_check_digit_makes_a_barcode_at_any_padding(body in 60_000_000_001..99_000_000_000_u64) {
        let valid: Vec<String> = (0..10).map(|digit| format!("{body}{digit}")).filter(|code| !Gtin::parse_all(code).is_empty()).collect();
        prop_assert_eq!(valid.len(), 1);
        prop_assert_eq!(Gtin::parse_all(&format!("00{}", valid[0])), Gtin::parse_all(&valid[0]));
    }

    #[test]
    fn any_cells_give_a_record_each_or_an_error_that_names_the_file(rows in vec([AWKWARD; 5], 1..4)) {
        let mut writer = csv::Writer::from_writer(b"sku,name,price,stock,barcode,weight\n".to_vec());
        rows.iter().for_each(|cells| writer.write_record(["A1".to_owned()].iter().chain(cells)).unwrap());
        match Source::from_bytes("list.csv", writer.into_inner().unwrap(), &ReadOptions::default()) {
            Ok(source) => prop_assert_eq!(source.records().len(), rows.len()),
            Err(error) => prop_assert!(error.to_string().starts_with("list.csv")),
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_title_gets_a_verdict_with_probabilities_in_order(items in vec(AWKWARD, 1..60), rows in vec(AWKWARD, 60)) {
        let folder = tempfile::tempdir().unwrap();
        let index = Index::create(&folder, &items.iter().map(Record::named).collect::<Vec<_>>()).unwrap();
        let rows: Vec<Record> = rows.iter().zip(items.iter().cycle()).map(|(row, item)| Record::named(format!("{item}{row}"))).collect();
        let verdicts = Matcher::new(&index).match_rows(&rows);
        prop_assert_eq!(verdicts.len(), rows.len());
        for verdict in verdicts {
            let scores: Vec<f32> = verdict.candidates.iter().map(|candidate| candidate.score).collect();
            prop_assert!(scores.len() <= 5 && scores.is_sorted_by(|a, b| a >= b) && scores.iter().all(|score| (0.0..=1.0).contains(score)));
        }
    }
}
