//! Finding out what a pattern is: as a whole if possible, and otherwise part by part.

use std::ops::ControlFlow;

use super::by_parts::identity_by_parts;
use super::growth::Growth;
use super::identity::Identity;
use super::mechanism::Snapshot;
use super::search::{DEFAULT_GENERATIONS, Search};
use super::separate::WORK_A_CELL;
use crate::analysis::cycle::Kind;
use crate::analysis::run::{Context, DEFAULT_BUDGET, Frame, Runner};
use crate::analysis::scene::Shapes;
use crate::engine::EngineOptions;
use crate::error::{Error, Limit, Result};
use crate::pattern::Pattern;

/// The budget for taking a pattern apart grows with its cells, up to so many.
const MOST_CELLS_ALLOWED_FOR: u128 = 60_000;

/// How far to look, and with what.
#[derive(Clone, Debug, Default)]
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
    identify_in(&Context::reporting(&options.engine, progress), pattern, options.max_generations)
}

/// As [`identify`], within a context that has been made already.
pub(crate) fn identify_in(
    context: &Context,
    pattern: &Pattern,
    max_generations: Option<u64>,
) -> Result<Identity> {
    let (runner, start) = Runner::new(pattern, context)?;
    // Each engine knows only its own share of the memory.
    judge(&Shapes::new(&runner), start, max_generations).map_err(|error| match error {
        Error::Limit(Limit::Memory(_)) => Limit::Memory(context.options.memory_limit()).into(),
        other => other,
    })
}

fn judge(shapes: &Shapes, start: Frame, max_generations: Option<u64>) -> Result<Identity> {
    let (runner, context) = (&shapes.runner, shapes.runner.context);
    let (mut search, work_before) = (Search::new(shapes, start.clone()), context.work());
    let outcome = match max_generations {
        Some(_) => search.run(max_generations),
        None => context.within(DEFAULT_BUDGET, || search.run(None)).map(Option::flatten),
    };
    let ran_out_of_memory = matches!(outcome, Err(Error::Limit(Limit::Memory(_))));
    let identity = match outcome {
        Ok(Some(verdict)) => Some(search.describe(verdict)?),
        Err(error) if max_generations.is_some() || !matches!(error, Error::Limit(_)) => {
            return Err(error);
        }
        _ if runner.is_bounded() || ran_out_of_memory => None,
        _ => by_parts(shapes, &start, max_generations, context.work() - work_before)?,
    };
    let Search { searched, populations, .. } = search;
    let (growth, ran_out_of_memory) =
        (Growth::of(&populations), ran_out_of_memory || context.lacked_memory.get());
    let identity =
        identity.unwrap_or(Identity { growth, ran_out_of_memory, ..Identity::new(Kind::Unknown) });
    let origin = (identity.kind == Kind::Ash).then(|| Snapshot(runner.pattern(&start)));
    Ok(Identity { searched, populations, origin, ..identity })
}

/// What a pattern is whose search as a whole has `spent` so much work without a verdict.
fn by_parts(
    shapes: &Shapes,
    start: &Frame,
    max_generations: Option<u64>,
    spent: u64,
) -> Result<Option<Identity>> {
    let population = start.cells.population().min(MOST_CELLS_ALLOWED_FOR) as u64;
    let mut budget = DEFAULT_BUDGET + population * WORK_A_CELL;
    // Whoever asks for a short look must not wait seconds for the parts of a large soup.
    if max_generations.is_some_and(|horizon| horizon < DEFAULT_GENERATIONS) {
        budget = budget.min(spent.saturating_mul(8).max(DEFAULT_BUDGET / 16));
    }
    let whole = if max_generations.is_some() { u64::MAX } else { budget + DEFAULT_BUDGET };
    let context = shapes.runner.context;
    context.attempt(whole, || identity_by_parts(shapes, start, budget, max_generations))
}
