//! A pattern in motion.

use std::fmt;
use std::num::NonZeroUsize;

use super::auto::Auto;
use super::compiled::Compiled;
use super::hashlife::HashLife;
use super::interface::{Engine, EngineKind, Setup};
use super::kernel::cpu::Backend;
use super::laps::Laps;
use super::memory::MemoryCap;
use super::range::RangeTiles;
use super::rounds::Rounds;
use super::sparse::Sparse;
use super::tiles::{Rim, Tiles};
use crate::cancel::Cancel;
use crate::error::{Error, Limit, Result};
use crate::geometry::{REACH, Rect, coordinate};
use crate::pattern::{CellSet, Claims, Metadata, Pattern, Raster};
use crate::rule::Rule;

/// The work of one slice: 10 to 40 ms.
const SLICE: u64 = 10_000_000;

/// What a piece of work may use, and how to stop it. None of it changes the result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The algorithm.
    pub engine: EngineKind,
    /// The most threads to use. By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes to use: for one universe, one analysis or one whole batch. By default an
    /// engine may use half of the machine's memory.
    pub max_memory: Option<u64>,
    /// When to give up.
    pub cancel: Cancel,
}

impl EngineOptions {
    /// The limit on memory, with the default worked out.
    pub(crate) fn memory_limit(&self) -> u64 {
        MemoryCap::new(self.max_memory).stated()
    }
}

/// A pattern that evolves.
///
/// ```
/// use lifekit::Universe;
///
/// let mut acorn = Universe::new(&"bo$3bo$2o2b3o!".parse()?)?;
/// acorn.advance(5206)?;
/// assert_eq!(acorn.population(), 633);
/// # Ok::<(), lifekit::Error>(())
/// ```
pub struct Universe {
    engine: Box<dyn Engine>,
    rule: Rule,
    metadata: Metadata,
    generation: u64,
    /// For how many more generations no cell can pass the coordinate limit.
    headroom: u64,
    cancel: Cancel,
}

impl Universe {
    /// Starts from a pattern, with the default options.
    ///
    /// # Errors
    ///
    /// As for [`Universe::with_options`].
    pub fn new(pattern: &Pattern) -> Result<Universe> {
        Universe::with_options(pattern, &EngineOptions::default())
    }

    /// Starts from a pattern. Cells outside its rule's grid are dropped.
    ///
    /// # Errors
    ///
    /// If the rule cannot be run, or not by that engine; if a cell has a state that the rule does
    /// not; or if the pattern does not fit in the memory allowed.
    pub fn with_options(pattern: &Pattern, options: &EngineOptions) -> Result<Universe> {
        Universe::on_backend(pattern, options, Backend::chosen()?, false)
    }

    /// As [`Universe::with_options`], but its work is the same on every machine.
    pub(crate) fn repeatable(pattern: &Pattern, options: &EngineOptions) -> Result<Universe> {
        Universe::on_backend(pattern, options, Backend::chosen()?, true)
    }

    pub(super) fn on_backend(
        pattern: &Pattern,
        options: &EngineOptions,
        backend: Backend,
        is_repeatable: bool,
    ) -> Result<Universe> {
        let rule = &pattern.rule;
        let definition = rule.definition()?;
        rule.check_state(pattern.cells.max_state())?;
        let cells = match rule.grid() {
            Some(grid) => pattern.cells.cropped(grid.area())?,
            None => pattern.cells.clone(),
        };
        let odd = pattern.generation % 2 == 1;
        let max_memory = MemoryCap::new(options.max_memory);
        let setup = Setup {
            grid: rule.grid().copied(),
            is_upside_down: rule.is_upside_down(0, 0),
            threads: options.threads,
            is_repeatable,
            max_memory,
        };
        let engine: Box<dyn Engine> = match options.engine {
            EngineKind::Sparse => Box::new(Sparse::new(&cells, rule, odd, max_memory)?),
            kind => match (Compiled::of(definition, backend), kind, setup.grid) {
                (Compiled::Square(kernel), EngineKind::HashLife, None) => {
                    Box::new(HashLife::new(&cells, &kernel, &setup, odd)?)
                }
                (compiled, EngineKind::HashLife, _) => {
                    let is_range = matches!(compiled, Compiled::Range(_));
                    let what = if is_range { "range rules" } else { "bounded grids" };
                    let reason =
                        format!("the hashlife engine runs no {what}, but every other engine does");
                    return Err(rule.refusal(&reason));
                }
                (Compiled::Square(kernel), EngineKind::Auto, None) => {
                    Box::new(Auto::new(cells.clone(), kernel, setup, odd))
                }
                (Compiled::Square(kernel), ..) => {
                    let rim = setup.grid.map(|grid| Rim::new(grid, rule));
                    as_kind(Tiles::new(&cells, kernel, rim, &setup, odd)?, kind)
                }
                (Compiled::Range(counter), ..) => {
                    as_kind(RangeTiles::new(&cells, counter, &setup, odd)?, kind)
                }
            },
        };
        Ok(Universe {
            engine,
            rule: rule.clone(),
            metadata: pattern.metadata.clone(),
            generation: pattern.generation,
            headroom: headroom(rule, cells.bounds())?,
            cancel: options.cancel.clone(),
        })
    }

    /// Advances by a number of generations.
    ///
    /// # Errors
    ///
    /// If it is cancelled, or the memory limit, the coordinate limit or that of the generation count
    /// is passed. After the first two the universe stands at a whole generation on the way.
    pub fn advance(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -= self.advance_slice(generations)?;
        }
        Ok(())
    }

    /// Advances by at most so many generations, for some hundredths of a second, and gives how many
    /// it did. That may be none, but repeated calls get there. In between, a caller can show progress.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn advance_slice(&mut self, generations: u64) -> Result<u64> {
        self.advance_within(generations, SLICE)
    }

    /// As [`Universe::advance_slice`], for about so much work.
    pub(super) fn advance_within(&mut self, generations: u64, budget: u64) -> Result<u64> {
        self.generation.checked_add(generations).ok_or(Limit::Generations)?;
        if generations == 0 {
            return Ok(0);
        }
        self.cancel.check()?;
        let done = self.engine.advance(generations, budget)?;
        self.generation += done;
        let left = self.headroom.checked_sub(done);
        self.headroom = 0;
        self.headroom = left.map_or_else(|| headroom(&self.rule, self.bounds()), Ok)?;
        Ok(done)
    }

    /// Says that so many generations are to come, in however many calls. The default engine can
    /// then choose for the whole run, and not for each short step. It changes no result.
    pub fn plan_for(&mut self, generations: u64) {
        self.engine.plan_for(generations);
    }

    /// The generation that it stands at.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The engine at work now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// The number of cells, whatever their state.
    pub fn population(&self) -> u128 {
        self.engine.population()
    }

    /// The smallest rectangle that holds every cell, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.engine.bounds()
    }

    /// The cells as they are now.
    ///
    /// # Errors
    ///
    /// If one has passed the coordinate limit.
    pub fn cells(&self) -> Result<CellSet> {
        self.engine.cells()
    }

    /// The cells of an area, and perhaps others, if that is quicker than all of them.
    pub(crate) fn cells_around(&self, area: Rect) -> Result<CellSet> {
        self.engine.cells_around(area)
    }

    /// The pattern as it is now, with its name and comments, but without the claims made of it.
    ///
    /// # Errors
    ///
    /// As for [`Universe::cells`].
    pub fn pattern(&self) -> Result<Pattern> {
        Ok(Pattern {
            rule: self.rule.clone(),
            generation: self.generation,
            metadata: Metadata { claims: Claims::default(), ..self.metadata.clone() },
            ..Pattern::new(self.cells()?)
        })
    }

    /// Sets the state of the cell at `(x, y)`; 0 is dead.
    ///
    /// # Errors
    ///
    /// If the rule has no such state, or its grid no such cell.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.rule.check_state(state)?;
        if let Some(grid) = self.rule.grid().filter(|grid| !grid.contains(x, y)) {
            return Err(Error::Invalid(format!(
                "the cell ({x}, {y}) lies outside the grid {grid}"
            )));
        }
        self.headroom =
            self.headroom.min(headroom(&self.rule, Some(Rect::spanning((x, y), (x, y))))?);
        self.engine.set(x, y, state)
    }

    /// Draws the cells that `raster` shows, without listing the others.
    pub fn draw(&self, raster: &mut Raster) {
        self.engine.draw(raster);
    }

    /// About the work of the pass that has just found the population, the bounds or the cells.
    pub(crate) fn reading_work(&self) -> u64 {
        self.engine.reading_work()
    }

    /// The work done so far, in units of about a nanosecond.
    pub(crate) fn work(&self) -> u64 {
        self.engine.work()
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}

/// Tiles as they are, or skipping laps if they stand in for the default engine.
fn as_kind(tiles: impl Rounds + 'static, kind: EngineKind) -> Box<dyn Engine> {
    if kind == EngineKind::Auto { Box::new(Laps::new(tiles)) } else { Box::new(tiles) }
}

/// The fewest generations in which cells within `bounds` could reach the coordinate limit.
fn headroom(rule: &Rule, bounds: Option<Rect>) -> Result<u64> {
    let Some(bounds) = bounds else { return Ok(u64::MAX) };
    let edges = [bounds.x, bounds.y, bounds.right(), bounds.bottom()];
    edges.into_iter().try_fold(u64::MAX, |least, edge| {
        Ok(least.min(
            coordinate(edge.into())?.abs().abs_diff(REACH) / rule.range().map_or(1, u64::from),
        ))
    })
}
