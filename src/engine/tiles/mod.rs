//! The tile engine: the plane as 56 x 56 squares of bits, stepped in vector registers.
//!
//! To visit a tile is to fill a 64 x 64 square around it and let the kernel run four generations,
//! after which just the tile is still right. The tiles of each round lie four cells diagonally from
//! those of the round before, back and forth, so a square is made from only four tiles:
//!
//! ```text
//!   ┌───────────────┬──┬─ ─ ─
//!   │ ╔═════════════╪╗ │
//!   │ ║ the new     │║ │  the old tile to the east
//!   │ ║ tile        │║ │
//!   ├─╫─────────────┼╫─┤─ ─ ─
//!   │ ╚═════════════╪╝ │
//!   ├───────────────┼──┘  the square ends here
//!   ╎ to the south  ╎
//! ```
//!
//! A visit writes over the tile as it was two rounds before, and notes which bands of eight rows
//! differ. Only the rows that see such a change are advanced in the next round. So whatever has a
//! period of 1, 2, 4 or 8 sleeps, and a small spot of activity costs a part of a visit. A round reads
//! one frame and writes the other, so its visits can run in any order, on any number of threads.
//!
//! [`rim`] joins the edges of a bounded grid, and [`escapes`] takes lone spaceships off the tiles.

mod board;
mod escapes;
mod map;
mod rim;
mod round;
mod sheet;
mod ships;
#[cfg(test)]
mod tests;
mod visit;

use board::Board;
use escapes::Escapes;
pub(super) use rim::Rim;

use super::interface::{Engine, EngineKind, Setup};
use super::kernel::Kernel;
use super::memory::MemoryCap;
use super::rounds::Rounds;
use super::threads::Threads;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Raster};

/// The work before the first search for ships.
const FIRST_SEARCH: u64 = 100_000;
/// Between two searches there is so many times the work of one.
const SEARCH_SPACING: u64 = 32;
/// A shorter run would not repay a search.
const LONG_RUN: u64 = 512;

pub(super) struct Tiles {
    board: Board,
    escapes: Escapes,
    /// The work at which to search for ships again.
    next_search: u64,
    /// Whether many generations are to come, however few each call asks for.
    is_long_run: bool,
    /// The work and the generations of the last round.
    last_round: (u64, u64),
    /// The number of tiles at which to drop the blank ones.
    tidy_at: usize,
    threads: Threads,
    max_memory: MemoryCap,
}

impl Tiles {
    pub(super) fn new(
        cells: &CellSet,
        kernel: Kernel,
        rim: Option<Rim>,
        setup: &Setup,
        odd: bool,
    ) -> Result<Tiles> {
        let mut board = Board::new(kernel, rim, odd);
        board.load(setup.listed(cells)?.strips(), |bytes| setup.max_memory.check(bytes))?;
        Ok(Tiles {
            next_search: FIRST_SEARCH + 4 * board.work,
            tidy_at: 3 * board.map.len() + 16,
            board,
            is_long_run: false,
            escapes: Escapes::default(),
            last_round: (0, 1),
            threads: Threads::new(setup),
            max_memory: setup.max_memory,
        })
    }

    /// Drops the blank tiles that spaceships and dying patterns leave behind.
    fn tidy(&mut self) -> Result<()> {
        self.board.work += 20 * self.len() as u64;
        self.board.map.drop_idle();
        self.tidy_at = self.board.map.len() * 3 / 2 + 16;
        // An eighth must be left free, or the very next round would have to tidy again.
        self.max_memory.check(self.bytes() + self.bytes() / 8)
    }

    fn search_for_ships(&mut self) {
        let before = self.board.work;
        self.board.work += 20 + self.board.map.len() as u64;
        // Cells past the coordinate limit are the universe's to report, and no ship.
        self.escapes.collect(&mut self.board).ok();
        self.next_search = self.board.work + SEARCH_SPACING * (self.board.work - before);
    }

    /// Starts a long run from other cells, at an even generation. It keeps its memory and the kinds
    /// of ship that it knows, so it looks for ships from the start.
    pub(super) fn restart(&mut self, strips: &[Strip]) -> Result<()> {
        self.board.clear();
        self.escapes.ships.clear();
        self.board.load(strips, |bytes| self.max_memory.check(bytes))?;
        self.tidy_at = 3 * self.board.map.len() + 32;
        (self.next_search, self.is_long_run) = (self.board.work + 1000, true);
        Ok(())
    }

    /// Whether all but the ships in flight is known to repeat.
    pub(super) fn is_asleep(&self) -> bool {
        self.board.time > 0 && self.board.lap().is_some()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.board.map.bytes() + 64 * self.escapes.ships.len() as u64
    }

    pub(super) fn set_max_memory(&mut self, max_memory: MemoryCap) {
        self.max_memory = max_memory;
    }

    /// The tiles, with one for each ship.
    pub(super) fn len(&self) -> usize {
        self.board.map.len() + self.escapes.ships.len()
    }

    fn strips_in_flight(&self) -> impl Iterator<Item = Strip> {
        self.escapes.ships.iter().flat_map(|ship| ship.strips(self.board.time))
    }
}

impl Rounds for Tiles {
    fn round(&mut self, generations: u64, parts: usize) -> Result<u64> {
        let may_escape = !self.board.is_bounded() && !self.board.kernel.alternates;
        let is_worth_it = self.is_long_run || generations >= LONG_RUN;
        if self.board.work >= self.next_search && is_worth_it && may_escape {
            self.search_for_ships();
        } else if self.board.map.len() >= self.tidy_at || !self.max_memory.allows(self.bytes()) {
            self.tidy()?;
        }
        let step = generations.min(self.board.longest_round());
        let generations = generations.min(self.escapes.look_out(&mut self.board, step));
        self.last_round = (self.board.round(step as u32, parts), step);
        self.board.work += self.last_round.0;
        let skipped = self.board.lap().map_or(0, |lap| (generations - step) / lap * lap);
        self.board.time += skipped;
        Ok(step + skipped)
    }

    fn round_work(&self) -> u64 {
        self.last_round.0
    }

    fn pace(&self) -> f64 {
        let (work, generations) = self.last_round;
        work as f64 / generations as f64 / self.threads.speed_up(work) + self.escapes.pace()
    }

    fn listing_work(&self) -> f64 {
        5000.0 * self.board.map.len() as f64 + 1000.0 * self.escapes.ships.len() as f64
    }

    fn threads(&mut self) -> &mut Threads {
        &mut self.threads
    }
}

impl Engine for Tiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        self.advance_in_rounds(generations, budget)
    }

    fn work(&self) -> u64 {
        self.board.work
    }

    fn population(&self) -> u128 {
        let in_flight = self.strips_in_flight().map(|strip| u64::from(strip.bits.count_ones()));
        (self.board.population() + in_flight.sum::<u64>()).into()
    }

    fn bounds(&self) -> Option<Rect> {
        let area = |Strip { x, y, bits, .. }: Strip| {
            let (first, last) = (bits.trailing_zeros(), bits.ilog2());
            Some(Rect::spanning((x + i64::from(first), y), (x + i64::from(last), y)))
        };
        Rect::around(self.strips_in_flight().map(area).chain([self.board.bounds()]))
    }

    fn cells(&self) -> Result<CellSet> {
        let mut rows = self.board.cells_of(&self.board.map.in_use())?;
        self.strips_in_flight().try_for_each(|strip| rows.push(strip))?;
        Ok(rows.finish()?.into())
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.escapes.put_all_back(&mut self.board);
        self.board.edit([Strip { x, y, bits: 1, state }].into_iter());
        Ok(())
    }

    fn draw(&self, raster: &mut Raster) {
        self.board.draw(raster);
        self.strips_in_flight().for_each(|strip| raster.paint(strip));
    }
}
