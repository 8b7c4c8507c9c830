//! The tile engine for range rules.
//!
//! A cell can change only if something that it sees changed in the generation before. So a round
//! widens the boxes of the last changes by the rule's reach, and cuts them up by tile. To visit a
//! tile is to copy its box and what that sees into a window, where the [`Counter`] steps it, and to
//! make a new version of the tile from that. Visits only read the old tiles, so they can run on any
//! number of threads.

mod bitmap;
mod board;
mod counter;
mod stencil;
mod sums;

use std::sync::{Arc, Mutex};

use bitmap::Bitmap;
use board::{Board, Key, Tile};
pub(super) use counter::Counter;
use counter::Window;
use foldhash::HashMap;

use super::interface::{Engine, EngineKind, Setup};
use super::memory::MemoryCap;
use super::pool::share;
use super::rounds::{ROUND_SLICE, Rounds};
use super::threads::Threads;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Raster};

pub(super) struct RangeTiles {
    counter: Arc<Counter>,
    board: Board,
    /// Boxes around all that the last generation changed.
    changed: Vec<Rect>,
    /// The visits of the generation under way: those to come, and those that have been made.
    to_visit: Vec<Visit>,
    visited: Vec<Visit>,
    /// Old versions of tiles, to be written over.
    spare: Vec<Bitmap>,
    /// One for each thread.
    windows: Vec<Window>,
    odd: bool,
    /// As in [`Setup`].
    is_upside_down: bool,
    round_work: u64,
    threads: Threads,
    max_memory: MemoryCap,
    work: u64,
}

/// The part of a tile that is to be stepped, and then what has become of the tile.
struct Visit {
    key: Key,
    area: Rect,
    cells: Bitmap,
    changed: Option<Rect>,
    occupied: Option<Rect>,
}

impl RangeTiles {
    pub(super) fn new(
        cells: &CellSet,
        counter: Arc<Counter>,
        setup: &Setup,
        odd: bool,
    ) -> Result<RangeTiles> {
        // A window is then at most one and a half tiles wide, whatever the range.
        let side = (4 * counter.reach.0 as usize).next_power_of_two().max(128);
        let mut board =
            Board { side, planes: counter.planes(), tiles: HashMap::default(), grid: setup.grid };
        let strips = setup.listed(cells)?.strips();
        for &strip in strips {
            board.paint(strip);
            setup.max_memory.check(board.bytes(board.tiles.len()))?;
        }
        Ok(RangeTiles {
            counter,
            changed: board.tiles.values().map(|tile| tile.occupied).collect(),
            work: 20 * strips.len() as u64 + board.bytes(board.tiles.len()) / 16,
            board,
            to_visit: Vec::new(),
            visited: Vec::new(),
            spare: Vec::new(),
            windows: Vec::new(),
            odd,
            is_upside_down: setup.is_upside_down,
            round_work: 0,
            threads: Threads::new(setup),
            max_memory: setup.max_memory,
        })
    }

    /// All that the cells of an area see, which is also all that sees them.
    fn in_sight_of(&self, area: Rect) -> Rect {
        let (across, down) = self.counter.reach;
        Rect::spanning(
            (area.x - across, area.y - down),
            (area.right() + across, area.bottom() + down),
        )
    }

    /// The part of each tile that may change in this generation.
    fn due(&self) -> HashMap<Key, Rect> {
        // Under two tables in turn, even what has not changed has a new future.
        let all = self.board.tiles.values().filter(|_| self.counter.alternates);
        let mut due = HashMap::<Key, Rect>::default();
        for area in self.changed.iter().copied().chain(all.map(|tile| tile.occupied)) {
            self.board.for_each_piece(self.in_sight_of(area), |key, piece, _| {
                due.entry(key).and_modify(|all| *all = all.union(piece)).or_insert(piece);
            });
        }
        due
    }

    /// Lists the visits of a generation, and counts their work.
    fn begin_round(&mut self, parts: usize) -> Result<()> {
        let mut due: Vec<(Key, Rect)> = self.due().into_iter().collect();
        due.sort_unstable_by_key(|&(key, _)| key);
        let seen = due.iter().map(|&(_, area)| self.counter.bytes(self.in_sight_of(area)));
        let windows = parts.min(due.len()) as u64 * seen.max().unwrap_or(0);
        self.max_memory.check(self.board.bytes(self.board.tiles.len() + due.len()) + windows)?;
        self.round_work = due.iter().map(|&(_, area)| self.work_of(area)).sum();
        let visit = |(key, area)| {
            let cells = self.spare.pop().unwrap_or_default();
            Visit { key, area, cells, changed: None, occupied: None }
        };
        self.to_visit = due.into_iter().map(visit).collect();
        Ok(())
    }

    fn work_of(&self, area: Rect) -> u64 {
        let seen = self.in_sight_of(area);
        self.counter.work(seen.width * seen.height) + self.board.bytes(1) / 16
    }

    /// Makes a slice of the visits that are left, but at least two if there are.
    fn visit_some(&mut self, parts: usize) {
        let (mut visits, max_work) = (Vec::new(), self.work + ROUND_SLICE);
        while (self.work < max_work || visits.len() < 2)
            && let Some(visit) = self.to_visit.pop()
        {
            self.work += self.work_of(visit.area);
            visits.push(visit);
        }
        let parts = parts.min(visits.len());
        let mut windows = std::mem::take(&mut self.windows);
        windows.resize_with(parts.max(windows.len()), Window::default);
        let (this, queue) = (&*self, &Mutex::new(visits.iter_mut()));
        let work_through = move |window: &mut Window| {
            while let Some(visit) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                this.visit(visit, window);
            }
        };
        match &mut windows[..parts] {
            [only] => work_through(only),
            all => share(all.iter_mut().map(|window| move || work_through(window)).collect()),
        }
        self.windows = windows;
        self.visited.append(&mut visits);
    }

    fn visit(&self, visit: &mut Visit, window: &mut Window) {
        let Visit { key, area, cells, .. } = visit;
        self.board.read(self.in_sight_of(*area), &mut window.seen);
        window.stepped.reset(*area, self.board.planes);
        window.stepped.paste(&window.seen, *area, (0, 0));
        // Until the new version of the tile is made, its memory holds the cells to compare with.
        cells.copy_from(&window.stepped);
        self.counter.step(window, self.odd, self.is_upside_down);
        visit.changed = window.stepped.differences(cells);
        let Some(changed) = visit.changed else { return };
        match self.board.tiles.get(key) {
            Some(old) => cells.copy_from(&old.cells),
            None => cells.reset(self.board.area(*key), self.board.planes),
        }
        cells.paste(&window.stepped, changed, (0, 0));
        visit.occupied = cells.bounds();
    }

    /// Puts a new version of a tile in the place of the old.
    fn commit(&mut self, Visit { key, cells, changed, occupied, .. }: Visit) {
        let Some(changed) = changed else { return self.spare.push(cells) };
        self.changed.push(changed);
        let old = match occupied {
            Some(occupied) => self.board.tiles.insert(key, Tile { cells, occupied }),
            None => self.board.tiles.remove(&key),
        };
        self.spare.extend(old.map(|tile| tile.cells));
    }
}

impl Rounds for RangeTiles {
    fn round(&mut self, generations: u64, parts: usize) -> Result<u64> {
        if self.to_visit.is_empty() {
            self.begin_round(parts)?;
        }
        if self.to_visit.is_empty() {
            self.odd ^= generations % 2 == 1;
            return Ok(generations);
        }
        self.visit_some(parts);
        if !self.to_visit.is_empty() {
            return Ok(0);
        }
        self.spare.clear();
        self.changed.clear();
        std::mem::take(&mut self.visited).into_iter().for_each(|visit| self.commit(visit));
        self.odd = !self.odd;
        Ok(1)
    }

    fn round_work(&self) -> u64 {
        self.round_work
    }

    fn pace(&self) -> f64 {
        self.round_work as f64
    }

    fn listing_work(&self) -> f64 {
        self.board
            .tiles
            .values()
            .map(|tile| 2.0 * (tile.occupied.width * tile.occupied.height) as f64)
            .sum()
    }

    fn threads(&mut self) -> &mut Threads {
        &mut self.threads
    }
}

impl Engine for RangeTiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        self.advance_in_rounds(generations, budget)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn reading_work(&self) -> u64 {
        self.listing_work() as u64 / 16
    }

    fn population(&self) -> u128 {
        self.board.tiles.values().map(|tile| u128::from(tile.cells.population())).sum()
    }

    fn bounds(&self) -> Option<Rect> {
        self.board.tiles.values().map(|tile| tile.occupied).reduce(Rect::union)
    }

    fn cells(&self) -> Result<CellSet> {
        let mut tiles: Vec<(&Key, &Tile)> = self.board.tiles.iter().collect();
        tiles.sort_unstable_by_key(|&(key, _)| key);
        let (mut rows, mut pushed) = (RowsBuilder::unlimited(), Ok(()));
        for band in tiles.chunk_by(|a, b| a.0.0 == b.0.0) {
            let area =
                Rect::around(band.iter().map(|(_, tile)| Some(tile.occupied))).unwrap_or_default();
            for y in area.y..=area.bottom() {
                for (_, tile) in band {
                    tile.cells.for_each_strip(y, |strip| {
                        if let Err(error) = rows.push(strip) {
                            pushed = Err(error);
                        }
                    });
                }
            }
        }
        pushed.and_then(|()| Ok(rows.finish()?.into()))
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.to_visit.clear();
        self.visited.clear();
        self.board.paint(Strip { x, y, bits: 1, state });
        self.changed.push(Rect::spanning((x, y), (x, y)));
        Ok(())
    }

    fn draw(&self, raster: &mut Raster) {
        for (&key, tile) in &self.board.tiles {
            let area = self.board.area(key);
            if let Some(shown) = tile.occupied.intersection(raster.area())
                && raster.needs_detail((area.x.into(), area.y.into()), area.width.into())
            {
                (shown.y..=shown.bottom())
                    .for_each(|y| tile.cells.for_each_strip(y, |it| raster.paint(it)));
            }
        }
    }
}
