//! The tile engine for range rules.
//!
//! A cell can change only if something that it sees changed in the generation before. So a round
//! widens the boxes of the last changes by the rule's reach, and cuts them up by tile. To visit a
//! tile is to copy its box and what that sees into a window, from which the [`Counter`] writes a new
//! version of the tile. Visits only read the old tiles, so they can run on any number of threads.
//! They go from the top down, and a new version replaces the old once no later visit needs that. So
//! only a few rows of tiles are ever held twice.

mod board;
mod counter;
mod stencil;

use std::sync::{Arc, Mutex};

use board::{Board, Key, Tile};
pub(super) use counter::Counter;
use counter::{Target, Window};
use foldhash::HashMap;

use super::interface::{Engine, EngineKind, Setup};
use super::memory::MemoryCap;
use super::pool::share;
use super::rounds::Rounds;
use super::threads::Threads;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Raster};

/// The fewest tiles for each thread between two times at which new versions are put in place.
const BATCH: usize = 4;

pub(super) struct RangeTiles {
    counter: Arc<Counter>,
    board: Board,
    /// Boxes around all that the last generation changed.
    changed: Vec<Rect>,
    /// The cells of a tile that has none.
    blank: Vec<u8>,
    /// Old versions of tiles, to be written over.
    spare: Vec<Vec<u8>>,
    /// One for each thread.
    windows: Vec<Window>,
    odd: bool,
    round_work: u64,
    threads: Threads,
    max_memory: MemoryCap,
    work: u64,
}

/// The part of a tile that is to be stepped, and then what has become of the tile.
struct Visit {
    key: Key,
    area: Rect,
    cells: Vec<u8>,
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
        // The larger a tile is beside the range, the less of a window is only margin.
        let side = (4 * counter.reach.0 as usize).next_power_of_two().clamp(128, 1024);
        let mut board = Board { side, tiles: HashMap::default(), grid: setup.grid };
        let strips = setup.listed(cells)?.strips();
        for &strip in strips {
            board.paint(strip);
            setup.max_memory.check((board.tiles.len() * side * side) as u64)?;
        }
        Ok(RangeTiles {
            counter,
            changed: board.tiles.values().map(|tile| tile.occupied).collect(),
            work: 20 * strips.len() as u64 + (board.tiles.len() * side * side / 32) as u64,
            board,
            blank: vec![0; side * side],
            spare: Vec::new(),
            windows: Vec::new(),
            odd,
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

    /// Whether a cell in row `y` or below may see an area, perhaps across the edge of a grid.
    fn is_seen_below(&self, y: i64, area: Rect) -> bool {
        let sight = self.in_sight_of(area);
        sight.bottom() >= y || self.board.grid.is_some_and(|grid| sight.y < grid.area().y)
    }

    fn visit_all(&mut self, due: &[(Key, Rect)], parts: usize) -> Vec<Visit> {
        let visit = |&(key, area)| {
            let cells = self.spare.pop().unwrap_or_default();
            Visit { key, area, cells, changed: None, occupied: None }
        };
        let mut visits: Vec<Visit> = due.iter().map(visit).collect();
        let mut windows = std::mem::take(&mut self.windows);
        windows.resize_with(parts.max(windows.len()), Window::default);
        let (this, queue) = (&*self, &Mutex::new(visits.iter_mut()));
        let work_through = move |window: &mut Window| {
            while let Some(visit) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                this.visit(visit, window);
            }
        };
        match &mut windows[..parts.min(due.len())] {
            [only] => work_through(only),
            all => share(all.iter_mut().map(|window| move || work_through(window)).collect()),
        }
        self.windows = windows;
        visits
    }

    fn visit(&self, visit: &mut Visit, window: &mut Window) {
        let (board, area, seen) = (&self.board, visit.area, self.in_sight_of(visit.area));
        // Whole vectors in a row keep the sums down the columns aligned.
        window.columns = (seen.width as usize).next_multiple_of(32);
        board.read(seen, window.columns, &mut window.states);
        let tile = board.tiles.get(&visit.key);
        let old = tile.map_or(&self.blank, |tile| &tile.cells);
        if area != board.area(visit.key) || visit.cells.is_empty() {
            visit.cells.clone_from(old);
        }
        let target = Target {
            cells: &mut visit.cells[board.index(area.x, area.y)..],
            stride: board.side,
            size: (area.width as usize, area.height as usize),
            starts_flipped: (area.x ^ area.y) & 1 == 1,
        };
        self.counter.step(window, target, self.odd);
        visit.changed = board.differences(old, &visit.cells, area);
        visit.occupied = visit.changed.and_then(|changed| {
            let all = tile.map_or(changed, |tile| tile.occupied.union(changed));
            board.differences(&self.blank, &visit.cells, all)
        });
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
        let due = self.due();
        if due.is_empty() {
            self.odd ^= generations % 2 == 1;
            return Ok(generations);
        }
        let sizes = due.values().map(|&area| self.in_sight_of(area)).map(|it| it.width * it.height);
        let (parts, tile) = (parts.clamp(1, due.len()), self.blank.len() as u64);
        let windows = parts as u64 * self.counter.bytes(sizes.clone().max().unwrap_or(0));
        self.max_memory.check((self.board.tiles.len() + due.len()) as u64 * tile + windows)?;
        self.round_work = sizes.map(|cells| self.counter.work(cells) + tile / 32).sum();
        self.work += self.round_work;

        let mut due: Vec<(Key, Rect)> = due.into_iter().collect();
        due.sort_unstable_by_key(|&(key, _)| key);
        self.changed.clear();
        let (mut rest, mut done) = (&due[..], Vec::new());
        while let Some(&((row, _), _)) = rest.get(BATCH * parts - 1).or(rest.last()) {
            let batch;
            (batch, rest) = rest.split_at(rest.partition_point(|(key, _)| key.0 <= row));
            done.extend(self.visit_all(batch, parts));
            let next = rest.first().map(|&(key, _)| self.board.area(key).y);
            let is_unseen =
                |visit: &mut Visit| next.is_none_or(|y| !self.is_seen_below(y, visit.area));
            let unseen: Vec<Visit> = done.extract_if(.., is_unseen).collect();
            unseen.into_iter().for_each(|visit| self.commit(visit));
        }
        self.spare.truncate(due.len());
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

    fn population(&self) -> u128 {
        let count = |Tile { cells, occupied }: &Tile| {
            let first = self.board.index(occupied.x, occupied.y);
            let rows = cells[first..].chunks(self.board.side).take(occupied.height as usize);
            rows.map(|row| row[..occupied.width as usize].iter().filter(|&&it| it != 0).count())
                .sum::<usize>()
        };
        self.board.tiles.values().map(count).sum::<usize>() as u128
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
                    self.board.for_each_strip(tile, y, |strip| {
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
        let (cell, key) = (Rect::spanning((x, y), (x, y)), self.board.key(x, y));
        self.board.paint(Strip { x, y, bits: 1, state });
        if let Some(Tile { cells, occupied }) = self.board.tiles.remove(&key) {
            let occupied = self.board.differences(&self.blank, &cells, occupied);
            self.commit(Visit { key, area: cell, cells, changed: Some(cell), occupied });
        }
        Ok(())
    }

    fn draw(&self, raster: &mut Raster) {
        for (&key, tile) in &self.board.tiles {
            let area = self.board.area(key);
            if let Some(shown) = tile.occupied.intersection(raster.area())
                && raster.needs_detail((area.x.into(), area.y.into()), area.width.into())
            {
                (shown.y..=shown.bottom())
                    .for_each(|y| self.board.for_each_strip(tile, y, |it| raster.paint(it)));
            }
        }
    }
}
