//! Runs cells under one rule, and charges the work to a context.

use super::context::Context;
use super::sets;
use crate::engine::{EngineKind, EngineOptions, Universe};
use crate::error::{Limit, Result};
use crate::geometry::{Rect, Shift};
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// The work of starting or stopping an engine, besides its cells.
const WORK_A_CALL: u64 = 300;
/// The work of taking a strip of cells out of an engine or putting one in, and of hashing it.
/// With several states it is twice that, as they must be sorted.
const WORK_A_STRIP: u64 = 40;
/// The work of listing a cell of a tree. It is charged first, as a tree can be vast.
const WORK_A_TREE_CELL: u64 = 20;
/// A strip takes 25 bytes, and a search holds several generations at once.
const BYTES_A_STRIP: u64 = 150;
/// Under a budget, no tree of more cells than this is listed.
const LARGEST_TREE: u128 = 1 << 24;

type Maker = fn(&Pattern, &EngineOptions) -> Result<Universe>;

/// Cells, and how many generations after the start of the search they stand.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub cells: CellSet,
    pub time: u64,
}

/// Starts all the runs of one pattern and of its parts.
#[derive(Clone)]
pub(crate) struct Runner<'a> {
    /// A rule with marks only if there are walls. Without them, it is the plain rule underneath.
    pub rule: Rule,
    /// 2 if even and odd generations follow different tables, and otherwise 1.
    pub table_count: u64,
    /// How far a cell sees.
    pub range: u64,
    first_generation: u64,
    pub context: &'a Context<'a>,
}

impl<'a> Runner<'a> {
    /// A runner for the pattern's rule, and those of its cells that matter.
    pub(crate) fn new(pattern: &Pattern, context: &'a Context<'a>) -> Result<(Self, Frame)> {
        pattern.rule.check_runnable()?;
        let Pattern { rule, cells, .. } = pattern.without_marks()?;
        let runner = Runner {
            table_count: 1 + u64::from(rule.alternates()),
            range: rule.range().map_or(1, u64::from),
            rule,
            first_generation: pattern.generation % 2,
            context,
        };
        Ok((runner, Frame { cells, time: 0 }))
    }

    /// The same runner without the edges of its grid.
    pub(crate) fn unbounded(&self) -> Self {
        Runner { rule: self.rule.without_edges(), ..self.clone() }
    }

    pub(crate) fn is_bounded(&self) -> bool {
        self.rule.grid().is_some()
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.rule.has_marks()
    }

    /// Which of the rule's two tables applies at a time.
    pub(crate) fn parity(&self, time: u64) -> u64 {
        (self.first_generation + time % 2) % self.table_count
    }

    /// The cells that count towards a population: all but walls.
    pub(crate) fn without_walls(&self, cells: &CellSet) -> Result<CellSet> {
        cells.map_states(|state| if self.rule.is_wall(state) { 0 } else { state })
    }

    pub(crate) fn population(&self, cells: &CellSet) -> Result<u128> {
        Ok(self.without_walls(cells)?.population())
    }

    /// How far `from` must move to be `to`. Nothing moves on a bounded grid.
    pub(crate) fn shift_between(&self, from: &CellSet, to: &CellSet) -> Result<Option<Shift>> {
        let is_move = |shift| !self.is_bounded() && self.rule.anchor(shift) == shift;
        Ok(sets::shift_between(from, to)?.filter(|&shift| shift == (0, 0) || is_move(shift)))
    }

    /// The cells of a frame as a pattern under its rule.
    pub(crate) fn pattern(&self, frame: &Frame) -> Pattern {
        let (rule, generation) = (self.rule.clone(), self.parity(frame.time));
        Pattern { rule, generation, ..Pattern::new(frame.cells.clone()) }
    }

    /// The cells as strips, which is how every pass reads them.
    pub(crate) fn listed(&self, mut cells: CellSet) -> Result<CellSet> {
        if cells.is_tree() {
            if cells.population() > LARGEST_TREE {
                self.context.forfeit_budget()?;
            }
            self.context.spend_on(&cells, WORK_A_TREE_CELL)?;
            if let Some(limit) = self.context.options.max_memory {
                cells
                    .rows_within((limit / BYTES_A_STRIP).saturating_mul(32))
                    .map_err(|_| Limit::Memory(limit))?;
            }
            cells = cells.rows()?.clone().into();
        }
        let strips = cells.rows()?.strips().len() as u64;
        self.context.check_memory(strips * BYTES_A_STRIP)?;
        self.context.spend(
            WORK_A_CALL + strips * WORK_A_STRIP * if cells.max_state() > 1 { 2 } else { 1 },
        )?;
        Ok(cells)
    }

    pub(crate) fn run(&self, from: &Frame) -> Result<Run<'_>> {
        let from = Frame { cells: self.listed(from.cells.clone())?, ..*from };
        self.start(&from, 2, Universe::repeatable)
    }

    /// The only run at the time, which may go on for so many generations.
    pub(crate) fn long_run(&self, from: &Frame, generations: u64) -> Result<Run<'_>> {
        self.start_alone(from, generations, Universe::repeatable)
    }

    /// As [`Runner::long_run`], on every thread. Its count of work does not repeat.
    pub(crate) fn fastest_run(&self, from: &Frame, generations: u64) -> Result<Run<'_>> {
        self.start_alone(from, generations, Universe::with_options)
    }

    fn start_alone(&self, from: &Frame, generations: u64, make: Maker) -> Result<Run<'_>> {
        // HashLife takes a tree as it is, however many cells it has.
        let takes_trees = self.range == 1
            && !self.is_bounded()
            && matches!(self.context.options.engine, EngineKind::Auto | EngineKind::HashLife);
        let cells = from.cells.clone();
        let cells = if takes_trees && cells.is_tree() { cells } else { self.listed(cells)? };
        let mut run = self.start(&Frame { cells, ..*from }, 1, make)?;
        run.universe.plan_for(generations);
        Ok(run)
    }

    /// Starts one of the universes that run at once, which together have half of the memory.
    fn start(&self, from: &Frame, universes: u64, make: Maker) -> Result<Run<'_>> {
        let max_memory = self.context.options.max_memory.map(|bytes| bytes / 2 / universes);
        let options = EngineOptions { max_memory, ..self.context.options.clone() };
        let universe = make(&self.pattern(from), &options)?;
        Ok(Run { runner: self, universe, time: from.time, charged: 0 })
    }

    /// What the cells have become at a later time.
    pub(crate) fn evolve(&self, from: &Frame, time: u64) -> Result<Frame> {
        if time == from.time { Ok(from.clone()) } else { self.run(from)?.frame_at(time) }
    }
}

/// A universe whose work is charged to a [`Runner`].
pub(crate) struct Run<'a> {
    runner: &'a Runner<'a>,
    universe: Universe,
    time: u64,
    charged: u64,
}

impl Run<'_> {
    pub(crate) fn advance_to(&mut self, time: u64) -> Result<()> {
        self.advance_telling(time, |_| {})
    }

    /// As [`Run::advance_to`], for a run whose progress is that of the whole analysis.
    pub(crate) fn report_until(&mut self, time: u64) -> Result<()> {
        let context = self.runner.context;
        self.advance_telling(time, |reached| context.note_reached(reached))
    }

    fn advance_telling(&mut self, time: u64, tell: impl Fn(u64)) -> Result<()> {
        loop {
            self.time += self.universe.advance_slice(time - self.time)?;
            tell(self.time);
            let before = std::mem::replace(&mut self.charged, self.universe.work());
            self.runner.context.spend(WORK_A_CALL + self.charged.saturating_sub(before))?;
            if self.time == time {
                return Ok(());
            }
        }
    }

    pub(crate) fn frame_at(&mut self, time: u64) -> Result<Frame> {
        self.frame_by(time, Universe::cells)
    }

    /// As [`Run::frame_at`], but cells outside an area may be left out.
    pub(crate) fn frame_around(&mut self, time: u64, area: Rect) -> Result<Frame> {
        self.frame_by(time, |universe| universe.cells_around(area))
    }

    fn frame_by(
        &mut self,
        time: u64,
        list: impl FnOnce(&Universe) -> Result<CellSet>,
    ) -> Result<Frame> {
        self.advance_to(time)?;
        let cells = self.runner.listed(self.read(list)??)?;
        Ok(Frame { cells: cells.without_marks(&self.runner.rule)?, time })
    }

    /// The population now. Unless there are walls, the cells need not be listed for it.
    pub(crate) fn population(&mut self) -> Result<u128> {
        if self.runner.has_walls() {
            return self.runner.population(&self.frame_at(self.time)?.cells);
        }
        self.read(Universe::population)
    }

    /// Makes a pass over the engine's cells.
    fn read<T>(&self, pass: impl FnOnce(&Universe) -> T) -> Result<T> {
        let found = pass(&self.universe);
        self.runner.context.spend(self.universe.reading_work()).map(|()| found)
    }

    pub(crate) fn bounds_at(&mut self, time: u64) -> Result<Rect> {
        self.advance_to(time)?;
        let bounds = match self.runner.has_walls() {
            true => self.frame_at(time)?.cells.bounds(),
            false => self.read(Universe::bounds)?,
        };
        Ok(bounds.unwrap_or_default())
    }

    /// How far the cells have moved by `time`, if they are then those of `earlier` again.
    pub(crate) fn shift_at(&mut self, time: u64, earlier: &CellSet) -> Result<Option<Shift>> {
        self.advance_to(time)?;
        let size = |bounds: Option<Rect>| bounds.map(|bounds| (bounds.width, bounds.height));
        // With walls the rule has marks, whose trail counts in the universe's population.
        let differs = !self.runner.has_walls()
            && (self.population()? != earlier.population()
                || size(self.read(Universe::bounds)?) != size(earlier.bounds()));
        if differs {
            Ok(None)
        } else if earlier.is_tree() && !self.runner.has_walls() {
            // Trees that lie in one place are compared without listing them.
            self.runner.shift_between(earlier, &self.read(Universe::cells)??)
        } else {
            self.runner.shift_between(earlier, &self.frame_at(time)?.cells)
        }
    }
}
