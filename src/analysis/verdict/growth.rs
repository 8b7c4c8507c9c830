//! Watching the population of a pattern that has no verdict, as far out as the budget allows.

use crate::analysis::cycle::Cycle;
use crate::analysis::run::{DEFAULT_BUDGET, Frame, Runner};
use crate::engine::PopulationCurve;
use crate::error::Result;

/// The last generation that is looked at. Numbers up to here are exact in any reader of JSON.
const FURTHEST: u64 = 1 << 48;
const STEPS_A_DOUBLING: u64 = 8;
/// A population that is the same at so many times in a row may be that of a cycle.
const CONSTANT_FOR: usize = 2 * STEPS_A_DOUBLING as usize;
const LONGEST_PERIOD: u64 = 64;

/// Adds to `populations`, which end at the frame `from`, until an error or the budget ends it. If the
/// pattern has plainly come to rest, it gives that cycle instead.
pub(super) fn watch(
    runner: &Runner,
    from: &Frame,
    populations: &mut Vec<(u64, u128)>,
) -> Result<Option<Cycle>> {
    let mut curve = PopulationCurve::continuing(populations.clone(), STEPS_A_DOUBLING, FURTHEST);
    let (mut run, mut repeats) = (runner.long_run(from, FURTHEST)?, 0);
    while let Some(time) = curve.next_time() {
        run.report_until(time)?;
        let population = run.population()?;
        repeats = if populations.last().is_some_and(|last| last.1 == population) {
            repeats + 1
        } else {
            0
        };
        curve.note(population);
        populations.push((time, population));
        if repeats == CONSTANT_FOR {
            let at_rest =
                || Cycle::with_period_among(runner, &run.frame_at(time)?, 1..=LONGEST_PERIOD);
            if let Some(cycle) = runner.context.attempt(DEFAULT_BUDGET / 16, at_rest)? {
                return Ok(Some(cycle));
            }
        }
    }
    Ok(None)
}

/// How a population was seen to change. It proves nothing about later generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// It stays within the range that it had before.
    Steady,
    /// It falls.
    Shrinking,
    /// It rises ever more slowly, as the square root or the logarithm of time does.
    Sublinear,
    /// It rises in proportion to time.
    Linear,
    /// It rises faster than that, but not with the square of time.
    Superlinear,
    /// It rises with the square of time.
    Quadratic,
    /// It rises to ever greater heights, and falls back after each.
    Sawtooth,
    /// It changes in some other way.
    Irregular,
}

impl Growth {
    pub(crate) const ALL: [Growth; 8] = [
        Growth::Steady,
        Growth::Shrinking,
        Growth::Sublinear,
        Growth::Linear,
        Growth::Superlinear,
        Growth::Quadratic,
        Growth::Sawtooth,
        Growth::Irregular,
    ];

    /// Its name in JSON, such as `linear`.
    pub fn key(self) -> &'static str {
        match self {
            Growth::Steady => "steady",
            Growth::Shrinking => "shrinking",
            Growth::Sublinear => "sublinear",
            Growth::Linear => "linear",
            Growth::Superlinear => "superlinear",
            Growth::Sawtooth => "sawtooth",
            Growth::Quadratic => "quadratic",
            Growth::Irregular => "irregular",
        }
    }
}
