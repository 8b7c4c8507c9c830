//! The default engine on the plane: tiles and HashLife, whichever is doing better.
//!
//! One of them has the pattern at a time, and [`account`] says when it should change hands. The cells
//! then move a piece at a time. The old engine stays as it is until they have all arrived, so it can
//! be read meanwhile, and a move that fails loses nothing.
//!
//! Some patterns grow so fast that moving their cells takes longer than running them did. HashLife
//! then starts from where it last stood, or from the beginning, and tries to catch up instead.

mod account;
mod clock;

use account::{Ledger, SHORTEST_TURN, Turn};
use clock::Stopwatch;
use foldhash::HashSet;

use super::hashlife::{HashLife, Listing};
use super::interface::{Engine, EngineKind, Setup};
use super::kernel::Kernel;
use super::tiles::Tiles;
use crate::error::{Error, Limit, Result};
use crate::geometry::Rect;
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Raster};

/// The most memory that HashLife keeps from a turn in which it did very badly.
const MOST_BYTES_IF_HOPELESS: u64 = 16 << 20;
/// A pattern of more cells may start on HashLife.
const MANY_CELLS: u128 = 100_000;

enum Running {
    /// Nothing has been asked that needs an engine.
    Not(CellSet),
    Tiles(Box<Tiles>),
    HashLife(Box<HashLife>, Turn),
}

/// The engine that is to have the cells next, and how far it has got with them.
enum Move {
    ToTiles(Box<Tiles>, Listing),
    ToHashLife(Box<HashLife>, Turn, usize),
    /// With the generation that it has reached.
    CatchingUp(Box<HashLife>, Turn, u64),
}

pub(super) struct Auto {
    running: Running,
    moving: Option<Move>,
    /// What HashLife has learnt, for its next turn.
    rested: Option<Box<HashLife>>,
    /// The generation whose cells it holds, unless a cell has been set since.
    rested_at: Option<u64>,
    /// The cells of generation 0 if they are few, unless a cell has been set since.
    first_cells: Option<CellSet>,
    kernel: Kernel,
    setup: Setup,
    starts_odd: bool,
    /// Counted from the start.
    generation: u64,
    work: u64,
    ledger: Ledger,
    /// Whether an engine has run out of memory, and no generation has been made since.
    is_short_of_memory: bool,
    /// The generations that are known to come, however short the calls that ask for them.
    expected: u64,
}

impl Auto {
    pub(super) fn new(cells: CellSet, kernel: Kernel, setup: Setup, odd: bool) -> Auto {
        Auto {
            ledger: Ledger::new(cells.population()),
            first_cells: (cells.population() <= MANY_CELLS).then(|| cells.clone()),
            running: Running::Not(cells),
            moving: None,
            rested: None,
            rested_at: None,
            kernel,
            setup,
            starts_odd: odd,
            generation: 0,
            work: 0,
            is_short_of_memory: false,
            expected: 0,
        }
    }

    fn engine(&self) -> Result<&dyn Engine, &CellSet> {
        match &self.running {
            Running::Not(cells) => Err(cells),
            Running::Tiles(tiles) => Ok(&**tiles),
            Running::HashLife(hashlife, _) => Ok(&**hashlife),
        }
    }

    fn stopwatch(&self) -> Stopwatch {
        Stopwatch::start(self.setup.is_repeatable)
    }

    /// Chooses the first engine, for a run of so many generations.
    fn start(&mut self, generations: u64) -> Result<()> {
        let Running::Not(cells) = &self.running else { return Ok(()) };
        let (kernel, setup, odd) = (&self.kernel, &self.setup, self.starts_odd);
        let tiles =
            || Ok(Running::Tiles(Tiles::new(cells, kernel.clone(), None, setup, odd)?.into()));
        let hashlife = || -> Result<Running> {
            let hashlife = HashLife::new(cells, kernel, setup, odd)?;
            let turn = Turn::new(hashlife.work() as f64, None, (generations / 2).max(16));
            Ok(Running::HashLife(hashlife.into(), turn))
        };
        // Under a rule table, a turn costs no more than a few generations of tiles do.
        self.running = match cells.population() > MANY_CELLS {
            true if cells.is_tree() => hashlife()?,
            true if kernel.memo().is_some() || generations >= 64 && is_thin(cells) => {
                hashlife().or_else(|_| tiles())?
            }
            _ => tiles().or_else(|_: Error| hashlife())?,
        };
        self.work = self.engine().map_or(0, Engine::work);
        self.ledger.spent = self.work as f64;
        Ok(())
    }

    /// Starts to move the cells: to HashLife if it is to have a turn, and otherwise to tiles.
    fn start_moving(&mut self, turn: Option<Turn>) -> Result<()> {
        let (none, kernel) = (&CellSet::default(), &self.kernel);
        let odd = self.starts_odd ^ (self.generation % 2 == 1);
        let beside =
            |bytes| Setup { max_memory: self.setup.max_memory.beside(bytes), ..self.setup };
        self.moving = match (&self.running, turn) {
            (Running::Tiles(tiles), Some(turn)) => {
                let setup = beside(tiles.bytes());
                let new = || HashLife::new(none, kernel, &setup, odd).map(Box::new);
                let mut hashlife = self.rested.take().map_or_else(new, Ok)?;
                hashlife.clear(odd);
                hashlife.set_max_memory(setup.max_memory);
                Some(Move::ToHashLife(hashlife, turn, 0))
            }
            (Running::HashLife(hashlife, _), _) => {
                let setup = beside(hashlife.bytes());
                let tiles = Tiles::new(none, kernel.clone(), None, &setup, odd)?;
                setup.max_memory.check(tiles.bytes_for(hashlife.squares()))?;
                Some(Move::ToTiles(tiles.into(), hashlife.listing()))
            }
            _ => None,
        };
        Ok(())
    }

    /// Starts HashLife from earlier cells, if there are any and the turn is long enough to load them.
    fn start_catching_up(&mut self, mut turn: Turn) -> Result<()> {
        let (Running::Tiles(tiles), stopwatch) = (&self.running, self.stopwatch()) else {
            return Ok(());
        };
        let setup = Setup { max_memory: self.setup.max_memory.beside(tiles.bytes()), ..self.setup };
        let is_cheap = |cells: &&CellSet| {
            3.0 * HashLife::painting_work(cells.population() as u64) < turn.balance
        };
        if let Some(at) = self.rested_at
            && let Some(mut hashlife) = self.rested.take()
        {
            hashlife.set_max_memory(setup.max_memory);
            self.moving = Some(Move::CatchingUp(hashlife, turn, at));
        } else if let Some(cells) = self.first_cells.as_ref().filter(is_cheap) {
            let hashlife = HashLife::new(cells, &self.kernel, &setup, self.starts_odd)?;
            let time = stopwatch.time(hashlife.work() as f64);
            turn.pay(time);
            self.work += hashlife.work();
            self.ledger.spent += time;
            self.moving = Some(Move::CatchingUp(hashlife.into(), turn, 0));
        }
        Ok(())
    }

    /// Goes on with a move, for no more than about `budget`. If that fails, the move is off.
    fn move_some(&mut self, mut moving: Move, budget: u64) -> Result<()> {
        let (mut strips, stopwatch) = (Vec::new(), self.stopwatch());
        let (has_more, work, turn) = match (&mut moving, &mut self.running) {
            (Move::ToTiles(tiles, listing), Running::HashLife(hashlife, turn)) => {
                let (before, has_more) = (tiles.work(), hashlife.list(listing, &mut strips));
                tiles.load(&strips)?;
                (has_more, 2 * (tiles.work() - before), turn)
            }
            (Move::ToHashLife(hashlife, turn, next), Running::Tiles(tiles)) => {
                let (before, has_more) = (hashlife.work(), tiles.list(next, &mut strips));
                hashlife.paint(&strips)?;
                (has_more, hashlife.work() - before, turn)
            }
            (Move::CatchingUp(hashlife, turn, at), _) => {
                let before = hashlife.work();
                *at +=
                    hashlife.advance(self.generation - *at, budget.min(turn.balance as u64 / 2))?;
                (*at < self.generation, hashlife.work() - before, turn)
            }
            _ => return Ok(()),
        };
        let time = stopwatch.time(work as f64);
        turn.pay(time);
        self.work += work;
        self.ledger.spent += time;
        match moving {
            _ if !has_more => self.arrive(moving),
            Move::CatchingUp(hashlife, turn, at) if turn.balance <= 0.0 => {
                self.rest(hashlife, &turn, at)
            }
            _ => self.moving = Some(moving),
        }
        Ok(())
    }

    fn arrive(&mut self, moved: Move) {
        let max_memory = self.setup.max_memory;
        let running = match moved {
            Move::ToTiles(mut tiles, _) => {
                tiles.set_max_memory(max_memory);
                Running::Tiles(tiles)
            }
            Move::ToHashLife(mut hashlife, turn, _) | Move::CatchingUp(mut hashlife, turn, _) => {
                hashlife.set_max_memory(max_memory);
                Running::HashLife(hashlife, turn)
            }
        };
        if let Running::HashLife(hashlife, turn) = std::mem::replace(&mut self.running, running) {
            self.rest(hashlife, &turn, self.generation);
        }
    }

    /// Ends a turn that HashLife has taken to this generation, and keeps it if there is room.
    fn rest(&mut self, hashlife: Box<HashLife>, turn: &Turn, generation: u64) {
        self.ledger.close(turn);
        let is_wanted = !self.ledger.is_hopeless() || hashlife.bytes() <= MOST_BYTES_IF_HOPELESS;
        let fits = self.setup.max_memory.allows(4 * hashlife.bytes());
        (self.rested, self.rested_at) = ((is_wanted && fits).then_some(hashlife), Some(generation));
    }

    /// Starts a move if that looks better. The call asks for so many `generations`.
    fn review(&mut self, generations: u64) -> Result<()> {
        let to_come = generations.max(self.expected);
        match &mut self.running {
            Running::Tiles(tiles) if self.ledger.is_review_due(to_come) => {
                // A turn must have time to move the cells in, to take some steps, and to move them back.
                let population = tiles.population();
                let least = 3.0 * HashLife::painting_work(tiles.strips(population)) + SHORTEST_TURN;
                match self.ledger.review(to_come, population, least) {
                    Some(turn) if turn.balance < least => self.start_catching_up(turn),
                    turn => self.start_moving(turn),
                }
            }
            Running::HashLife(hashlife, turn) => {
                let step = next_step(hashlife, turn, generations);
                if turn.needs_survey() || turn.credit(step) <= 0.0 {
                    let stopwatch = Stopwatch::start(self.setup.is_repeatable);
                    let survey = hashlife.survey();
                    let time = stopwatch.time(survey.work as f64);
                    turn.note(survey, time);
                    self.work += survey.work;
                    self.ledger.spent += time;
                }
                if turn.credit(step) <= 0.0 { self.start_moving(None) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    /// Advances the engine that has the cells, no further than to its next review.
    fn run(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let (before, stopwatch) = (self.engine().map_or(0, Engine::work), self.stopwatch());
        let done = match &mut self.running {
            Running::Not(_) => 0,
            Running::Tiles(tiles) => {
                let done =
                    tiles.advance(generations, budget.min(self.ledger.until_review() as u64))?;
                let time = stopwatch.time((tiles.work() - before) as f64 / tiles.speed_up());
                self.ledger.pay_for_tiles(time, done);
                if let Some(pace) = tiles.trickle_pace() {
                    self.ledger.set_pace(pace);
                }
                done
            }
            Running::HashLife(hashlife, turn) => {
                let step = next_step(hashlife, turn, generations);
                let done = hashlife.advance(step, budget.min(turn.credit(step) as u64 / 2))?;
                let time = stopwatch.time((hashlife.work() - before) as f64);
                turn.pay_for_step(time, step, done);
                self.ledger.spent += time;
                done
            }
        };
        self.work += self.engine().map_or(0, Engine::work) - before;
        self.generation += done;
        self.expected = self.expected.saturating_sub(done);
        self.is_short_of_memory &= done == 0;
        Ok(done)
    }

    /// Does the next thing that is due, and gives the generations that it made.
    fn go_on(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let was_moving = self.moving.is_some();
        let moved = match self.moving.take() {
            Some(moving) => self.move_some(moving, budget),
            None => self.review(generations),
        };
        match (moved, &mut self.running) {
            (Err(error), _) if self.is_short_of_memory => return Err(error),
            // A move that was only meant to be faster is just not made.
            (Err(_), Running::HashLife(_, turn)) => turn.extend(),
            _ if was_moving || self.moving.is_some() => return Ok(0),
            _ => {}
        }
        match self.run(generations, budget) {
            // What does not fit in one engine's memory may fit in the other's.
            Err(Error::Limit(Limit::Memory(_))) if !self.is_short_of_memory => {
                (self.is_short_of_memory, self.rested) = (true, None);
                let turn = Turn::new(self.ledger.spent, None, 16);
                self.start_moving(Some(turn)).map(|()| 0)
            }
            other => other,
        }
    }
}

/// Whether a tile would hold only a few ships, as in a large construction. Ash is far thicker.
fn is_thin(cells: &CellSet) -> bool {
    let squares_in =
        |band: &[Strip]| band.iter().map(|it| it.x).collect::<HashSet<_>>().len() as u128;
    cells.rows().is_ok_and(|rows| {
        let bands = rows.strips().chunk_by(|a, b| a.y >> 6 == b.y >> 6);
        cells.population() < 32 * bands.map(squares_in).sum::<u128>()
    })
}

fn next_step(hashlife: &HashLife, turn: &Turn, generations: u64) -> u64 {
    hashlife.next_step(generations).min(1 << turn.longest_step.ilog2())
}

impl Engine for Auto {
    fn kind(&self) -> EngineKind {
        self.engine().map_or(EngineKind::Tiles, Engine::kind)
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        self.start(generations.max(self.expected))?;
        let (max_work, mut done) = (self.work.saturating_add(budget), 0);
        loop {
            match self.go_on(generations - done, max_work - self.work) {
                Ok(more) => done += more,
                Err(error) => return if done == 0 { Err(error) } else { Ok(done) },
            }
            if done == generations || self.work >= max_work {
                return Ok(done);
            }
        }
    }

    fn plan_for(&mut self, generations: u64) {
        self.expected = generations;
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn population(&self) -> u128 {
        self.engine().map_or_else(CellSet::population, Engine::population)
    }

    fn reading_work(&self) -> u64 {
        self.engine().map_or(0, Engine::reading_work)
    }

    fn bounds(&self) -> Option<Rect> {
        self.engine().map_or_else(CellSet::bounds, Engine::bounds)
    }

    fn cells(&self) -> Result<CellSet> {
        self.engine().map_or_else(|cells| Ok(cells.clone()), Engine::cells)
    }

    fn cells_around(&self, area: Rect) -> Result<CellSet> {
        self.engine().map_or_else(|cells| Ok(cells.clone()), |engine| engine.cells_around(area))
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.start(self.expected)?;
        (self.moving, self.is_short_of_memory) = (None, false);
        (self.first_cells, self.rested_at) = (None, None);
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
