//! The cells that are on tiles: putting them there, advancing them by a round, and reading them.

use super::map::{TileId, TileMap};
use super::rim::Rim;
use super::round::{Orders, visit_some};
use super::sheet::{Change, HALO, SIDE, Sheet};
use super::visit::Desk;
use crate::engine::kernel::Kernel;
use crate::engine::kernel::cpu::{Job, Vector};
use crate::engine::rounds::ROUND_SLICE;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Raster;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::{Strip, ones};

/// So many sheets stay in a core's own cache. With each doubling past that, a visit waits longer.
const CACHED_SHEETS: usize = 128;
const MISS_WORK: u64 = 12;

/// What no round is like.
const NO_ROUND: (u32, bool) = (u32::MAX, false);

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
    /// The most tiles that are visited at a time.
    pub slice: usize,
    /// The generations of a round that is not finished, and the next tile to visit.
    under_way: Option<(u32, usize)>,
    pub work: u64,
}

impl Board {
    pub(super) fn new(kernel: Kernel, rim: Option<Rim>, starts_odd: bool) -> Board {
        let map = TileMap::new(kernel.planes, rim.as_ref().map(|rim| rim.area));
        Board {
            slice: (ROUND_SLICE / kernel.most_work(HALO as u32)) as usize,
            kernel,
            map,
            rim,
            desks: Vec::new(),
            time: 0,
            starts_odd,
            last_rounds: [NO_ROUND; 2],
            under_way: None,
            work: 0,
        }
    }

    /// Goes back to an even generation with no cells.
    pub(super) fn clear(&mut self) {
        self.abandon_round();
        self.map.clear();
        (self.time, self.starts_odd, self.last_rounds) = (0, false, [NO_ROUND; 2]);
    }

    /// Sets cells, which must lie on the grid.
    pub(super) fn edit(&mut self, strips: impl Iterator<Item = Strip>) {
        self.abandon_round();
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
        let before = self.map.len();
        for &strip in strips {
            self.map.paint(strip, self.kernel.encode(strip.state), |_, _| ());
            check(self.map.bytes())?;
        }
        if let Some(rim) = &self.rim {
            for id in self.map.ids() {
                self.work += rim.copy_to_ghosts(&mut self.map, id, Change::ALL.bands);
            }
        }
        self.work += 10 * strips.len() as u64 + 150 * (self.map.len() - before) as u64;
        Ok(())
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.rim.is_some()
    }

    /// The most generations of a round.
    pub(super) fn longest_round(&self) -> u64 {
        self.rim.as_ref().map_or(HALO, |rim| rim.generations) as u64
    }

    /// The generations of the round that has been begun, if one has.
    pub(super) fn round_under_way(&self) -> Option<u32> {
        self.under_way.map(|(generations, _)| generations)
    }

    /// Makes the next two rounds work out everything afresh.
    pub(super) fn forget_rounds(&mut self) {
        self.last_rounds = [NO_ROUND; 2];
    }

    /// Does a round on this thread, however large.
    pub(super) fn whole_round(&mut self, generations: u32) {
        self.work += self.round(generations, 1);
        while self.under_way.is_some() {
            self.work += self.round(generations, 1);
        }
    }

    /// Gives up a round that has been begun, if one has.
    pub(super) fn abandon_round(&mut self) {
        if self.under_way.take().is_some() {
            // What it has written must reach the ghosts, as it will not be seen to change again.
            self.map.change_frame();
            self.work += self.pass_on_changes();
            self.map.change_frame();
            self.forget_rounds();
        }
    }

    /// Does a round in so many parts, or a slice of one that is large, and gives the work of that.
    /// The cells stay as they were until the last slice.
    pub(super) fn round(&mut self, generations: u32, parts: usize) -> u64 {
        let Board { kernel, map, rim, desks, .. } = self;
        let odd = self.starts_odd ^ (self.time % 2 == 1);
        let ([earlier, last], kind) = (self.last_rounds, (generations, odd && kernel.alternates));
        let (first, mut work) = (self.under_way.map_or(0, |(_, next)| next), 20);
        if first == 0 && kind != earlier {
            map.wake_all();
            work += 20 * (map.len() * map.planes) as u64;
        }
        desks.resize_with(parts.max(desks.len()), || Desk::new(kernel));
        let orders = Orders { kernel, generations, odd, walls: rim.as_ref().and_then(Rim::walls) };
        let next = visit_some(map, orders, &mut desks[..parts], (first, self.slice));
        let miss = MISS_WORK * u64::from((map.len() * map.planes / CACHED_SHEETS + 1).ilog2());
        work += desks[..parts].iter().map(|desk| desk.work + miss * desk.visits).sum::<u64>();
        self.under_way = next.map(|next| (generations, next));
        if next.is_some() {
            return work;
        }
        work += map.len() as u64 / 32;
        map.change_frame();
        (self.last_rounds, self.time) = ([last, kind], self.time + u64::from(generations));
        work + self.pass_on_changes()
    }

    /// Wakes the tiles and updates the ghosts that the visits could not. Gives the work.
    fn pass_on_changes(&mut self) -> u64 {
        let (Board { map, rim, desks, .. }, mut work) = (self, 0);
        for desk in desks {
            for (id, change) in desk.outbox.drain(..) {
                map.wake(id, change);
                work += rim.as_ref().map_or(0, |rim| rim.copy_to_ghosts(map, id, change.bands));
            }
        }
        work
    }

    /// The generations after which everything is the same again, if all tiles are asleep.
    pub(super) fn lap(&self) -> Option<u64> {
        let [(earlier, _), (last, _)] = self.last_rounds;
        let is_idle = |due: &[u8]| due.as_chunks().0.iter().all(|eight| *eight == [0; 8]);
        (earlier == last
            && last != NO_ROUND.0
            && is_idle(&self.map.now.due)
            && is_idle(&self.map.before.due))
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

    pub(super) fn for_each_strip(&self, id: TileId, mut visit: impl FnMut(Strip)) {
        let Sheet(occupied) = self.map.occupied(id);
        for row in (0..SIDE).filter(|&row| occupied[row] != 0) {
            self.strips(id, row).for_each(&mut visit);
        }
    }

    /// The cells of some tiles, which are in row order.
    pub(super) fn cells_of(&self, ids: &[TileId]) -> Result<RowsBuilder> {
        let (mut rows, keys) = (RowsBuilder::unlimited(), &self.map.keys);
        let mut occupied_rows = Vec::new();
        for tiles in ids.chunk_by(|&a, &b| keys[a as usize].0 == keys[b as usize].0) {
            occupied_rows.clear();
            occupied_rows.extend(tiles.iter().map(|&id| self.map.occupied(id).occupied_rows()));
            for row in ones(occupied_rows.iter().fold(0, |all, own| all | own)) {
                for (&id, _) in tiles.iter().zip(&occupied_rows).filter(|it| it.1 >> row & 1 == 1) {
                    self.strips(id, row as usize).try_for_each(|strip| rows.push(strip))?;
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
                self.for_each_strip(id, |strip| raster.paint(strip));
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
