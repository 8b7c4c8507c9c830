//! The bits of one tile, and how a change in them reaches the tiles that read it.

use crate::geometry::Rect;
use crate::pattern::strip::Strip;

pub(super) const SIDE: usize = 56;
/// The cells around a tile that are stepped with it, and so the most generations for one visit.
pub(super) const HALO: usize = 4;
/// The rows of a band. Changes are tracked, and rows are skipped, a band at a time.
pub(super) const BAND: usize = 2 * HALO;
pub(super) const BANDS: usize = SIDE / BAND;
/// The bits of a row that are the tile's own.
pub(super) const OWN: u64 = !0 >> (2 * HALO) << HALO;

/// One plane of a tile. Its rows sit in the middle of their words, where the kernel leaves them.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Sheet(pub [u64; SIDE]);

impl Sheet {
    pub(super) const BLANK: Sheet = Sheet([0; SIDE]);

    pub(super) fn is_blank(&self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) == 0
    }

    /// A bit for each row that has a cell.
    pub(super) fn occupied_rows(&self) -> u64 {
        self.0.iter().zip(0..).fold(0, |rows, (&row, index)| rows | u64::from(row != 0) << index)
    }
}

/// The cells of `area` in so many rows, whose first bit is `HALO` to the left of `corner`.
pub(super) fn mask_of<const ROWS: usize>(area: Rect, (x, y): (i64, i64)) -> [u64; ROWS] {
    let columns = Strip { x: x - HALO as i64, y: area.y, bits: !0, state: 1 }.within(area).bits;
    let row_of = |edge: i64| edge.saturating_sub(y).clamp(0, ROWS as i64) as usize;
    let mut rows = [0; ROWS];
    rows[row_of(area.y)..row_of(area.bottom() + 1)].fill(columns);
    rows
}

/// One of the two ways in which tiles lie on the plane. Each round reads one and writes the other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frame {
    /// A tile's corner is at a multiple of its side.
    Plain,
    /// It is `HALO` further right and down.
    Shifted,
}

/// Where a tile has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    /// A bit for each band.
    pub bands: u8,
    /// The columns that changed in any of them.
    pub columns: u64,
}

impl Change {
    pub(super) const ALL: Change = Change { bands: (1 << BANDS) - 1, columns: OWN };

    /// A change of the cells that are set in these rows.
    pub(super) fn of(Sheet(rows): &Sheet) -> Change {
        let bands = rows.as_chunks::<BAND>().0.iter();
        bands.rfold(Change::default(), |below, band| {
            let columns = band.iter().fold(0, |all, row| all | row);
            Change {
                bands: below.bands << 1 | u8::from(columns != 0),
                columns: below.columns | columns,
            }
        })
    }
}

impl Frame {
    pub(super) fn other(self) -> Frame {
        if self == Frame::Plain { Frame::Shifted } else { Frame::Plain }
    }

    pub(super) fn offset(self) -> i64 {
        self as i64 * HALO as i64
    }

    /// The tile that holds a coordinate, and the offset within it.
    pub(super) fn split(self, coordinate: i64) -> (i64, usize) {
        let coordinate = coordinate - self.offset();
        (coordinate.div_euclid(SIDE as i64), coordinate.rem_euclid(SIDE as i64) as usize)
    }

    /// The places of the four tiles in this frame that a tile of the other is made from, in row
    /// order. The place at `(dx, dy)` from a tile is `3 * (dy + 1) + (dx + 1)`.
    #[inline(always)]
    pub(super) fn sources(self) -> [usize; 4] {
        if self == Frame::Plain { [4, 5, 7, 8] } else { [0, 1, 3, 4] }
    }

    /// The places of the four tiles that read a tile of this frame, each with the bands of its
    /// square in which it sees a change.
    #[inline(always)]
    pub(super) fn readers(self, Change { bands, columns }: Change) -> [(usize, u8); 4] {
        let (places, edge, level, beyond) = match self {
            Frame::Plain => ([4, 3, 1, 0], OWN & !(OWN << BAND), bands, bands << BANDS),
            Frame::Shifted => {
                ([4, 5, 7, 8], OWN & !(OWN >> BAND), bands << 1, bands >> (BANDS - 1))
            }
        };
        let aside = u8::from(columns & edge != 0);
        [
            (places[0], level),
            (places[1], level * aside),
            (places[2], beyond),
            (places[3], beyond * aside),
        ]
    }
}
