//! A plot of population against generation. It is laid out once as marks (lines and text), which
//! are then drawn as PNG or SVG.

mod axis;
mod paint;

use std::io::{self, Write};

use super::options::PictureFormat;
use super::svg;
use crate::error::{Error, Result};
use crate::theme::{Rgb, Theme};
use axis::Axis;

const WIDTH: usize = 800;
const HEIGHT: usize = 420;
/// The blank border, and the step between lines of text.
const SPACE: f64 = 20.0;
const TICK: f64 = 5.0;

type Point = (f64, f64);

enum Mark {
    Line {
        points: Vec<Point>,
        width: f64,
        colour: Rgb,
    },
    /// Text centred on a point. If `is_upright`, it is rotated to read from the bottom up.
    Text {
        text: String,
        centre: Point,
        is_upright: bool,
        colour: Rgb,
    },
}

/// How a plot looks. A [`Theme`] alone gives plain axes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlotOptions {
    /// Its colours.
    pub theme: Theme,
    /// Whether the axis of generations is logarithmic. Generation 0 is then left out.
    pub log_generation: bool,
    /// Whether the axis of populations is logarithmic. The curve then ends where the pattern dies.
    pub log_population: bool,
}

impl From<Theme> for PlotOptions {
    fn from(theme: Theme) -> PlotOptions {
        PlotOptions { theme, ..PlotOptions::default() }
    }
}

/// Draws populations against their generations, which must be in order, with labelled axes.
///
/// ```
/// use lifekit::{PictureFormat, Theme, write_plot};
///
/// let mut svg = Vec::new();
/// write_plot(&mut svg, PictureFormat::Svg, "Beacon", &[(0, 6), (1, 8), (2, 6)], Theme::Light)?;
/// assert!(String::from_utf8_lossy(&svg).contains(">generation</text>"));
/// # Ok::<(), lifekit::Error>(())
/// ```
///
/// # Errors
///
/// If writing fails, or the format is neither PNG nor SVG.
pub fn write_plot(
    out: impl Write,
    format: PictureFormat,
    title: &str,
    populations: &[(u64, u128)],
    options: impl Into<PlotOptions>,
) -> Result<()> {
    let options = options.into();
    let (marks, background) =
        (marks(title, populations, options), options.theme.colours().background);
    match format {
        PictureFormat::Png => paint::write_png(out, &marks, background),
        PictureFormat::Svg => Ok(write_svg(out, title, &marks, background)?),
        PictureFormat::Gif => Err(Error::Invalid("a plot is a PNG or an SVG".into())),
    }
}

fn marks(title: &str, mut populations: &[(u64, u128)], options: PlotOptions) -> Vec<Mark> {
    if options.log_generation
        && let [(0, _), _, ..] = populations
    {
        populations = &populations[1..];
    }
    let colours = options.theme.colours();
    let is_drawn = |point: &&(u64, u128)| point.1 > 0 || !options.log_population;
    let line = |points, width, colour| Mark::Line { points, width, colour };
    let text = |text: &str, centre, is_upright| Mark::Text {
        text: text.to_owned(),
        centre,
        is_upright,
        colour: colours.text,
    };
    let length = |text: &str| (text.chars().count() * super::lettering::LETTER_WIDTH) as f64;

    // The 0.5 puts one-pixel lines on pixel centres, where they are sharp.
    let (top, bottom) = (2.0 * SPACE + 0.5, HEIGHT as f64 - 3.0 * SPACE + 0.5);
    let most = populations.iter().map(|point| point.1).max().unwrap_or(0);
    let least = populations.iter().map(|point| point.1).min().unwrap_or(0);
    let upward = match options.log_population {
        true => Axis::between_powers(least, most),
        false => Axis::from_zero(most),
    };
    let widest = upward.ticks.iter().map(|(_, label)| length(label)).fold(0.0, f64::max);
    let (left, right) = (2.5 * SPACE + widest + 0.5, WIDTH as f64 - 2.0 * SPACE + 0.5);
    let generation = |point: Option<&(u64, u128)>| point.map_or(0, |point| point.0.into());
    let letters = (right - left) as usize / super::lettering::LETTER_WIDTH;
    let axis = if options.log_generation { Axis::logarithmic } else { Axis::new };
    let across = axis(generation(populations.first()), generation(populations.last()), letters);
    let x = |generation| left + (right - left) * across.share(generation);
    let y = |population| bottom - (bottom - top) * upward.share(population);

    let mut marks = Vec::new();
    for (value, label) in &upward.ticks {
        let y = y(*value).floor() + 0.5;
        marks.push(line(vec![(left, y), (right, y)], 1.0, colours.grid));
        marks.push(line(vec![(left - TICK, y), (left, y)], 1.0, colours.text));
        marks.push(text(label, (left - 2.0 * TICK - length(label) / 2.0, y), false));
    }
    for (value, label) in &across.ticks {
        let (x, half) = (x(*value).floor() + 0.5, length(label) / 2.0);
        marks.push(line(vec![(x, bottom), (x, bottom + TICK)], 1.0, colours.text));
        marks.push(text(label, (x.clamp(half, WIDTH as f64 - half), bottom + 0.9 * SPACE), false));
    }
    marks.push(line(vec![(left, top), (left, bottom), (right, bottom)], 1.0, colours.text));
    let mut curve: Vec<Point> =
        populations.iter().filter(is_drawn).map(|&(t, n)| (x(t.into()), y(n))).collect();
    if let [only] = curve[..] {
        curve.push((only.0 + TICK, only.1));
    }
    marks.push(line(curve, 1.5, colours.curve));

    let middle = (left + right) / 2.0;
    let title = match title.char_indices().nth(letters) {
        Some((end, _)) => format!("{}...", &title[..end]),
        None => title.to_owned(),
    };
    marks.push(text(&title, (middle, SPACE), false));
    marks.push(text("generation", (middle, HEIGHT as f64 - SPACE), false));
    marks.push(text("population", (SPACE, (top + bottom) / 2.0), true));
    marks
}

fn write_svg(
    mut out: impl Write,
    title: &str,
    marks: &[Mark],
    background: Option<Rgb>,
) -> io::Result<()> {
    svg::begin(&mut out, (WIDTH, HEIGHT), Some(title), background)?;
    let style = r#"font-family="sans-serif" font-size="13" text-anchor="middle""#;
    writeln!(out, r#"<g {style} stroke-linejoin="round">"#)?;
    for mark in marks {
        match mark {
            Mark::Line { points, width, colour } => {
                let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
                let pen = format!(r#"stroke="{}" stroke-width="{width}""#, svg::hex(*colour));
                writeln!(out, r#"<polyline fill="none" {pen} points="{}"/>"#, points.join(" "))?;
            }
            Mark::Text { text, centre: (x, y), is_upright, colour } => {
                let turn = if *is_upright { " rotate(-90)" } else { "" };
                let place = format!(r#"transform="translate({x:.1} {y:.1}){turn}" y="4.5""#);
                let (colour, text) = (svg::hex(*colour), svg::escaped(text));
                writeln!(out, r#"<text {place} fill="{colour}">{text}</text>"#)?;
            }
        }
    }
    writeln!(out, "</g>\n</svg>")
}
