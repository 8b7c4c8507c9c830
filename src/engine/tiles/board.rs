//! The cells that are on tiles: putting them there, advancing them by a round, and reading them.

use super::map::{TileId, TileMap};
use super::rim::Rim;
use super::round::{Orders, visit_all};
use super::sheet::{BAND, Change, HALO, SIDE};
use super::visit::Desk;
use crate::engine::kernel::Kernel;
use crate::engine::kernel::cpu::{Job, Vector};
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Raster;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::{Strip, ones};

pub(super) struct Board {
    pub kernel: Kernel,
    pub map: TileMap,
    rim: Option<Rim>,
    /// One for each part of a round.
    desks: Vec<Desk>,
    /// The generations since the start.
    pub time: u64,
    starts_odd: bool,
    /// For the round before the last and for the last, its generations, and its parity if that
    /// matters. A tile that slept through one sleeps through the round after next only if that is
    /// of the same kind.
    last_rounds: [(u32, bool); 2],
    pub work: u64,
}

impl Board {
    pub(super) fn new(kernel: Kernel, rim: Option<Rim>, starts_odd: bool) -> Board {
        let map = TileMap::new(kernel.planes, rim.as_ref().map(|rim| rim.area));
        let last_rounds = [(0, false); 2];
        Board { kernel, map, rim, desks: Vec::new(), time: 0, starts_odd, last_rounds, work: 0 }
    }

    /// Goes back to an even generation with no cells.
    pub(super) fn clear(&mut self) {
        self.map.clear();
        (self.time, self.starts_odd, self.last_rounds) = (0, false, [(0, false); 2]);
    }

    /// Sets cells, which must lie on the grid.
    pub(super) fn edit(&mut self, strips: impl Iterator<Item = Strip>) {
        for strip in strips {
            self.map.paint(strip, self.kernel.encode(strip.state), |map, id| {
                map.wake_after_edit(id, Change::ALL);
                self.rim
                    .iter()
                    .for_each(|rim| self.work += rim.copy_to_ghosts(map, id, Change::ALL.bands));
            });
        }
    }

    /// As [`Board::edit`] before the first round, which wakes everything anyway. It stops if
    /// `check` refuses the memory that the tiles take.
    pub(super) fn load(
        &mut self,
        strips: &[Strip],
        check: impl Fn(u64) -> Result<()>,
    ) -> Result<()> {
        for &strip in strips {
            self.map.paint(strip, self.kernel.encode(strip.state), |_, _| ());
            check(self.map.bytes())?;
        }
        if let Some(rim) = &self.rim {
            for id in self.map.ids() {
                self.work += rim.copy_to_ghosts(&mut self.map, id, Change::ALL.bands);
            }
        }
        self.work += 10 * strips.len() as u64 + 150 * self.map.len() as u64;
        Ok(())
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.rim.is_some()
    }

    /// The most generations of a round.
    pub(super) fn longest_round(&self) -> u64 {
        self.rim.as_ref().map_or(HALO, |rim| rim.generations) as u64
    }

    /// Advances in so many parts, and gives the work of that.
    pub(super) fn round(&mut self, generations: u32, parts: usize) -> u64 {
        let Board { kernel, map, rim, desks, .. } = self;
        let odd = self.starts_odd ^ (self.time % 2 == 1);
        let ([earlier, last], kind) = (self.last_rounds, (generations, odd && kernel.alternates));
        let mut work = 20 + map.len() as u64 / 32;
        if kind != earlier {
            map.wake_all();
            work += 20 * (map.len() * map.planes) as u64;
        }
        desks.resize_with(parts.max(desks.len()), || Desk::new(kernel));
        let walls = rim.as_ref().and_then(Rim::walls);
        visit_all(map, Orders { kernel, generations, odd, walls }, &mut desks[..parts]);
        for desk in &mut desks[..parts] {
            work += desk.work;
            for (id, change) in desk.outbox.drain(..) {
                map.wake(id, change);
                work += rim.as_ref().map_or(0, |rim| rim.copy_to_ghosts(map, id, change.bands));
            }
        }
        (self.last_rounds, self.time) = ([last, kind], self.time + u64::from(generations));
        work
    }

    /// The generations after which everything is the same again, if all tiles are asleep.
    pub(super) fn lap(&self) -> Option<u64> {
        let [(earlier, _), (last, _)] = self.last_rounds;
        let is_idle = |due: &[u8]| due.as_chunks().0.iter().all(|eight| *eight == [0; 8]);
        (earlier == last && is_idle(&self.map.now.due) && is_idle(&self.map.before.due))
            .then_some(2 * u64::from(last))
    }

    pub(super) fn population(&self) -> u64 {
        self.kernel.backend.run(Count(&self.map))
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        let mut all: Option<Rect> = None;
        for id in self.map.ids() {
            if all.is_none_or(|all| !all.encloses(self.map.area(id))) {
                all = Rect::around([all, self.map.live_area(id)]);
            }
        }
        all
    }

    /// Whether a tile other than `except` has a cell in an area.
    pub(super) fn has_cells_in(&mut self, area: Rect, except: TileId) -> bool {
        let (has_some, work) = self.map.has_cells_in(area, except);
        self.work += work;
        has_some
    }

    #[inline(always)]
    fn strips(&self, id: TileId, row: usize) -> impl Iterator<Item = Strip> {
        let (area, sheets, mask) =
            (self.map.area(id), self.map.sheets(id), self.map.mask(id).0[row]);
        let layers = self.kernel.layers(move |plane| sheets[plane].0[row] & mask);
        layers.map(move |(state, bits)| Strip {
            x: area.x,
            y: area.y + row as i64,
            bits: bits >> HALO,
            state,
        })
    }

    /// The cells of some tiles, which are in row order.
    pub(super) fn cells_of(&self, ids: &[TileId]) -> Result<RowsBuilder> {
        let (mut rows, keys) = (RowsBuilder::unlimited(), &self.map.keys);
        for tiles in ids.chunk_by(|&a, &b| keys[a as usize].0 == keys[b as usize].0) {
            let bands =
                tiles.iter().fold(0, |all, &id| all | Change::of(&self.map.occupied(id)).bands);
            for band in ones(bands.into()).map(|band| band as usize) {
                for row in band * BAND..(band + 1) * BAND {
                    for &id in tiles {
                        for strip in self.strips(id, row) {
                            rows.push(strip)?;
                        }
                    }
                }
            }
        }
        Ok(rows)
    }

    pub(super) fn draw(&self, raster: &mut Raster) {
        let shown = raster.area();
        for id in self.map.ids() {
            let area = self.map.area(id);
            if area.intersection(shown).is_some()
                && !self.map.occupied(id).is_blank()
                && raster.needs_detail((area.x.into(), area.y.into()), SIDE as u128)
            {
                (0..SIDE)
                    .flat_map(|row| self.strips(id, row))
                    .for_each(|strip| raster.paint(strip));
            }
        }
    }
}

struct Count<'a>(&'a TileMap);

impl Job for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let mut population = 0;
        for id in self.0.ids() {
            for row in self.0.occupied(id).0 {
                population += u64::from(row.count_ones());
            }
        }
        population
    }
}
