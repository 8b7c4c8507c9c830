//! Which of a search's finds are worth a look.

use foldhash::{HashMap, HashSet};

use super::census::Census;
use crate::pattern::Pattern;

/// Whatever the first so many soups leave is common.
const COMMON_SOUPS: u64 = 200;
/// There are thousands of kinds of these, so one is of note only if it is the largest yet.
const PLENTIFUL: [&str; 2] = ["xs", "xp2_"];

/// Picks out the rare finds as a search goes on.
///
/// A find is rare if it is the first of its code, and the first 200 soups did not make it. A still
/// life or an oscillator of period 2 must also be larger than any before it.
#[derive(Clone, Debug, Default)]
pub struct RareFinds {
    soups: u64,
    seen: HashSet<String>,
    /// The most cells, for each of the plentiful kinds.
    records: HashMap<&'static str, u128>,
}

impl RareFinds {
    /// Takes note of more soups, and gives the codes of their rare finds, each with a soup's id.
    pub fn add<'a>(&mut self, more: &'a Census) -> Vec<(&'a str, &'a str)> {
        let mut rare = Vec::new();
        for (code, find) in &more.finds {
            if !self.seen.contains(code) && self.is_of_note(code) && self.soups >= COMMON_SOUPS {
                rare.extend(find.samples.first().map(|id| (code.as_str(), id.as_str())));
            }
        }
        self.soups = self.soups.saturating_add(more.soups());
        rare
    }

    fn is_of_note(&mut self, new_code: &str) -> bool {
        self.seen.insert(new_code.to_owned());
        let Some(kind) = PLENTIFUL.into_iter().find(|kind| new_code.starts_with(kind)) else {
            return true;
        };
        let size = new_code.parse::<Pattern>().map_or(0, |pattern| pattern.cells.population());
        let record = self.records.entry(kind).or_default();
        size > std::mem::replace(record, size.max(*record))
    }
}
