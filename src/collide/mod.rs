//! Every way in which some objects can come from infinitely far and hit each other.
//!
//! ```
//! use lifekit::collide::Collisions;
//!
//! let glider = lifekit::Catalog::builtin().find("glider")?;
//! let collisions = Collisions::new(&[glider.clone(), glider.clone()], &Default::default())?;
//! assert_eq!(collisions.count(), 71);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each collision has one generation in which its objects first affect each other. So it is enough to
//! list all the places in which one object would affect the other at once, and to keep those whose
//! past is clear. A further object joins the reaction in the same way, in each of its first generations.

mod contact;
mod mover;
mod outcomes;
mod reaction;

use std::vec;

use foldhash::HashSet;

pub use outcomes::{Outcome, Outcomes};

use crate::analysis::Context;
use crate::engine::EngineOptions;
use crate::error::{Error, Failure, Result};
use crate::pattern::Pattern;
use mover::Mover;
use reaction::{Reaction, Setting};

/// How to collide.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CollideOptions {
    /// A third or later object first touches the reaction within so many generations of its start.
    /// It is 16 by default.
    pub within: u64,
    /// How to evolve.
    pub engine: EngineOptions,
}

impl CollideOptions {
    /// The most that [`CollideOptions::within`] can be.
    pub const LONGEST_WAIT: u64 = 4096;
}

impl Default for CollideOptions {
    fn default() -> CollideOptions {
        CollideOptions { within: 16, engine: EngineOptions::default() }
    }
}

/// Each collision once, as it stands a few generations before the first touch. They are made as they
/// are asked for, in an order that is always the same.
#[derive(Debug)]
pub struct Collisions {
    setting: Setting,
    /// The way from the first object alone to the reaction that is being added to.
    path: Vec<Branching>,
    /// How many collisions the first two objects have.
    pairs: usize,
}

/// The ways in which one more object joins a reaction.
#[derive(Debug)]
struct Branching {
    /// When the reaction's latest object joined it. The first object alone has no such time.
    joined_at: Option<u64>,
    left: vec::IntoIter<Reaction>,
    /// The fingerprints of the reactions that could come again below this one: those whose later
    /// objects all join at one time, which is after `joined_at`.
    seen: HashSet<u128>,
}

impl Collisions {
    /// The first two patterns start the reaction, and any others join it.
    ///
    /// # Errors
    ///
    /// If there are fewer than two, one is no still life, oscillator or spaceship on the plane, their
    /// rules differ, or the first two can never meet. A pattern may have 65,536 cells in all its phases.
    pub fn new(patterns: &[Pattern], options: &CollideOptions) -> Result<Collisions, Failure> {
        let label = |index: usize| {
            patterns[index]
                .metadata
                .name
                .clone()
                .unwrap_or_else(|| format!("pattern {}", index + 1))
        };
        if patterns.len() < 2 {
            return Err(Failure::because("collide", "it takes at least two patterns"));
        } else if options.within > CollideOptions::LONGEST_WAIT {
            return Err(Failure::because(
                "collide",
                "a pattern can join within at most 4,096 generations",
            ));
        }
        let (context, mut movers) = (Context::new(&options.engine), Vec::<Mover>::new());
        for (index, pattern) in patterns.iter().enumerate() {
            let mover = Mover::of(pattern, &context).and_then(|mover| match movers.first() {
                Some(first) if first.rule != mover.rule => {
                    let (rule, expected) = (mover.rule.to_string(), first.rule.to_string());
                    Err(Error::DifferentRules { rule, expected })
                }
                _ => Ok(mover),
            });
            movers.push(mover.map_err(|error| Failure::new(label(index), error))?);
        }
        let both = format!("{} and {}", label(0), label(1));
        movers[0].check_can_meet(&movers[1]).map_err(|error| Failure::new(&both, error))?;
        let setting = Setting::new(movers, options);
        let mut pairs = setting.pairs().map_err(|error| Failure::new(&both, error))?;
        let mut seen = HashSet::default();
        pairs.retain(|pair| seen.insert(pair.fingerprint));
        let count = pairs.len();
        let first =
            Branching { joined_at: None, left: pairs.into_iter(), seen: HashSet::default() };
        Ok(Collisions { setting, path: vec![first], pairs: count })
    }

    /// About which share of them has been given, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        let begun = self.pairs - self.path.first().map_or(0, |first| first.left.len());
        begun.saturating_sub(1) as f64 / self.pairs.max(1) as f64
    }

    fn next_collision(&mut self) -> Result<Option<Pattern>> {
        while let Some(branching) = self.path.last_mut() {
            let Some(reaction) = branching.left.next() else {
                self.path.pop();
                continue;
            };
            let joined_at = Some(reaction.joined_at);
            let earlier = self.path.iter_mut().rfind(|it| it.joined_at < joined_at);
            if earlier.is_some_and(|earlier| !earlier.seen.insert(reaction.fingerprint)) {
                continue;
            } else if reaction.is_complete() {
                return self.setting.shortly_before(&reaction).map(Some);
            }
            let left = self.setting.joinings(&reaction)?.into_iter();
            self.path.push(Branching { joined_at, left, seen: HashSet::default() });
        }
        Ok(None)
    }
}

impl Iterator for Collisions {
    /// An error, such as being cancelled, is the last item.
    type Item = Result<Pattern>;

    fn next(&mut self) -> Option<Result<Pattern>> {
        self.next_collision().inspect_err(|_| self.path.clear()).transpose()
    }
}
