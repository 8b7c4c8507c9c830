//! Which cells a picture shows, and in which pixels.

use super::hexagons::Hexagon;
use super::options::PictureOptions;
use crate::geometry::Rect;
use crate::pattern::Raster;

/// By default, cells are as large as fits a picture of this side, up to `LARGEST_USUAL_CELL`.
const USUAL_SIDE: u64 = 800;
const LARGEST_USUAL_CELL: u64 = 16;
const LONGEST_SIDE: u64 = 1 << 15;
const MOST_PIXELS: u64 = 1 << 27;
/// Smaller cells have no pixel to spare for a line, or for a gap that sets them apart.
const SMALLEST_WITH_GRID: usize = 3;
const SMALLEST_WITH_GAP: usize = 6;

/// A picture is a grid of squares. Zoomed in, a square is one cell drawn with several pixels;
/// zoomed out, it is one pixel that stands for several cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub area: Rect,
    /// A square is 2^`zoom` cells across.
    pub zoom: u32,
    /// A square is this many pixels across.
    pub cell: usize,
    pub columns: usize,
    pub rows: usize,
    /// Whether grid lines run along the top and left of each square, and close the picture.
    pub has_grid: bool,
    /// Whether each square's top and left pixels are left for a blank gap or a grid line.
    pub has_gap: bool,
    /// Set if the squares are drawn as hexagons. The picture then also shows two triangles beside `area`.
    pub hexagon: Option<Hexagon>,
}

impl Layout {
    pub(super) fn new(area: Rect, is_hexagonal: bool, options: &PictureOptions) -> Layout {
        let area = Rect { width: area.width.max(1), height: area.height.max(1), ..area };
        let margin = options.margin.unwrap_or(1 + area.width.max(area.height) / 32);
        let area = area.widened(margin);
        let (wanted, max_side) = match options.cell_size {
            Some(size) => (size.into(), LONGEST_SIDE),
            None => (
                (USUAL_SIDE
                    / size_of([area.width, area.height], 1, is_hexagonal)
                        .into_iter()
                        .fold(1, u64::max))
                .min(LARGEST_USUAL_CELL),
                u64::from(options.max_side).clamp(2, LONGEST_SIDE),
            ),
        };
        let squares = |zoom: u32| [area.width, area.height].map(|side| side.div_ceil(1 << zoom));
        let fits = |zoom: u32, cell: u64| {
            let [width, height] = size_of(squares(zoom), cell as usize, is_hexagonal);
            width.max(height) <= max_side && width * height <= MOST_PIXELS
        };
        let zoom = (0..63).find(|&zoom| fits(zoom, 1)).unwrap_or(63);
        let cell = (1..=wanted.min(max_side)).rfind(|&cell| zoom == 0 && fits(0, cell));
        let (cell, [columns, rows]) = (cell.unwrap_or(1) as usize, squares(zoom));
        let has_grid = options.grid && cell >= SMALLEST_WITH_GRID;
        let has_gap = has_grid || cell >= SMALLEST_WITH_GAP;
        Layout {
            area,
            zoom,
            cell,
            columns: columns as usize,
            rows: rows as usize,
            has_grid,
            has_gap,
            hexagon: is_hexagonal.then(|| Hexagon::new(cell)),
        }
    }

    /// The width and height in pixels.
    pub(super) fn size(&self) -> (usize, usize) {
        let squares = [self.columns as u64, self.rows as u64];
        size_of(squares, self.cell, self.hexagon.is_some()).map(|side| side as usize).into()
    }

    /// The columns and rows that are in view on each side of `area`.
    pub(super) fn surround(&self) -> (usize, usize) {
        if self.hexagon.is_some() { (self.rows / 2 + 2, 1) } else { (0, 0) }
    }

    /// A blank raster of the squares in view once the camera has moved by `travel` / `divisor` cells,
    /// and by how many pixels it has moved past whole squares.
    pub(super) fn view(&self, travel: (i128, i128), divisor: u64) -> (Raster, (usize, usize)) {
        let (divisor, (beside, above)) = (i128::from(divisor.max(1)), self.surround());
        let start = |first: i64, travel: i128, before: usize| {
            let first = i128::from(first) - ((before as i128) << self.zoom);
            let moved = first.saturating_add(travel.div_euclid(divisor));
            let hidden = travel.rem_euclid(divisor) * self.cell as i128 / divisor;
            (moved.clamp(i64::MIN.into(), i64::MAX.into()) as i64, hidden as usize)
        };
        let (x, hidden_x) = start(self.area.x, travel.0, beside);
        let (y, hidden_y) = start(self.area.y, travel.1, above);
        let columns = self.columns + 2 * beside + hidden_x.min(1);
        let rows = self.rows + 2 * above + hidden_y.min(1);
        (Raster::new(x, y, self.zoom, columns, rows), (hidden_x, hidden_y))
    }
}

/// The pixels that so many columns and rows of squares take.
fn size_of(squares: [u64; 2], cell: usize, is_hexagonal: bool) -> [u64; 2] {
    match is_hexagonal {
        true => Hexagon::new(cell).size_of(squares),
        false => squares.map(|side| side.saturating_mul(cell as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_area_gets_a_size_that_every_format_can_hold() {
        let size = |width, height, cell_size, margin| {
            let options = PictureOptions { cell_size, margin, ..PictureOptions::default() };
            let layout = Layout::new(Rect { x: -(1 << 62), y: 0, width, height }, false, &options);
            (layout.size().0, layout.size().1, layout.zoom)
        };
        assert_eq!(size(0, 0, None, None), (48, 48, 0));
        assert_eq!(size(3, 3, None, None), (80, 80, 0));
        assert_eq!(size(200, 100, None, Some(0)), (800, 400, 0));
        assert_eq!(size(2048, 9, None, Some(0)), (2048, 9, 0));
        assert_eq!(size(2049, 9, None, Some(0)), (1025, 5, 1));
        assert_eq!(size(1 << 63, 1, None, Some(0)), (2048, 1, 52));
        assert_eq!(size(1, 1, None, Some(u64::MAX)), (2048, 2048, 53));
        assert_eq!(size(10_000, 1, Some(9), Some(0)), (30_000, 3, 0));
        assert_eq!(size(1, 1, Some(u32::MAX), Some(0)), (11_585, 11_585, 0));
        assert_eq!(size(2, 2, Some(0), Some(0)), (2, 2, 0));
    }
}
