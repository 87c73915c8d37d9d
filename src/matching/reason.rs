//! Conflicts in the words of the titles themselves.

use super::{
    alignment::{ITEM, ROW},
    conflict::{Clash, Conflict},
};
use crate::product::title::{Title, TitleRef, Token};

/// `names` are the titles as people wrote them.
pub(crate) fn describe(conflict: Conflict, titles: [TitleRef; 2], names: [&str; 2]) -> String {
    let [ours, theirs] =
        [ROW, ITEM].map(|side| conflict.at[side].map(|at| as_written(titles[side], usize::from(at), names[side])));
    match (conflict.clash, ours, theirs) {
        (Clash::Order, ..) => "the same words in an order that changes their meaning".to_owned(),
        (Clash::Brand, Some(ours), Some(theirs)) => format!("brand {ours}, but the item's is {theirs}"),
        (Clash::PartNumber, Some(ours), Some(theirs)) => format!("part number {ours}, but the item's is {theirs}"),
        (Clash::OtherWord, Some(ours), Some(theirs)) => {
            format!("the row says \"{ours}\" where the item says \"{theirs}\"")
        }
        (Clash::Accessory, Some(ours), _) => format!("the row is an accessory (\"{ours}\") for the item"),
        (Clash::Accessory, _, Some(theirs)) => format!("the item is an accessory (\"{theirs}\") for the row's product"),
        (_, Some(ours), Some(theirs)) => format!("{ours}, but the item is {theirs}"),
        (_, Some(ours), None) => format!("the row says \"{ours}\" and the item does not"),
        (_, None, Some(theirs)) => format!("the item says \"{theirs}\" and the row does not"),
        (_, None, None) => "a title is too long to compare in full".to_owned(),
    }
}

/// The shortest stretch of `name` that gives the token. Tokens do not keep their place in the original,
/// because few are ever quoted.
pub(super) fn as_written(title: TitleRef, at: usize, name: &str) -> String {
    let token = title.tokens[at];
    if token.has(Token::DIMENSION) {
        let run = title.tokens[at..].iter().take_while(|token| token.has(Token::DIMENSION));
        return run.map(|token| title.word(*token)).collect::<Vec<_>>().join(" x ");
    }
    let words: Vec<&str> = name.split_whitespace().take(80).collect();
    let may_hold = |stretch: &&[&str]| match title.word(token).chars().next() {
        Some(first) if stretch.iter().all(|word| word.is_ascii()) && token.kind().is_numeric() => {
            stretch.iter().any(|word| word.contains(|c: char| c.is_ascii_digit())) || !first.is_ascii_digit()
        }
        Some(first) if stretch.iter().all(|word| word.is_ascii()) => {
            stretch[0].contains([first, first.to_ascii_uppercase(), '+'])
        }
        _ => true,
    };
    let stretches = (1..=3).flat_map(|length| words.windows(length)).filter(may_hold).map(|stretch| stretch.join(" "));
    let found =
        stretches.into_iter().find(|stretch| Title::of_text(stretch).tokens.iter().any(|other| other.id == token.id));
    let whole_code = || {
        title.codes().find(|(first, code)| (*first..first + code.len()).contains(&at)).map(|(_, code)| title.run(code))
    };
    match found.filter(|stretch| stretch.len() <= 60) {
        Some(stretch) => stretch.trim_matches([',', ';', '(', ')', '[', ']', ':']).to_owned(),
        None => whole_code().unwrap_or(title.word(token)).to_owned(),
    }
}
