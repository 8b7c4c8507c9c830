//! Bounded grids on a plane of tiles.
//!
//! Unfolded along its joined edges, a grid covers the plane with copies of itself, which may be
//! shifted, mirrored or turned. The cells of those copies within a halo of the grid are kept in the
//! tiles as *ghosts*. A visit never writes to them. Instead, whenever cells near an edge change,
//! they are copied to their ghosts. So the cost depends on what goes on there, and not on the size
//! of the grid.

use super::map::{TileId, TileMap, area_of};
use super::sheet::{BAND, Change, HALO, SIDE, Sheet, mask_of};
use crate::geometry::{Orientation, Rect};
use crate::pattern::strip::ones;
use crate::rule::{Grid, Rule, Topology};

/// Takes the grid to one of its copies.
#[derive(Clone, Copy, PartialEq)]
struct Motion {
    turn: Orientation,
    shift: (i64, i64),
}

impl Motion {
    const NONE: Motion = Motion { turn: Orientation::Identity, shift: (0, 0) };

    fn apply(self, x: i64, y: i64) -> (i64, i64) {
        let (x, y) = self.turn.apply(x, y);
        (x + self.shift.0, y + self.shift.1)
    }

    fn area(self, area: Rect) -> Rect {
        Rect::spanning(self.apply(area.x, area.y), self.apply(area.right(), area.bottom()))
    }

    fn then(self, next: Motion) -> Motion {
        Motion { turn: self.turn.then(next.turn), shift: next.apply(self.shift.0, self.shift.1) }
    }

    fn inverse(self) -> Motion {
        // Four times any turn or flip is none.
        let turn = self.turn.then(self.turn).then(self.turn);
        Motion { turn, shift: turn.apply(-self.shift.0, -self.shift.1) }
    }

    /// Those that take the grid across one edge of each joined pair.
    fn across_edges(grid: Grid, area: Rect) -> Vec<Motion> {
        use Orientation::{FlipX, FlipY, Identity, Rotate270};
        let Grid { width, height, shift_x, shift_y, .. } = grid;
        let (mirror_x, mirror_y) = (area.x + area.right(), area.y + area.bottom());
        let (right, down) = ((Identity, (width, -shift_y)), (Identity, (-shift_x, height)));
        let twisted_right = (FlipY, (width, mirror_y - shift_y));
        let twisted_down = (FlipX, (mirror_x - shift_x, height));
        let pair = match grid.topology {
            Topology::Plane => return Vec::new(),
            Topology::Torus => [right, down],
            Topology::KleinHorizontal => [right, twisted_down],
            Topology::KleinVertical => [twisted_right, down],
            Topology::CrossSurface => [twisted_right, twisted_down],
            Topology::Sphere => {
                [2 * area.y - 1, 2 * area.bottom() + 1].map(|y| (Rotate270, (0, y)))
            }
        };
        pair.map(|(turn, shift)| Motion { turn, shift }).into()
    }
}

/// The edges of a bounded grid.
#[derive(Clone)]
pub(in crate::engine) struct Rim {
    pub(super) area: Rect,
    /// Each copy that touches the grid, with the cells that are ghosts in it.
    copies: Vec<(Motion, Rect)>,
    /// The most generations of a round.
    pub(super) generations: usize,
}

impl Rim {
    pub(in crate::engine) fn new(grid: Grid, rule: &Rule) -> Rim {
        // An infinite side extends past the coordinate limit, so that a cell that crosses the limit
        // is detected rather than erased.
        let area = grid.area_within(3 << 61);
        let (steps, near) = (Motion::across_edges(grid, area), area.widened(HALO as u64));
        let mut copies = vec![(Motion::NONE, area)];
        for index in 0.. {
            let Some(&(copy, _)) = copies.get(index) else { break };
            for next in steps.iter().flat_map(|step| [step.then(copy), step.inverse().then(copy)]) {
                if let Some(ghosts) = next.area(area).intersection(near)
                    && copies.iter().all(|&(known, _)| known != next)
                {
                    copies.push((next, next.inverse().area(ghosts)));
                }
            }
        }
        // Ghosts evolve like their cells only if the rule has the symmetry of their copy.
        let stay_true = steps.iter().all(|step| step.turn.is_symmetry_of(rule));
        Rim { area, copies: copies.split_off(1), generations: if stay_true { HALO } else { 1 } }
    }

    /// The grid, if nothing at all lies beyond it.
    pub(super) fn walls(&self) -> Option<Rect> {
        self.copies.is_empty().then_some(self.area)
    }

    /// Brings the ghosts of some bands of a tile up to date. Gives the work.
    pub(super) fn copy_to_ghosts(&self, map: &mut TileMap, id: TileId, bands: u8) -> u64 {
        if bands == 0 || map.now.edges[id as usize] == 0 {
            return 0;
        }
        let (tile, (first, last)) = (map.area(id), (bands.trailing_zeros(), bands.ilog2()));
        let (y, height) =
            (tile.y + BAND as i64 * i64::from(first), BAND as u64 * u64::from(last + 1 - first));
        let mut work = 0;
        for &(motion, seen) in &self.copies {
            let Some(cells) = seen.intersection(Rect { y, height, ..tile }) else { continue };
            let (ghosts, frame) = (motion.area(cells), map.frame);
            for row in frame.split(ghosts.y).0..=frame.split(ghosts.bottom()).0 {
                for column in frame.split(ghosts.x).0..=frame.split(ghosts.right()).0 {
                    let part = ghosts.intersection(area_of((row, column), frame)).unwrap_or(ghosts);
                    let target = map.tile((row, column));
                    copy(map, id, motion, target, part);
                    work += 100 + 60 * map.planes as u64;
                }
            }
        }
        work
    }
}

/// Makes the `ghosts` in the tile `target` the same as their cells in the tile `id`.
fn copy(map: &mut TileMap, id: TileId, motion: Motion, target: TileId, ghosts: Rect) {
    let (from, to) = (map.area(id), map.area(target));
    let cells = motion.inverse().area(ghosts);
    let (first, height) = ((cells.y - from.y) as usize, cells.height as usize);
    let ([columns], top) = (mask_of(cells, (from.x, cells.y)), (ghosts.y - to.y) as usize);
    let ([ghost_columns], ghost_rows) =
        (mask_of(ghosts, (to.x, ghosts.y)), top..top + ghosts.height as usize);
    let mut changed = Sheet::BLANK;
    for plane in 0..map.planes {
        let (rows, mut image) = (&map.sheets(id)[plane].0[first..][..height], [0; SIDE]);
        if motion.turn == Orientation::Identity {
            let shift = (ghosts.x - to.x - (cells.x - from.x)).rem_euclid(64) as u32;
            image[top..]
                .iter_mut()
                .zip(rows)
                .for_each(|(image, row)| *image = row.rotate_left(shift));
        } else {
            for (y, row) in (cells.y..).zip(rows) {
                for bit in ones(row & columns) {
                    let (x, y) = motion.apply(from.x + i64::from(bit) - HALO as i64, y);
                    image[(y - to.y) as usize] |= 1 << (x - to.x + HALO as i64);
                }
            }
        }
        let rows = &mut map.sheets_mut(target)[plane].0[ghost_rows.clone()];
        for ((row, image), changed) in rows.iter_mut().zip(&image[top..]).zip(&mut changed.0[top..])
        {
            let flipped = (*row ^ image) & ghost_columns;
            (*row, *changed) = (*row ^ flipped, *changed | flipped);
        }
    }
    map.wake(target, Change::of(&changed));
}
