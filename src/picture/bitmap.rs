//! Cells as pixels, and pixels as PNG and GIF.

use std::io::{self, Write};
use std::ops::Range;

use super::canvas::{Canvas, Squares};
use super::hexagons::Hexagon;
use super::indexed::Indexed;
use super::layout::Layout;
use crate::error::{Error, Result};
use crate::pattern::CellSet;

/// The next frame as the indexes of its colours, row by row.
pub(super) fn pixels(canvas: &mut Canvas, cells: &CellSet, frame: u64) -> Vec<u8> {
    let (squares, layout) = (canvas.squares(cells, frame.into()), &canvas.layout);
    let is_panning = canvas.options.pan.is_some_and(|(shift, _)| shift != (0, 0));
    match layout.hexagon {
        Some(hexagon) => of_hexagons(layout, hexagon, &squares),
        None => of_squares(layout, &squares, layout.has_grid && !is_panning),
    }
}

/// The colour of the line along a square's top and left. Outside a bounded grid there is none.
fn line(layout: &Layout, square: u8) -> u8 {
    if layout.has_grid || square == Indexed::GRID { Indexed::GRID } else { Indexed::BACKGROUND }
}

/// If it `is_closed`, a line also runs along the right and bottom of the picture.
fn of_squares(layout: &Layout, squares: &Squares, is_closed: bool) -> Vec<u8> {
    let (cell, (width, height), (hidden_x, hidden_y)) =
        (layout.cell, layout.size(), squares.hidden);
    let mut pixels = Vec::with_capacity(width * (height + cell));
    let (mut top, mut rest) = (Vec::new(), Vec::new());
    for (row, indexes) in squares.indexes.chunks(squares.columns).enumerate() {
        top.clear();
        rest.clear();
        for &index in indexes {
            let edge = if layout.has_gap { line(layout, index) } else { index };
            top.resize(top.len() + cell, edge);
            rest.push(edge);
            rest.resize(top.len(), index);
        }
        if is_closed {
            rest[width - 1] = Indexed::GRID;
        }
        for y in if row == 0 { hidden_y } else { 0 }..cell {
            pixels.extend(&if y == 0 { &top } else { &rest }[hidden_x..][..width]);
        }
    }
    pixels.truncate(width * height);
    if is_closed {
        pixels[width * (height - 1)..].fill(Indexed::GRID);
    }
    pixels
}

fn of_hexagons(layout: &Layout, hexagon: Hexagon, squares: &Squares) -> Vec<u8> {
    let ((width, height), (hidden_x, hidden_y)) = (layout.size(), squares.hidden);
    let left = hexagon.corner(0, layout.rows as i64 - 1).0 + hidden_x as i64 - hidden_y as i64 / 2;
    let top = (hidden_y * hexagon.pitch / hexagon.width) as i64;
    let cells = |y: i64| -> Vec<_> {
        (left - 1..left + width as i64).map(|x| hexagon.cell_at(x, y)).collect()
    };
    let (mut pixels, mut above) = (Vec::with_capacity(width * height), cells(top - 1));
    for row in (top..).take(height).map(cells) {
        pixels.extend((1..=width).map(|x| {
            let (index, is_edge) =
                (squares.get(layout, row[x]), row[x] != row[x - 1] || row[x] != above[x]);
            if is_edge && layout.has_gap { line(layout, index) } else { index }
        }));
        above = row;
    }
    pixels
}

pub(super) fn write_still(out: &mut dyn Write, mut canvas: Canvas, cells: &CellSet) -> Result<()> {
    let (width, height) = canvas.layout.size();
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(canvas.indexed.colours.concat());
    if canvas.palette.is_transparent() {
        encoder.set_trns(vec![0]);
    }
    // PNG filters help with smooth shades, not with palette indexes.
    encoder.set_filter(png::Filter::NoFilter);
    finish_png(encoder, &pixels(&mut canvas, cells, 0))
}

pub(super) fn finish_png(encoder: png::Encoder<impl Write>, pixels: &[u8]) -> Result<()> {
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.map_err(png_error)
}

pub(super) fn png_error(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}

pub(super) fn write_film(
    out: &mut dyn Write,
    mut canvas: Canvas,
    frames: &mut dyn Iterator<Item = Result<CellSet>>,
) -> Result<()> {
    let ((width, height), is_transparent) = (canvas.layout.size(), canvas.palette.is_transparent());
    let mut encoder =
        gif::Encoder::new(out, width as u16, height as u16, canvas.indexed.colours.as_flattened())
            .map_err(gif_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
    // In hundredths of a second. Browsers treat a delay below 2 as 10.
    let delay = ((100.0 / canvas.options.fps).round() as u16).max(2);
    let mut shown: Option<Vec<u8>> = None;
    for (cells, index) in frames.zip(0..) {
        let next = pixels(&mut canvas, &cells?, index);
        // Write only what changed, unless the background is transparent: painting over a frame
        // cannot make a pixel transparent again.
        let (columns, rows) = match shown.filter(|_| !is_transparent) {
            Some(shown) => changed(&shown, &next, width),
            None => (0..width, 0..height),
        };
        let patch = next.chunks(width).take(rows.end).skip(rows.start);
        let frame = gif::Frame {
            delay,
            dispose: match is_transparent {
                true => gif::DisposalMethod::Background,
                false => gif::DisposalMethod::Keep,
            },
            transparent: is_transparent.then_some(Indexed::BACKGROUND),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: patch.map(|row| &row[columns.clone()]).collect::<Vec<_>>().concat().into(),
            ..gif::Frame::default()
        };
        encoder.write_frame(&frame).map_err(gif_error)?;
        shown = Some(next);
    }
    shown.ok_or_else(|| Error::Invalid("a film needs at least one frame".into()))?;
    encoder.into_inner().map(drop).map_err(gif_error)
}

/// The columns and rows that hold every pixel that differs, or one pixel if none does.
fn changed(old: &[u8], new: &[u8], width: usize) -> (Range<usize>, Range<usize>) {
    let spans = old.chunks(width).zip(new.chunks(width)).enumerate();
    let spans = spans.filter(|(_, (old, new))| old != new).filter_map(|(row, (old, new))| {
        let differs = |&column: &usize| old[column] != new[column];
        Some(((0..width).find(differs)?..(0..width).rfind(differs)? + 1, row..row + 1))
    });
    let both = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    spans.reduce(|a, b| (both(a.0, b.0), both(a.1, b.1))).unwrap_or((0..1, 0..1))
}
