//! Approval by a spot check: a person looks at a random sample of the proposals, and that says how far to trust the rest.

use super::{Choice, Supplier};
use crate::{
    error::{Error, Result},
    product::{MatchType, Pack, Verdict},
    store::{Batch, Grounds, Store, UnderCheck},
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use strum::VariantArray;

/// A cut-off needs so many sampled rows above it.
const FEWEST_ABOVE: usize = 10;
/// The range holds the true number 19 times in 20.
const Z: f64 = 1.96;

impl Grounds {
    fn of(verdict: &Verdict) -> Grounds {
        match verdict.match_type {
            Some(MatchType::Sku | MatchType::Barcode) => Grounds::Identifier,
            Some(MatchType::Opinion) => Grounds::Opinion,
            _ => Grounds::Name,
        }
    }

    /// With none wrong among 60, at most 6% of the rest are. Identifiers fail by the column, which 20 show.
    fn sample_size(self) -> usize {
        if self == Grounds::Identifier { 20 } else { 60 }
    }
}

/// A spot check that is under way. Its proposals are those that there were when it began.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpotCheck {
    /// The proposals, by what they rest on.
    pub groups: Vec<CheckedGroup>,
}

/// The proposals of one kind.
#[derive(Clone, Debug)]
pub struct CheckedGroup {
    /// What they rest on.
    pub grounds: Grounds,
    /// Those that a person is to look at.
    pub sample: Vec<Sampled>,
    rest: Vec<UnderCheck>,
}

/// A proposal in a sample.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// The row's key.
    pub key: String,
    /// The id of the item that was proposed.
    pub item: String,
    /// The proposal's score.
    pub score: f32,
    /// What the person said of it, if anything yet.
    pub is_right: Option<bool>,
}

/// How many of some proposals that nobody has looked at are wrong, by the sample.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The proposals.
    pub rows: usize,
    /// The likeliest number.
    pub likely_wrong: usize,
    /// The fewest and the most, at 95% confidence.
    pub range: [usize; 2],
}

/// Which of the proposals to confirm after a spot check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Extent {
    /// Every one.
    All,
    /// Those that are surer than every wrong one in their sample.
    Supported,
}

impl Estimate {
    /// The range is Wilson's, which is sound where few or none are wrong.
    fn of(rows: usize, wrong: usize, sampled: usize) -> Estimate {
        let size = sampled.max(1) as f64;
        let (share, pull) = (wrong as f64 / size, Z * Z / size);
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let reach = Z * (share * (1.0 - share) / size + pull / size / 4.0).sqrt() / (1.0 + pull);
        let among = |share: f64| share.clamp(0.0, 1.0) * rows as f64;
        let range = [among(centre - reach).floor() as usize, among(centre + reach).ceil() as usize];
        Estimate { rows, likely_wrong: among(share).round() as usize, range }
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Estimate { rows, likely_wrong, range: [fewest, most] } = self;
        write!(f, "{rows}, of which {likely_wrong} are likely wrong ({fewest} to {most})")
    }
}

impl CheckedGroup {
    /// How many of the sample were wrong.
    pub fn wrong(&self) -> usize {
        self.sample.iter().filter(|sampled| sampled.is_right == Some(false)).count()
    }

    /// About all that were not sampled.
    pub fn estimate(&self) -> Estimate {
        Estimate::of(self.rest.len(), self.wrong(), self.sample.len())
    }

    /// The score of the surest proposal that was wrong.
    pub fn cut_off(&self) -> Option<f32> {
        let wrong = self.sample.iter().filter(|sampled| sampled.is_right == Some(false));
        wrong.map(|sampled| sampled.score).reduce(f32::max)
    }

    /// About those that the sample supports.
    pub fn supported(&self) -> Estimate {
        Estimate::of(self.to_confirm(Extent::Supported).count(), 0, self.sampled_above_cut_off())
    }

    fn sampled_above_cut_off(&self) -> usize {
        let cut_off = self.cut_off();
        self.sample.iter().filter(|sampled| Some(sampled.score) > cut_off).count()
    }

    fn to_confirm(&self, extent: Extent) -> impl Iterator<Item = &UnderCheck> {
        let (cut_off, has_support) = (self.cut_off(), self.sampled_above_cut_off() >= FEWEST_ABOVE);
        self.rest.iter().filter(move |row| extent == Extent::All || (has_support && Some(row.score) > cut_off))
    }
}

impl SpotCheck {
    /// The whole sample.
    pub fn sample(&self) -> impl Iterator<Item = &Sampled> {
        self.groups.iter().flat_map(|group| &group.sample)
    }

    /// The sampled proposals that nobody has looked at yet.
    pub fn open(&self) -> impl Iterator<Item = &Sampled> {
        self.sample().filter(|sampled| sampled.is_right.is_none())
    }

    /// How many proposals it would confirm.
    pub fn count(&self, extent: Extent) -> usize {
        self.groups.iter().map(|group| group.to_confirm(extent).count()).sum()
    }
}

impl Supplier {
    /// The spot check that is under way, or else a new one of the rows that await approval.
    pub fn start_spot_check(&self) -> Result<SpotCheck> {
        if let Some(check) = self.spot_check()? {
            return Ok(check);
        }
        let proposal = |at: usize| {
            let (verdict, key) = (&self.run.verdicts[at], self.run.keys[at].clone());
            let item = verdict.item()?;
            Some(UnderCheck { key, item: item.id.clone(), score: item.score, grounds: Grounds::of(verdict) })
        };
        let mut proposals: Vec<UnderCheck> = self.rows_to_approve().into_iter().filter_map(proposal).collect();
        if proposals.is_empty() {
            return Err(Error::refused(format!("{} has no rows to approve", self.name()), "Nothing was changed"));
        }
        proposals.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(getrandom::u64().unwrap_or_default()));
        self.set_under_check(&proposals)?;
        Ok(self.check_of(proposals))
    }

    /// The spot check that is under way, if there is one. A new list ends it.
    pub fn spot_check(&self) -> Result<Option<SpotCheck>> {
        let Some(newest) = &self.newest else { return Ok(None) };
        let proposals = Store::open(&self.shop.store)?.under_check(newest.id)?;
        let is_open = |proposal: &UnderCheck| self.still_proposed(proposal).is_some();
        Ok(if proposals.iter().any(is_open) { Some(self.check_of(proposals)) } else { None })
    }

    fn check_of(&self, proposals: Vec<UnderCheck>) -> SpotCheck {
        let group = |grounds: &Grounds| {
            let mut rest: Vec<UnderCheck> = proposals.iter().filter(|row| row.grounds == *grounds).cloned().collect();
            rest.retain(|row| {
                self.position(&row.key).is_ok_and(|at| at.is_some()) && self.index().get(&row.item).is_some()
            });
            let sample = rest.drain(..grounds.sample_size().min(rest.len())).map(|row| self.sampled(row)).collect();
            CheckedGroup { grounds: *grounds, sample, rest }
        };
        SpotCheck { groups: Grounds::VARIANTS.iter().map(group).filter(|group| !group.sample.is_empty()).collect() }
    }

    /// The answer is an ordinary decision, so that it can be made and undone anywhere.
    fn sampled(&self, UnderCheck { key, item, score, .. }: UnderCheck) -> Sampled {
        let answer = || {
            let (at, item) = (self.position(&key).ok()??, self.index().with_id(&item)?);
            match &self.states[at].settled {
                Some(settled) => Some(settled.mapping.is_some_and(|mapping| mapping.item == item)),
                None => self.has_rejected(at, item).then_some(false),
            }
        };
        Sampled { is_right: answer(), key, item, score }
    }

    fn still_proposed(&self, proposal: &UnderCheck) -> Option<usize> {
        let at = self.position(&proposal.key).ok()??;
        let verdict = &self.run.verdicts[at];
        (!verdict.confirmed && verdict.item()?.id == proposal.item).then_some(at)
    }

    /// Stores what a person says of a sampled proposal: a right one is confirmed, and a wrong one's item rejected.
    pub fn answer_sampled(&mut self, sampled: &Sampled, is_right: bool, by: &str) -> Result<Batch> {
        let verdict = &self.run.verdicts[self.find(&sampled.key)?];
        let pack = verdict.pack_of(&sampled.item).and_then(Pack::of);
        let item = format!("id:{}", sampled.item);
        self.decide(&sampled.key, &if is_right { Choice::Accept { item, pack } } else { Choice::Reject { item } }, by)
    }

    /// Confirms the proposals of a spot check whose sample is answered, but none that has been withdrawn meanwhile.
    /// Returns `None` if that leaves none.
    pub fn finish_spot_check(&mut self, extent: Extent, by: &str) -> Result<Option<Batch>> {
        let Some(check) = self.spot_check()? else { return Ok(None) };
        if let open @ 1.. = check.open().count() {
            return Err(Error::refused(format!("{open} rows of the sample are not answered"), "Answer them first"));
        }
        let chosen = check.groups.iter().flat_map(|group| group.to_confirm(extent));
        let rows: Vec<usize> = chosen.filter_map(|proposal| self.still_proposed(proposal)).collect();
        let batch = if rows.is_empty() { None } else { Some(self.approve_rows(&rows, &[], by)?) };
        self.drop_spot_check().map(|()| batch)
    }

    /// Ends the spot check. The answers stay.
    pub fn drop_spot_check(&self) -> Result<()> {
        self.set_under_check(&[])
    }

    fn set_under_check(&self, proposals: &[UnderCheck]) -> Result<()> {
        let store = Store::open(&self.shop.store)?;
        self.newest.iter().try_for_each(|newest| store.set_under_check(newest.id, proposals))
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    #[test]
    fn the_range_is_that_of_published_tables() {
        assert_eq!(Estimate::of(10_000, 0, 60).range, [0, 602]);
        let estimate = Estimate::of(1000, 5, 50);
        assert_eq!((estimate.likely_wrong, estimate.range), (100, [43, 214]));
    }
}
