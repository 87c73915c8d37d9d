use super::*;

fn key(text: &str) -> u64 {
    Title::of_text(text).view().name_key
}

#[test]
fn spellings_of_one_name_are_equal() {
    let pairs = [
        ("Crème Brûlée TORCH", "creme brulee torch"),
        ("Fizz-Up 1L", "FizzUp 1000 ml"),
        ("Сок 0,75 л", "сок 750мл"),
        ("Flour 1,000 g", "Flour 1 kg"),
        ("Flour 1.500 kg", "Flour 1500g"),
        ("Camera XR-HC7", "Camera XRHC7"),
        ("Gray Aluminum Mug", "Grey Aluminium Mug"),
        ("Tee X-Large", "Tee XL"),
        ("Tee 2XL", "Tee XXL"),
        ("Valve 1/2\"", "Valve ½ inch"),
        ("Pipe 1 1/2 inch", "Pipe 1.5\""),
        ("Bolt 4x40mm", "Bolt 4 mm × 40 mm"),
        ("Болт 4х40 мм", "Болт 4*40mm"),
        ("Eggs pack of 6", "Eggs 6 pcs"),
        ("Ale 6x330ml", "Ale 6-pack 33 cl"),
        ("Phone Z9+", "Phone Z9 Plus"),
        ("Drive 1024 GB", "Drive 1TB"),
        ("Lamp Art. 551", "Lamp No 551"),
        ("Men's Sock", "Mens Sock"),
        ("緑茶５００ｍｌ", "緑茶 0.5L"),
        ("ｶﾞﾑ", "ガム"),
        ("山泉 饮用水 黑色", "山泉饮用水黑色"),
        ("Parfum N°5", "Parfum No. 5"),
    ];
    for (a, b) in pairs {
        assert_eq!(key(a), key(b), "{a} = {b}");
    }
}

#[test]
fn what_carries_meaning_is_kept() {
    let pairs = [
        ("Water 1.5 L", "Water 15 L"),
        ("Lens -2.00", "Lens +2.00"),
        ("Phone Z9", "Phone Z9+"),
        ("Jam No Sugar", "Jam Sugar"),
        ("Art Pad", "Pad"),
        ("Zinc 20 tablets", "Zinc 20 capsules"),
        ("Collar >8 kg", "Collar <8 kg"),
        ("Harp in F#", "Harp in F"),
        ("Fridge A++", "Fridge A+++"),
        ("Valve 1/2", "Valve 12"),
        ("Filter 1 23", "Filter 12 3"),
        ("Salt 500 g", "Salt 500 ml"),
        ("红茶", "绿茶"),
        ("ชาเขียว", "ชาดำ"),
        ("चाय", "चीय"),
    ];
    for (a, b) in pairs {
        assert_ne!(key(a), key(b), "{a} is not {b}");
    }
}

#[test]
fn long_names_differ_by_their_ends() {
    for words in [60, 5000] {
        let start = "word ".repeat(words);
        assert_ne!(key(&format!("{start} red")), key(&format!("{start} blue")));
        assert!(Title::of_text(&start).view().is_cut);
    }
}

#[test]
fn an_empty_name_has_no_key() {
    assert_eq!(key(" -- "), 0);
}

#[test]
fn a_column_is_not_repeated() {
    let title = Title::of(&Record {
        brand: "TP Link".into(),
        mpn: "TLPS110".into(),
        ..Record::named("TP-Link TL-PS110 server")
    });
    assert_eq!(title.view().text, b"tplinktlps110server");
    assert_eq!(title.tokens.iter().filter(|token| token.has(Token::MPN)).count(), 3);
}

#[test]
fn plurals_share_an_id() {
    for (one, many) in [
        ("towel", "towels"),
        ("brush", "brushes"),
        ("battery", "batteries"),
        ("hoodie", "hoodies"),
        ("glass", "glasses"),
        ("box", "boxes"),
        ("toy", "toys"),
        ("tray", "trays"),
    ] {
        assert_eq!(word_id(one), word_id(many), "{many}");
    }
}
