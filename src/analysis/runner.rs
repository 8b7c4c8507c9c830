//! Runs cells under one rule for the analysis, counts the work, and reports progress.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use super::shape;
use crate::engine::{EngineOptions, Universe};
use crate::error::{Error, Limit, Result};
use crate::geometry::{Rect, Shift};
use crate::pattern::components::Span;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// The work that an analysis may do unless it is told how far to look: some seconds.
pub(super) const DEFAULT_BUDGET: u64 = 3_000_000_000;
/// The work between two reports of progress: some 20 ms.
const REPORT_EVERY: u64 = 20_000_000;
/// The work of starting or stopping an engine, besides its cells.
const WORK_A_CALL: u64 = 300;
/// The work of taking a strip of cells out of an engine or putting one in, and of hashing it.
const WORK_A_STRIP: u64 = 40;
/// The work of listing a cell of a tree. It is charged first, as a tree can be vast.
const WORK_A_TREE_CELL: u64 = 20;
/// A strip takes 25 bytes, and a search holds several generations at once.
const BYTES_A_STRIP: u64 = 150;
/// Under a budget, no tree of more cells than this is listed.
const LARGEST_TREE: u128 = 1 << 24;

/// A caller's report of progress, in the form that the runs of one analysis can share.
pub(super) fn shared(
    progress: impl FnMut(u64) -> ControlFlow<()>,
) -> impl Fn(u64) -> ControlFlow<()> {
    let progress = RefCell::new(progress);
    move |generation| progress.borrow_mut()(generation)
}

/// Cells, and how many generations after the start of the search they stand.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub cells: CellSet,
    pub time: u64,
}

/// Starts all the runs of one analysis, and charges their work to one budget.
#[derive(Clone)]
pub(super) struct Runner<'a> {
    /// A rule with marks only if there are walls. Without them, it is the plain rule underneath.
    pub rule: Rule,
    /// 2 if even and odd generations follow different tables, and otherwise 1.
    pub table_count: u64,
    /// How far a cell sees.
    pub range: u64,
    first_generation: u64,
    engine: &'a EngineOptions,
    progress: &'a dyn Fn(u64) -> ControlFlow<()>,
    work: Cell<u64>,
    next_report: Cell<u64>,
    budget: Cell<Option<u64>>,
    /// How far the search has come.
    pub searched: Cell<u64>,
}

impl<'a> Runner<'a> {
    /// A runner for the pattern's rule, and those of its cells that matter.
    pub(super) fn new(
        pattern: &Pattern,
        engine: &'a EngineOptions,
        progress: &'a dyn Fn(u64) -> ControlFlow<()>,
    ) -> Result<(Self, Frame)> {
        pattern.rule.check_runnable()?;
        let Pattern { rule, cells, .. } = pattern.without_marks()?;
        let runner = Runner {
            table_count: 1 + u64::from(rule.alternates()),
            range: rule.range().map_or(1, u64::from),
            rule,
            first_generation: pattern.generation % 2,
            engine,
            progress,
            work: Cell::new(0),
            next_report: Cell::new(REPORT_EVERY),
            budget: Cell::new(None),
            searched: Cell::new(0),
        };
        Ok((runner, Frame { cells, time: 0 }))
    }

    /// The same runner without the edges of its grid.
    pub(super) fn unbounded(&self) -> Self {
        Runner { rule: self.rule.without_edges(), ..self.clone() }
    }

    /// The same runner for another analysis, with no work done.
    pub(super) fn afresh(&self) -> Self {
        let (work, budget, searched) = Default::default();
        Runner { work, budget, searched, next_report: Cell::new(REPORT_EVERY), ..self.clone() }
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.rule.grid().is_some()
    }

    pub(super) fn has_walls(&self) -> bool {
        self.rule.has_marks()
    }

    /// Which of the rule's two tables applies at a time.
    pub(super) fn parity(&self, time: u64) -> u64 {
        (self.first_generation + time % 2) % self.table_count
    }

    /// The cells that count towards a population: all but walls.
    pub(super) fn without_walls(&self, cells: &CellSet) -> Result<CellSet> {
        cells.map_states(|state| if self.rule.is_wall(state) { 0 } else { state })
    }

    pub(super) fn population(&self, cells: &CellSet) -> Result<u128> {
        Ok(self.without_walls(cells)?.population())
    }

    /// How far `from` must move to be `to`. Nothing moves on a bounded grid.
    pub(super) fn shift_between(&self, from: &CellSet, to: &CellSet) -> Result<Option<Shift>> {
        let is_move = |shift| !self.is_bounded() && self.rule.anchor(shift) == shift;
        Ok(shape::shift_between(from, to)?.filter(|&shift| shift == (0, 0) || is_move(shift)))
    }

    /// The position of a piece, and its spans relative to that, where they evolve as before.
    pub(super) fn shape_of(&self, piece: &[Span]) -> (Shift, Vec<Span>) {
        let origin = self.rule.anchor(piece.first().map_or((0, 0), |first| (first.left, first.y)));
        (origin, piece.iter().map(|span| span.relative_to(origin)).collect())
    }

    pub(super) fn set_budget(&self, budget: Option<u64>) {
        self.budget.set(budget);
    }

    pub(super) fn work(&self) -> u64 {
        self.work.get()
    }

    /// Does something with a budget of its own. Gives `None` if that runs out, or a limit is passed.
    pub(super) fn within<T>(
        &self,
        work: u64,
        task: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let (outer, end) = (self.budget.get(), self.work().saturating_add(work));
        self.budget.set(Some(outer.map_or(end, |outer| outer.min(end))));
        let result = task();
        let ran_out = self.is_exhausted();
        self.budget.set(outer);
        match result {
            Err(Error::Cancelled) if ran_out && !self.is_exhausted() => Ok(None),
            Err(Error::Limit(_)) => Ok(None),
            result => result.map(Some),
        }
    }

    /// The cells of a frame as a pattern under its rule.
    pub(super) fn pattern(&self, frame: &Frame) -> Pattern {
        let (rule, generation) = (self.rule.clone(), self.parity(frame.time));
        Pattern { rule, generation, ..Pattern::new(frame.cells.clone()) }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.budget.get().is_some_and(|budget| self.work.get() > budget)
    }

    /// Counts work. Fails with [`Error::Cancelled`] if the budget is spent, or the caller says so.
    pub(super) fn spend(&self, work: u64) -> Result<()> {
        let work = self.work.get().saturating_add(work);
        self.work.set(work);
        let is_due = work >= self.next_report.get();
        if is_due {
            self.next_report.set(work.saturating_add(REPORT_EVERY));
        }
        if self.is_exhausted() || is_due && (self.progress)(self.searched.get()).is_break() {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Counts a pass over the cells that costs `work` for each.
    pub(super) fn spend_on(&self, cells: &CellSet, work: u64) -> Result<()> {
        self.spend(u64::try_from(cells.population()).unwrap_or(u64::MAX).saturating_mul(work))
    }

    /// Fails if the analysis itself would need more than its half of a stated memory limit.
    pub(super) fn check_memory(&self, bytes: u64) -> Result<()> {
        let passed = self.engine.max_memory.filter(|&limit| bytes > limit / 2);
        passed.map_or(Ok(()), |limit| Err(Limit::Memory(limit).into()))
    }

    /// The cells as strips, which is how every pass reads them.
    pub(super) fn listed(&self, mut cells: CellSet) -> Result<CellSet> {
        if cells.is_tree() {
            if self.budget.get().is_some() && cells.population() > LARGEST_TREE {
                self.spend(self.budget.get().unwrap_or(0).saturating_add(1))?;
            }
            self.spend_on(&cells, WORK_A_TREE_CELL)?;
            if let Some(limit) = self.engine.max_memory {
                cells
                    .rows_within((limit / BYTES_A_STRIP).saturating_mul(32))
                    .map_err(|_| Limit::Memory(limit))?;
            }
            cells = cells.rows()?.clone().into();
        }
        let strips = cells.rows()?.strips().len() as u64;
        self.check_memory(strips * BYTES_A_STRIP)?;
        self.spend(WORK_A_CALL + strips * WORK_A_STRIP)?;
        Ok(cells)
    }

    pub(super) fn run(&self, from: &Frame) -> Result<Run<'_>> {
        let pattern = self.pattern(&Frame { cells: self.listed(from.cells.clone())?, ..*from });
        // Two universes may run at once, in the other half.
        let max_memory = self.engine.max_memory.map(|bytes| bytes / 4);
        let universe =
            Universe::repeatable(&pattern, &EngineOptions { max_memory, ..self.engine.clone() })?;
        Ok(Run { runner: self, universe, time: from.time, charged: 0 })
    }

    /// What the cells have become at a later time.
    pub(super) fn evolve(&self, from: &Frame, time: u64) -> Result<Frame> {
        if time == from.time { Ok(from.clone()) } else { self.run(from)?.frame_at(time) }
    }
}

/// A universe whose work is charged to a [`Runner`].
pub(super) struct Run<'a> {
    runner: &'a Runner<'a>,
    universe: Universe,
    time: u64,
    charged: u64,
}

impl Run<'_> {
    pub(super) fn advance_to(&mut self, time: u64) -> Result<()> {
        let Run { runner, universe, charged, .. } = self;
        let mut charge = |universe: &Universe| {
            let before = std::mem::replace(charged, universe.work());
            runner.spend(WORK_A_CALL + charged.saturating_sub(before))
        };
        universe.advance_with(time - self.time, |universe| match charge(universe) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        })?;
        self.time = time;
        charge(universe)
    }

    pub(super) fn frame_at(&mut self, time: u64) -> Result<Frame> {
        self.advance_to(time)?;
        let cells = self.runner.listed(self.universe.cells()?)?;
        Ok(Frame { cells: cells.without_marks(&self.runner.rule)?, time })
    }

    pub(super) fn bounds_at(&mut self, time: u64) -> Result<Rect> {
        self.advance_to(time)?;
        let cells = self.runner.has_walls().then(|| self.frame_at(time)).transpose()?;
        Ok(cells.map_or_else(|| self.universe.bounds(), |it| it.cells.bounds()).unwrap_or_default())
    }

    /// How far the cells have moved by `time`, if they are then those of `earlier` again.
    pub(super) fn shift_at(&mut self, time: u64, earlier: &CellSet) -> Result<Option<Shift>> {
        self.advance_to(time)?;
        let size = |bounds: Option<Rect>| bounds.map(|bounds| (bounds.width, bounds.height));
        // With walls the rule has marks, whose trail counts in the universe's population.
        let differs = !self.runner.has_walls()
            && (self.universe.population() != earlier.population()
                || size(self.universe.bounds()) != size(earlier.bounds()));
        if differs {
            Ok(None)
        } else {
            self.runner.shift_between(earlier, &self.frame_at(time)?.cells)
        }
    }
}
