//! Where the cells of a hexagonal rule lie in a picture.
//!
//! Such a rule ignores a cell's north-east and south-west neighbours. With each row drawn half a
//! cell to the left of the one above, the six that count lie evenly around it:
//!
//! ```text
//!   a b .          a b
//!   c X d   -->   c X d
//!   . e f          e f
//! ```

/// Smaller cells are drawn as bricks, having too few pixels for corners.
const SMALLEST: usize = 6;

/// The sizes of a cell in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hexagon {
    pub width: usize,
    /// From one row to the next.
    pub pitch: usize,
    /// The height of the point at its top, which reaches into the row above.
    pub point: usize,
}

impl Hexagon {
    pub(super) fn new(width: usize) -> Hexagon {
        let (pitch, point) = match width {
            SMALLEST.. => ((width * 13 + 7) / 15, (width * 2 + 3) / 7),
            _ => (width, 0),
        };
        Hexagon { width, pitch, point }
    }

    /// The pixels that so many columns and rows need.
    pub(super) fn size_of(self, [columns, rows]: [u64; 2]) -> [u64; 2] {
        let [width, pitch, point] = [self.width, self.pitch, self.point].map(|it| it as u64);
        let slant = (rows - 1).saturating_mul(width).div_ceil(2);
        [
            columns.saturating_mul(width).saturating_add(slant),
            rows.saturating_mul(pitch).saturating_add(point),
        ]
    }

    /// The top left of the box around a cell, with that of cell (0, 0) at (0, 0).
    pub(super) fn corner(self, column: i64, row: i64) -> (i64, i64) {
        let width = self.width as i64;
        (column * width - (row * width).div_euclid(2), row * self.pitch as i64)
    }

    /// The column and row of the cell that has a pixel.
    pub(super) fn cell_at(self, x: i64, y: i64) -> (i64, i64) {
        let [width, pitch, point] = [self.width, self.pitch, self.point].map(|it| it as i64);
        let along = |row: i64| x - self.corner(0, row).0;
        let (row, depth) = (y.div_euclid(pitch), y.rem_euclid(pitch));
        let from_middle = (2 * along(row).rem_euclid(width) + 1 - width).abs();
        let row = row - i64::from(2 * from_middle * point > (2 * depth + 1) * width);
        (along(row).div_euclid(width), row)
    }

    /// The corners of a cell, clockwise from the top, from the top left of its box.
    pub(super) fn outline(self) -> [(f64, f64); 6] {
        let [width, pitch, point] = [self.width, self.pitch, self.point].map(|it| it as f64);
        let middle = width / 2.0;
        [
            (middle, 0.0),
            (width, point),
            (width, pitch),
            (middle, pitch + point),
            (0.0, pitch),
            (0.0, point),
        ]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_cell_touches_just_the_neighbours_of_the_rule() {
        for width in [2, 4, 6, 9, 16] {
            let hexagon = Hexagon::new(width);
            let pixels = (-20..40).flat_map(|x| (-20..40).map(move |y| (x, y)));
            let own = pixels.filter(|&(x, y)| hexagon.cell_at(x, y) == (0, 0));
            let around = own.flat_map(|(x, y)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
            let touched: BTreeSet<_> = around.map(|(x, y)| hexagon.cell_at(x, y)).collect();
            let expected = [(-1, -1), (-1, 0), (0, -1), (0, 0), (0, 1), (1, 0), (1, 1)];
            assert_eq!(touched, expected.into(), "{width}");
        }
    }
}
