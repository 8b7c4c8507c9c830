//! Many patterns in one picture, each with its name.

use std::io::Write;

use super::canvas::Canvas;
use super::lettering::{self, LETTER_HEIGHT, LETTER_WIDTH};
use super::options::{PictureFormat, PictureOptions};
use super::{bitmap, svg};
use crate::error::{Error, Result};
use crate::output_limit::within_limit;
use crate::pattern::Pattern;
use crate::theme::Rgb;

const MOST_PATTERNS: usize = 8192;
/// In pixels: the longer side of a pattern's picture, and the room around it and its name.
const SIDE: usize = 128;
const SPACE: usize = 12;
const NAME_LINES: usize = 2;
const TILE: (usize, usize) = (SIDE + 2 * SPACE, SIDE + 2 * SPACE + NAME_LINES * LETTER_HEIGHT);

/// A PNG or SVG of up to 8,192 patterns in rows. It holds only a small picture of each.
///
/// ```
/// use lifekit::{Catalog, ContactSheet, PictureFormat, PictureOptions};
///
/// let mut sheet = ContactSheet::new(PictureFormat::Svg, &PictureOptions::default());
/// for name in ["Glider", "Pulsar"] {
///     sheet.add(name, Catalog::builtin().find(name)?)?;
/// }
/// let mut svg = Vec::new();
/// sheet.write(&mut svg)?;
/// assert!(String::from_utf8_lossy(&svg).contains(">Pulsar</text>"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ContactSheet {
    format: PictureFormat,
    options: PictureOptions,
    tiles: Vec<Tile>,
}

#[derive(Clone, Debug)]
struct Tile {
    name: Vec<String>,
    size: (usize, usize),
    /// A whole SVG, or else the index of each pixel's colour.
    drawing: Vec<u8>,
    colours: Vec<Rgb>,
}

impl Tile {
    /// Where its picture starts, which is centred.
    fn corner(&self) -> (usize, usize) {
        (SPACE + (SIDE - self.size.0) / 2, SPACE + (SIDE - self.size.1) / 2)
    }

    /// Each line of its name, with the height of its middle.
    fn lines(&self) -> impl Iterator<Item = (&String, usize)> {
        self.name.iter().zip((SIDE + SPACE * 3 / 2 + LETTER_HEIGHT / 2..).step_by(LETTER_HEIGHT))
    }
}

impl ContactSheet {
    /// An empty sheet. The options' `cell_size` is only the greatest.
    pub fn new(format: PictureFormat, options: &PictureOptions) -> ContactSheet {
        ContactSheet { format, options: options.clone(), tiles: Vec::new() }
    }

    /// Draws the next pattern, as large as fits 128 pixels.
    ///
    /// # Errors
    ///
    /// If the sheet is full.
    pub fn add(&mut self, name: &str, pattern: &Pattern) -> Result<()> {
        if self.tiles.len() == MOST_PATTERNS {
            let text = format!("a contact sheet holds at most {MOST_PATTERNS} patterns");
            return Err(Error::Invalid(text));
        }
        let area = pattern.rule.view_of(pattern.cells.bounds());
        let (max_side, title) = (SIDE as u32, Some(name.to_owned()));
        let fitted = PictureOptions { cell_size: None, max_side, title, ..self.options.clone() };
        let mut canvas = Canvas::new(area, &pattern.rule, &fitted);
        if let Some(size) = self.options.cell_size.filter(|&it| it < canvas.layout.cell as u32) {
            let smaller = PictureOptions { cell_size: Some(size), ..fitted };
            canvas = Canvas::new(area, &pattern.rule, &smaller);
        }
        let (size, colours) = (canvas.layout.size(), canvas.indexed.colours.clone());
        let mut drawing = Vec::new();
        match self.format {
            PictureFormat::Svg => svg::write_still(&mut drawing, canvas, &pattern.cells)?,
            _ => drawing = bitmap::pixels(&mut canvas, &pattern.cells, 0),
        }
        self.tiles.push(Tile { name: lines_of(name), size, drawing, colours });
        Ok(())
    }

    /// Writes it to `out`, which is best buffered.
    ///
    /// # Errors
    ///
    /// If writing fails or passes the output limit, or the format is GIF, or it is empty.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let columns = (1..).find(|columns| columns * columns >= self.tiles.len()).unwrap_or(1);
        let size = (columns * TILE.0, self.tiles.len().div_ceil(columns) * TILE.1);
        within_limit(out, self.options.max_output, |out| match self.format {
            PictureFormat::Png if size.1 > 0 => self.write_png(out, columns, size),
            PictureFormat::Svg if size.1 > 0 => self.write_svg(out, columns, size),
            _ => Err(Error::Invalid("a contact sheet is a PNG or SVG of some patterns".into())),
        })
    }

    fn write_png(&self, out: &mut dyn Write, columns: usize, size: (usize, usize)) -> Result<()> {
        let theme = self.options.theme.colours();
        let opaque = |[red, green, blue]: Rgb| [red, green, blue, 255];
        let mut encoder = png::Encoder::new(out, size.0 as u32, size.1 as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(bitmap::png_error)?;
        let mut stream = writer.stream_writer().map_err(bitmap::png_error)?;
        for tiles in self.tiles.chunks(columns) {
            let mut band = vec![theme.background.map_or([0; 4], opaque); size.0 * TILE.1];
            for (tile, left) in tiles.iter().zip((0..).step_by(TILE.0)) {
                let (x, y) = tile.corner();
                for (at, &index) in tile.drawing.iter().enumerate() {
                    if index != 0 || theme.background.is_some() {
                        let (column, row) = (left + x + at % tile.size.0, y + at / tile.size.0);
                        band[row * size.0 + column] = opaque(tile.colours[usize::from(index)]);
                    }
                }
                for (line, y) in tile.lines() {
                    let middle = (y * size.0 + left + TILE.0 / 2) as i64;
                    lettering::write(line, |right, down, share| {
                        let pixel = &mut band[(middle + down * size.0 as i64 + right) as usize];
                        *pixel = lettering::covered(*pixel, theme.text, share);
                    });
                }
            }
            stream.write_all(band.as_flattened())?;
        }
        stream.finish().map_err(bitmap::png_error)?;
        writer.finish().map_err(bitmap::png_error)
    }

    fn write_svg(
        &self,
        mut out: &mut dyn Write,
        columns: usize,
        size: (usize, usize),
    ) -> Result<()> {
        let theme = self.options.theme.colours();
        svg::begin(&mut out, size, self.options.title.as_deref(), theme.background)?;
        let font = r#"font-family="monospace" font-size="11.5" text-anchor="middle""#;
        writeln!(out, r#"<g {font} fill="{}">"#, svg::hex(theme.text))?;
        for (number, tile) in self.tiles.iter().enumerate() {
            let (left, top) = (number % columns * TILE.0, number / columns * TILE.1);
            let (x, y) = tile.corner();
            writeln!(out, r#"<g transform="translate({} {})">"#, left + x, top + y)?;
            out.write_all(&tile.drawing)?;
            writeln!(out, "</g>")?;
            for (line, y) in tile.lines() {
                let (x, y) = (left + TILE.0 / 2, top + y + 4);
                writeln!(out, r#"<text x="{x}" y="{y}">{}</text>"#, svg::escaped(line))?;
            }
        }
        Ok(writeln!(out, "</g>\n</svg>")?)
    }
}

/// A name as the lines that fit under a tile, broken between words where it can be.
fn lines_of(name: &str) -> Vec<String> {
    const LETTERS: usize = TILE.0 / LETTER_WIDTH - 1;
    let letters: Vec<char> = name.trim().chars().take(NAME_LINES * (LETTERS + 1)).collect();
    let (mut rest, mut lines) = (&letters[..], Vec::new());
    while rest.len() > LETTERS && lines.len() + 1 < NAME_LINES {
        let may_end = |&at: &usize| rest[at] == ' ' || matches!(rest[at - 1], '-' | '_');
        let end = (LETTERS / 2..=LETTERS).rfind(may_end).unwrap_or(LETTERS);
        lines.push(rest[..end].iter().collect());
        rest = rest[end..].strip_prefix(&[' ']).unwrap_or(&rest[end..]);
    }
    lines.push(match rest.len() > LETTERS {
        true => rest[..LETTERS - 3].iter().chain(&['.'; 3]).collect(),
        false => rest.iter().collect(),
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_is_broken_and_then_cut_short() {
        assert_eq!(lines_of("Glider"), ["Glider"]);
        assert_eq!(lines_of("Block-laying switch engine"), ["Block-laying switch", "engine"]);
        assert_eq!(lines_of("2c5-spaceship-gun-p416"), ["2c5-spaceship-gun-", "p416"]);
        assert_eq!(lines_of(&"x".repeat(99)), ["x".repeat(20), "x".repeat(17) + "..."]);
    }
}
