//! Which cells the window shows.
//!
//! A pixel is the smallest square that a style can draw. Pixels lie on a grid that is fixed to the
//! plane, so a pattern keeps its look as the camera moves, and engines can draw whole tree nodes.
//! Under a hexagonal rule, each row of cells is drawn half a cell to the left of the one above.

use std::fmt;

use lifekit::{Raster, Rect, Shade, Shades};

/// A cell's x and y.
pub type Point = (i64, i64);
/// A width and a height, or a column and a row.
pub type Size = (usize, usize);

/// The largest magnitude of a cell's coordinate.
const REACH: i128 = 1 << 62;
/// The limits of [`Camera::zoom`].
const NEAREST: i32 = -3;
const FARTHEST: i32 = 61;
/// How many pixels a followed pattern may stray from the middle, so that it does not jitter.
const SLACK: i128 = 4;

/// The nearest coordinate that a cell can have.
pub fn nearest_coordinate(value: i128) -> i64 {
    value.clamp(-REACH, REACH) as i64
}

pub fn middle(area: Rect) -> Point {
    (
        area.x.saturating_add_unsigned(area.width / 2),
        area.y.saturating_add_unsigned(area.height / 2),
    )
}

fn corners(area: Rect) -> [Point; 4] {
    let (right, bottom) = (area.right(), area.bottom());
    [(area.x, area.y), (right, area.y), (area.x, bottom), (right, bottom)]
}

/// `value` times 2^`power`, rounded down.
fn scaled(value: i128, power: i32) -> i128 {
    if power >= 0 { value << power } else { value >> -power }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Camera {
    pub centre: Point,
    /// A pixel is 2^`zoom` cells wide; below 0, a cell takes several pixels.
    pub zoom: i32,
    /// The window, in pixels.
    pub size: Size,
    pub is_hexagonal: bool,
    /// Whether it keeps the action in view.
    pub follows: bool,
    /// Set while it follows a spaceship, which it then holds still.
    pub pace: Option<Pace>,
}

/// A steady movement by `shift` in every `period`, which is at `centre` in some `generation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    pub shift: Point,
    pub period: u64,
    pub generation: u64,
    pub centre: Point,
}

impl Pace {
    fn centre_at(&self, generation: u64) -> Point {
        let elapsed = i128::from(generation) - i128::from(self.generation);
        let moved = |from: i64, by: i64| {
            nearest_coordinate(
                i128::from(from) + (elapsed * i128::from(by)).div_euclid(self.period.into()),
            )
        };
        (moved(self.centre.0, self.shift.0), moved(self.centre.1, self.shift.1))
    }
}

impl Camera {
    /// The place of the window's top left pixel on the plane's grid of pixels.
    fn origin(&self) -> (i128, i128) {
        let first = |centre: i64, pixels: usize| match self.zoom {
            0.. => (i128::from(centre) >> self.zoom) - pixels as i128 / 2,
            _ => (i128::from(centre) - (pixels >> -self.zoom) as i128 / 2) << -self.zoom,
        };
        (first(self.centre.0, self.size.0), first(self.centre.1, self.size.1))
    }

    /// How many pixels further left than the middle row a row of cells is drawn.
    pub fn slant(&self, y: i128) -> i128 {
        let half = |y: i128| scaled(y, -self.zoom) >> 1;
        if self.is_hexagonal { half(y) - half(self.centre.1.into()) } else { 0 }
    }

    /// The top left cell of a pixel. It may lie outside the range of coordinates.
    pub fn corner_of(&self, (column, row): Size) -> (i128, i128) {
        let (left, top) = self.origin();
        let y = scaled(top + row as i128, self.zoom);
        (scaled(left + column as i128 + self.slant(y), self.zoom), y)
    }

    pub fn cell_at(&self, pixel: Size) -> Point {
        let (x, y) = self.corner_of(pixel);
        (nearest_coordinate(x), nearest_coordinate(y))
    }

    /// The first pixel of a cell, which may be outside the window.
    pub fn pixel_of(&self, (x, y): Point) -> (i128, i128) {
        let (left, top) = self.origin();
        (
            scaled(x.into(), -self.zoom) - left - self.slant(y.into()),
            scaled(y.into(), -self.zoom) - top,
        )
    }

    /// The side of a pixel in cells, or 1 if that is less.
    pub fn cells_per_pixel(&self) -> i128 {
        1 << self.zoom.max(0)
    }

    /// The side of a cell in pixels, or 1 if that is less.
    pub fn pixels_per_cell(&self) -> i128 {
        1 << (-self.zoom).max(0)
    }

    /// By how many pixels a cell is outside the window, to the right and downward.
    fn overshoot(&self, cell: Point) -> (i128, i128) {
        let beyond = |pixel: i128, pixels: usize| {
            pixel - pixel.clamp(0, (pixels as i128 - self.pixels_per_cell()).max(0))
        };
        let (column, row) = self.pixel_of(cell);
        (beyond(column, self.size.0), beyond(row, self.size.1))
    }

    pub fn shows(&self, cell: Point) -> bool {
        self.overshoot(cell) == (0, 0)
    }

    pub fn shows_all(&self, area: Rect) -> bool {
        corners(area).into_iter().all(|corner| self.shows(corner))
    }

    /// Moves by so many cells.
    pub fn shift(&mut self, dx: i128, dy: i128) {
        let (x, y) = self.centre;
        self.centre =
            (nearest_coordinate(i128::from(x) + dx), nearest_coordinate(i128::from(y) + dy));
    }

    /// Moves by so many pixels, rounded up to a whole number of cells.
    pub fn pan(&mut self, columns: i128, rows: i128) {
        let cells = |pixels: i128| -pixels.signum() * scaled(-pixels.abs(), self.zoom);
        let row = i128::from(self.centre.1);
        let sideways = if self.is_hexagonal { ((row + cells(rows)) >> 1) - (row >> 1) } else { 0 };
        self.shift(cells(columns) + sideways, cells(rows));
    }

    /// Moves so that `cell` comes under `pixel`.
    pub fn pin(&mut self, cell: Point, pixel: Size) {
        let (x, y) = self.corner_of(pixel);
        let aligned = |value: i64| i128::from(value >> self.zoom.max(0) << self.zoom.max(0));
        self.shift(aligned(cell.0) - x, aligned(cell.1) - y);
    }

    /// Moves no further than it takes to show `cell`.
    pub fn reveal(&mut self, cell: Point) {
        self.pan(0, self.overshoot(cell).1);
        self.pan(self.overshoot(cell).0, 0);
    }

    /// As [`Camera::reveal`] for a whole area, unless that is larger than the window.
    pub fn reveal_if_it_fits(&mut self, area: Rect) {
        let mut moved = *self;
        corners(area).into_iter().for_each(|corner| moved.reveal(corner));
        if moved.shows_all(area) {
            *self = moved;
        }
    }

    /// Zooms out, or in if `steps` is negative, and keeps `anchor` where it is in the window.
    pub fn zoom_about(&mut self, anchor: Point, steps: i32) {
        let (column, row) = self.pixel_of(anchor);
        self.zoom = (self.zoom + steps).clamp(NEAREST, FARTHEST);
        if anchor != self.centre {
            self.pin(anchor, (column.max(0) as usize, row.max(0) as usize));
        }
    }

    /// Centres `area`, as large as it fits but with no more than a pixel for each cell. A hexagon
    /// may have two across, so that its row can be half a cell along.
    pub fn fit(&mut self, area: Rect) {
        self.zoom = -i32::from(self.is_hexagonal);
        self.centre = middle(area);
        self.widen_to(area);
    }

    fn widen_to(&mut self, area: Rect) {
        while self.zoom < FARTHEST && !self.shows_all(area) {
            self.centre = middle(area);
            self.zoom += i32::from(!self.shows_all(area));
        }
    }

    /// If `follows` is set, pans and zooms out to keep `bounds` in view. It is idempotent.
    pub fn track(&mut self, bounds: Option<Rect>, generation: u64) {
        let Some(bounds) = bounds.filter(|_| self.follows) else { return };
        let slack = scaled(SLACK, self.zoom).max(1);
        let lag = |target: i64, centre: i64| {
            let distance = i128::from(target) - i128::from(centre);
            distance - distance.clamp(-slack, slack)
        };
        let (x, y) = middle(bounds);
        match self.pace {
            Some(pace) => self.centre = pace.centre_at(generation),
            None => self.shift(lag(x, self.centre.0), lag(y, self.centre.1)),
        }
        self.widen_to(bounds);
    }

    /// Makes a raster that covers the window, lets `draw` fill it, and returns it as a photo.
    pub fn shoot(&self, draw: impl FnOnce(&mut Raster)) -> Photo {
        let zoom = self.zoom.max(0);
        let last = self.cell_at((self.size.0.saturating_sub(1), self.size.1.saturating_sub(1)));
        let first = self.cell_at((0, 0));
        let pixels = |first: i64, last: i64| (last.abs_diff(first) >> zoom) as usize + 1;
        let (width, height) = (pixels(first.0, last.0), pixels(first.1, last.1));
        let raster = Raster::new(first.0, first.1, zoom as u32, width, height);
        Photo { camera: *self, shades: Shades::new(raster, draw) }
    }
}

/// Cells as one camera saw them.
#[derive(Clone, Debug)]
pub struct Photo {
    pub camera: Camera,
    pub shades: Shades,
}

impl Photo {
    /// The shade of each pixel of `camera`, row by row. If the camera has moved since the photo was
    /// taken, what the photo does not cover is dead. That lets the picture pan before a redraw.
    pub fn seen_by(&self, camera: &Camera) -> Vec<Shade> {
        let area = self.shades.area();
        let index = |cell: i128, first: i64| {
            let pixel = (cell - i128::from(first)) >> self.camera.zoom.max(0);
            usize::try_from(pixel).unwrap_or(usize::MAX)
        };
        let (width, height) = camera.size;
        let (mut shades, mut columns) = (Vec::with_capacity(width * height), Vec::new());
        for row in 0..height {
            if row == 0 || camera.is_hexagonal {
                columns.clear();
                columns.extend((0..width).map(|at| index(camera.corner_of((at, row)).0, area.x)));
            }
            let row = index(camera.corner_of((0, row)).1, area.y);
            shades.extend(columns.iter().map(|&column| self.shades.get(column, row)));
        }
        shades
    }
}

/// Displays a camera's zoom as a ratio of pixels to cells, such as `1:4`.
pub struct Scale(pub i32);

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..0 => write!(f, "{}:1", 1 << -self.0),
            0..=13 => write!(f, "1:{}", 1 << self.0),
            _ => write!(f, "1:2^{}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use lifekit::CellSet;

    use super::*;

    fn camera() -> Camera {
        Camera { size: (80, 46), ..Camera::default() }
    }

    #[test]
    fn fits_at_the_nearest_zoom_that_shows_everything() {
        for (width, height, zoom) in [(3, 3, 0), (80, 46, 0), (81, 46, 1), (10, 1000, 5)] {
            let (mut camera, area) = (camera(), Rect { x: -7, y: 1001, width, height });
            camera.fit(area);
            assert_eq!(camera.zoom, zoom, "{area:?}");
            assert!(camera.shows_all(area));
        }
    }

    #[test]
    fn shows_the_corners_of_the_plane() {
        let corners = [(-1 << 62, -1 << 62), (1 << 62, 1 << 62)];
        let (mut camera, cells) = (camera(), CellSet::from_cells(corners).unwrap());
        camera.fit(cells.bounds().unwrap());
        for _ in 0..10 {
            let states = camera.shoot(|raster| cells.draw(raster)).seen_by(&camera);
            assert_eq!(states.iter().filter(|shade| shade.state() == 1).count(), 2);
            camera.zoom_about(camera.centre, 1);
        }
    }

    #[test]
    fn zooming_keeps_the_anchor_in_place() {
        let mut camera = camera();
        let anchor = camera.cell_at((8, 32));
        for steps in [1, 1, 1, -1, -1, -1, -1, -1] {
            camera.zoom_about(anchor, steps);
            assert_eq!(camera.pixel_of(anchor), (8, 32), "at zoom {}", camera.zoom);
        }
    }

    #[test]
    fn a_hexagon_is_found_where_it_is_drawn_and_can_be_brought_into_view() {
        for zoom in -3..=2 {
            let mut camera = Camera { is_hexagonal: true, zoom, ..camera() };
            for cell in [(0, 0), (-40, 12), (400, -36), (-8, -900)] {
                camera.reveal(cell);
                let (column, row) = camera.pixel_of(cell);
                assert!(camera.shows(cell), "{cell:?} at zoom {zoom}");
                assert_eq!(camera.cell_at((column as usize, row as usize)), cell);
            }
        }
    }

    #[test]
    fn tracking_twice_is_tracking_once() {
        let mut camera = Camera { follows: true, ..camera() };
        for step in 0..200 {
            let bounds = Rect { x: step * 7, y: -step, width: 1 + step as u64 * 3, height: 9 };
            camera.track(Some(bounds), 0);
            let once = camera;
            camera.track(Some(bounds), 0);
            assert_eq!(camera, once);
            assert!(camera.shows_all(bounds));
        }
    }
}
