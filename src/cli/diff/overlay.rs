//! Two sets of cells laid over each other, and a picture of that in text.

use std::cmp::Ordering;
use std::io::{self, Write};

use lifekit::{Cell, CellSet, Raster, Rect};

use crate::cli::geometry;
use crate::host::quantity::grouped;

const MOST_CELLS: u128 = 1 << 27;
const MOST_CELLS_LINED_UP: u128 = 1 << 18;
const COLUMNS: u64 = 76;
const LINES: u64 = 40;
/// The cells to show around the differences, where there is no room for the whole.
const CONTEXT: u64 = 4;

/// A kind of cell in an overlay.
pub struct Layer {
    glyph: char,
    words: &'static str,
    terminal_colour: u8,
    pub colour: [u8; 3],
}

/// By state, from 1. Where one pixel shows several cells the lowest state wins: a difference.
pub const LAYERS: [Layer; 4] = [
    Layer { glyph: '-', words: "only in A", terminal_colour: 31, colour: [0xe0, 0x40, 0x1f] },
    Layer { glyph: '+', words: "only in B", terminal_colour: 32, colour: [0x00, 0xa8, 0x7a] },
    Layer {
        glyph: '*',
        words: "in another state",
        terminal_colour: 33,
        colour: [0xe8, 0xb0, 0x17],
    },
    Layer { glyph: 'o', words: "in both", terminal_colour: 39, colour: [0x8c, 0x95, 0x9f] },
];
const ONLY_A: u8 = 1;
const ONLY_B: u8 = 2;
const CHANGED: u8 = 3;
const BOTH: u8 = 4;

pub struct Overlay {
    /// In the states of [`LAYERS`].
    pub cells: CellSet,
    /// The number of cells in each layer.
    pub counts: [u64; 4],
    /// How far B was moved.
    pub shift: (i64, i64),
    differences: Option<Rect>,
}

impl Overlay {
    /// `None` if there are too many cells.
    pub fn new(a: &CellSet, b: &CellSet, may_move: bool) -> lifekit::Result<Option<Overlay>> {
        let cells = a.population().saturating_add(b.population());
        if cells > MOST_CELLS {
            return Ok(None);
        }
        let shift = if may_move && cells <= MOST_CELLS_LINED_UP { line_up(a, b)? } else { (0, 0) };
        let b = b.translated(shift.0, shift.1)?;
        let (mut counts, mut differences) = ([0; 4], None);
        let cells = CellSet::from_cells(merged(a, &b)?.inspect(|&Cell { x, y, state }| {
            counts[usize::from(state) - 1] += 1;
            if state != BOTH {
                differences = geometry::around([differences, Some(Rect::spanning((x, y), (x, y)))]);
            }
        }))?;
        Ok(Some(Overlay { cells, counts, shift, differences }))
    }

    /// Writes the counts, and a picture if any cell differs.
    pub fn write(&self, out: &mut impl Write, is_coloured: bool) -> io::Result<()> {
        let Some((whole, differences)) = self.cells.bounds().zip(self.differences) else {
            return match self.shift {
                (0, 0) => Ok(()),
                (dx, dy) => writeln!(out, "  With B moved by {dx},{dy}, the cells are identical."),
            };
        };
        let glyph = |layer: &Layer| match is_coloured {
            true => format!("\x1b[{}m{}\x1b[0m", layer.terminal_colour, layer.glyph),
            false => layer.glyph.into(),
        };
        let size = |area: Rect, zoom: u32| [area.width, area.height].map(|n| n.div_ceil(1 << zoom));
        let fits = |[width, height]: [u64; 2]| width <= COLUMNS && height <= LINES;
        let near = differences.widened(CONTEXT).intersection(whole);
        let area = near.filter(|_| !fits(size(whole, 0))).unwrap_or(whole);
        let zoom = (0..63).find(|&zoom| fits(size(area, zoom))).unwrap_or(63);
        let [width, height] = size(area, zoom).map(|side| side as usize);
        let mut raster = Raster::new(area.x, area.y, zoom, width, height);
        self.cells.draw(&mut raster);

        writeln!(out)?;
        for row in 0..height {
            let layer = |column| raster.get(column, row).checked_sub(1).map(usize::from);
            let glyphs = (0..width).map(|x| layer(x).map_or(".".into(), |i| glyph(&LAYERS[i])));
            writeln!(out, "  {}", glyphs.collect::<String>())?;
        }
        let legend = LAYERS.iter().zip(self.counts).filter(|&(_, count)| count > 0);
        let legend: Vec<_> = legend
            .map(|(layer, count)| format!("{} {} {}", glyph(layer), grouped(count), layer.words))
            .collect();
        writeln!(out, "\n  {}", legend.join("   "))?;
        let part = if area == whole { "" } else { "the part that differs, " };
        write!(out, "  {part}from {},{}", area.x, area.y)?;
        if zoom > 0 {
            write!(out, " at a scale of 1:{}", grouped(1_u64 << zoom))?;
        }
        match self.shift {
            (0, 0) => writeln!(out),
            (dx, dy) => writeln!(out, ", with B moved by {dx},{dy} to line up with A"),
        }
    }
}

/// The cells of both, in the states of [`LAYERS`].
fn merged(a: &CellSet, b: &CellSet) -> lifekit::Result<impl Iterator<Item = Cell>> {
    let (mut a, mut b) = (a.cells()?.peekable(), b.cells()?.peekable());
    Ok(std::iter::from_fn(move || {
        let order = match (a.peek(), b.peek()) {
            (Some(ours), Some(theirs)) => (ours.y, ours.x).cmp(&(theirs.y, theirs.x)),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        Some(match order {
            Ordering::Less => Cell { state: ONLY_A, ..a.next()? },
            Ordering::Greater => Cell { state: ONLY_B, ..b.next()? },
            Ordering::Equal => {
                let (ours, theirs) = (a.next()?, b.next()?);
                Cell { state: if ours == theirs { BOTH } else { CHANGED }, ..ours }
            }
        })
    }))
}

/// The move of B that leaves most cells in common: none, or one that joins two like corners. A
/// file without a position starts at its first cell, so one edit can move all the others.
fn line_up(a: &CellSet, b: &CellSet) -> lifekit::Result<(i64, i64)> {
    let Some((ours, theirs)) = a.bounds().zip(b.bounds()) else { return Ok((0, 0)) };
    let across = [ours.x.saturating_sub(theirs.x), ours.right().saturating_sub(theirs.right())];
    let down = [ours.y.saturating_sub(theirs.y), ours.bottom().saturating_sub(theirs.bottom())];
    let shared =
        |b: &CellSet| merged(a, b).map(|all| all.filter(|cell| cell.state == BOTH).count());
    let mut best = ((0, 0), shared(b)?);
    for (dx, dy) in across.into_iter().flat_map(|dx| down.map(|dy| (dx, dy))) {
        let count = b.translated(dx, dy).map_or(Ok(0), |moved| shared(&moved))?;
        if count > best.1 {
            best = ((dx, dy), count);
        }
    }
    Ok(best.0)
}
