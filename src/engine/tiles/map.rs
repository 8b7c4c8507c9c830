//! The tiles, where they lie, and which of them are due for a visit.

use foldhash::HashMap;

use super::sheet::{Change, Frame, HALO, OWN, SIDE, Sheet, mask_of};
use crate::geometry::Rect;
use crate::pattern::strip::{Strip, low_bits};

/// An index into the map. Tile 0 is always blank, and stands for every one that is missing.
pub(super) type TileId = u32;

/// A tile's row and column.
pub(super) type Key = (i64, i64);

/// All that is kept for one frame.
pub(super) struct Layer {
    /// The sheets of each tile in turn.
    pub sheets: Vec<Sheet>,
    /// For each tile, the bands of its square that have changed in this frame since they were last
    /// read. It is padded to a multiple of eight tiles.
    pub due: Vec<u8>,
    /// For each tile, its index in `masks`. That is 0 unless it is near the edge of the grid.
    pub edges: Vec<u8>,
}

pub(super) struct TileMap {
    pub planes: usize,
    /// The frame that holds the cells as they are now. The other has those of a round before.
    pub frame: Frame,
    pub now: Layer,
    pub before: Layer,
    pub keys: Vec<Key>,
    /// The nine tiles around and at each.
    pub links: Vec<[TileId; 9]>,
    pub grid: Option<Rect>,
    /// The cells of a tile that lie on the grid. Any others are ghosts.
    pub masks: Vec<Sheet>,
    ids: HashMap<Key, TileId>,
    /// The tile that was looked up last. The next is most often the same, or the one to its right.
    recent: TileId,
    /// Tiles that have been dropped. They are blank and linked to nothing, not even themselves.
    free: Vec<TileId>,
    has_reserved: bool,
}

fn beside((row, column): Key, place: usize) -> Key {
    (row + place as i64 / 3 - 1, column + place as i64 % 3 - 1)
}

pub(super) fn area_of((row, column): Key, frame: Frame) -> Rect {
    let corner = |index: i64| index * SIDE as i64 + frame.offset();
    Rect { x: corner(column), y: corner(row), width: SIDE as u64, height: SIDE as u64 }
}

impl TileMap {
    pub(super) fn new(planes: usize, grid: Option<Rect>) -> TileMap {
        let layer =
            || Layer { sheets: vec![Sheet::BLANK; planes], due: vec![0; 8], edges: vec![0] };
        TileMap {
            planes,
            frame: Frame::Plain,
            now: layer(),
            before: layer(),
            keys: vec![(0, 0)],
            links: vec![[0; 9]],
            grid,
            masks: vec![Sheet([OWN; SIDE])],
            ids: HashMap::default(),
            recent: 0,
            free: Vec::new(),
            has_reserved: false,
        }
    }

    /// Drops every tile, but keeps the memory.
    pub(super) fn clear(&mut self) {
        for layer in [&mut self.now, &mut self.before] {
            layer.sheets.truncate(self.planes);
            layer.due.truncate(8);
            layer.due.fill(0);
            layer.edges.truncate(1);
        }
        self.keys.truncate(1);
        self.links.truncate(1);
        self.ids.clear();
        self.free.clear();
        (self.frame, self.recent) = (Frame::Plain, 0);
    }

    /// The number of tiles that are in use.
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// Every tile, whether in use or dropped.
    pub(super) fn ids(&self) -> std::ops::Range<TileId> {
        1..self.keys.len() as TileId
    }

    pub(super) fn bytes(&self) -> u64 {
        self.len() as u64 * self.tile_bytes()
    }

    pub(super) fn tile_bytes(&self) -> u64 {
        (2 * self.planes * size_of::<Sheet>() + 160) as u64
    }

    /// Once the sheets are many, sets up to so many bytes aside for them. That takes no memory until
    /// it is used, and saves the long pauses in which a growing list of aligned sheets is copied.
    pub(super) fn reserve(&mut self, bytes: impl FnOnce() -> u64) {
        const MANY: usize = 4096;
        const MOST_BYTES: u64 = 2 << 30;
        if self.now.sheets.len() >= MANY && !std::mem::replace(&mut self.has_reserved, true) {
            let sheets = (bytes().min(MOST_BYTES) / 2) as usize / size_of::<Sheet>();
            for layer in [&mut self.now, &mut self.before] {
                layer.sheets.reserve_exact(sheets.saturating_sub(layer.sheets.len()));
            }
        }
    }

    fn span(&self, id: TileId) -> std::ops::Range<usize> {
        id as usize * self.planes..(id as usize + 1) * self.planes
    }

    pub(super) fn sheets(&self, id: TileId) -> &[Sheet] {
        &self.now.sheets[self.span(id)]
    }

    pub(super) fn sheets_mut(&mut self, id: TileId) -> &mut [Sheet] {
        let span = self.span(id);
        &mut self.now.sheets[span]
    }

    #[inline(always)]
    pub(super) fn mask(&self, id: TileId) -> &Sheet {
        &self.masks[usize::from(self.now.edges[id as usize])]
    }

    /// The cells of a tile that are in any state but 0.
    #[inline(always)]
    pub(super) fn occupied(&self, id: TileId) -> Sheet {
        let mut all = merged(self.sheets(id));
        all.0.iter_mut().zip(&self.mask(id).0).for_each(|(all, mask)| *all &= mask);
        all
    }

    pub(super) fn area(&self, id: TileId) -> Rect {
        area_of(self.keys[id as usize], self.frame)
    }

    /// The box around the cells of a tile.
    #[inline]
    pub(super) fn live_area(&self, id: TileId) -> Option<Rect> {
        let (area, Sheet(rows)) = (self.area(id), self.occupied(id));
        let columns = rows.iter().fold(0, |all, row| all | row) >> HALO;
        let right = columns.checked_ilog2()?;
        let corner = |column: u32, row: usize| (area.x + i64::from(column), area.y + row as i64);
        Some(Rect::spanning(
            corner(columns.trailing_zeros(), rows.iter().position(|&row| row != 0)?),
            corner(right, rows.iter().rposition(|&row| row != 0)?),
        ))
    }

    /// Fills `rows` with each plane of a tile's cells in turn, from the corner of their box.
    pub(super) fn read(&self, id: TileId, live_area: Rect, rows: &mut Vec<u64>) {
        let (left, top) = (self.frame.split(live_area.x).1, self.frame.split(live_area.y).1);
        rows.clear();
        for Sheet(all) in self.sheets(id) {
            rows.extend(
                all[top..][..live_area.height as usize].iter().map(|row| row >> (left + HALO)),
            );
        }
    }

    /// Whether a tile other than `except` has a cell in an area, and the work of finding that out.
    pub(super) fn has_cells_in(&self, area: Rect, except: TileId) -> (bool, u64) {
        let index = |coordinate| self.frame.split(coordinate).0;
        let (rows, columns) =
            (index(area.y)..=index(area.bottom()), index(area.x)..=index(area.right()));
        let has_some = |id: TileId| {
            let own = self.area(id);
            let Some(shared) = own.intersection(area).filter(|_| id != except) else {
                return false;
            };
            let mask = low_bits(shared.width as u32) << (HALO + (shared.x - own.x) as usize);
            let (top, height) = ((shared.y - own.y) as usize, shared.height as usize);
            let rows = self.sheets(id).iter().flat_map(|sheet| &sheet.0[top..][..height]);
            rows.fold(0, |all, row| all | row) & mask != 0
        };
        // Looking up a key takes as long as passing over several tiles.
        let lookups = (area.width / SIDE as u64 + 2).saturating_mul(area.height / SIDE as u64 + 2);
        if lookups < self.keys.len() as u64 / 4 {
            let keys = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
            (keys.filter_map(|key| self.ids.get(&key).copied()).any(has_some), 6 * lookups)
        } else {
            let is_near = |&id: &TileId| {
                let (row, column) = self.keys[id as usize];
                rows.contains(&row) & columns.contains(&column)
            };
            (self.ids().filter(is_near).any(has_some), self.keys.len() as u64)
        }
    }

    /// The tile at a key, made blank and asleep if it was missing.
    pub(super) fn tile(&mut self, key: Key) -> TileId {
        let near = self.links[self.recent as usize][4..6]
            .iter()
            .find(|&&id| id != 0 && self.keys[id as usize] == key);
        self.recent =
            near.or_else(|| self.ids.get(&key)).copied().unwrap_or_else(|| self.make(key));
        self.recent
    }

    /// The tile at one of the nine places around and at another, made if it was missing.
    #[inline]
    pub(super) fn neighbour(&mut self, id: TileId, place: usize) -> TileId {
        match self.links[id as usize][place] {
            0 => self.tile(beside(self.keys[id as usize], place)),
            neighbour => neighbour,
        }
    }

    fn make(&mut self, key: Key) -> TileId {
        let id = self.free.pop().unwrap_or_else(|| self.allocate());
        self.ids.insert(key, id);
        self.keys[id as usize] = key;
        self.now.edges[id as usize] = self.edge_of(area_of(key, self.frame));
        self.before.edges[id as usize] = self.edge_of(area_of(key, self.frame.other()));
        for place in 0..9 {
            if let Some(&neighbour) = self.ids.get(&beside(key, place)) {
                (self.links[id as usize][place], self.links[neighbour as usize][8 - place]) =
                    (neighbour, id);
            }
        }
        id
    }

    fn edge_of(&mut self, area: Rect) -> u8 {
        let Some(grid) = self.grid.filter(|grid| !grid.encloses(area.widened(HALO as u64))) else {
            return 0;
        };
        let inside = grid.intersection(area);
        let mask = inside.map_or(Sheet::BLANK, |inside| Sheet(mask_of(inside, (area.x, area.y))));
        let known = self.masks[1..].iter().position(|known| *known == mask);
        1 + known.unwrap_or_else(|| {
            self.masks.push(mask);
            self.masks.len() - 2
        }) as u8
    }

    fn allocate(&mut self) -> TileId {
        self.keys.push((0, 0));
        self.links.push([0; 9]);
        let count = self.keys.len();
        for layer in [&mut self.now, &mut self.before] {
            layer.sheets.resize(count * self.planes, Sheet::BLANK);
            layer.due.resize(count.next_multiple_of(8), 0);
            layer.edges.push(0);
        }
        count as TileId - 1
    }

    /// Gives the cells of a strip the bits of `code`, and tells `painted` of each tile that has some.
    #[inline]
    pub(super) fn paint(
        &mut self,
        strip: Strip,
        code: u16,
        mut painted: impl FnMut(&mut TileMap, TileId),
    ) {
        let ((row, y), (mut column, offset)) =
            (self.frame.split(strip.y), self.frame.split(strip.x));
        let mut bits = u128::from(strip.bits) << offset;
        while bits != 0 {
            let cells = (bits as u64) << HALO & OWN;
            if cells != 0 {
                let id = self.tile((row, column));
                for (plane, sheet) in self.sheets_mut(id).iter_mut().enumerate() {
                    sheet.0[y] =
                        sheet.0[y] & !cells | if code >> plane & 1 == 1 { cells } else { 0 };
                }
                painted(self, id);
            }
            (bits, column) = (bits >> SIDE, column + 1);
        }
    }

    /// Makes the tiles that see a change due in the next round, and makes those that are missing.
    pub(super) fn wake(&mut self, id: TileId, change: Change) {
        for (place, bands) in self.frame.readers(change) {
            if bands != 0 {
                let reader = self.neighbour(id, place);
                self.now.due[reader as usize] |= bands;
            }
        }
    }

    /// As [`TileMap::wake`], for a change that no round made. Such a tile is not what its sources
    /// give, so it must be worked out again even if they stay the same.
    pub(super) fn wake_after_edit(&mut self, id: TileId, change: Change) {
        self.wake(id, change);
        self.before.due[id as usize] = !0;
    }

    /// Takes all the cells off a tile.
    pub(super) fn erase(&mut self, id: TileId) {
        self.wake_after_edit(id, Change::of(&self.occupied(id)));
        self.sheets_mut(id).fill(Sheet::BLANK);
    }

    /// Makes the next round work out everything afresh: all that sees a cell, and all that it must
    /// write over.
    pub(super) fn wake_all(&mut self) {
        for id in self.ids() {
            self.wake(id, Change::of(&merged(self.sheets(id))));
            let stale = Change::of(&merged(&self.before.sheets[self.span(id)]));
            self.now.due[id as usize] |= stale.bands;
        }
    }

    /// Ends a round, which has written the other frame.
    pub(super) fn change_frame(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.frame = self.frame.other();
    }

    pub(super) fn is_asleep(&self, id: TileId) -> bool {
        self.now.due[id as usize] | self.before.due[id as usize] == 0
    }

    /// The tiles that are not blank, in row order.
    pub(super) fn in_use(&self, is_wanted: impl Fn(Rect) -> bool) -> Vec<TileId> {
        let is_in_use = |&id: &TileId| is_wanted(self.area(id)) && !self.occupied(id).is_blank();
        let mut ids: Vec<TileId> = self.ids().filter(is_in_use).collect();
        ids.sort_unstable_by_key(|&id| self.keys[id as usize]);
        ids
    }

    /// Drops the tiles that are asleep, and blank in both frames.
    pub(super) fn drop_idle(&mut self) {
        for id in self.ids().rev() {
            let is_blank = |layer: &Layer| layer.sheets[self.span(id)].iter().all(Sheet::is_blank);
            let is_in_use = self.links[id as usize][4] != 0;
            if is_in_use && self.is_asleep(id) && is_blank(&self.now) && is_blank(&self.before) {
                self.drop_tile(id);
            }
        }
    }

    fn drop_tile(&mut self, id: TileId) {
        for (place, neighbour) in
            std::mem::take(&mut self.links[id as usize]).into_iter().enumerate()
        {
            self.links[neighbour as usize][8 - place] = 0;
        }
        self.ids.remove(&self.keys[id as usize]);
        self.free.push(id);
    }
}

/// The cells that are set in any of a tile's planes.
#[inline(always)]
fn merged(sheets: &[Sheet]) -> Sheet {
    let mut all = sheets[0];
    for sheet in &sheets[1..] {
        all.0.iter_mut().zip(&sheet.0).for_each(|(all, row)| *all |= row);
    }
    all
}
