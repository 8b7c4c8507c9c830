//! What many collisions make, counted by name.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::analysis::{Identity, Names};
use crate::pattern::Pattern;

/// A tally of what patterns become.
#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    outcomes: Vec<Outcome>,
    places: HashMap<String, usize>,
}

/// One thing that patterns become.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What it is, as [`Names::outcome`] says it.
    pub name: String,
    /// How many patterns become it.
    pub count: u64,
    /// The first of them.
    pub example: Pattern,
}

impl Outcomes {
    /// Counts a pattern. Of its identity, only the kind and the census are needed. It gives
    /// whether that outcome is new.
    pub fn add(&mut self, pattern: &Pattern, identity: &Identity, names: &Names) -> bool {
        let place = *self.places.entry(names.outcome(identity)).or_insert_with_key(|name| {
            self.outcomes.push(Outcome { name: name.clone(), count: 0, example: pattern.clone() });
            self.outcomes.len() - 1
        });
        self.outcomes[place].count += 1;
        self.outcomes[place].count == 1
    }

    /// Each outcome, the commonest first.
    pub fn into_sorted(mut self) -> Vec<Outcome> {
        self.outcomes.sort_by_cached_key(|it| (Reverse(it.count), it.name.len(), it.name.clone()));
        self.outcomes
    }
}
