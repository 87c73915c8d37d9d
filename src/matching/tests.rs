use super::*;
use crate::product::Status;

const THINGS: [&str; 12] = [
    "Ladle", "Whisk", "Grater", "Peeler", "Sieve", "Spatula", "Funnel", "Tongs", "Masher", "Skimmer", "Zester",
    "Baster",
];

fn statuses(rows: &[String], experience: Experience) -> (Vec<Status>, Vec<u8>) {
    let (index, _folder) =
        Index::temporary(THINGS.len(), &|at| Record::named(format!("Kuchar Chrome Kitchen {}", THINGS[at]))).unwrap();
    let rows: Vec<Record> = rows.iter().map(Record::named).collect();
    let (verdicts, wording) = Matcher::new(&index).match_knowing(&rows, experience);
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
    let row = |name: &str| [name.to_owned()];
    // Items are in the order of their titles, so the first is the baster.
    let lent = [Lent { item: 0, title: "Kuchar Chrome Kitchen Baster Bratenspritze", barcode: "", pack: 1 }];
    let experience = Experience { lent: &lent, ..Experience::default() };
    assert_eq!(statuses(&row(lent[0].title), Experience::default()).0, [Status::Review]);
    assert_eq!(statuses(&row(lent[0].title), experience).0, [Status::Matched]);
    let used = [Lent { title: "Kuchar Chrome Kitchen Baster refurbished", ..lent[0] }];
    assert_ne!(statuses(&row(used[0].title), Experience { lent: &used, ..experience }).0, [Status::Matched]);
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
