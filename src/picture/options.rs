//! The formats of pictures, and how they look.

use super::shade::Colouring;
use crate::theme::Theme;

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
    /// What the colours tell. Ages and trails need a past, as a film has.
    pub colouring: Colouring,
    /// Red, green and blue for the states from 1 up, in place of the theme's.
    pub colours: Vec<[u8; 3]>,
    /// The limit on the longer side in pixels if `cell_size` is not set; 2048 by default. A pattern
    /// that does not fit is scaled down, so that a pixel shows a square of cells.
    pub max_side: u32,
    /// The frames a second of a film, 10 by default. Browsers play no more than 50.
    pub fps: f64,
    /// `((dx, dy), frames)`: a film's camera moves steadily by `(dx, dy)` cells every `frames`.
    pub pan: Option<((i64, i64), u64)>,
    /// An SVG's title, for screen readers.
    pub title: Option<String>,
    /// The most bytes to write for one picture. By default there is no limit.
    pub max_output: Option<u64>,
}

impl Default for PictureOptions {
    fn default() -> Self {
        PictureOptions {
            cell_size: None,
            margin: None,
            grid: false,
            theme: Theme::default(),
            colouring: Colouring::default(),
            colours: Vec::new(),
            max_side: 2048,
            fps: 10.0,
            pan: None,
            title: None,
            max_output: None,
        }
    }
}
