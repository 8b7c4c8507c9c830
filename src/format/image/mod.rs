//! PNG, GIF and PBM: a picture of cells, or a photo.
//!
//! ```
//! let glider: lifekit::Pattern = "P1\n3 3\n010 001 111".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```
//!
//! `decode` gives the pixels, `lattice` finds the cells among them, and this file decides which
//! colour is alive. A photo goes to `dither` instead.

mod decode;
mod dither;
mod lattice;
mod pbm;

use std::io::Read;

pub(super) use decode::sniff;
use decode::{Pixels, Rgba};
use lattice::Fit;

use super::kind::Format;
use super::options::ReadOptions;
use super::record::Record;
use crate::decode::{Input, Patient};
use crate::error::{Error, Limit, Result, Warning};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::theme::{Rgb, Theme, rgb};

/// Cells have two colours. Grid lines, bold lines and a border may have others.
const MOST_COLOURS: usize = 16;
const CLEAR: Rgba = [0; 4];
const GOLLY_BACKGROUND: u32 = 0x303030;

fn no_grid(reason: &str) -> Error {
    let advice = "--width N takes it as a photo, N cells across";
    Error::Invalid(format!("this picture is no clean grid of cells, as {reason}; {advice}"))
}

pub(super) fn read(input: &mut Input, format: Format, options: &ReadOptions) -> Result<Record> {
    let (limit, mut bytes) = (options.limits.max_input, Vec::new());
    if Patient(input).take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(Limit::Input(limit).into());
    }
    let mut warnings = Vec::new();
    let (cells, alive) = match options.photo_width {
        Some(width) => {
            let (photo, _) = decode::decode(&bytes, format, |colour| Ok(dither::darkness(colour)))?;
            (dither::dithered(&photo, width.get())?, 1)
        }
        None => cells_of(&bytes, format, &mut warnings)?,
    };
    let states: Vec<u8> = cells.values.iter().map(|&value| u8::from(value == alive)).collect();
    let (pattern, _) = Pattern::from_states(&states, cells.width, Rule::life())?;
    if pattern.cells.population() > options.limits.max_cells.into() {
        return Err(Limit::Cells(options.limits.max_cells).into());
    }
    Ok(Record::last(pattern, warnings))
}

/// A value for each cell, and which value is alive.
fn cells_of(bytes: &[u8], format: Format, warnings: &mut Vec<Warning>) -> Result<(Pixels, u8)> {
    let mut colours: Vec<Rgba> = Vec::new();
    let (pixels, palette) = decode::decode(bytes, format, |colour| {
        let colour = if colour[3] == 0 { CLEAR } else { colour };
        let index = colours.iter().position(|&known| known == colour).unwrap_or(colours.len());
        if index == MOST_COLOURS {
            return Err(no_grid("it has many colours"));
        }
        colours.extend((index == colours.len()).then_some(colour));
        Ok(index as u8)
    })?;
    let index_of = |colour| colours.iter().position(|&known| known == colour).map(|it| it as u8);
    if format == Format::Pbm {
        return Ok((lattice::of_whole_cells(&pixels), index_of(pbm::INK).unwrap_or(u8::MAX)));
    }
    let own_background = own_background(&palette);
    // Two states take three colours, and a GIF rounds that up.
    if own_background.is_some() && palette.len() > 4 {
        return Err(no_grid("it is scaled down, or its colours show more than two states"));
    }
    let own_lines = own_background.and_then(|_| index_of(opaque(palette[1])));
    let Fit { cells, size, .. } = lattice::find(&pixels, own_lines)
        .ok_or_else(|| no_grid("no size of square gives cells in just two colours"))?;
    let mut counts = [0_usize; MOST_COLOURS];
    for &value in &cells.values {
        counts[usize::from(value)] += 1;
    }
    let used: Vec<u8> = (0..).zip(counts).filter(|&(_, count)| count > 0).map(|it| it.0).collect();
    let known = [CLEAR, opaque(rgb(GOLLY_BACKGROUND))].map(index_of).into_iter().flatten();
    let dead = match (own_background, &used[..]) {
        (Some(background), _) => index_of(background),
        (None, &[one, other]) => {
            let mut sure = known.chain(cells.rim_value()).filter(|value| used.contains(value));
            Some(sure.next().unwrap_or_else(|| {
                let dead = likelier_background([one, other], &counts, &colours);
                let [red, green, blue, _] = colours[usize::from(dead)];
                warnings.push(Warning::new(format!(
                    "the picture has no blank margin, so #{red:02x}{green:02x}{blue:02x} was taken as dead"
                )));
                dead
            }))
        }
        _ => return Err(no_grid("all its cells have one colour")),
    };
    let alive = used.iter().copied().find(|&value| Some(value) != dead).unwrap_or(u8::MAX);
    if size == 1 && is_mostly_solid(&cells, alive) {
        let Some(_) = own_background else {
            return Err(no_grid(
                "its shapes are larger than a pixel, and are not squares of one size",
            ));
        };
        warnings
            .push(Warning::new("each pixel was taken as a cell, though they form solid shapes"));
    }
    Ok((cells, alive))
}

/// The background of a picture that lifekit drew, which is known by how its palette starts.
fn own_background(palette: &[Rgb]) -> Option<Rgba> {
    [Theme::Light, Theme::Dark, Theme::Transparent].into_iter().find_map(|theme| {
        let colours = theme.colours();
        let start = [colours.background.unwrap_or([255; 3]), colours.grid];
        palette.starts_with(&start).then(|| colours.background.map_or(CLEAR, opaque))
    })
}

fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, 255]
}

/// The colour that is clearly the commoner, or else the lighter.
fn likelier_background(mut two: [u8; 2], counts: &[usize], colours: &[Rgba]) -> u8 {
    two.sort_by_key(|&value| dither::darkness(colours[usize::from(value)]));
    let [light, dark] = two.map(|value| counts[usize::from(value)]);
    two[usize::from(dark >= 2 * light)]
}

/// Whether the live cells look like the pixels of larger shapes. Either most have live cells on all four
/// sides, or all lie in squares of four that are more than blocks.
fn is_mostly_solid(cells: &Pixels, alive: u8) -> bool {
    const FEWEST: usize = 64;
    let (width, values) = (cells.width as isize, &cells.values);
    let is_alive =
        |at: usize, step: isize| values.get(at.wrapping_add_signed(step)) == Some(&alive);
    let living = || (0..values.len()).filter(|&at| values[at] == alive);
    let is_inside = |&at: &usize| [-width, -1, 1, width].into_iter().all(|step| is_alive(at, step));
    let is_thick =
        |at: usize| [1, width].into_iter().all(|step| is_alive(at, step) || is_alive(at, -step));
    let inside = living().filter(is_inside).count();
    living().count().max(2 * FEWEST) < 2 * inside
        || inside > 0 && living().all(is_thick) && cells.rim_value().is_some()
}
