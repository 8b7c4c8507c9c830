//! The default engine where HashLife cannot help: tiles that skip whole laps once the cells repeat.

use super::interface::{Engine, EngineKind};
use super::recurrence::Recurrence;
use super::rounds::Rounds;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::{CellSet, Raster};

/// A run with more work than this to go is watched for a repeat.
const LONG_RUN: f64 = 1e8;

pub(super) struct Laps<E> {
    tiles: E,
    recurrence: Recurrence,
    /// The generations that are known to come, however short the calls that ask for them.
    expected: u64,
    /// The work of the looks for a repeat.
    looking_work: u64,
}

impl<E: Rounds> Laps<E> {
    pub(super) fn new(tiles: E) -> Laps<E> {
        Laps { tiles, recurrence: Recurrence::default(), expected: 0, looking_work: 0 }
    }

    /// How many of the `generations` to come would leave the cells as they are.
    fn whole_laps(&mut self, generations: u64) -> u64 {
        let rest = self.tiles.pace() * generations.max(self.expected) as f64;
        if rest > LONG_RUN.max(1e4 * self.tiles.listing_work()) {
            self.recurrence.look(|| {
                self.looking_work += self.tiles.listing_work() as u64 / 2;
                self.tiles.cells().ok()
            });
        } else {
            self.recurrence.stop_looking();
        }
        self.recurrence.lap().map_or(0, |lap| generations - generations % lap)
    }
}

impl<E: Rounds> Engine for Laps<E> {
    fn kind(&self) -> EngineKind {
        self.tiles.kind()
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let mut done = self.whole_laps(generations);
        if done == 0 {
            done =
                self.tiles.advance(generations.min(self.recurrence.until_next_look()), budget)?;
            self.recurrence.advanced(done);
        }
        self.expected = self.expected.saturating_sub(done);
        Ok(done)
    }

    fn plan_for(&mut self, generations: u64) {
        self.expected = generations;
    }

    fn work(&self) -> u64 {
        self.tiles.work() + self.looking_work
    }

    fn reading_work(&self) -> u64 {
        self.tiles.reading_work()
    }

    fn population(&self) -> u128 {
        self.tiles.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.tiles.bounds()
    }

    fn cells(&self) -> Result<CellSet> {
        self.tiles.cells()
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.recurrence = Recurrence::default();
        self.tiles.set(x, y, state)
    }

    fn draw(&self, raster: &mut Raster) {
        self.tiles.draw(raster);
    }
}
