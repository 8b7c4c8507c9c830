//! Finding out what a pattern is, and what it becomes.
//!
//! `search` runs the pattern and watches fingerprints for something that comes back. A fingerprint
//! only ever suggests: `cycle` and `fate` then decide on the cells themselves.
//!
//! ```text
//! search --the whole repeats--> cycle --> statistics, object, census
//!    '-----survey, watch------> fate  --> ash, gun, puffer          (with track)
//! ```

mod census;
mod cycle;
mod fate;
mod identity;
mod lab;
mod names;
mod object;
mod pieces;
mod rule_range;
mod search;
mod shape;
mod statistics;
mod survey;
mod symmetry;
mod track;
mod watch;

use std::cell::RefCell;
use std::ops::ControlFlow;

pub use identity::{FalseClaim, Growth, Identity, Kind, Speed};
pub use names::Names;
pub use object::{Object, canonical_orientation};
pub use rule_range::RuleRange;
pub use statistics::{Activity, Statistics};

use crate::engine::EngineOptions;
use crate::error::Result;
use crate::pattern::Pattern;

/// How far to look, and with what.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// Looks this far whatever it costs, and finds every cycle whose lead-in and period add up to
    /// no more. By default it looks 131,072 generations ahead, under a budget of some seconds of
    /// work. Work is counted rather than timed, so the result repeats.
    pub max_generations: Option<u64>,
    /// How to evolve.
    pub engine: EngineOptions,
}

/// Finds out what a pattern is or becomes.
///
/// ```
/// use lifekit::{IdentifyOptions, Kind, identify};
///
/// let glider = identify(&"bo$2bo$3o!".parse()?, &IdentifyOptions::default())?;
/// assert_eq!(glider.to_string(), "spaceship, period 4, c/4 diagonal");
///
/// let r_pentomino = identify(&"b2o$2o$bo!".parse()?, &IdentifyOptions::default())?;
/// assert_eq!((r_pentomino.kind, r_pentomino.settles_at), (Kind::Ash, Some(1103)));
/// # Ok::<(), lifekit::Error>(())
/// ```
///
/// # Errors
///
/// If the pattern cannot be run. Passing a [`Limit`](crate::Limit) is an error only on the way to
/// [`IdentifyOptions::max_generations`]; by default it ends the search with [`Kind::Unknown`].
pub fn identify(pattern: &Pattern, options: &IdentifyOptions) -> Result<Identity> {
    identify_with(pattern, options, |_| ControlFlow::Continue(()))
}

/// As [`identify`], but tells `progress` some dozens of times a second how many generations the
/// search has covered.
///
/// # Errors
///
/// Also [`Error::Cancelled`](crate::Error::Cancelled) if `progress` breaks.
pub fn identify_with(
    pattern: &Pattern,
    options: &IdentifyOptions,
    progress: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<Identity> {
    let progress = RefCell::new(progress);
    let progress = |generation| progress.borrow_mut()(generation);
    let (lab, start) = lab::Lab::new(pattern, &options.engine, &progress)?;
    search::identify(&lab, start, options.max_generations)
}
