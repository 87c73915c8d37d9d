//! Sums of weights by key, and the best of them.

use smallvec::SmallVec;
use std::cell::RefCell;

/// Its room is used again and again.
#[derive(Default)]
pub(crate) struct Accumulator {
    sums: Vec<f32>,
    /// The first `count` are the keys that have a sum.
    keys: Vec<u32>,
    count: usize,
    /// The scores of the keys that are still in the running.
    scores: Vec<f32>,
    highest: f32,
}

impl Accumulator {
    /// Lends this thread's accumulator, for keys below `len`. `work` must leave it empty.
    pub fn with<T>(len: usize, work: impl FnOnce(&mut Accumulator) -> T) -> T {
        thread_local!(static ACCUMULATOR: RefCell<Accumulator> = RefCell::default());
        ACCUMULATOR.with_borrow_mut(|accumulator| {
            if accumulator.sums.len() < len {
                (accumulator.sums, accumulator.keys, accumulator.scores) =
                    (vec![0.0; len], vec![0; len + 1], vec![0.0; len + 1]);
            }
            work(accumulator)
        })
    }

    /// `weight` is above zero.
    pub fn add(&mut self, keys: &[u32], weight: f32) {
        let (sums, listed) = (self.sums.as_mut_slice(), self.keys.as_mut_slice());
        // The bits of positive numbers sort as the numbers do, and are compared sooner.
        let (mut count, mut highest) = (self.count, self.highest.to_bits());
        for &key in keys {
            let Some(sum) = sums.get_mut(key as usize) else { continue };
            // Without a branch, which would often be mispredicted.
            listed[count] = key;
            count += usize::from(sum.to_bits() == 0);
            *sum += weight;
            highest = highest.max(sum.to_bits());
        }
        (self.count, self.highest) = (count, f32::from_bits(highest));
    }

    /// The `most` best keys, best first. For those with at least a `share` of the highest sum, `score` turns the sums
    /// into scores. Of equals, the lower `tie` wins. The accumulator is empty afterwards.
    pub fn take_best<T: Ord>(
        &mut self,
        most: usize,
        share: f32,
        score: impl Fn(&[u32], &mut [f32]),
        tie: impl Fn(u32) -> T,
    ) -> SmallVec<(u32, f32), 24> {
        let (least_sum, mut kept) = (share * std::mem::take(&mut self.highest), 0);
        let (sums, keys, scores) = (self.sums.as_mut_slice(), self.keys.as_mut_slice(), self.scores.as_mut_slice());
        for at in 0..std::mem::take(&mut self.count) {
            let (key, sum) = (keys[at], std::mem::take(&mut sums[keys[at] as usize]));
            (keys[kept], scores[kept]) = (key, sum);
            kept += usize::from(sum >= least_sum);
        }
        let (keys, scores) = (&keys[..kept], &mut scores[..kept]);
        score(keys, scores);
        let mut best = SmallVec::<(u32, f32), 24>::new();
        let mut least = f32::MIN_POSITIVE;
        for (&key, &score) in keys.iter().zip(&*scores) {
            if score < least {
                continue;
            }
            let is_behind = |other: &(u32, f32)| other.1 < score || (other.1 == score && tie(other.0) > tie(key));
            best.push((key, score));
            let (mut place, places) = (best.len() - 1, best.as_mut_slice());
            while place > 0 && is_behind(&places[place - 1]) {
                places[place] = places[place - 1];
                place -= 1;
            }
            places[place] = (key, score);
            best.truncate(most);
            least = best.get(most - 1).map_or(least, |last| last.1);
        }
        best
    }
}
