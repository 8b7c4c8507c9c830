//! The default engine on the plane: tiles and HashLife, whichever is doing better.
//!
//! What tiles cost is known from their last round. What HashLife costs can only be found out by
//! trying, so it is given an account. It starts with a grant, pays for all its work, and earns for
//! each generation what tiles would have spent on it. While it is in credit it keeps the pattern.
//! The grant is a small share of what is left to do, and trials come at doubling intervals, so a
//! pattern that is no good for HashLife loses little to them.

use super::hashlife::HashLife;
use super::interface::{Engine, EngineKind, Setup};
use super::kernel::Kernel;
use super::rounds::Rounds;
use super::tiles::Tiles;
use crate::error::{Error, Limit, Result};
use crate::geometry::Rect;
use crate::pattern::{CellSet, Raster};

/// The work that tiles do before the first trial.
const FIRST_TRIAL: u64 = 200_000;
/// The most memory that moving cells from tiles into HashLife takes, for a tile and for a cell.
const BYTES_TO_MOVE: (u64, u128) = (6500, 200);
/// The most memory that HashLife keeps from one trial to the next.
const MOST_BYTES_KEPT: u64 = 8 << 20;
/// A pattern of more cells stays a tree.
const MOST_CELLS_FOR_TILES: u128 = 1 << 30;

enum Running {
    /// Nothing has been asked that needs an engine.
    Not(CellSet),
    Tiles(Box<Tiles>),
    HashLife(Box<HashLife>, Account),
}

struct Account {
    balance: f64,
    /// What a generation earns.
    wage: f64,
}

/// How much work HashLife may waste in a trial before it must pay its way. Tiles have `spent` so
/// much work so far, and at their present pace would need `rest` more to finish the run.
fn grant(rest: f64, spent: f64, is_dying_down: bool) -> f64 {
    // Risk only a small share of the rest. A soup that dies down will need far less than its pace suggests.
    let share = rest / if is_dying_down { 256.0 } else { 32.0 };
    // Early in a run, risk little more than has been spent, unless tiles would never finish.
    let patience = 2.0 * spent + rest / 4096.0;
    share.min(patience).min(2e8 + spent / 8.0)
}

pub(super) struct Auto {
    running: Running,
    /// What the last trial has learnt, for the next.
    rested: Option<Box<HashLife>>,
    kernel: Kernel,
    setup: Setup,
    odd: bool,
    /// The work of the engines that have been given up.
    earlier_work: u64,
    /// All the work that tiles have done, and at how much of it the next trial is due.
    tile_work: u64,
    next_trial: u64,
    /// The population when the last trial was considered.
    population: u128,
    /// The generations that are known to come, however short the calls that ask for them.
    expected: u64,
}

impl Auto {
    pub(super) fn new(cells: CellSet, kernel: Kernel, setup: Setup, odd: bool) -> Auto {
        Auto {
            population: cells.population(),
            kernel,
            expected: 0,
            running: Running::Not(cells),
            rested: None,
            setup,
            odd,
            earlier_work: 0,
            tile_work: 0,
            next_trial: FIRST_TRIAL,
        }
    }

    fn engine(&self) -> Result<&dyn Engine, &CellSet> {
        match &self.running {
            Running::Not(cells) => Err(cells),
            Running::Tiles(tiles) => Ok(&**tiles),
            Running::HashLife(hashlife, _) => Ok(&**hashlife),
        }
    }

    fn change_to(&mut self, running: Running) {
        self.earlier_work = self.work();
        self.rested = match std::mem::replace(&mut self.running, running) {
            Running::HashLife(hashlife, _) if self.is_worth_keeping(&hashlife) => Some(hashlife),
            _ => None,
        };
    }

    /// Under a rule table, HashLife's first results are costly and take little room.
    fn is_worth_keeping(&self, hashlife: &HashLife) -> bool {
        self.kernel.memo().is_some()
            && self.setup.max_memory.allows(16 * hashlife.bytes())
            && hashlife.bytes() <= MOST_BYTES_KEPT
    }

    fn change_to_tiles(&mut self) -> Result<()> {
        // The old engine stays until the new one stands, and the cells are listed between the two.
        let max_memory = match &self.running {
            Running::HashLife(hashlife, _) => {
                self.setup.max_memory.beside(hashlife.bytes()).halved()
            }
            _ => self.setup.max_memory,
        };
        let mut tiles = Tiles::new(
            &self.cells()?,
            self.kernel.clone(),
            None,
            &Setup { max_memory, ..self.setup },
            self.odd,
        )?;
        tiles.set_max_memory(self.setup.max_memory);
        self.change_to(Running::Tiles(Box::new(tiles)));
        Ok(())
    }

    fn change_to_hashlife(&mut self, account: Account) -> Result<()> {
        if let Running::Tiles(tiles) = &self.running {
            let by_cells = u64::try_from(tiles.population() * BYTES_TO_MOVE.1).unwrap_or(u64::MAX);
            let moving = by_cells.min(tiles.len() as u64 * BYTES_TO_MOVE.0);
            self.setup.max_memory.beside(tiles.bytes()).check(moving)?;
        }
        let cells = self.cells()?;
        let hashlife = match self.rested.take() {
            Some(mut hashlife) => hashlife.start_again(&cells, self.odd).map(|()| hashlife)?,
            None => Box::new(HashLife::new(&cells, &self.kernel, &self.setup, self.odd)?),
        };
        self.change_to(Running::HashLife(hashlife, account));
        Ok(())
    }

    /// An account for cells that tiles have not run, judged by their number alone.
    fn account_by_size(&self) -> Account {
        let population = self.population() as f64;
        Account { balance: 8.0 * population, wage: population / 8.0 }
    }

    fn start(&mut self) -> Result<()> {
        let Running::Not(cells) = &self.running else { return Ok(()) };
        let (is_large, is_tree) = (cells.population() > 100_000, cells.is_tree());
        // Under a rule table, a trial costs no more than a few generations of tiles do.
        if is_large && (is_tree || self.kernel.memo().is_some()) {
            let trial = self.change_to_hashlife(self.account_by_size());
            return if is_tree { trial } else { trial.or_else(|_| self.change_to_tiles()) };
        }
        self.change_to_tiles().or_else(|_| self.change_to_hashlife(self.account_by_size()))
    }

    /// Changes engine if that looks better for the `generations` to come. A change that fails for
    /// want of memory is just not made.
    fn review(&mut self, generations: u64) {
        match &mut self.running {
            Running::Tiles(tiles) if self.tile_work >= self.next_trial => {
                let (wage, moving) = (tiles.pace(), tiles.listing_work());
                let (rest, spent) =
                    (wage * generations.max(self.expected) as f64, self.tile_work as f64);
                if grant(rest, spent, false) < 2.0 * moving + 50_000.0 {
                    return;
                }
                let before = std::mem::replace(&mut self.population, tiles.population());
                let grant = grant(rest, spent, self.population < before - before / 20);
                self.next_trial = self.tile_work.saturating_mul(2);
                if grant > 2.0 * moving {
                    self.change_to_hashlife(Account { balance: grant - moving, wage }).ok();
                }
            }
            Running::HashLife(hashlife, account) => {
                // The step under way will be paid for too.
                if account.balance + account.wage * hashlife.next_step(generations) as f64 > 0.0 {
                    return;
                }
                // If tiles cannot take over, asking again is put off for as long as it has run.
                account.balance = hashlife.work() as f64;
                if hashlife.population() <= MOST_CELLS_FOR_TILES {
                    self.change_to_tiles().ok();
                }
            }
            _ => {}
        }
    }

    fn advance_as_it_is(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let before = self.work() - self.earlier_work;
        let done = match &mut self.running {
            Running::Not(_) => 0,
            Running::Tiles(tiles) => {
                let until_review =
                    self.next_trial.saturating_sub(self.tile_work).max(self.tile_work / 4);
                let done = tiles.advance(generations, budget.min(until_review))?;
                self.tile_work += tiles.work() - before;
                done
            }
            Running::HashLife(hashlife, account) => {
                let credit =
                    account.balance + account.wage * hashlife.next_step(generations) as f64;
                let done = hashlife.advance(generations, budget.min(credit as u64))?;
                account.balance += account.wage * done as f64 - (hashlife.work() - before) as f64;
                done
            }
        };
        self.odd ^= done % 2 == 1;
        self.expected = self.expected.saturating_sub(done);
        Ok(done)
    }
}

impl Engine for Auto {
    fn kind(&self) -> EngineKind {
        self.engine().map_or(EngineKind::Tiles, Engine::kind)
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        self.start()?;
        self.review(generations);
        match self.advance_as_it_is(generations, budget) {
            // What does not fit in one engine's memory may fit in the other's.
            Err(Error::Limit(Limit::Memory(_))) => {
                match self.running {
                    Running::Tiles(_) => self.change_to_hashlife(self.account_by_size())?,
                    _ => self.change_to_tiles()?,
                }
                self.advance_as_it_is(generations, budget)
            }
            other => other,
        }
    }

    fn plan_for(&mut self, generations: u64) {
        self.expected = generations;
    }

    fn work(&self) -> u64 {
        self.earlier_work + self.engine().map_or(0, Engine::work)
    }

    fn population(&self) -> u128 {
        self.engine().map_or_else(CellSet::population, Engine::population)
    }

    fn bounds(&self) -> Option<Rect> {
        self.engine().map_or_else(CellSet::bounds, Engine::bounds)
    }

    fn cells(&self) -> Result<CellSet> {
        self.engine().map_or_else(|cells| Ok(cells.clone()), Engine::cells)
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.start()?;
        match &mut self.running {
            Running::HashLife(hashlife, _) => hashlife.set(x, y, state),
            Running::Tiles(tiles) => tiles.set(x, y, state),
            Running::Not(_) => Ok(()),
        }
    }

    fn draw(&self, raster: &mut Raster) {
        match self.engine() {
            Ok(engine) => engine.draw(raster),
            Err(cells) => cells.draw(raster),
        }
    }
}
