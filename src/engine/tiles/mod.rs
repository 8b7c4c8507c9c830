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
//! [`rim`] joins the edges of a bounded grid, [`escapes`] takes lone spaceships off the tiles, and
//! [`trickle`] steps single cells where a rule table changes very few.

mod board;
mod escapes;
mod map;
mod rim;
mod round;
mod sheet;
mod ships;
#[cfg(test)]
mod tests;
mod trickle;
mod visit;

use std::sync::Arc;

use board::Board;
use escapes::Escapes;
pub(super) use rim::Rim;
use sheet::SIDE;
use trickle::Trickle;

use super::interface::{Engine, EngineKind, STRIPS_AT_ONCE, Setup};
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

/// Stepping single cells is tried after a round of less work than this, among fewer tiles than this.
const QUIET_ROUND: u64 = 100_000;
const MOST_TILES_TO_TRICKLE: usize = 2000;

pub(super) struct Tiles {
    board: Board,
    escapes: Escapes,
    /// The work at which to search for ships again.
    next_search: u64,
    /// What steps the cells in place of rounds, if anything does, and the work at which to try that.
    trickle: Option<Trickle>,
    next_trickle: u64,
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
        let mut tiles = Tiles {
            board: Board::new(kernel, rim, odd),
            next_search: 0,
            trickle: None,
            next_trickle: 0,
            tidy_at: 0,
            is_long_run: false,
            escapes: Escapes::default(),
            last_round: (0, 1),
            threads: Threads::new(setup),
            max_memory: setup.max_memory,
        };
        tiles.load(setup.listed(cells)?.strips()).map(|()| tiles)
    }

    /// Adds cells before the first round.
    pub(super) fn load(&mut self, strips: &[Strip]) -> Result<()> {
        self.board.load(strips, |bytes| self.max_memory.check(bytes))?;
        self.board.map.reserve(|| self.max_memory.bytes() / 2);
        self.next_search = FIRST_SEARCH + 4 * self.board.work;
        self.tidy_at = 3 * self.board.map.len() + 32;
        Ok(())
    }

    /// Adds the cells of some more tiles and ships to `strips`, and gives whether any are left.
    /// `next` starts at 0, and says how far it has got.
    pub(super) fn list(&self, next: &mut usize, strips: &mut Vec<Strip>) -> bool {
        let (tiles, ships) = (self.board.map.ids().end as usize, &self.escapes.ships);
        while strips.len() < STRIPS_AT_ONCE && *next < tiles + ships.len() {
            match next.checked_sub(tiles) {
                Some(ship) => strips.extend(ships[ship].strips(self.board.time)),
                None => self.board.for_each_strip(*next as u32, |strip| strips.push(strip)),
            }
            *next += 1;
        }
        *next < tiles + ships.len()
    }

    /// About how many strips [`Tiles::list`] gives for this population, which the tiles have.
    pub(super) fn strips(&self, population: u128) -> u64 {
        let most = self.len() * SIDE * self.board.kernel.planes;
        (population * 2 / 3).min(most as u128) as u64 + self.len() as u64
    }

    /// The time of a generation, if single cells are being stepped. The clock says less about that,
    /// as it also has the dear rounds that lead up to it.
    pub(super) fn trickle_pace(&self) -> Option<f64> {
        self.trickle.as_ref().map(|trickle| trickle.pace().max(1) as f64)
    }

    /// How many times as fast as one thread the last round was.
    pub(super) fn speed_up(&self) -> f64 {
        self.threads.speed_up(self.last_round.0)
    }

    /// Advances by stepping single cells, if that is cheaper than a round, and gives how far.
    fn trickle(&mut self, generations: u64) -> Option<u64> {
        let memo = self.board.kernel.memo()?;
        let is_crowded =
            self.board.map.len() >= self.tidy_at || !self.max_memory.allows(2 * self.bytes());
        if let Some(mut trickle) = self.trickle.take() {
            if !trickle.is_worth_it() {
                self.next_trickle = 4 * self.board.work;
            } else if !is_crowded {
                let done = trickle.advance(&mut self.board, generations);
                (self.last_round, self.trickle) = ((trickle.pace(), 1), Some(trickle));
                return Some(done);
            }
            self.last_round = (0, 1);
            return None;
        }
        let (work, step) = self.last_round;
        let is_quiet = (1..QUIET_ROUND).contains(&work) && self.len() < MOST_TILES_TO_TRICKLE;
        let is_due = self.board.work >= self.next_trickle && generations >= LONG_RUN;
        if !is_quiet || !is_due || is_crowded || self.board.is_bounded() {
            return None;
        }
        let memo = Arc::clone(memo);
        self.escapes.put_all_back(&mut self.board);
        self.trickle = Some(Trickle::start(&mut self.board, memo, work / step));
        Some(1)
    }

    /// Does what is due between rounds. Gives the generations of the next, and for how many of
    /// those that are wanted no ship need be put back.
    fn begin_round(&mut self, generations: u64) -> Result<(u64, u64)> {
        self.board.abandon_round();
        let may_escape = !self.board.is_bounded() && !self.board.kernel.alternates;
        let is_worth_it = self.is_long_run || generations >= LONG_RUN;
        if self.board.work >= self.next_search && is_worth_it && may_escape {
            self.search_for_ships();
        } else if self.board.map.len() >= self.tidy_at || !self.max_memory.allows(self.bytes()) {
            self.tidy()?;
        }
        let step = generations.min(self.board.longest_round());
        Ok((step, generations.min(self.escapes.look_out(&mut self.board, step))))
    }

    /// Drops the blank tiles that spaceships and dying patterns leave behind.
    fn tidy(&mut self) -> Result<()> {
        self.board.work += 20 * self.len() as u64;
        self.board.map.drop_idle();
        self.board.map.reserve(|| self.max_memory.bytes() / 2);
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
        (self.trickle, self.next_trickle) = (None, 0);
        self.escapes.ships.clear();
        self.load(strips)?;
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

    /// The memory for so many tiles.
    pub(super) fn bytes_for(&self, tiles: u128) -> u64 {
        u64::try_from(tiles).unwrap_or(u64::MAX).saturating_mul(self.board.map.tile_bytes())
    }

    pub(super) fn set_max_memory(&mut self, max_memory: MemoryCap) {
        self.max_memory = max_memory;
    }

    /// The tiles, with one for each ship.
    pub(super) fn len(&self) -> usize {
        self.board.map.len() + self.escapes.ships.len()
    }

    /// The cells of the ships in flight, and of the tiles whose areas are wanted.
    fn cells_where(&self, is_wanted: impl Fn(Rect) -> bool) -> Result<CellSet> {
        let mut rows = self.board.cells_of(&self.board.map.in_use(is_wanted))?;
        self.strips_in_flight().try_for_each(|strip| rows.push(strip))?;
        Ok(rows.finish()?.into())
    }

    fn strips_in_flight(&self) -> impl Iterator<Item = Strip> {
        self.escapes.ships.iter().flat_map(|ship| ship.strips(self.board.time))
    }
}

impl Rounds for Tiles {
    fn round(&mut self, generations: u64, parts: usize) -> Result<u64> {
        if let Some(done) = self.trickle(generations) {
            return Ok(done);
        }
        let under_way = self.board.round_under_way().map(u64::from).filter(|&it| it <= generations);
        let (step, safe) = match under_way {
            Some(step) => (step, step),
            None => self.begin_round(generations)?,
        };
        let work = self.board.round(step as u32, parts);
        self.board.work += work;
        self.last_round = (work + under_way.map_or(0, |_| self.last_round.0), step);
        if self.board.round_under_way().is_some() {
            return Ok(0);
        }
        let skipped = self.board.lap().map_or(0, |lap| (safe - step) / lap * lap);
        self.board.time += skipped;
        Ok(step + skipped)
    }

    fn round_work(&self) -> u64 {
        self.last_round.0
    }

    fn pace(&self) -> f64 {
        let (work, generations) = self.last_round;
        work as f64 / generations as f64 / self.speed_up() + self.escapes.pace()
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

    fn reading_work(&self) -> u64 {
        (60 * self.board.map.len() * self.board.kernel.planes + 100 * self.escapes.ships.len())
            as u64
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
        self.cells_where(|_| true)
    }

    fn cells_around(&self, area: Rect) -> Result<CellSet> {
        self.cells_where(|tile| area.intersection(tile).is_some())
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.trickle = None;
        self.escapes.put_all_back(&mut self.board);
        self.board.edit([Strip { x, y, bits: 1, state }].into_iter());
        Ok(())
    }

    fn draw(&self, raster: &mut Raster) {
        self.board.draw(raster);
        self.strips_in_flight().for_each(|strip| raster.paint(strip));
    }
}
