//! Which generations of a run are looked at.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use super::universe::{EngineOptions, Universe};
use crate::error::{Error, Result};
use crate::pattern::Pattern;

/// Evenly spaced times from 0, in generations. The last step may be shorter.
///
/// ```
/// use lifekit::{EngineOptions, Schedule, Universe};
///
/// let schedule = Schedule::at_most(3, 10);
/// assert!(schedule.times().eq([0, 4, 8, 10]));
///
/// let (r_pentomino, engine) = ("b2o$2o$bo!".parse()?, EngineOptions::default());
/// let count = |universe: &Universe| Ok(universe.population());
/// let counts = schedule.replay(&r_pentomino, &engine, count, |_, _| std::ops::ControlFlow::Continue(()))?;
/// assert_eq!(counts.collect::<lifekit::Result<Vec<_>>>()?, [5, 8, 18, 11]);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The distance between two times, as a fraction.
    stride: (u64, u64),
    steps: u64,
    end: u64,
}

impl Schedule {
    /// Every multiple of `stride` up to `end`, and `end` itself.
    pub fn every(stride: NonZeroU64, end: u64) -> Schedule {
        Schedule { stride: (stride.get(), 1), steps: end.div_ceil(stride.get()), end }
    }

    /// The first `count` generations, and at least the first.
    pub(crate) fn each(count: u64) -> Schedule {
        Schedule::every(NonZeroU64::MIN, count.saturating_sub(1))
    }

    /// As [`Schedule::every`], with the shortest stride that takes no more than so many steps.
    pub fn at_most(steps: u64, end: u64) -> Schedule {
        Schedule::every(NonZeroU64::new(end.div_ceil(steps.max(1))).unwrap_or(NonZeroU64::MIN), end)
    }

    /// From 0 to `end` in so many steps, or in single generations if there are fewer of those.
    pub(crate) fn in_steps(steps: u64, end: u64) -> Schedule {
        let steps = steps.min(end);
        Schedule { stride: (end, steps.max(1)), steps, end }
    }

    /// The same without its last time, which in a loop is the first again.
    pub(crate) fn open_ended(self) -> Schedule {
        Schedule { steps: self.steps.saturating_sub(1), ..self }
    }

    pub(crate) fn end(self) -> u64 {
        self.end
    }

    pub(crate) fn count(self) -> u64 {
        self.steps.saturating_add(1)
    }

    /// The times, in order.
    pub fn times(self) -> impl Iterator<Item = u64> {
        let (length, parts) = (u128::from(self.stride.0), u128::from(self.stride.1));
        (0..=self.steps)
            .map(move |step| (u128::from(step) * length / parts).min(self.end.into()) as u64)
    }

    /// Runs a pattern, and gives what `look` makes of it at each time. `progress` is told which of
    /// how many times is next, counted from 1.
    ///
    /// # Errors
    ///
    /// As for [`Universe::with_options`], and then for [`Universe::advance`] at each time.
    pub fn replay<T>(
        self,
        start: &Pattern,
        engine: &EngineOptions,
        mut look: impl FnMut(&Universe) -> Result<T>,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        let mut universe = Universe::with_options(start, engine)?;
        universe.plan_for(self.end);
        Ok(self.times().zip(1_u64..).map(move |(time, number)| {
            loop {
                universe.advance_slice(time - (universe.generation() - start.generation))?;
                if progress(number, self.count()).is_break() {
                    return Err(Error::Cancelled);
                } else if universe.generation() - start.generation == time {
                    return look(&universe);
                }
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_run_from_the_start_to_the_end() {
        let times = |schedule: Schedule| schedule.times().collect::<Vec<_>>();
        assert_eq!(times(Schedule::at_most(3, 10)), [0, 4, 8, 10]);
        assert_eq!(times(Schedule::at_most(3, 0)), [0]);
        assert_eq!(times(Schedule::at_most(2, u64::MAX)), [0, 1 << 63, u64::MAX]);
        assert_eq!(times(Schedule::in_steps(3, 10)), [0, 3, 6, 10]);
        assert_eq!(times(Schedule::in_steps(9, 2)), [0, 1, 2]);
        assert_eq!(times(Schedule::in_steps(0, 2)), [0]);
        assert_eq!(times(Schedule::in_steps(3, 3).open_ended()), [0, 1, 2]);
    }
}
