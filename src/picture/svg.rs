//! Cells as SVG: paths of boxes or hexagons.

use std::io::{self, Write};

use super::canvas::{Canvas, Squares};
use super::hexagons::Hexagon;
use super::indexed::Indexed;
use crate::pattern::CellSet;
use crate::theme::Rgb;

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Text as the content of an element, without the characters that XML forbids.
pub(crate) fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Opens a drawing, which `</svg>` must close.
pub(super) fn begin(
    out: &mut impl Write,
    (width, height): (usize, usize),
    title: Option<&str>,
    background: Option<Rgb>,
) -> io::Result<()> {
    let size = format!(r#"width="{width}" height="{height}""#);
    let namespace = r#"xmlns="http://www.w3.org/2000/svg""#;
    let view = format!(r#"viewBox="0 0 {width} {height}""#);
    writeln!(out, r#"<svg {namespace} {size} {view} role="img" stroke="none">"#)?;
    if let Some(title) = title {
        writeln!(out, "<title>{}</title>", escaped(title))?;
    }
    background.map_or(Ok(()), |colour| writeln!(out, r#"<rect {size} fill="{}"/>"#, hex(colour)))
}

pub(super) fn write_still(
    mut out: impl Write,
    mut canvas: Canvas,
    cells: &CellSet,
) -> io::Result<()> {
    let background = (!canvas.palette.is_transparent()).then(|| canvas.palette.states[0]);
    begin(&mut out, canvas.layout.size(), canvas.options.title.as_deref(), background)?;
    let squares = canvas.squares(cells, 0);
    match canvas.layout.hexagon {
        Some(hexagon) => write_hexagons(&mut out, &canvas, hexagon, &squares)?,
        None => write_squares(&mut out, &canvas, &squares)?,
    }
    writeln!(out, "</g>\n</svg>")
}

fn write_squares(out: &mut impl Write, canvas: &Canvas, squares: &Squares) -> io::Result<()> {
    writeln!(out, r#"<g shape-rendering="crispEdges">"#)?;
    let (layout, cell, (width, height)) =
        (&canvas.layout, canvas.layout.cell, canvas.layout.size());
    let outline =
        |[x, y, width, height]: [usize; 4]| format!("M{x} {y}h{width}v{height}h-{width}z");
    let gap = |index: u8| usize::from(layout.has_gap && index != Indexed::GRID);
    for (row, indexes) in squares.indexes.chunks(squares.columns).enumerate() {
        let mut column = 0;
        let runs = indexes.chunk_by(|a, b| a == b && gap(*a) == 0).map(|run| {
            column += run.len();
            (run[0], (column - run.len(), run.len()))
        });
        write_row(out, canvas, runs, |index, (column, length)| {
            let gap = gap(index);
            outline([column * cell + gap, row * cell + gap, length * cell - gap, cell - gap])
        })?;
    }
    if layout.has_grid {
        let lines = |length: usize| (0..length).step_by(cell).chain([length - 1]);
        let upright = lines(width).map(|x| [x, 0, 1, height]);
        let level = lines(height).map(|y| [0, y, width, 1]);
        write_path(out, canvas, Indexed::GRID, upright.chain(level).map(outline))?;
    }
    Ok(())
}

fn write_hexagons(
    out: &mut impl Write,
    canvas: &Canvas,
    hexagon: Hexagon,
    squares: &Squares,
) -> io::Result<()> {
    let (layout, corners) = (&canvas.layout, hexagon.outline());
    let (beside, above) = (layout.surround().0 as i64, layout.surround().1 as i64);
    // A gap is left by drawing a hexagon a little smaller, around its middle.
    let outline = |(x, y): (i64, i64), gap: f64| {
        let (middle, scale) = ((corners[0].0, corners[3].1 / 2.0), 1.0 - gap / corners[1].0);
        let at = |origin: i64, middle: f64, corner: f64| {
            (10.0 * (origin as f64 + middle + scale * (corner - middle))).round() / 10.0
        };
        let points =
            corners.map(|it| format!("{} {}", at(x, middle.0, it.0), at(y, middle.1, it.1)));
        format!("M{}z", points.join(" "))
    };
    let left = hexagon.corner(0, layout.rows as i64 - 1).0;
    writeln!(out, r#"<g transform="translate({} 0)">"#, -left)?;
    if layout.has_grid {
        let tile = format!(r#"width="{}" height="{}""#, hexagon.width, 2 * hexagon.pitch);
        let cells = [(0, -1), (0, 0), (0, 1), (1, 1), (-1, -1)];
        let lines = cells.map(|(column, row)| outline(hexagon.corner(column, row), 0.0)).concat();
        let ((width, height), colour) = (layout.size(), hex(canvas.palette.grid));
        let id = format!("hexagons{}", hexagon.width);
        writeln!(out, r#"<pattern id="{id}" {tile} patternUnits="userSpaceOnUse">"#)?;
        writeln!(out, r#"<path fill="none" stroke="{colour}" d="{lines}"/></pattern>"#)?;
        writeln!(out, r#"<rect x="{left}" width="{width}" height="{height}" fill="url(#{id})"/>"#)?;
    }
    for row in -above..layout.rows as i64 + above {
        let columns = -beside..layout.columns as i64 + beside;
        let cells = columns.map(|column| (squares.get(layout, (column, row)), column));
        write_row(out, canvas, cells, |index, column| {
            let gap = if index == Indexed::GRID { -1.0 } else { f64::from(layout.has_gap) };
            outline(hexagon.corner(column, row), gap)
        })?;
    }
    Ok(())
}

/// Writes a path for each colour. Parsers limit the length of one, so each row has its own.
fn write_row<Place: Copy>(
    out: &mut impl Write,
    canvas: &Canvas,
    shapes: impl Iterator<Item = (u8, Place)>,
    outline: impl Fn(u8, Place) -> String,
) -> io::Result<()> {
    let mut shapes: Vec<_> = shapes.filter(|shape| shape.0 != Indexed::BACKGROUND).collect();
    shapes.sort_by_key(|shape| shape.0);
    shapes.chunk_by(|a, b| a.0 == b.0).try_for_each(|alike| {
        write_path(out, canvas, alike[0].0, alike.iter().map(|&(index, at)| outline(index, at)))
    })
}

/// A browser shows the name of the state when the pointer rests on it.
fn write_path(
    out: &mut impl Write,
    Canvas { palette, indexed, .. }: &Canvas,
    index: u8,
    mut outlines: impl Iterator<Item = String>,
) -> io::Result<()> {
    write!(out, r#"<path fill="{}" d=""#, hex(indexed.colours[usize::from(index)]))?;
    outlines.try_for_each(|outline| out.write_all(outline.as_bytes()))?;
    let state = indexed.states[usize::from(index)];
    match palette.rule.name_of(state).filter(|_| state != 0 && !palette.shows_age_of(state)) {
        Some(name) => writeln!(out, r#""><title>{}</title></path>"#, escaped(name)),
        None => writeln!(out, r#""/>"#),
    }
}
