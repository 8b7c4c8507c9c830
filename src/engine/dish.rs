//! One small pattern after another on the same tiles, as a soup search needs.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::compiled::Compiled;
use super::interface::{Engine, Setup};
use super::kernel::cpu::Backend;
use super::memory::MemoryCap;
use super::range::{Counter, RangeTiles};
use super::tiles::Tiles;
use crate::error::Result;
use crate::pattern::CellSet;
use crate::rule::Rule;

/// A universe on the plane that costs next to nothing to start again. It has one thread, and does
/// not guard the limit on coordinates, so its cells must stay far from that.
pub(crate) struct Dish {
    running: Running,
    setup: Setup,
}

enum Running {
    Tiles(Box<Tiles>),
    Range(Box<RangeTiles>, Arc<Counter>),
}

impl Dish {
    pub(crate) fn new(rule: &Rule, max_memory: Option<u64>) -> Result<Dish> {
        let setup = Setup {
            grid: None,
            is_upside_down: rule.is_upside_down(0, 0),
            threads: Some(NonZeroUsize::MIN),
            is_repeatable: true,
            max_memory: MemoryCap::new(max_memory),
        };
        let none = &CellSet::default();
        let running = match Compiled::of(rule.definition()?, Backend::chosen()?) {
            Compiled::Square(kernel) => {
                Running::Tiles(Tiles::new(none, kernel, None, &setup, false)?.into())
            }
            Compiled::Range(counter) => Running::Range(
                RangeTiles::new(none, Arc::clone(&counter), &setup, false)?.into(),
                counter,
            ),
        };
        Ok(Dish { running, setup })
    }

    /// Starts again from these cells, at an even generation.
    pub(crate) fn load(&mut self, cells: &CellSet) -> Result<()> {
        match &mut self.running {
            Running::Tiles(tiles) => tiles.restart(self.setup.listed(cells)?.strips())?,
            Running::Range(tiles, counter) => {
                **tiles = RangeTiles::new(cells, Arc::clone(counter), &self.setup, false)?;
            }
        }
        Ok(())
    }

    pub(crate) fn advance(&mut self, mut generations: u64) -> Result<()> {
        let engine: &mut dyn Engine = match &mut self.running {
            Running::Tiles(tiles) => &mut **tiles,
            Running::Range(tiles, _) => &mut **tiles,
        };
        while generations > 0 {
            generations -= engine.advance(generations, u64::MAX)?;
        }
        Ok(())
    }

    fn engine(&self) -> &dyn Engine {
        match &self.running {
            Running::Tiles(tiles) => &**tiles,
            Running::Range(tiles, _) => &**tiles,
        }
    }

    pub(crate) fn population(&self) -> u64 {
        self.engine().population() as u64
    }

    pub(crate) fn cells(&self) -> Result<CellSet> {
        self.engine().cells()
    }

    /// Whether the engine has noticed that all repeats, but for ships that have left.
    pub(crate) fn is_asleep(&self) -> bool {
        matches!(&self.running, Running::Tiles(tiles) if tiles.is_asleep())
    }
}
