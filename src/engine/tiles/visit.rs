//! Visiting tiles: filling the kernel's square from four of them, and writing its middle to another.

use super::map::{Key, TileId, area_of};
use super::sheet::{BAND, BANDS, Change, Frame, HALO, SIDE, Sheet, mask_of};
use crate::engine::kernel::cpu::{Job, Vector};
use crate::engine::kernel::{Kernel, Plane, Window, Workspace, advance_life};
use crate::geometry::Rect;
use crate::pattern::strip::ones;

/// The further work of a visit at the edge of a bounded plane, which takes a generation at a time.
const WALL_WORK: u64 = 300;

/// What all the visits of a round share.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub kernel: &'a Kernel,
    pub generations: u32,
    pub odd: bool,
    /// The frame that is read, and its sheets.
    pub frame: Frame,
    pub sheets: &'a [Sheet],
    pub keys: &'a [Key],
    pub links: &'a [[TileId; 9]],
    /// For the frame that is written.
    pub edges: &'a [u8],
    pub masks: &'a [Sheet],
    /// An area outside which no cell may be born even for a generation.
    pub walls: Option<Rect>,
}

/// The tiles with ids from `first` on that one thread has to itself.
pub(super) struct Part<'a> {
    pub first: usize,
    /// What is due in this round, and in the next. Their length is a multiple of eight.
    pub due: &'a mut [u8],
    pub next_due: &'a mut [u8],
    pub next: &'a mut [Sheet],
}

/// What a part keeps from round to round, and leaves for the engine.
pub(super) struct Desk {
    workspace: Workspace,
    /// The changes that concern tiles outside the part, missing tiles, or the edge of the grid.
    pub outbox: Vec<(TileId, Change)>,
    pub work: u64,
    pub visits: u64,
}

impl Desk {
    pub(super) fn new(kernel: &Kernel) -> Desk {
        Desk { workspace: kernel.workspace(), outbox: Vec::new(), work: 0, visits: 0 }
    }
}

impl Part<'_> {
    pub(super) fn visit(self, round: Round, desk: &mut Desk) {
        round.kernel.backend.run(Visits(self, round, desk));
    }
}

struct Visits<'a>(Part<'a>, Round<'a>, &'a mut Desk);

impl Job for Visits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // Life's visits are so short that they gain from a copy of the code for each frame.
        match (self.1.kernel.is_life(), self.1.frame) {
            (true, Frame::Plain) => self.each::<V, true>(Frame::Plain),
            (true, Frame::Shifted) => self.each::<V, true>(Frame::Shifted),
            (false, frame) => self.each::<V, false>(frame),
        }
    }
}

impl Visits<'_> {
    #[inline(always)]
    fn each<V: Vector, const IS_LIFE: bool>(self, frame: Frame) {
        let Visits(Part { first, due, next_due, next }, round, desk) = self;
        let Round { kernel, generations, odd, .. } = round;
        let (planes, workspace) = (if IS_LIFE { 1 } else { kernel.planes }, &mut desk.workspace);
        // Tile 0 stands for a missing one, which only the engine can make.
        let (first_reader, readers) =
            (first.max(1), next_due.get_mut(usize::from(first == 0)..).unwrap_or_default());
        let (mut visits, mut rows, mut walled) = (0, 0, 0);
        for (start, due) in (0..).step_by(64).zip(due.chunks_mut(64)) {
            for index in ones(nonzero(due)).map(|index| index as usize) {
                let (bands, own) = (std::mem::take(&mut due[index]), start + index);
                let (links, edge) = (&round.links[first + own], round.edges[first + own]);
                let [nw, ne, sw, se] = frame.sources();
                let source =
                    |place: usize| &round.sheets[links[place] as usize * planes..][..planes];
                // A changed band spoils the rows for a halo around it, which need another halo.
                let (top, end) =
                    (bands.trailing_zeros().saturating_sub(1), (bands | 1).ilog2() + 2);
                let pairs = (end.min(8) - top).div_ceil(2);
                let mut visit = Visit {
                    frame,
                    sources: [[source(nw), source(ne)], [source(sw), source(se)]],
                    top: top as usize,
                    target: &mut next[own * planes..][..planes],
                    mask: &round.masks[usize::from(edge)],
                    change: Change::default(),
                };
                macro_rules! advance {
                    ($rows:literal) => {{
                        if IS_LIFE {
                            advance_life::<V, $rows>(&mut visit, generations);
                        } else {
                            kernel.advance_planes::<V, $rows>(
                                &mut visit,
                                workspace,
                                generations,
                                odd,
                            );
                        }
                        visit.change
                    }};
                }
                let change = match (round.walls, pairs) {
                    (Some(walls), _) if edge != 0 => {
                        let area = area_of(round.keys[first + own], frame.other());
                        let inside = mask_of(walls, (area.x, area.y - HALO as i64));
                        walled += 1;
                        kernel.backend.run(Walled(visit, round, workspace, &inside))
                    }
                    (_, 1) => advance!(16),
                    (_, 2) => advance!(32),
                    (_, 3) => advance!(48),
                    _ => advance!(64),
                };
                (visits, rows) = (visits + 1, rows + 16 * u64::from(pairs));

                // Which tiles see the change is as good as random, so there is no branch on each.
                let mut unsent = if edge == 0 { 0 } else { change.bands };
                for (place, bands) in frame.other().readers(change) {
                    let reader = (links[place] as usize).wrapping_sub(first_reader);
                    *readers.get_mut(reader).unwrap_or(&mut unsent) |= bands;
                }
                if unsent != 0 {
                    desk.outbox.push(((first + own) as TileId, change));
                }
            }
        }
        desk.visits = visits;
        desk.work = kernel.work(visits, rows, generations)
            + WALL_WORK * walled
            + std::mem::take(&mut workspace.memo_work);
    }
}

/// A bit for each of up to 64 bytes that is not 0.
#[inline(always)]
fn nonzero(bytes: &[u8]) -> u64 {
    const LOW: u64 = u64::MAX / 255 * 0x7f;
    bytes.as_chunks().0.iter().rfold(0, |all, &bytes| {
        let bytes = u64::from_le_bytes(bytes);
        let tops = (((bytes & LOW) + LOW) | bytes) & !LOW;
        all << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

/// Some bands of the square around one tile.
struct Visit<'a> {
    /// The frame of the sources.
    frame: Frame,
    /// The upper two and the lower two.
    sources: [[&'a [Sheet]; 2]; 2],
    /// The first band of the square that must be advanced.
    top: usize,
    target: &'a mut [Sheet],
    mask: &'a Sheet,
    change: Change,
}

impl Visit<'_> {
    /// The first of so many rows to advance.
    #[inline(always)]
    fn first_row(&self, rows: usize) -> usize {
        (BAND * self.top).min(64 - rows)
    }
}

impl Window for Visit<'_> {
    #[inline(always)]
    fn fill<V: Vector>(&self, plane: usize, rows: &mut [V]) {
        // The square starts at the sources' first band and column, or at the last of the first.
        let skipped = if self.frame == Frame::Plain { 0 } else { SIDE - BAND };
        let (left, right) = ((skipped + HALO) as u32, (SIDE - skipped - HALO) as u32);
        let [[nw, ne], [sw, se]] = self.sources;
        let (upper, lower) = ((&nw[plane].0, &ne[plane].0), (&sw[plane].0, &se[plane].0));
        for band in 0..rows.len() * V::LANES / BAND {
            let row = skipped + self.first_row(rows.len() * V::LANES) + BAND * band;
            let ((west, east), row) = if row < SIDE { (upper, row) } else { (lower, row - SIDE) };
            let (west, east) = (&west[row..][..BAND], &east[row..][..BAND]);
            for index in 0..BAND / V::LANES {
                let (west, east) =
                    (V::load(&west[index * V::LANES..]), V::load(&east[index * V::LANES..]));
                rows[band * BAND / V::LANES + index] = west.shr(left).or(east.shl(right));
            }
        }
    }

    #[inline(always)]
    fn take<V: Vector>(&mut self, plane: usize, rows: &[V]) {
        let (first, count) = (self.first_row(rows.len() * V::LANES), rows.len() * V::LANES - BAND);
        let (target, mask) =
            (&mut self.target[plane].0[first..][..count], &self.mask.0[first..][..count]);
        let (mut bands, mut columns) = (0, V::splat(0));
        for band in 0..count / BAND {
            let mut changed = V::splat(0);
            for index in 0..BAND / V::LANES {
                let row = band * BAND + index * V::LANES;
                let old = V::load(&target[row..]);
                let flipped = old.xor(V::from_row(rows, row + HALO)).and(V::load(&mask[row..]));
                old.xor(flipped).store(&mut target[row..]);
                changed = changed.or(flipped);
            }
            (bands, columns) = (bands | u8::from(changed.any()) << band, columns.or(changed));
        }
        self.change.bands |= bands << (first / BAND);
        self.change.columns |= columns.columns();
    }
}

/// A visit at the edge of a bounded plane, with the cells of its square that lie inside.
struct Walled<'a>(Visit<'a>, Round<'a>, &'a mut Workspace, &'a [u64; 64]);

impl Job for Walled<'_> {
    type Output = Change;

    #[inline(always)]
    fn run<V: Vector>(self) -> Change {
        let (Walled(mut visit, round, workspace, inside), mut rows) = (self, V::blank_square());
        let mut square = vec![Plane::BLANK; round.kernel.planes];
        for (index, plane) in square.iter_mut().enumerate() {
            visit.fill(index, rows.as_mut());
            plane.store(rows.as_ref());
        }
        for generation in 0..round.generations {
            round.kernel.evolve(&mut square, workspace, 1, round.odd ^ (generation % 2 == 1));
            for plane in &mut square {
                plane.0.iter_mut().zip(inside).for_each(|(row, inside)| *row &= inside);
            }
        }
        for (index, plane) in square.iter().enumerate() {
            plane.load(rows.as_mut());
            visit.take(index, rows.as_ref());
        }
        visit.change
    }
}

const _: () = assert!(BANDS + 1 == u8::BITS as usize, "a byte has a bit for each band of a square");
