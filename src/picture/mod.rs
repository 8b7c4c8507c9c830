//! PNG, GIF and SVG, from frames handed to it.
//!
//! ```text
//! cells --layout--> Raster --bitmap--> PNG, GIF        populations --plot--> marks --> PNG, SVG
//!                      '------svg----> SVG
//! ```

mod bitmap;
mod layout;
mod plot;
mod svg;
mod theme;

use std::io::Write;

pub use plot::write_plot;
pub use theme::Theme;

use crate::error::Result;
use crate::pattern::{CellSet, Rect};
use crate::rule::Rule;
use layout::Layout;
use theme::Palette;

/// A format for pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureFormat {
    /// A bitmap.
    Png,
    /// A bitmap that can move.
    Gif,
    /// A drawing that stays sharp at any size.
    Svg,
}

impl PictureFormat {
    /// Every format.
    pub const ALL: &[PictureFormat] = &[PictureFormat::Png, PictureFormat::Gif, PictureFormat::Svg];

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            PictureFormat::Png => "png",
            PictureFormat::Gif => "gif",
            PictureFormat::Svg => "svg",
        }
    }
}

/// How a picture looks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PictureOptions {
    /// The side of a cell in pixels. By default it is up to 16, for a picture of up to 800 pixels.
    pub cell_size: Option<u32>,
    /// The blank cells on each side. By default 1, and 1 more for every 32 along the longer side.
    pub margin: Option<u64>,
    /// Whether to draw lines between the cells, if these have at least 3 pixels a side.
    pub grid: bool,
    /// The colours.
    pub theme: Theme,
    /// Red, green and blue for the states from 1 up, in place of the theme's.
    pub colours: Vec<[u8; 3]>,
    /// The longest side in pixels without a `cell_size`, 2048 by default. Where one pixel a cell
    /// would be more, a pixel shows a square of cells.
    pub max_side: u32,
    /// The frames a second of a film, 10 by default. Browsers play no more than 50.
    pub fps: f64,
    /// A film's camera moves this far, right and down, in this many frames, at an even pace.
    pub pan: Option<((i64, i64), u64)>,
    /// What an SVG is called, for those who cannot see it.
    pub title: Option<String>,
}

impl Default for PictureOptions {
    fn default() -> Self {
        PictureOptions {
            cell_size: None,
            margin: None,
            grid: false,
            theme: Theme::default(),
            colours: Vec::new(),
            max_side: 2048,
            fps: 10.0,
            pan: None,
            title: None,
        }
    }
}

/// A view of a part of the plane, through which cells are drawn. The same cells always give the
/// same bytes, and the cost follows the pixels, however many cells they show.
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
    layout: Layout,
    palette: Palette,
    options: PictureOptions,
}

impl Picture {
    /// A view of `area` and a margin, with colours for the states of `rule`.
    ///
    /// A cell size that would make it more than 32,768 pixels long, or more than 2^27 in all, is
    /// reduced.
    pub fn new(area: Rect, rule: &Rule, options: &PictureOptions) -> Picture {
        let (layout, palette) = (Layout::new(area, options), Palette::new(rule, options));
        Picture { layout, palette, options: options.clone() }
    }

    /// The cells in view, margin included.
    pub fn area(&self) -> Rect {
        self.layout.area
    }

    /// The pixels along the side of a cell: less than 1 if the picture is scaled down.
    pub fn cell_size(&self) -> f64 {
        self.layout.cell as f64 / (1_u64 << self.layout.zoom) as f64
    }

    /// Writes a still picture to `out`, which is best buffered.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, out: impl Write, format: PictureFormat, cells: &CellSet) -> Result<()> {
        match format {
            PictureFormat::Png => bitmap::write_still(out, self, cells),
            PictureFormat::Gif => self.write_film(out, [Ok(cells.clone())]),
            PictureFormat::Svg => Ok(svg::write_still(out, self, cells)?),
        }
    }

    /// Writes a GIF that shows the frames in turn, for ever. It holds only one at a time.
    ///
    /// # Errors
    ///
    /// If writing fails, or a frame is an error, or there is no frame.
    pub fn write_film(
        &self,
        out: impl Write,
        frames: impl IntoIterator<Item = Result<CellSet>>,
    ) -> Result<()> {
        bitmap::write_film(out, self, frames.into_iter())
    }
}
