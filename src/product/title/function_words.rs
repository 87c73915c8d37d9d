//! Short words whose part in a title only their place or their capitals show.

use super::{Token, fold, word_id};
use crate::product::lexicon::{CURRENT, Kind};

/// The "DE" of "Keyboard DE Black" is no preposition, and the "y" of "Sal y Pimienta" is no model.
pub(super) fn settle(name: &str, text: &str, tokens: &mut [Token]) {
    let is_written = |word: &str, has_case: fn(char) -> bool| {
        let is_it = |written: &str| {
            written.chars().count() == word.len() && written.chars().all(has_case) && fold(written) == word
        };
        name.contains(char::is_uppercase) && name.contains(char::is_lowercase) && name.split([' ', '/']).any(is_it)
    };
    for at in 0..tokens.len().min(super::MOST_TOKENS) {
        let (token, ends_phrase) = (tokens[at], tokens.get(at + 1).is_none_or(|next| next.has(Token::AFTER_BREAK)));
        let Some(word) = text.get(token.span()).filter(|word| word.len() <= 2) else { continue };
        let is_particle = || matches!(CURRENT.look_up(word_id(word)).meaning, Some((Kind::Particle, _)));
        match token.kind() {
            Kind::Stop if ends_phrase || is_written(word, char::is_uppercase) => tokens[at].kind = Kind::Word as u8,
            Kind::Word
                if !ends_phrase && !token.has(Token::CODE) && is_particle() && is_written(word, char::is_lowercase) =>
            {
                tokens[at].flags |= Token::PARTICLE;
            }
            _ => {}
        }
    }
}
