//! A window on the plane, at any zoom.

use super::strip::{Strip, ones};
use crate::geometry::Rect;

/// A grid of pixels, each showing a square of cells, for a [`CellSet`](crate::CellSet) or a
/// [`Universe`](crate::Universe) to draw on.
///
/// A pixel holds its cell's state. Zoomed out, it is 0 if all its cells are dead. Otherwise it is
/// one of their states, or just 1 if a whole square was drawn without looking at its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Raster {
    x: i64,
    y: i64,
    zoom: u32,
    width: usize,
    height: usize,
    pixels: Vec<u8>,
    /// Whether a square no larger than a pixel may count as lying in the pixel of its middle.
    is_rough: bool,
}

impl Raster {
    /// A blank raster whose top left pixel starts at the cell `(x, y)`, and whose pixels have a
    /// side of 2^`zoom` cells. A zoom above 63 counts as 63.
    pub fn new(x: i64, y: i64, zoom: u32, width: usize, height: usize) -> Raster {
        Raster {
            x,
            y,
            zoom: zoom.min(63),
            width,
            height,
            pixels: vec![0; width * height],
            is_rough: false,
        }
    }

    /// A blank raster of the same area with 2^`finer` samples along each side of a pixel. A cell may
    /// land in the next sample, which spares a tree the search along every border.
    pub(crate) fn of_samples(&self, finer: u32) -> Raster {
        let (width, height) = (self.width << finer, self.height << finer);
        Raster { is_rough: true, ..Raster::new(self.x, self.y, self.zoom - finer, width, height) }
    }

    /// The number of pixels across.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of pixels down.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The pixel in this column and row, or 0 outside the raster.
    pub fn get(&self, column: usize, row: usize) -> u8 {
        if column < self.width && row < self.height {
            self.pixels[row * self.width + column]
        } else {
            0
        }
    }

    /// The cells that it shows.
    pub fn area(&self) -> Rect {
        let cells =
            |pixels: usize| u64::try_from((pixels as u128) << self.zoom).unwrap_or(u64::MAX);
        Rect { x: self.x, y: self.y, width: cells(self.width), height: cells(self.height) }
    }

    pub(crate) fn zoom(&self) -> u32 {
        self.zoom
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.chunks(self.width.max(1))
    }

    pub(crate) fn paint(&mut self, strip: Strip) {
        let Strip { x, y, bits, state } = strip.within(self.area());
        for bit in ones(bits) {
            let row = (y.abs_diff(self.y) >> self.zoom) as usize;
            let column = ((x + i64::from(bit)).abs_diff(self.x) >> self.zoom) as usize;
            let pixel = &mut self.pixels[row * self.width + column];
            // Keep the lowest state, so that live cells win whatever the order of painting.
            *pixel = if *pixel == 0 { state } else { state.min(*pixel) };
        }
    }

    /// Whether the caller must go on to draw the parts of a square that is not empty. It need not
    /// if the square is out of view, or covers only pixels that are already set, or lies within one
    /// pixel, which is then set here.
    pub(crate) fn needs_detail(&mut self, corner: (i128, i128), side: u128) -> bool {
        let pixels = |first: i128, origin: i64| {
            let offset = first - i128::from(origin);
            (offset >> self.zoom, (offset + side as i128 - 1) >> self.zoom)
        };
        let ((left, right), (top, bottom)) = (pixels(corner.0, self.x), pixels(corner.1, self.y));
        let (width, height) = (self.width as i128, self.height as i128);
        if right < 0 || bottom < 0 || left >= width || top >= height {
            return false;
        }
        if side > 1 << self.zoom {
            return true;
        }
        if self.is_rough {
            let half = side as i128 / 2;
            let middle = |first: i128, origin: i64, pixels: i128| {
                ((first + half - i128::from(origin)) >> self.zoom).clamp(0, pixels - 1) as usize
            };
            let place =
                middle(corner.1, self.y, height) * self.width + middle(corner.0, self.x, width);
            self.pixels[place] = self.pixels[place].max(1);
            return false;
        }
        // A square can straddle pixels, and subdividing along their border down to single cells
        // could take far too long. So a square of at most 1/64 of a pixel's side counts as lying in
        // the first pixel that it touches.
        let is_one_pixel = (left, top) == (right, bottom) || side << 6 <= 1 << self.zoom;
        let (left, top) = (left.max(0) as usize, top.max(0) as usize);
        let (right, bottom) = (right.min(width - 1) as usize, bottom.min(height - 1) as usize);
        if is_one_pixel {
            let pixel = &mut self.pixels[top * self.width + left];
            *pixel = (*pixel).max(1);
            return false;
        }
        [(left, top), (right, top), (left, bottom), (right, bottom)]
            .into_iter()
            .any(|(column, row)| self.get(column, row) == 0)
    }
}
