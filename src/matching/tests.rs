use super::*;
use crate::product::{Status, Veto};

const THINGS: [&str; 12] = [
    "Ladle", "Whisk", "Grater", "Peeler", "Sieve", "Spatula", "Funnel", "Tongs", "Masher", "Skimmer", "Zester",
    "Baster",
];

fn verdicts(rows: &[String], experience: Experience) -> (Vec<Verdict>, Vec<u8>) {
    let (index, _folder) =
        Index::temporary(THINGS.len(), &|at| Record::named(format!("Kuchar Chrome Kitchen {}", THINGS[at]))).unwrap();
    Matcher::new(&index).match_knowing(&rows.iter().map(Record::named).collect::<Vec<_>>(), experience)
}

fn statuses(rows: &[String], experience: Experience) -> (Vec<Status>, Vec<u8>) {
    let (verdicts, wording) = verdicts(rows, experience);
    (verdicts.iter().map(|verdict| verdict.status).collect(), wording)
}

#[test]
fn one_accepted_pair_settles_the_rows_with_the_same_substitution() {
    let rows = THINGS.map(|thing| format!("Kuchar Chrome KU {thing}"));
    assert!(!statuses(&rows[..2], Experience::default()).0.contains(&Status::Matched));
    let accepted = [["Kuchar Chrome KU Baster", "Kuchar Chrome Kitchen Baster"]];
    let experience = Experience { accepted: &accepted, ..Experience::default() };
    assert_eq!(statuses(&rows[..2], experience).0, [Status::Matched; 2]);
    // The decision is about that word, and excuses no other.
    assert_ne!(statuses(&["Kuchar Chrome KU Whisk Rack".to_owned()], experience).0, [Status::Matched]);
}

#[test]
fn a_short_list_is_judged_by_the_wording_of_a_long_one() {
    let rows = THINGS.map(|thing| format!("Kuchar Kitchen {thing}"));
    let wording = statuses(&rows[1..], Experience::default()).1;
    assert_eq!(statuses(&rows[..1], Experience::default()).0, [Status::Review]);
    assert_eq!(statuses(&rows[..1], Experience { wording: &wording, ..Experience::default() }).0, [Status::Matched]);
}

#[test]
fn a_lent_title_explains_its_words_and_no_stated_difference() {
    // Items are in the order of their titles, so the first is the baster.
    let verdict = |title: &str, lenders: usize| {
        let lent = [Lent { item: 0, title, barcode: "", pack: 1 }];
        verdicts(&[title.to_owned()], Experience { lent: &lent[..lenders], ..Experience::default() }).0.remove(0)
    };
    assert_eq!(verdict("Bratenspritze aus Chromstahl", 0).status, Status::New);
    let lent = verdict("Bratenspritze aus Chromstahl", 1);
    assert!(lent.candidates[0].name.ends_with("Baster") && lent.score() > 0.5 && lent.vetoes.is_empty(), "{lent:?}");
    assert_eq!(verdict("Kuchar Chrome Kitchen Baster refurbished", 1).vetoes, [Veto::Difference]);
}

#[test]
fn the_first_questions_are_about_words_that_many_rows_share() {
    let mut rows = THINGS.map(|thing| format!("Kuchar Chrome Kitchen {thing} boxed"));
    rows[0] = format!("Kuchar Chrome Kitchen {} hanger", THINGS[0]);
    let teaches: Vec<f32> = verdicts(&rows, Experience::default()).0.iter().map(|verdict| verdict.teaches).collect();
    let highest = teaches.iter().copied().fold(0.0, f32::max);
    // One question about a word is enough, so the others with it stand back.
    assert!(teaches[0] == 0.0 && teaches.iter().filter(|value| **value > highest / 2.0).count() == 1, "{teaches:?}");
}

#[test]
fn a_row_that_comes_every_week_becomes_no_habit() {
    let (rows, mut wording) = (["Kuchar Chrome Kitchen Whisk Rack".to_owned()], Vec::new());
    for _ in 0..10 {
        let (status, later) = statuses(&rows, Experience { wording: &wording, ..Experience::default() });
        assert_ne!(status, [Status::Matched]);
        wording = later;
    }
}
