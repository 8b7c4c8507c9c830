//! What a soup search has found, as it is stored.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::hashsoup::SoupSymmetry;
use super::ranges::{self, SoupRange};
use crate::decode::text_of;
use crate::error::{Error, Limit, Result};
use crate::format::Limits;
use crate::rule::Rule;

const VERSION: u64 = 1;
/// How many samples of each object are kept, and how many of the longest-lived soups.
pub(super) const KEPT: usize = 10;
/// How many ids of unsettled soups are kept. Under some rules, no soup settles.
const UNSETTLED_KEPT: usize = 10_000;

/// The objects that some ranges of soups leave. Serialised, it is a census file.
///
/// Censuses of different ranges add up to the same whole in any order.
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    rule: Rule,
    /// What the rule does, if it comes from a rule file, which can change under its name.
    rule_map: Option<String>,
    symmetry: SoupSymmetry,
    pub(super) ranges: Vec<SoupRange>,
    pub(super) finds: BTreeMap<String, CensusEntry>,
    pub(super) longest: Vec<Lifespan>,
    pub(super) unsettled: CensusEntry,
    /// Keys that someone has added to the file.
    notes: Map<String, Value>,
}

/// How often a search has seen one code, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// How many there were.
    pub count: u64,
    /// The ids of the first soups that made it: ten for a code.
    pub samples: Vec<String>,
}

impl CensusEntry {
    /// Adds what other soups gave, and keeps so many samples.
    fn add(&mut self, other: &CensusEntry, kept: usize) {
        self.count = self.count.saturating_add(other.count);
        if !other.samples.is_empty() {
            self.samples.extend_from_slice(&other.samples);
            self.samples.sort_by(|a, b| ranges::order(a).cmp(&ranges::order(b)));
            self.samples.truncate(kept);
        }
    }
}

/// How long a soup lives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lifespan {
    /// The soup.
    pub id: String,
    /// The generations until it has settled.
    pub settles_at: u64,
}

/// A census file. Its maps are in the order of the counts when it is written.
#[derive(Serialize, Deserialize)]
struct Stored<Counts, Samples> {
    version: u64,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_map: Option<String>,
    symmetry: String,
    soups: u64,
    ranges: Vec<SoupRange>,
    census: Counts,
    samples: Samples,
    longest: Vec<Lifespan>,
    /// A file of 0.2.0 has neither of these.
    unsettled: Option<u64>,
    #[serde(default)]
    unsettled_soups: Vec<String>,
    #[serde(flatten)]
    notes: Map<String, Value>,
}

impl Census {
    /// The census of no soups.
    pub fn new(rule: &Rule, symmetry: SoupSymmetry) -> Census {
        let (ranges, finds, longest, unsettled, notes) = Default::default();
        let (rule, rule_map) = (rule.without_marks(), rule.file_as_map());
        Census { rule, rule_map, symmetry, ranges, finds, longest, unsettled, notes }
    }

    /// Reads a census file, which may be gzipped.
    ///
    /// # Errors
    ///
    /// If it is no census, is of a later version, or contradicts itself.
    pub fn read(input: impl BufRead) -> Result<Census> {
        let (mut text, limit) = (Vec::new(), Limits::default().max_input);
        if text_of(Box::new(input))?.take(limit + 1).read_to_end(&mut text)? as u64 > limit {
            return Err(Limit::Input(limit).into());
        }
        let unsound = |cause: &dyn std::fmt::Display| {
            Error::Invalid(format!("this is no census file: {cause}"))
        };
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let Header { version } = serde_json::from_slice(&text).map_err(|error| unsound(&error))?;
        if version != VERSION {
            let message =
                format!("this is a census of version {version}, and only {VERSION} can be read");
            return Err(Error::Invalid(message));
        }
        let mut stored: Stored<BTreeMap<String, u64>, BTreeMap<String, Vec<String>>> =
            serde_json::from_slice(&text).map_err(|error| unsound(&error))?;
        let find = |(code, count)| {
            let samples = stored.samples.remove(&code).unwrap_or_default();
            (code, CensusEntry { count, samples })
        };
        let finds = stored.census.into_iter().map(find).collect();
        let census = Census {
            unsettled: match stored.unsettled {
                Some(count) => CensusEntry { count, samples: stored.unsettled_soups },
                None => unsettled_among(&finds, stored.soups),
            },
            finds,
            ranges: ranges::joined(stored.ranges)?,
            longest: stored.longest,
            notes: stored.notes,
            rule_map: stored.rule_map,
            ..Census::new(&Rule::new(&stored.rule), stored.symmetry.parse()?)
        };
        if let Some(code) = stored.samples.keys().next() {
            return Err(unsound(&format!("{code} has samples, but no count")));
        } else if census.soups() != stored.soups {
            return Err(unsound(&format!(
                "it says {} soups, but its ranges hold {}",
                stored.soups,
                census.soups()
            )));
        }
        Ok(census)
    }

    /// Whether a file has the keys of a census, even if [`Census::read`] would refuse it.
    pub(crate) fn is_in(input: impl BufRead) -> bool {
        let keys =
            text_of(Box::new(input)).map(|text| serde_json::from_reader(BufReader::new(text)));
        let has_them = |keys: BTreeMap<String, IgnoredAny>| {
            ["census", "ranges"].iter().all(|&it| keys.contains_key(it))
        };
        keys.is_ok_and(|keys| keys.is_ok_and(has_them))
    }

    /// Adds the census of other soups.
    ///
    /// # Errors
    ///
    /// If its rule or symmetry is another, or a soup is in both. Nothing is added then.
    pub fn merge(&mut self, other: &Census) -> Result<()> {
        self.check_like(other)?;
        self.ranges = ranges::joined(self.ranges.iter().chain(&other.ranges).cloned())?;
        for (code, theirs) in &other.finds {
            self.finds.entry(code.clone()).or_default().add(theirs, KEPT);
        }
        self.unsettled.add(&other.unsettled, UNSETTLED_KEPT);
        self.longest.extend_from_slice(&other.longest);
        self.longest.sort_by(|a, b| {
            let by_id = || ranges::order(&a.id).cmp(&ranges::order(&b.id));
            b.settles_at.cmp(&a.settles_at).then_with(by_id)
        });
        self.longest.truncate(KEPT);
        self.keep_notes_of(other);
        Ok(())
    }

    /// This census as the successor of an older one, if it has all the soups of that.
    pub(crate) fn in_place_of(&self, older: &Census) -> Option<Census> {
        let has = |theirs: &SoupRange| self.ranges.iter().any(|ours| ours.includes(theirs));
        (self.check_like(older).is_ok() && older.ranges.iter().all(has)).then(|| {
            let mut census = self.clone();
            census.keep_notes_of(older);
            census
        })
    }

    /// Rules are compared by their text too, as one that was read is only a name until it is looked up.
    fn check_like(&self, other: &Census) -> Result<()> {
        let has_rule = self.rule == other.rule || self.rule.as_str() == other.rule.as_str();
        if !has_rule || self.symmetry != other.symmetry {
            let [ours, theirs] =
                [self, other].map(|it| format!("{} soups in {}", it.symmetry, it.rule));
            return Err(Error::Invalid(format!("a census of {theirs} cannot join one of {ours}")));
        }
        match (&self.rule_map, &other.rule_map) {
            (Some(ours), Some(theirs)) if ours != theirs => Err(Error::Invalid(format!(
                "the rule file of {} has changed since this census was begun, and one census cannot hold two rules; start another",
                self.rule
            ))),
            _ => Ok(()),
        }
    }

    /// Takes on the keys that only the other has.
    fn keep_notes_of(&mut self, other: &Census) {
        self.rule_map = self.rule_map.take().or_else(|| other.rule_map.clone());
        for (key, value) in &other.notes {
            self.notes.entry(key).or_insert_with(|| value.clone());
        }
    }

    /// Fails as [`Census::merge`] would for a census of this range.
    pub(crate) fn check_new(&self, range: &SoupRange) -> Result<()> {
        ranges::joined(self.ranges.iter().chain([range]).cloned()).map(drop)
    }

    /// The rule of the soups. One that was read has yet to be [looked up](Rule::look_up).
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// The soups that were counted, in order.
    pub fn ranges(&self) -> &[SoupRange] {
        &self.ranges
    }

    /// How many soups were counted.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.count).fold(0, u64::saturating_add)
    }

    /// Each code that was seen, the commonest first.
    pub fn finds(&self) -> Vec<(&str, &CensusEntry)> {
        let mut finds: Vec<_> =
            self.finds.iter().map(|(code, find)| (code.as_str(), find)).collect();
        finds.sort_by_key(|(_, find)| Reverse(find.count));
        finds
    }

    /// The ten soups that took longest to settle, the longest first.
    pub fn longest(&self) -> &[Lifespan] {
        &self.longest
    }

    /// How many soups were given up before they had settled, with the ids of the first 10,000.
    pub fn unsettled(&self) -> &CensusEntry {
        &self.unsettled
    }
}

/// The unsettled ones among so many soups, going by the codes for growth: each has left at least
/// one. Past a code's samples, every time that it was seen is taken to be another soup.
fn unsettled_among(finds: &BTreeMap<String, CensusEntry>, soups: u64) -> CensusEntry {
    let (mut samples, mut unlisted) = (Vec::new(), 0_u64);
    for (_, find) in finds.iter().filter(|it| it.0.starts_with("yl") || it.0.starts_with("zz")) {
        samples.extend_from_slice(&find.samples);
        if find.samples.len() == KEPT {
            unlisted = unlisted.saturating_add(find.count.saturating_sub(KEPT as u64));
        }
    }
    samples.sort_by(|a, b| ranges::order(a).cmp(&ranges::order(b)));
    samples.dedup();
    CensusEntry { count: unlisted.saturating_add(samples.len() as u64).min(soups), samples }
}

impl Serialize for Census {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let finds = self.finds();
        let stored = Stored {
            version: VERSION,
            rule: self.rule.to_string(),
            rule_map: self.rule_map.clone(),
            symmetry: self.symmetry.to_string(),
            soups: self.soups(),
            ranges: self.ranges.clone(),
            census: InOrder(finds.iter().map(|(code, find)| (code, find.count))),
            samples: InOrder(finds.iter().map(|(code, find)| (code, &find.samples))),
            longest: self.longest.clone(),
            unsettled: Some(self.unsettled.count),
            unsettled_soups: self.unsettled.samples.clone(),
            notes: self.notes.clone(),
        };
        stored.serialize(serializer)
    }
}

/// Pairs that are serialised as a map, in their order.
struct InOrder<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for InOrder<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}
