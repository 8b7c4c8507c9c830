//! Text as pixels, or as cells.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::error::{Error, Result};
use crate::pattern::CellSet;
use crate::theme::{Rgb, blend};

const WEIGHT: FontWeight = FontWeight::Regular;
const SIZE: RasterHeight = RasterHeight::Size16;
pub(super) const LETTER_WIDTH: usize = get_raster_width(WEIGHT, SIZE);
pub(super) const LETTER_HEIGHT: usize = SIZE.val();

/// Tells `ink` how much of each pixel a line of text covers. Its middle is at (0, 0).
pub(super) fn write(text: &str, mut ink: impl FnMut(i64, i64, f64)) {
    let glyph = |letter| get_raster(letter, WEIGHT, SIZE);
    let glyphs = text.chars().filter_map(|letter| glyph(letter).or_else(|| glyph('?')));
    let start = -((text.chars().count() * LETTER_WIDTH / 2) as i64);
    for (glyph, left) in glyphs.zip((start..).step_by(LETTER_WIDTH)) {
        for (row, y) in glyph.rows().zip(-(LETTER_HEIGHT as i64) / 2..) {
            row.iter().zip(left..).for_each(|(&shade, x)| ink(x, y, f64::from(shade) / 255.0));
        }
    }
}

/// Some lines of text, with a live cell for each pixel that is dark enough.
pub(crate) fn cells_of_text(text: &str) -> Result<CellSet> {
    /// Any more, and thin strokes would break.
    const LEAST_COVER: f64 = 0.44;
    let has_shape = |letter| letter == '\n' || get_raster(letter, WEIGHT, SIZE).is_some();
    if let Some(letter) = text.chars().find(|&letter| !has_shape(letter)) {
        return Err(Error::Invalid(format!(
            "the lettering has no {letter:?}; it has the letters, digits and signs of Latin-1"
        )));
    }
    let mut cells = Vec::new();
    for (line, down) in text.lines().zip((0..).step_by(LETTER_HEIGHT)) {
        write(line, |x, y, cover| cells.extend((cover >= LEAST_COVER).then_some((x, y + down))));
    }
    CellSet::from_cells(cells)?.at_origin()
}

/// A pixel with red, green, blue and opacity, once a share of it is covered by a colour.
pub(super) fn covered([red, green, blue, alpha]: [u8; 4], colour: Rgb, share: f64) -> [u8; 4] {
    let alpha = share + (1.0 - share) * f64::from(alpha) / 255.0;
    let [red, green, blue] =
        blend([red, green, blue], colour, share / alpha.max(f64::MIN_POSITIVE));
    [red, green, blue, (255.0 * alpha).round() as u8]
}
