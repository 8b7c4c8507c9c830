//! The pixels of a picture, at one byte each.

use std::io::{self, Cursor, Read};
use std::num::NonZeroU64;

use super::pbm;
use crate::decode::{Input, Patient, first_bytes};
use crate::error::{Error, Result};
use crate::format::Format;

/// As many as lifekit itself draws.
pub(super) const MOST_PIXELS: u64 = 1 << 27;
const LONGEST_SIDE: u64 = 1 << 16;

pub(super) type Rgba = [u8; 4];

/// A value for each pixel or cell, row by row. It is never empty.
pub(super) struct Pixels {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

impl Pixels {
    /// All 0. It refuses a vast size, before any pixel has been unpacked.
    pub(super) fn new(width: u64, height: u64) -> Result<Pixels> {
        if width.max(height) > LONGEST_SIDE || !(1..=MOST_PIXELS).contains(&(width * height)) {
            return Err(Error::Invalid(format!(
                "a picture of {width} x {height} is empty or past the limit of 2^27 pixels, and 2^16 a side"
            )));
        }
        let (width, height) = (width as usize, height as usize);
        Ok(Pixels { width, height, values: vec![0; width * height] })
    }

    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.values.chunks_exact(self.width)
    }

    pub(super) fn get(&self, x: usize, y: usize) -> u8 {
        self.values[y * self.width + x]
    }

    /// The value that the outermost ones all have, if there are others within them.
    pub(super) fn rim_value(&self) -> Option<u8> {
        let (right, bottom, corner) = (self.width - 1, self.height - 1, self.values[0]);
        let is_rim = (0..=right).all(|x| self.get(x, 0) == corner && self.get(x, bottom) == corner)
            && (0..=bottom).all(|y| self.get(0, y) == corner && self.get(right, y) == corner);
        (is_rim && right.min(bottom) >= 2).then_some(corner)
    }
}

/// The format of the input if it is a picture. The input is left as it was.
pub(in crate::format) fn sniff(input: &mut Input) -> io::Result<Option<Format>> {
    let mut start = first_bytes(input)?;
    let format = match start[..] {
        [0x89, b'P', b'N', b'G', ..] => Some(Format::Png),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Format::Gif),
        [b'P', b'1'..=b'6', ..] => {
            // A title such as "P4 oscillator" starts in the same way, so the sizes must be seen too.
            while pbm::may_go_on(&start)
                && Patient(&mut *input).take(1).read_to_end(&mut start)? > 0
            {}
            pbm::has_header(&start).then_some(Format::Pbm)
        }
        _ => None,
    };
    let rest = std::mem::replace(input, Box::new(io::empty()));
    *input = Box::new(Cursor::new(start).chain(rest));
    Ok(format)
}

/// The first frame, with what `value_of` makes of each colour, and the file's palette if it has one.
pub(super) fn decode(
    bytes: &[u8],
    format: Format,
    mut value_of: impl FnMut(Rgba) -> Result<u8>,
) -> Result<(Pixels, Vec<[u8; 3]>)> {
    // Most pixels are like the one before.
    let mut last = None;
    let value_of = |colour: Rgba| match last {
        Some((known, value)) if known == colour => Ok(value),
        _ => Ok(last.insert((colour, value_of(colour)?)).1),
    };
    let (pixels, palette) = match format {
        Format::Png => of_png(bytes, value_of)?,
        Format::Gif => of_gif(bytes, value_of)?,
        _ => (pbm::decode(bytes, value_of)?, Vec::new()),
    };
    Ok((pixels, palette.as_chunks().0.to_vec()))
}

fn of_png(bytes: &[u8], mut value_of: impl FnMut(Rgba) -> Result<u8>) -> Result<(Pixels, Vec<u8>)> {
    let damaged = |error| Error::Invalid(format!("the PNG is damaged or cut short ({error})"));
    let mut decoder =
        png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: 64 << 20 });
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let mut pixels = Pixels::new(width.into(), height.into())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let palette = reader.info().palette.as_deref().unwrap_or_default().to_vec();
    let (samples, mut values, mut y) = (reader.output_color_type().0.samples(), Vec::new(), 0);
    while let Some(row) = reader.next_interlaced_row().map_err(damaged)? {
        values.clear();
        for pixel in row.data().chunks_exact(samples) {
            values.push(value_of(match *pixel {
                [grey] => [grey, grey, grey, 255],
                [grey, alpha] => [grey, grey, grey, alpha],
                _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(255)],
            })?);
        }
        match row.interlace() {
            png::InterlaceInfo::Adam7(pass) => {
                png::expand_interlaced_row(&mut pixels.values, pixels.width, &values, pass, 8);
            }
            _ => pixels.values[y * pixels.width..][..values.len()].copy_from_slice(&values),
        }
        y += 1;
    }
    Ok((pixels, palette))
}

fn of_gif(bytes: &[u8], mut value_of: impl FnMut(Rgba) -> Result<u8>) -> Result<(Pixels, Vec<u8>)> {
    let damaged = |error| Error::Invalid(format!("the GIF is damaged or cut short ({error})"));
    let mut options = gif::DecodeOptions::new();
    options.set_memory_limit(
        NonZeroU64::new(MOST_PIXELS).map_or(gif::MemoryLimit::Unlimited, gif::MemoryLimit::Bytes),
    );
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let mut pixels = Pixels::new(decoder.width().into(), decoder.height().into())?;
    let global = decoder.global_palette().unwrap_or_default().to_vec();
    let frame = decoder.read_next_frame().map_err(damaged)?;
    let frame = frame.ok_or_else(|| Error::Invalid("the GIF has no frame".into()))?;
    let palette = frame.palette.clone().unwrap_or(global);
    if frame.buffer.len() < pixels.values.len() {
        pixels.values.fill(value_of([0; 4])?);
    }
    let rows = frame.buffer.chunks(usize::from(frame.width).max(1));
    for (row, y) in rows.zip(usize::from(frame.top)..) {
        let values = &mut pixels.values[y * pixels.width + usize::from(frame.left)..];
        for (&index, value) in row.iter().zip(values) {
            let [red, green, blue] =
                palette.as_chunks().0.get(usize::from(index)).copied().unwrap_or_default();
            *value = value_of([
                red,
                green,
                blue,
                if frame.transparent == Some(index) { 0 } else { 255 },
            ])?;
        }
    }
    Ok((pixels, palette))
}
