//! One product under several SKUs. Every two members of a group are duplicates: A~B and B~C do not make A~C.

use super::{
    Matcher, Ranking,
    lent::Loans,
    tuning::{
        candidates::{DUPLICATE_SHARE, MOST_COMPARED},
        duplicates::*,
    },
    weigh::{Pair, Weights},
};
use crate::{
    identity::{Comparison, Ground, ITEM, Identity},
    index::{Index, ItemNo, Vocabulary},
    product::{
        Gtin, MatchType,
        title::{TitleRef, Token},
    },
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) struct Group {
    pub items: Vec<ItemNo>,
    /// The weakest evidence that joined it.
    pub evidence: MatchType,
}

/// `apart` lists pairs that a person has called different products.
pub(crate) fn group_duplicates(matcher: &Matcher, apart: &[[ItemNo; 2]]) -> Vec<Group> {
    let index = matcher.index();
    // Twins share a row's probability, so each is judged against "none" alone.
    let least_logit = (matcher.settings.matched_from / (1.0 - matcher.settings.matched_from)).ln();
    let is_duplicate = |pair: &Pair| {
        let is_whole = pair.facts.coverage.iter().all(|coverage| *coverage >= 1.0);
        let is_left_open = pair.open_sibling.is_some() && !pair.missing(ITEM).is_empty();
        // As in matching, only a model code excuses a leftover word.
        let is_excused =
            pair.facts.shares_code && !pair.facts.is_extension && !is_left_open && pair.logit >= least_logit;
        pair.facts.has_same_words || (pair.conflicts.is_empty() && (is_excused || is_whole && pair.logit > 0.0))
    };
    let twins = similar_items(matcher, MOST_COMPARED, may_be_duplicates, is_duplicate);

    let barcodes = index
        .all()
        .into_par_iter()
        .flat_map_iter(|item| index.item(item).gtins().into_iter().map(move |gtin| (gtin, item)));
    let barcodes: Vec<(Gtin, ItemNo)> = barcodes.collect();
    let links = Links { index, twins: &twins };
    let names = index.all().into_par_iter().map(|item| (index.title(item).name_key, item)).filter(|(key, _)| *key != 0);
    let similar = index.all().flat_map(|item| twins[item as usize].iter().map(move |twin| [item, *twin]));
    let mut kept_apart: FxHashMap<ItemNo, Vec<ItemNo>> = FxHashMap::default();
    for &[a, b] in apart {
        kept_apart.entry(a).or_default().push(b);
        kept_apart.entry(b).or_default().push(a);
    }
    let mut group_of: Vec<ItemNo> = index.all().collect();
    let mut groups: FxHashMap<ItemNo, Group> = FxHashMap::default();
    for pair in neighbours(barcodes).into_iter().chain(neighbours(names.collect())).chain(similar) {
        let mut ids = pair.map(|item| group_of[item as usize]);
        let members = |id: &ItemNo| {
            groups
                .get(id)
                .map_or(&[*id][..], |group| &group.items)
                .iter()
                .take(MOST_CHECKED)
                .copied()
                .collect::<Vec<_>>()
        };
        if ids[0] == ids[1] {
            continue;
        }
        ids.sort_by_key(|id| groups.get(id).map_or(1, |group| group.items.len()));
        let [small, large] = ids;
        let (ours, theirs) = (members(&small), members(&large));
        let mut crossings = ours.iter().flat_map(|a| theirs.iter().map(|b| links.between(*a, *b)));
        let Some(evidence) = crossings.try_fold(MatchType::Barcode, |weakest, link| Some(weakest.max(link?))) else {
            continue;
        };
        let all_ours = groups.get(&small).map_or(&ours, |group| &group.items);
        if all_ours
            .iter()
            .filter_map(|item| kept_apart.get(item))
            .flatten()
            .any(|other| group_of[*other as usize] == large)
        {
            continue;
        }
        let joining = groups.remove(&small).unwrap_or(Group { items: ours, evidence });
        joining.items.iter().for_each(|item| group_of[*item as usize] = large);
        let group = groups.entry(large).or_insert(Group { items: theirs, evidence });
        group.evidence = group.evidence.max(joining.evidence).max(evidence);
        group.items.extend(joining.items);
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    groups.iter_mut().for_each(|group| group.items.sort_unstable());
    groups.sort_unstable_by_key(|group| (group.evidence, group.items[0]));
    groups
}

/// Each item with the other that is most like it, if one is close, whatever speaks against them.
pub(crate) fn close_pairs(matcher: &Matcher) -> Vec<[ItemNo; 2]> {
    let close = similar_items(
        matcher,
        MOST_CLOSE,
        |_, _| true,
        |pair| pair.logit > 0.0 || pair.facts.coverage.iter().all(|coverage| *coverage >= CLOSE_COVERAGE),
    );
    let mut pairs: Vec<[ItemNo; 2]> = (0..)
        .zip(close)
        .filter_map(|(item, close)| close.first().map(|other| [item.min(*other), item.max(*other)]))
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// A quick test that spares most siblings a comparison: each has a number or an attribute that the other lacks.
fn may_be_duplicates(a: TitleRef, b: TitleRef) -> bool {
    let own_values = |ours: TitleRef, theirs: TitleRef| {
        let is_own = |token: &&Token| theirs.tokens.iter().all(|other| other.id != token.id);
        let values = ours.tokens.iter().filter(|token| token.kind().is_numeric() || token.kind().is_attribute());
        values.filter(is_own).fold(0_u64, |kinds, token| kinds | 1 << token.kind() as u8)
    };
    a.text == b.text || own_values(a, b) & own_values(b, a) == 0
}

/// Matches the index against itself, and gives for each item the others that pass, best first. Only so many are
/// compared with it, of those that are `worth` it.
fn similar_items(
    matcher: &Matcher,
    most: usize,
    worth: impl Fn(TitleRef, TitleRef) -> bool + Sync,
    passes: impl Fn(&Pair) -> bool + Sync,
) -> Vec<Vec<ItemNo>> {
    let index = matcher.index;
    let titles: Vec<_> = index.all().into_par_iter().map(|item| index.title(item)).collect();
    let vocabulary = Vocabulary::of_titles(&titles, index);
    let loans = Loans::default();
    let weights = Weights::new(index, &vocabulary, &loans);
    // The first pass only: a catalog has no supplier whose habits could be learned.
    let similar = |item: ItemNo| {
        let mut ranking = Ranking { price: index.price(item), ..Ranking::new(titles[item as usize]) };
        let hits = index.search(ranking.title, &vocabulary, DUPLICATE_SHARE);
        let least = hits.first().map_or(0.0, |hit| DUPLICATE_SHARE * hit.score);
        let others = hits
            .iter()
            .filter(|hit| {
                hit.item != item && hit.score >= least && worth(titles[item as usize], titles[hit.item as usize])
            })
            .take(most);
        matcher.compare(&mut ranking, &others.map(|hit| hit.item).collect::<Vec<_>>(), &weights);
        ranking.pairs.iter().filter(|pair| passes(pair)).map(|pair| pair.item).collect()
    };
    index.all().into_par_iter().map(similar).collect()
}

/// Pairs each item with the few before it that share its key.
fn neighbours<K: Ord + Send>(mut keyed: Vec<(K, ItemNo)>) -> Vec<[ItemNo; 2]> {
    keyed.par_sort_unstable();
    let earlier = |at: usize| {
        keyed[at.saturating_sub(MOST_CHECKED)..at]
            .iter()
            .filter(|(key, _)| *key == keyed[at].0)
            .map(|(_, item)| [*item, keyed[at].1])
            .collect::<Vec<_>>()
    };
    (0..keyed.len()).flat_map(earlier).collect()
}

struct Links<'a> {
    index: &'a Index,
    twins: &'a [Vec<ItemNo>],
}

impl Links<'_> {
    fn between(&self, a: ItemNo, b: ItemNo) -> Option<MatchType> {
        let (ours, theirs) = (self.index.item(a), self.index.item(b));
        if !ours.handle().is_empty() && ours.handle() == theirs.handle() {
            return None;
        }
        let comparison = Comparison::of(self.index.title(a), self.index.title(b));
        let is_twin = |a: ItemNo, b| self.twins[a as usize].contains(&b);
        match Identity::of(&comparison, [&ours.gtins(), &theirs.gtins()]) {
            Identity::Same(Ground::Barcode) => Some(MatchType::Barcode),
            Identity::Same(Ground::Name) => Some(MatchType::Name),
            Identity::Same(Ground::Words) | Identity::Unsure => {
                (is_twin(a, b) && is_twin(b, a)).then_some(MatchType::Fuzzy)
            }
            Identity::Different(_) => None,
        }
    }
}
