//! A Bloom filter of a field's terms. Most keys and joins of a feed are in no item, and the term dictionary takes
//! several cache misses to say so.

/// One term in 200 that the field lacks then seems to be there.
const TERMS_PER_WORD: usize = 4;

pub(super) fn of(terms: &[u32]) -> Vec<u64> {
    let mut words = vec![0; terms.len() / TERMS_PER_WORD + 1];
    for &term in terms {
        let (word, bits) = place(term, words.len());
        words[word] |= bits;
    }
    words
}

pub(super) fn may_have(words: &[u64], term: u32) -> bool {
    let (word, bits) = place(term, words.len());
    words.get(word).is_none_or(|word| word & bits == bits)
}

fn place(term: u32, words: usize) -> (usize, u64) {
    let hash = u64::from(term).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = [8, 14, 20, 26].into_iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63));
    ((((hash >> 32) * words as u64) >> 32) as usize, bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::product::title::text_id;

    #[test]
    fn it_has_every_term_and_few_others() {
        let terms: Vec<u32> = (0..20_000_u32).map(|number| text_id(&number.to_le_bytes())).collect();
        let (present, absent) = terms.split_at(10_000);
        let words = of(present);
        assert!(present.iter().all(|term| may_have(&words, *term)));
        assert!(absent.iter().filter(|term| may_have(&words, **term)).count() < 100);
    }
}
