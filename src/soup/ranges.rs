//! Stretches of consecutive soups.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Consecutive soups. The id of each is the root followed by its number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SoupRange {
    /// What every id starts with.
    pub root: String,
    /// The number of the first soup.
    pub start: u64,
    /// How many soups there are.
    pub count: u64,
}

impl SoupRange {
    /// A root that no one else will have, in the form that Catagolue's have: `k_` and 12 letters.
    pub(crate) fn random_root() -> String {
        // The keys of a `RandomState` come from the system's source of randomness.
        let letter = |_| {
            let number = RandomState::new().hash_one(()) % 52;
            char::from([b'a', b'A'][number as usize / 26] + number as u8 % 26)
        };
        "k_".chars().chain((0..12).map(letter)).collect()
    }

    /// The number after that of the last soup.
    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.count)
    }

    pub(super) fn includes(&self, other: &SoupRange) -> bool {
        self.root == other.root && self.start <= other.start && other.end() <= self.end()
    }

    /// The id of a soup that both have. Soup 5 of the root `job1` is also soup 15 of `job`.
    fn shared_with(&self, other: &SoupRange) -> Option<String> {
        let (short, long) =
            if self.root.len() <= other.root.len() { (self, other) } else { (other, self) };
        let digits = long.root.strip_prefix(&short.root)?;
        let first_shared = |start: u128, end: u128| {
            let first = start.max(short.start.into());
            (first < end.min(short.end().into())).then(|| format!("{}{first}", short.root))
        };
        if digits.is_empty() {
            return first_shared(long.start.into(), long.end().into());
        }
        let lead: u64 = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
        (1..=19).find_map(|length| {
            let (least, scale) =
                (if length == 1 { 0 } else { 10_u64.pow(length - 1) }, 10_u64.pow(length));
            let offset = u128::from(lead) * u128::from(scale);
            let (start, end) = (long.start.max(least), long.end().min(scale));
            first_shared(offset + u128::from(start), offset + u128::from(end))
        })
    }
}

impl fmt::Display for SoupRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SoupRange { root, start, .. } = self;
        match self.end() {
            u64::MAX => write!(f, "from {root}{start} on"),
            end => write!(f, "{root}{start} to {root}{}", end.saturating_sub(1)),
        }
    }
}

/// All the ranges in order, with those joined that follow on from each other.
///
/// # Errors
///
/// If a soup is in two of them.
pub(super) fn joined(ranges: impl IntoIterator<Item = SoupRange>) -> Result<Vec<SoupRange>> {
    let mut ranges: Vec<SoupRange> = ranges.into_iter().collect();
    ranges.sort_unstable();
    for (index, range) in ranges.iter().enumerate() {
        // In this order, the roots that start with this one come straight after it.
        let later = &ranges[index + 1..];
        let (same, others) = later.split_at(later.partition_point(|it| it.root == range.root));
        let same = same.iter().take_while(|it| it.start < range.end());
        for other in same.chain(others.iter().take_while(|it| it.root.starts_with(&range.root))) {
            if let Some(id) = range.shared_with(other) {
                return Err(Error::Invalid(format!(
                    "the soups {range} and {other} overlap, so {id} would be counted twice"
                )));
            }
        }
    }
    ranges.dedup_by(|next, kept| {
        let follows = next.root == kept.root && (next.start == kept.end() || next.count == 0);
        kept.count = kept.count.saturating_add(if follows { next.count } else { 0 });
        follows
    });
    Ok(ranges)
}

/// The order of ids: by their text, and by the number at its end.
pub(super) fn order(id: &str) -> (&str, usize, &str) {
    (id.trim_end_matches(|c: char| c.is_ascii_digit()), id.len(), id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(root: &str, start: u64, count: u64) -> SoupRange {
        SoupRange { root: root.into(), start, count }
    }

    #[test]
    fn ranges_that_follow_on_are_joined_in_any_order() {
        let ranges = [range("t", 10, 5), range("s", 0, 1), range("t", 0, 10), range("t", 16, 1)];
        assert_eq!(
            joined(ranges).unwrap(),
            [range("s", 0, 1), range("t", 0, 15), range("t", 16, 1)]
        );
    }

    #[test]
    fn two_ranges_overlap_exactly_if_they_have_an_id_in_common() {
        let ids = |it: &SoupRange| {
            Vec::from_iter((it.start..it.end()).map(|n| format!("{}{n}", it.root)))
        };
        let stretches = [(0, 0), (0, 1), (0, 10), (9, 2), (10, 1), (20, 80), (100, 30), (1200, 9)];
        let all: Vec<SoupRange> = ["t", "t0", "t1", "t12", "t+1", "ta"]
            .iter()
            .flat_map(|root| stretches.map(|(start, count)| range(root, start, count)))
            .collect();
        for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let overlap = ids(a).iter().any(|id| ids(b).contains(id));
            assert_eq!(joined([a.clone(), b.clone()]).is_err(), overlap, "{a:?} and {b:?}");
        }
    }
}
