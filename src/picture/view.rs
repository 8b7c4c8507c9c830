//! A view of the plane, written in any format.

use std::io::Write;

use super::canvas::Canvas;
use super::options::{PictureFormat, PictureOptions};
use super::{bitmap, svg};
use crate::engine::{EngineOptions, Universe};
use crate::error::{Result, Warning};
use crate::geometry::Rect;
use crate::output_limit::within_limit;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// A view of a part of the plane, through which cells are drawn. The same input always gives the
/// same bytes, and the cost depends on the number of pixels, not of cells.
///
/// ```
/// use lifekit::{Pattern, Picture, PictureFormat, PictureOptions};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let area = glider.cells.bounds().unwrap_or_default();
/// let picture = Picture::new(area, &glider.rule, &PictureOptions::default());
/// let mut png = Vec::new();
/// picture.write(&mut png, PictureFormat::Png, &glider.cells)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    canvas: Canvas,
}

impl Picture {
    /// A view of `area` and a margin, with colours for the states of `rule`.
    ///
    /// A cell size that would make it more than 32,768 pixels long, or more than 2^27 in all, is
    /// reduced.
    pub fn new(area: Rect, rule: &Rule, options: &PictureOptions) -> Picture {
        Picture { canvas: Canvas::new(area, rule, options) }
    }

    /// Runs an `earlier` pattern for the generations up to the one that will be drawn, so that its
    /// cells have ages and trails. Only the last [`Colouring::memory`](crate::Colouring::memory) make a difference.
    pub(crate) fn look_back(
        &mut self,
        earlier: &Pattern,
        generations: u64,
        engine: &EngineOptions,
    ) -> Result<()> {
        let seen = generations.min(self.canvas.options.colouring.memory());
        if seen == 0 {
            return Ok(());
        }
        let mut universe = Universe::with_options(earlier, engine)?;
        universe.advance(generations - seen)?;
        for frame in -i128::from(seen)..0 {
            self.canvas.squares(&universe.cells()?, frame);
            universe.advance(1)?;
        }
        Ok(())
    }

    /// The cells in view, margin included.
    pub fn area(&self) -> Rect {
        let layout = &self.canvas.layout;
        layout.hexagon.map_or(layout.area, |_| layout.view((0, 0), 1).0.area())
    }

    /// The pixels along the side of a cell: less than 1 if the picture is scaled down.
    pub fn cell_size(&self) -> f64 {
        self.canvas.layout.cell as f64 / (1_u64 << self.canvas.layout.zoom) as f64
    }

    /// What of its options the picture is too large to follow.
    pub fn warnings(&self) -> Vec<Warning> {
        let (options, size, mut all) = (&self.canvas.options, self.cell_size(), Vec::new());
        if let Some(wanted) = options.cell_size.filter(|&wanted| size < wanted.into()) {
            let size = if size < 1.0 { format!("1/{}", 1.0 / size) } else { size.to_string() };
            all.push(format!("a cell size of {wanted} makes too large a picture, so it is {size}"));
        }
        if options.grid && size < 3.0 {
            all.push("there is no grid, which needs a cell size of 3 or more".into());
        }
        all.into_iter().map(Warning::new).collect()
    }

    /// Writes a still picture to `out`, which is best buffered.
    ///
    /// # Errors
    ///
    /// If writing fails or passes the output limit.
    pub fn write(&self, out: impl Write, format: PictureFormat, cells: &CellSet) -> Result<()> {
        within_limit(out, self.canvas.options.max_output, |out| match format {
            PictureFormat::Png => bitmap::write_still(out, self.canvas.clone(), cells),
            PictureFormat::Gif => self.write_frames(out, [Ok(cells.clone())]),
            PictureFormat::Svg => Ok(svg::write_still(out, self.canvas.clone(), cells)?),
        })
    }

    /// Writes a GIF that loops through `frames`. They are consumed one at a time, not collected.
    pub(super) fn write_frames(
        &self,
        out: impl Write,
        frames: impl IntoIterator<Item = Result<CellSet>>,
    ) -> Result<()> {
        within_limit(out, self.canvas.options.max_output, |out| {
            bitmap::write_film(out, self.canvas.clone(), &mut frames.into_iter())
        })
    }
}
