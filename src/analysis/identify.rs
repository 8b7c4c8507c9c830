//! Finding out what a pattern is: as a whole if possible, and otherwise part by part.

use std::ops::ControlFlow;

use super::growth::Growth;
use super::identity::Identity;
use super::kind::Kind;
use super::mechanism::Snapshot;
use super::parts;
use super::runner::{DEFAULT_BUDGET, Frame, Runner, shared};
use super::search::{DEFAULT_GENERATIONS, Search};
use crate::engine::EngineOptions;
use crate::error::{Error, Limit, Result};
use crate::pattern::Pattern;

/// The budget for taking a pattern apart grows with its cells, up to so many.
const MOST_CELLS_ALLOWED_FOR: u128 = 60_000;

/// How far to look, and with what.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// Looks this far whatever it costs, and finds every cycle whose lead-in and period add up to
    /// no more. By default it looks 131,072 generations ahead, under a budget of some seconds of
    /// work. Work is counted rather than timed, so the result repeats.
    pub max_generations: Option<u64>,
    /// Lets [`identify_all`](super::identify_all) take a far quicker way with a small pattern that
    /// settles, such as a soup. It then gives only the kind and the census.
    pub census_only: bool,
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
    let progress = shared(progress);
    let (runner, start) = Runner::new(pattern, &options.engine, &progress)?;
    // Each engine knows only its own share of the memory.
    look(&runner, start, options.max_generations).map_err(|error| match error {
        Error::Limit(Limit::Memory(_)) => Limit::Memory(options.engine.memory_limit()).into(),
        other => other,
    })
}

pub(super) fn look(
    runner: &Runner,
    start: Frame,
    max_generations: Option<u64>,
) -> Result<Identity> {
    let mut search = Search::new(runner, start.clone());
    runner.set_budget(max_generations.is_none().then_some(DEFAULT_BUDGET));
    let outcome = search.run(max_generations);
    let ran_out_of_memory = matches!(outcome, Err(Error::Limit(Limit::Memory(_))));
    let verdict = match outcome {
        Err(Error::Cancelled) if runner.is_exhausted() => None,
        Err(Error::Limit(_)) if max_generations.is_none() => None,
        verdict => verdict?,
    };
    runner.set_budget(None);
    let searched = runner.searched.get();
    let identity = match verdict {
        Some(verdict) => Some(search.describe(verdict)?),
        None if runner.is_bounded() || ran_out_of_memory => None,
        None => by_parts(runner, &start, max_generations)?,
    };
    let growth = Growth::of(&search.populations);
    let identity =
        identity.unwrap_or(Identity { growth, ran_out_of_memory, ..Identity::new(Kind::Unknown) });
    let origin = (identity.kind == Kind::Ash).then(|| Snapshot(runner.pattern(&start)));
    Ok(Identity { searched, populations: search.populations, origin, ..identity })
}

/// What a pattern is whose search as a whole has just ended without a verdict.
fn by_parts(
    runner: &Runner,
    start: &Frame,
    max_generations: Option<u64>,
) -> Result<Option<Identity>> {
    let population = start.cells.population().min(MOST_CELLS_ALLOWED_FOR) as u64;
    let mut budget = DEFAULT_BUDGET + population * parts::WORK_A_CELL;
    // Whoever asks for a short look must not wait seconds for the parts of a large soup.
    if max_generations.is_some_and(|horizon| horizon < DEFAULT_GENERATIONS) {
        budget = budget.min(runner.work().saturating_mul(8).max(DEFAULT_BUDGET / 16));
    }
    let whole = if max_generations.is_some() { u64::MAX } else { budget + DEFAULT_BUDGET };
    let judge = || parts::identity_by_parts(runner, start, budget, max_generations);
    Ok(runner.within(whole, judge)?.flatten())
}
