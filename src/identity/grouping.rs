//! Which of many new rows are one product, with no catalog to compare them with. Drafts and a merge both group so:
//! rows that share a clue, their words or a barcode, are compared, and each joins the first group that fits it.

use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token, text_id},
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// A row is compared with at most so many groups under each clue.
const MOST_COMPARED: usize = 8;

/// The groups so far, each under the clues of its first row.
#[derive(Default)]
pub(crate) struct Groups<G>(FxHashMap<u64, SmallVec<G, 1>>);

impl<G: Copy> Groups<G> {
    /// The first group that shares a clue and `fits`. Where there is none, the row begins the group `new`.
    pub fn join(&mut self, clues: &[u64], new: G, mut fits: impl FnMut(G) -> bool) -> Option<G> {
        let sharing = clues.iter().filter_map(|clue| self.0.get(clue));
        let found = sharing.flat_map(|groups| groups.iter().take(MOST_COMPARED)).copied().find(|group| fits(*group));
        if found.is_none() {
            clues.iter().for_each(|clue| self.0.entry(*clue).or_default().push(new));
        }
        found
    }
}

/// A title, parted into what it means and what may be set aside: case, punctuation, order, plurals and filler words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TitleWords {
    /// The words in order of their ids, and then the numbers in the title's order.
    pub meaning: Vec<u32>,
    pub fillers: Vec<u32>,
    pub order: Vec<u32>,
    /// The plain words as they are spelt, which shows their plurals.
    pub spellings: Vec<u32>,
}

impl TitleWords {
    /// Equal for titles that mean the same.
    pub fn clue(&self) -> u64 {
        FxBuildHasher.hash_one(&self.meaning)
    }

    /// `view` is the title of `name`.
    pub fn of(view: TitleRef, name: &str, fillers: &FxHashSet<u32>) -> TitleWords {
        let (mut words, mut numbers) = (TitleWords::default(), Vec::new());
        for run in view.tokens.chunk_by(|_, next| next.is_attached() && next.has(Token::CODE)) {
            let (token, spelling) = (run[0], text_id(view.run(run)));
            let id = if run.len() > 1 { spelling } else { token.id };
            if fillers.contains(&id) {
                words.fillers.push(id);
            } else if !matches!(token.kind(), Kind::Stop | Kind::Company) {
                let keeps_its_place = run.len() == 1 && (token.kind() == Kind::Number || token.has(Token::DIMENSION));
                if keeps_its_place { &mut numbers } else { &mut words.meaning }.push(id);
                words.order.push(id);
                words
                    .spellings
                    .extend((token.kind() == Kind::Word && view.word(token).ends_with('s')).then_some(spelling));
            }
        }
        [&mut words.meaning, &mut words.fillers, &mut words.spellings].into_iter().for_each(|ids| ids.sort_unstable());
        words.meaning.extend(numbers);
        if view.is_cut || words.meaning.is_empty() {
            words.meaning = vec![text_id(name.to_lowercase().as_bytes())];
        }
        words
    }
}
