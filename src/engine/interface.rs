//! What every engine can do, and what it starts from.

use std::fmt;
use std::num::NonZeroUsize;

use super::memory::MemoryCap;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::rows::Rows;
use crate::pattern::{CellSet, Raster};
use crate::rule::Grid;

/// So many strips move between engines at a time, which takes a millisecond or two.
pub(super) const STRIPS_AT_ONCE: usize = 1 << 14;

/// An algorithm for evolving patterns. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Watches how the work goes, and changes between tiles and HashLife in mid-run.
    #[default]
    Auto,
    /// A hash set of cells: slow, and simple enough to be the definition of the others.
    Sparse,
    /// Tiles of cells stepped in vector registers: the fastest on chaos.
    Tiles,
    /// A quadtree that remembers its results: the fastest on regular patterns and long runs.
    /// It runs neither bounded grids nor range rules.
    HashLife,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            EngineKind::Auto => "auto",
            EngineKind::Sparse => "sparse",
            EngineKind::Tiles => "tiles",
            EngineKind::HashLife => "hashlife",
        })
    }
}

/// What the fast engines start from, besides the cells.
#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub grid: Option<Grid>,
    /// Whether the cell at the origin is a triangle that is upside down.
    pub is_upside_down: bool,
    pub threads: Option<NonZeroUsize>,
    /// Whether the work must come out the same with any number of threads.
    pub is_repeatable: bool,
    pub max_memory: MemoryCap,
}

impl Setup {
    /// The cells as strips. If those of a tree would not fit in memory, nor would its tiles.
    pub(super) fn listed<'a>(&self, cells: &'a CellSet) -> Result<&'a Rows> {
        let max_cells = if cells.is_tree() { self.max_memory.bytes() } else { 0 };
        cells.rows_within(max_cells).map_err(|_| self.max_memory.error())
    }
}

/// Work is counted rather than timed, so that whatever depends on it can repeat exactly. A unit is
/// about a nanosecond of one core.
pub(super) trait Engine: Send {
    /// The engine that holds the cells at the moment.
    fn kind(&self) -> EngineKind;

    /// Advances by up to `generations`, stopping once about `budget` of work is spent, and gives
    /// how many it did. That may be none, but repeated calls get there. An error changes nothing.
    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64>;

    /// Is told that so many generations are to come, in however many calls.
    fn plan_for(&mut self, _generations: u64) {}

    /// All the work done so far.
    fn work(&self) -> u64;

    fn population(&self) -> u128;

    /// About the work of the pass that has just found the population, the bounds or the cells.
    fn reading_work(&self) -> u64;

    fn bounds(&self) -> Option<Rect>;

    fn cells(&self) -> Result<CellSet>;

    /// The cells of an area, and perhaps others.
    fn cells_around(&self, _area: Rect) -> Result<CellSet> {
        self.cells()
    }

    /// Sets a cell on the grid to one of the rule's states.
    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()>;

    fn draw(&self, raster: &mut Raster);
}
