//! The pixels of the picture, before a style turns them into characters.

use lifekit::{CellSet, Grid, Rect, Rule, Shade};

use crate::viewer::camera::{Camera, Photo, Size};

/// A highlight or background that is drawn along with a pixel's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    /// Shading on alternate cells when zoomed in, so that cells can be counted.
    Chequer,
    /// The line around a bounded grid.
    Edge,
    /// Beyond that line.
    Outside,
    /// Another place where the selection is, or a cell of what the board will become.
    Found,
    Selected,
    /// A cell of a stamp that has not been put down.
    Stamp,
    Cursor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pixel {
    pub shade: Shade,
    pub mark: Mark,
}

impl Pixel {
    pub fn blank(mark: Mark) -> Pixel {
        Pixel { shade: Shade::default(), mark }
    }

    pub fn state(self) -> u8 {
        self.shade.state()
    }
}

pub struct Canvas {
    camera: Camera,
    pixels: Vec<Pixel>,
}

impl Canvas {
    /// What `camera` sees of a photo, and of the edge of the rule's grid.
    pub fn new(camera: Camera, photo: &Photo, rule: &Rule) -> Canvas {
        let pixels =
            photo.seen_by(&camera).into_iter().map(|shade| Pixel { shade, mark: Mark::None });
        let mut canvas = Canvas { camera, pixels: pixels.collect() };
        if let Some(grid) = rule.grid().map(Grid::area) {
            canvas.pixels.iter_mut().for_each(|pixel| pixel.mark = Mark::Outside);
            canvas.repaint(grid, 1, |pixel| pixel.mark = Mark::Edge);
            canvas.mark(grid, Mark::None);
        }
        canvas
    }

    pub fn size(&self) -> Size {
        self.camera.size
    }

    pub fn get(&self, (column, row): Size) -> Pixel {
        self.pixels[row * self.camera.size.0 + column]
    }

    /// Changes the pixels of an area, and so many more around it.
    fn repaint(&mut self, area: Rect, border: i128, paint: impl Fn(&mut Pixel)) {
        let (camera, (width, height)) = (self.camera, self.camera.size);
        let (left, top) = camera.pixel_of((area.x, area.y));
        let (right, bottom) =
            (camera.pixel_of((area.right(), area.y)).0, camera.pixel_of((area.x, area.bottom())).1);
        let within = |first: i128, last: i128, pixels: usize| {
            let ends = [first - border, last + camera.pixels_per_cell() + border];
            let [start, end] = ends.map(|it| it.clamp(0, pixels as i128) as usize);
            start..end
        };
        for row in within(top, bottom, height) {
            let slant = camera.slant(camera.corner_of((0, row)).1) - camera.slant(area.y.into());
            let columns = within(left - slant, right - slant, width);
            self.pixels[row * width..][columns].iter_mut().for_each(&paint);
        }
    }

    pub fn mark(&mut self, area: Rect, mark: Mark) {
        self.repaint(area, 0, |pixel| pixel.mark = mark);
    }

    pub fn erase(&mut self, area: Rect) {
        self.repaint(area, 0, |pixel| pixel.shade = Shade::default());
    }

    /// Shades every second cell, or every third hexagon.
    pub fn chequer(&mut self) {
        let (width, spacing) = (self.camera.size.0, 2 + i128::from(self.camera.is_hexagonal));
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            let (x, y) = self.camera.corner_of((index % width, index / width));
            if pixel.mark == Mark::None && (x + y).rem_euclid(spacing) == 1 {
                pixel.mark = Mark::Chequer;
            }
        }
    }

    /// Paints the pixels where `cells` would lie if moved by `offset`, each with their shade there.
    pub fn overlay(
        &mut self,
        cells: &CellSet,
        offset: (i64, i64),
        paint: impl Fn(&mut Pixel, Shade),
    ) {
        let mut camera = self.camera;
        camera.shift(-i128::from(offset.0), -i128::from(offset.1));
        let shades = camera.shoot(|raster| cells.draw(raster)).seen_by(&camera);
        for (pixel, shade) in self.pixels.iter_mut().zip(shades).filter(|(_, it)| it.state() != 0) {
            paint(pixel, shade);
        }
    }
}
