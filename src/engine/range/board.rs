//! The cells of the range engine: square tiles, wherever there are any.

use foldhash::HashMap;

use super::bitmap::Bitmap;
use crate::geometry::{Rect, Shift};
use crate::pattern::strip::Strip;
use crate::rule::{Grid, Topology};

/// A tile's row and column.
pub(super) type Key = (i64, i64);

pub(super) struct Tile {
    pub cells: Bitmap,
    /// The box around its cells.
    pub occupied: Rect,
}

pub(super) struct Board {
    /// A power of two.
    pub side: usize,
    /// The bits in a state.
    pub planes: usize,
    pub tiles: HashMap<Key, Tile>,
    pub grid: Option<Grid>,
}

impl Board {
    pub(super) fn key(&self, x: i64, y: i64) -> Key {
        (y >> self.side.ilog2(), x >> self.side.ilog2())
    }

    pub(super) fn area(&self, (row, column): Key) -> Rect {
        let side = self.side as i64;
        Rect { x: column * side, y: row * side, width: side as u64, height: side as u64 }
    }

    /// The memory that so many tiles take.
    pub(super) fn bytes(&self, tiles: usize) -> u64 {
        (tiles * (self.side * self.side * self.planes / 8 + 2 * size_of::<(Key, Tile)>())) as u64
    }

    /// Cuts an area up by the tiles that it shows, across the edges of a torus too. Each piece comes
    /// with how far it must move to be where it is seen.
    pub(super) fn for_each_piece(&self, area: Rect, mut visit: impl FnMut(Key, Rect, Shift)) {
        let wraps = |grid: &Grid| grid.topology == Topology::Torus && !grid.area().encloses(area);
        let (width, height) =
            self.grid.filter(wraps).map_or((0, 0), |grid| (grid.width, grid.height));
        let laps = |side: i64| [0, -side, side].into_iter().take(if side == 0 { 1 } else { 3 });
        for (dx, dy) in laps(height).flat_map(|dy| laps(width).map(move |dx| (dx, dy))) {
            let seen = Rect { x: area.x - dx, y: area.y - dy, ..area };
            let Some(seen) = self.grid.map_or(Some(seen), |grid| seen.intersection(grid.area()))
            else {
                continue;
            };
            let (first, last) = (self.key(seen.x, seen.y), self.key(seen.right(), seen.bottom()));
            for key in
                (first.0..=last.0).flat_map(|row| (first.1..=last.1).map(move |it| (row, it)))
            {
                seen.intersection(self.area(key))
                    .into_iter()
                    .for_each(|piece| visit(key, piece, (dx, dy)));
            }
        }
    }

    /// Makes `cells` those that are seen in `area`.
    pub(super) fn read(&self, area: Rect, cells: &mut Bitmap) {
        cells.reset(area, self.planes);
        self.for_each_piece(area, |key, piece, shift| {
            let Some(tile) = self.tiles.get(&key) else { return };
            let Some(piece) = piece.intersection(tile.occupied) else { return };
            cells.paste(&tile.cells, piece, shift);
        });
    }

    /// Gives the cells of a strip its state. They must lie in one column of a tile.
    pub(super) fn paint(&mut self, strip: Strip) {
        let Strip { x, y, bits, state } = strip;
        let Some(last) = bits.checked_ilog2() else { return };
        let painted =
            Rect::spanning((x + i64::from(bits.trailing_zeros()), y), (x + i64::from(last), y));
        let (key, planes) = (self.key(x, y), self.planes);
        let area = self.area(key);
        let tile = self.tiles.entry(key).or_insert_with(|| {
            let mut cells = Bitmap::default();
            cells.reset(area, planes);
            Tile { cells, occupied: painted }
        });
        tile.cells.paint(strip);
        match if state == 0 { tile.cells.bounds() } else { Some(tile.occupied.union(painted)) } {
            Some(occupied) => tile.occupied = occupied,
            None => drop(self.tiles.remove(&key)),
        }
    }
}
