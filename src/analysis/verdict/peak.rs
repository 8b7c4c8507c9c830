//! The greatest population in a pattern's life.

use std::cmp::Reverse;

use super::identity::Identity;
use crate::analysis::run::Context;
use crate::engine::EngineOptions;
use crate::pattern::Pattern;

/// A life is run again if its cells times its generations come to no more than this.
const MOST_EFFORT: u128 = 1 << 28;
const LONGEST_LIFE: u64 = 1 << 16;

/// The most cells that a pattern has until it settles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    /// The population.
    pub cells: u128,
    /// The generations until it first has that. For a life that is too long to run again, or has no
    /// end, it is `None`, and `cells` is only the most that the search saw.
    pub time: Option<u64>,
}

impl Identity {
    /// The peak of the `pattern` that it describes, which is run again if that is quick.
    ///
    /// ```
    /// let r_pentomino: lifekit::Pattern = "b2o$2o$bo!".parse()?;
    /// let identity = lifekit::identify(&r_pentomino, &Default::default())?;
    /// let peak = identity.peak(&r_pentomino).unwrap();
    /// assert_eq!((peak.cells, peak.time), (319, Some(821)));
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    pub fn peak(&self, pattern: &Pattern) -> Option<Peak> {
        self.peak_with(pattern, &EngineOptions::default())
    }

    /// As [`Identity::peak`], with a choice of how to run it.
    pub fn peak_with(&self, pattern: &Pattern, options: &EngineOptions) -> Option<Peak> {
        let context = Context::new(options);
        let until = self.settles_at.unwrap_or(self.searched);
        let seen = self.populations.iter().filter(|it| it.0 <= until).map(|it| it.1).max()?;
        let is_short = until <= LONGEST_LIFE && seen.saturating_mul(until.into()) <= MOST_EFFORT;
        let exact = || {
            // Walls count in no population, but an engine counts them.
            let plain = pattern.without_marks().ok().filter(|it| !it.rule.has_marks())?;
            let all = context.each_generation(&plain, until + 1, |it| Ok(it.population()));
            let all: Vec<u128> = all.ok()?.map(Result::ok).collect::<Option<_>>()?;
            all.into_iter().zip(0..).max_by_key(|&(cells, time)| (cells, Reverse(time)))
        };
        let exact = (is_short && self.settles_at.is_some()).then(exact).flatten();
        Some(Peak { cells: exact.map_or(seen, |it| it.0), time: exact.map(|it| it.1) })
    }
}
