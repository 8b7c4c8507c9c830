//! A cycle, which is a set of cells that repeats, and iteration over its phases.

use super::kind::Kind;
use crate::analysis::run::arithmetic::divisors;
use crate::analysis::run::{Frame, Run, Runner};
use crate::error::Result;
use crate::geometry::Shift;
use crate::pattern::CellSet;
use crate::rule::Grid;

/// The most strips to cache for a cycle's phases (13 MB). Larger cycles are rerun on each pass.
const MOST_STRIPS_KEPT: usize = 1 << 19;
/// A cycle whose population times its period exceeds this is not examined phase by phase.
pub(crate) const MOST_CELLS_STUDIED: u128 = 1 << 26;

/// Cells that are known to return after `period` generations, and no sooner, moved by `shift`.
#[derive(Clone, Debug)]
pub(crate) struct Cycle {
    pub start: Frame,
    pub period: u64,
    pub shift: Shift,
}

impl Cycle {
    /// The cycle of `start`, if it has one whose period divides `multiple`.
    pub(crate) fn with_period_dividing(
        runner: &Runner,
        start: &Frame,
        multiple: u64,
    ) -> Result<Option<Cycle>> {
        Cycle::with_period_among(runner, start, divisors(multiple))
    }

    /// The cycle of `start`, if its period is among `periods`, which must be in ascending order.
    pub(crate) fn with_period_among(
        runner: &Runner,
        start: &Frame,
        periods: impl IntoIterator<Item = u64>,
    ) -> Result<Option<Cycle>> {
        let mut run = runner.run(start)?;
        for period in periods.into_iter().filter(|period| period.is_multiple_of(runner.table_count))
        {
            if let Some(shift) = run.shift_at(start.time + period, &start.cells)? {
                return Ok(Some(Cycle { start: start.clone(), period, shift }));
            }
        }
        Ok(None)
    }

    pub(crate) fn kind(&self) -> Kind {
        match (self.shift, self.period) {
            ((0, 0), 1) => Kind::StillLife,
            ((0, 0), _) => Kind::Oscillator,
            _ => Kind::Spaceship,
        }
    }

    /// The cycle's cells at `time`, which may be before `start`: the cycle is extended backward.
    pub(crate) fn at(&self, runner: &Runner, time: u64) -> Result<CellSet> {
        let (elapsed, period) = (time.wrapping_sub(self.start.time) as i64, self.period as i64);
        let phase =
            runner.evolve(&self.start, self.start.time + elapsed.rem_euclid(period) as u64)?;
        self.after_laps(&phase.cells, elapsed.div_euclid(period))
    }

    /// Moves `cells` by the distance that this cycle travels in `laps` periods.
    pub(crate) fn after_laps(&self, cells: &CellSet, laps: i64) -> Result<CellSet> {
        cells.translated(self.shift.0.saturating_mul(laps), self.shift.1.saturating_mul(laps))
    }

    /// An unbounded runner if no phase comes near the grid's edges, so that the cycle can be
    /// treated as an object on the plane. Otherwise a copy of `runner`.
    pub(crate) fn simplest_runner<'a>(&self, runner: &Runner<'a>) -> Result<Runner<'a>> {
        let Some(grid) = runner.rule.grid().map(Grid::area) else { return Ok(runner.clone()) };
        let Some(phases) = self.phases(runner)? else { return Ok(runner.clone()) };
        for phase in phases.all() {
            if !grid.encloses(phase?.bounds().unwrap_or_default().widened(runner.range)) {
                return Ok(runner.clone());
            }
        }
        Ok(runner.unbounded())
    }

    /// The cycle's phases, or `None` if it exceeds [`MOST_CELLS_STUDIED`].
    pub(crate) fn phases<'a>(&'a self, runner: &'a Runner<'a>) -> Result<Option<Phases<'a>>> {
        let size = self.start.cells.population() * u128::from(self.period);
        if size > MOST_CELLS_STUDIED {
            return Ok(None);
        }
        let mut phases = Phases { runner, cycle: self, kept: Vec::new() };
        let (mut kept, mut strips) = (Vec::new(), 0);
        for phase in phases.from(0).take(self.period as usize) {
            let phase = phase?;
            strips += phase.rows()?.strips().len();
            if strips > MOST_STRIPS_KEPT {
                kept = Vec::new();
                break;
            }
            kept.push(phase);
        }
        phases.kept = kept;
        Ok(Some(phases))
    }
}

/// The phases of a cycle, to go through as often as needed in bounded memory.
pub(crate) struct Phases<'a> {
    pub runner: &'a Runner<'a>,
    pub cycle: &'a Cycle,
    /// Every phase, or empty if they were too large to cache.
    kept: Vec<CellSet>,
}

impl Phases<'_> {
    /// An endless iterator over the phases, from `first` generations after the cycle's start.
    pub(crate) fn from(&self, first: u64) -> impl Iterator<Item = Result<CellSet>> {
        let Cycle { start, period, .. } = self.cycle;
        let mut run: Option<Run> = None;
        (first..).map(move |index| {
            if let Some(phase) = self.kept.get((index % period) as usize) {
                return self.cycle.after_laps(phase, (index / period) as i64);
            }
            let run = match &mut run {
                _ if index == 0 => return Ok(start.cells.clone()),
                Some(run) => run,
                None => run.insert(self.runner.run(start)?),
            };
            Ok(run.frame_at(start.time + index)?.cells)
        })
    }

    /// Each phase once.
    pub(crate) fn all(&self) -> impl Iterator<Item = Result<CellSet>> {
        self.from(0).take(self.cycle.period as usize)
    }

    /// Each phase with the one that comes `lag` generations later.
    pub(crate) fn pairs(&self, lag: u64) -> impl Iterator<Item = Result<(CellSet, CellSet)>> {
        // With a lag of 1 the earlier of each pair is at hand, which spares a second run.
        let (mut earlier, mut last) = (self.all(), self.cycle.start.cells.clone());
        self.from(lag).take(self.cycle.period as usize).map(move |later| {
            let later = later?;
            let now = std::mem::replace(&mut last, later.clone());
            let now = if lag == 1 { now } else { earlier.next().unwrap_or(Ok(now))? };
            Ok((now, later))
        })
    }
}
