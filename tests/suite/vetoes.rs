//! Pairs with plain right answers (model-labelled), in one small shop.

use skumatch::{Index, Matcher, Record, Settings, Status};

/// An item, and a row that is another product.
const DIFFERENT: &[(&str, &str)] = &[
    ("Kelda Sparkling Water 0.5 L", "Kelda Sparkling Water 5 L"),
    ("Medisol Ibuprofen 200 mg 24 tablets", "Medisol Ibuprofen 400 mg 24 tablets"),
    ("Medisol Zinc 30 capsules", "Medisol Zinc 90 capsules"),
    ("Pawly Dog Food Lamb 2 kg", "Pawly Dog Food Salmon 2 kg"),
    ("Pawly Adult Cat Litter", "Pawly Adult Rabbit Litter"),
    ("Carvo Door Mirror Left", "Carvo Door Mirror Right"),
    ("Carvo Brake Disc Front", "Carvo Brake Disc Rear"),
    ("Stride Men's Trail Shoe 42", "Stride Women's Trail Shoe 42"),
    ("Stride Road Shoe Black 42", "Stride Road Shoe Black 42.5"),
    ("Stride Wool Sock Black", "Stride Wool Sock Black/Red"),
    ("Dormo Cushion Pad 40 x 60 cm", "Dormo Cushion Pad 40 x 40 cm"),
    ("Rollex Winter Tyre 205/55 R16", "Rollex Winter Tyre 205/55 R17"),
    ("Nexa Tab 8 Tablet", "Nexa Tab 8 Lite Tablet"),
    ("Nexa Buds 2 Earphones", "Nexa Buds 3 Earphones"),
    ("Nexa Play Console", "Nexa Play 2 Console"),
    ("Nexa Watch Mark II", "Nexa Watch Mark III"),
    ("Nexa Phone K5 128GB", "Nexa Phone K5s 128GB"),
    ("Nexa Book Air Laptop", "Nexa Book Air Laptop, refurbished"),
    ("Printa LX-4400DN Laser Printer", "Printa LX-4400DW Laser Printer"),
    ("Printa MF-720 Inkjet Printer", "Toner for Printa MF-720 Inkjet Printer"),
    ("Optika ZV-900 Digital Zoom Bridge Camera", "Optika ZV-900 Battery"),
    ("Case for Optika Scout Binoculars", "Optika Scout Binoculars"),
    ("Wiro USB-C to Lightning Adapter", "Wiro Lightning to USB-C Adapter"),
    ("Moo Milk Chocolate", "Moo Chocolate Milk"),
    ("Orchard Muesli with Nuts 750g", "Orchard Muesli without Nuts 750g"),
    ("Orchard Salted Butter 250g", "Orchard Unsalted Butter 250g"),
    ("Orchard Milk 1.5% 1 L", "Orchard Milk 3.5% 1 L"),
    ("Brewo Cold Coffee 250 ml", "Brewo Cold Coffee 12 x 250 ml"),
    ("Glowa LED Bulb E27 9W 2700K", "Glowa LED Bulb E14 9W 2700K"),
    ("Glowa LED Spot GU10 3000K", "Glowa LED Spot GU10 4000K"),
    ("Glowa Brass Floor Lamp", "Glowa Brass Floor Lampshade"),
    ("Voltra Alkaline Battery AA", "Voltra Alkaline Battery AAA"),
    ("Sunna Sun Cream SPF 30 200ml", "Sunna Sun Cream SPF 50 200ml"),
    ("Sunna Argan Shampoo 250ml", "Sunna Argan Conditioner 250ml"),
    ("Visio Reading Glasses +1.50", "Visio Reading Glasses +2.50"),
    ("Vina Alta Reserva 2018 75cl", "Vina Alta Reserva 2019 75cl"),
    ("Vitara Vitamin B Drops", "Vitara Vitamin D Drops"),
    ("Nexa Dot 8 128GB", "Nexa Dot 8a 128GB"),
    ("Nexa Cam 6 Silver", "Nexa Cam 6s Silver"),
    ("Printa QR-220 Label Printer Q220A", "Printa QR-220 Label Printer Q220Q"),
    ("Labra Potassium Sulfate 500 g", "Labra Potassium Sulfite 500 g"),
    ("Denimo Straight Jeans W30 L34", "Denimo Straight Jeans W34 L30"),
    ("Voltra Converter Input 12V Output 48V", "Voltra Converter Input 48V Output 12V"),
    ("Holzwerk Bolt M6 x 20 50 pcs", "Holzwerk Bolt M6 x 50 20 pcs"),
    ("Lingo Pocket Dictionary German-Italian", "Lingo Pocket Dictionary Italian-German"),
    ("Printa 71 Cyan Ink", "Compatible Printa 71 Cyan Ink"),
    ("Boreal Cordless Trimmer with Battery", "Boreal Cordless Trimmer Battery"),
    ("Boreal HT-4400 Hedge Cutter with Battery", "Boreal HT-4400 Hedge Cutter w/o Battery"),
    ("Краска Радуга белая 2,5 л", "Краска Радуга синяя 2,5 л"),
    ("Holzwerk Schraube verzinkt M6 x 40", "Holzwerk Schraube verzinkt M8 x 40"),
    ("山田 有機緑茶 ティーバッグ 100g", "山田 有機紅茶 ティーバッグ 100g"),
];

/// An item, and a row that is that item.
const SAME: &[(&str, &str)] = &[
    ("Terra Ceramic Flower Pot 15 cm White", "flower pot, ceramic, white, 150mm - TERRA"),
    ("Terra Watering Can Galvanised 5 L", "Terra Galvanized Watring Can 5 litres"),
    ("Boreal XT-4500 Chainsaw Petrol", "BOREAL chain saw XT4500"),
    ("Boreal Work Gloves Leather XL", "Boreal Leather Work Gloves Extra Large"),
    ("Citra Orange Juice 4 x 1 L", "Citra Orange Juice 1000 ml (pack of 4)"),
    ("Citra Maple Syrup 12 fl oz", "Citra Maple Syrup 355 ml"),
    ("Гель для стирки Снежка концентрат 1,5 л", "Гель д/стирки СНЕЖКА конц. 1500мл"),
];

fn verdicts(settings: Settings, pairs: &[(&str, &str)]) -> Vec<skumatch::Verdict> {
    let folder = tempfile::tempdir().unwrap();
    let items: Vec<Record> = DIFFERENT.iter().chain(SAME).map(|(item, _)| Record::named(*item)).collect();
    let rows: Vec<Record> = pairs.iter().map(|(_, row)| Record::named(*row)).collect();
    Matcher::new(&Index::create(&folder, &items).unwrap()).with_settings(settings).match_rows(&rows)
}

#[test]
fn another_product_is_never_matched_even_at_the_loosest_cut_off() {
    let verdicts = verdicts(Settings { matched_from: 0.0, ..Settings::default() }, DIFFERENT);
    // The item must have been a candidate, or no veto was put to the test.
    let is_vetoed = |item: &str, verdict: &skumatch::Verdict| {
        verdict.status != Status::Matched && verdict.candidates.iter().any(|candidate| candidate.name == item)
    };
    let wrong: Vec<_> =
        DIFFERENT.iter().zip(verdicts).filter(|((item, _), verdict)| !is_vetoed(item, verdict)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_loosest_cut_off_matches_what_no_veto_stops() {
    for ((item, row), verdict) in SAME.iter().zip(verdicts(Settings { matched_from: 0.0, ..Settings::default() }, SAME))
    {
        assert_eq!(verdict.item().map(|item| item.name.as_str()), Some(*item), "{row}: {verdict:?}");
    }
}

#[test]
fn the_same_product_in_other_words_is_offered_first() {
    for ((item, row), verdict) in SAME.iter().zip(verdicts(Settings::default(), SAME)) {
        assert!(
            matches!(verdict.status, Status::Matched | Status::Review) && verdict.candidates[0].name == *item,
            "{row}: {verdict:?}"
        );
    }
}

#[test]
fn a_row_that_leaves_its_sibling_open_is_reviewed() {
    let folder = tempfile::tempdir().unwrap();
    let items =
        ["Aroma Soy Candle Bergamot 200g", "Aroma Soy Candle Vetiver 200g", "Aroma Reed Diffuser"].map(Record::named);
    let verdict = Matcher::new(&Index::create(&folder, &items).unwrap())
        .match_rows(&[Record::named("Aroma Soy Candle 200 g")])
        .remove(0);
    assert!(verdict.status == Status::Review && verdict.reason.contains("does not say whether"), "{verdict:?}");
}
