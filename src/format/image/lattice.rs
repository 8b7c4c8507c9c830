//! Finding the cells in a picture: their size, the lines between them, and where they start.
//!
//! An *edge* is a column of pixels that differs from the one before, or such a row. In a picture of
//! cells, every edge lies where a cell or a line starts. So the edges give the few lattices that
//! could fit, and each of those is then checked against the colours.
//!
//! ```text
//! .#####.#####.......#####.      a line of 1 and a cell of 5
//!  ^    ^^    ^      ^    ^      the edges, which all lie 0 or 5 past a multiple of 6 from the first
//! ```

use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use super::decode::Pixels;

/// A part of a picture, with its edges.
struct Area<'a> {
    pixels: &'a Pixels,
    /// Its columns and its rows, like `edges`.
    spans: [Range<usize>; 2],
    edges: [Vec<usize>; 2],
}

#[derive(Clone, Copy)]
struct Lattice {
    /// In pixels, like the line between two cells.
    cell: usize,
    line: usize,
    /// A column and a row at which a cell starts.
    starts: [usize; 2],
}

impl Lattice {
    fn pitch(self) -> usize {
        self.cell + self.line
    }

    /// How far a column or row is past the start of a cell. From `cell` on, it is in a line.
    fn depth(self, axis: usize, at: usize) -> usize {
        (at + self.pitch() - self.starts[axis] % self.pitch()) % self.pitch()
    }
}

/// One way to read a picture.
pub(super) struct Fit {
    /// The value of each cell.
    pub cells: Pixels,
    /// The pixels along a cell's side.
    pub size: usize,
    /// Whether no cell is cut off at a side.
    is_whole: bool,
    /// Whether it has grid lines in a colour of their own. Those run through any dead margin.
    is_ruled: bool,
}

/// The cells of a picture, which may have a border and a margin around that. The largest cells that
/// fit win. No cell has the value `of_lines`, if that is known.
pub(super) fn find(pixels: &Pixels, of_lines: Option<u8>) -> Option<Fit> {
    /// A border does not count unless it hides cells of at least this size.
    const SMALLEST_IN_BORDER: usize = 4;
    let of_lines = of_lines.map_or(0, |value| 1 << value);
    let mut area = Area::new(pixels, [0..pixels.width, 0..pixels.height]);
    let mut best = area.fit(of_lines);
    for _ in 0..2 {
        let Some(inner) = area.within_rim() else { break };
        // The rim may also be the pattern's own dead margin, and then it must stay.
        let is_better = |fit: &Fit| {
            let has_margin = fit.cells.rim_value().is_some();
            let is_thin = area.even_rim_around(&inner).is_some_and(|rim| rim < fit.size);
            best.as_ref().is_none_or(|outer| match fit.size.cmp(&outer.size) {
                Ordering::Greater => {
                    fit.size >= SMALLEST_IN_BORDER && (has_margin || !is_plain(&fit.cells))
                }
                Ordering::Equal => fit.is_ruled || !outer.is_whole && (has_margin || is_thin),
                Ordering::Less => false,
            })
        };
        best = inner.fit(of_lines).filter(is_better).or(best);
        area = inner;
    }
    best
}

/// The value of each cell of a picture that has no lines, and no cell cut off.
pub(super) fn of_whole_cells(pixels: &Pixels) -> Pixels {
    let area = Area::new(pixels, [0..pixels.width, 0..pixels.height]);
    let places = || area.edges.iter().flatten().chain([&pixels.width, &pixels.height]);
    let fits = |&cell: &usize| places().all(|at| at % cell == 0);
    let cell = (1..=pixels.width).rev().find(fits).unwrap_or(1);
    area.sampled(Lattice { cell, line: 0, starts: [0, 0] })
}

/// Whether the cells of some value are just one rectangle, or all stand alone. Such a picture says
/// little about the size of its cells: a lone square could be a block.
fn is_plain(cells: &Pixels) -> bool {
    let area = Area::new(cells, [0..cells.width, 0..cells.height]);
    let stand_alone = |value: u8| {
        let differs = |(&a, &b): (&u8, &u8)| a != value || b != value;
        cells.rows().all(|row| row.iter().zip(&row[1..]).all(differs))
            && cells.values.iter().zip(&cells.values[cells.width..]).all(differs)
    };
    let other = cells.values.iter().find(|&&value| value != cells.values[0]);
    other.is_none_or(|&other| stand_alone(other))
        || area.edges.iter().all(|edges| edges.len() <= 2) && cells.rim_value().is_some()
}

impl<'a> Area<'a> {
    fn new(pixels: &'a Pixels, spans: [Range<usize>; 2]) -> Area<'a> {
        let [columns, rows] = spans.clone();
        let row = |y: usize| &pixels.values[y * pixels.width..][columns.clone()];
        let down: Vec<usize> =
            (rows.start + 1..rows.end).filter(|&y| row(y) != row(y - 1)).collect();
        let mut is_edge = vec![false; columns.len()];
        for row in down.iter().chain([&rows.start]).map(|&y| row(y)) {
            for (is_edge, (before, value)) in is_edge[1..].iter_mut().zip(row.iter().zip(&row[1..]))
            {
                *is_edge |= before != value;
            }
        }
        let across = columns.clone().zip(is_edge).filter(|it| it.1).map(|it| it.0).collect();
        Area { pixels, spans, edges: [across, down] }
    }

    /// The stretches between the edges along an axis. All columns or rows in one are alike.
    fn bands(&self, axis: usize) -> impl Iterator<Item = Range<usize>> {
        let (span, edges) = (&self.spans[axis], self.edges[axis].iter().copied());
        let starts = std::iter::once(span.start).chain(edges.clone());
        starts.zip(edges.chain([span.end])).map(|(start, end)| start..end)
    }

    /// The area without its outermost bands, if those all have one colour.
    fn within_rim(&self) -> Option<Area<'a>> {
        let inner = |axis: usize| Some(*self.edges[axis].first()?..*self.edges[axis].last()?);
        let spans = [inner(0)?, inner(1)?];
        let [columns, rows] = &self.spans;
        let corner = self.pixels.get(columns.start, rows.start);
        let is_rim = |x, y| self.pixels.get(x, y) == corner;
        let has_rim = columns.clone().all(|x| is_rim(x, rows.start) && is_rim(x, rows.end - 1))
            && rows.clone().all(|y| is_rim(columns.start, y) && is_rim(columns.end - 1, y));
        (has_rim && !spans.iter().any(Range::is_empty)).then(|| Area::new(self.pixels, spans))
    }

    /// How thick the rim around an inner area is, if it is the same on all sides.
    fn even_rim_around(&self, inner: &Area) -> Option<usize> {
        let sides = self.spans.iter().zip(&inner.spans);
        let mut sides =
            sides.flat_map(|(outer, inner)| [inner.start - outer.start, outer.end - inner.end]);
        sides.next().filter(|&first| sides.all(|side| side == first))
    }

    /// `of_lines` has a bit for each value that no cell has.
    fn fit(&self, of_lines: u32) -> Option<Fit> {
        /// How many times as small whole cells may be, to be preferred to some that are cut off.
        const FINEST_WHOLE: usize = 3;
        // One cell fits in the picture, unless a closing line has taken a pixel of it.
        let largest = self.spans[0].len().min(self.spans[1].len()) + 1;
        let lattices = (1..=2 * largest).flat_map(|pitch| self.lattices(pitch));
        let mut lattices: Vec<Lattice> = lattices.filter(|it| it.cell <= largest).collect();
        lattices.sort_by_key(|&it| (Reverse(it.cell), !self.is_whole(it), it.line));
        let mut fitting =
            lattices.into_iter().filter(|&lattice| self.has_colours_for(lattice, of_lines));
        let fit = |lattice: Lattice| {
            let (cells, [columns, rows]) = (self.sampled(lattice), self.spans.clone());
            let is_mixed = cells.values.iter().any(|&value| value != cells.values[0]);
            let line =
                columns.into_iter().find(|&x| is_mixed && lattice.depth(0, x) >= lattice.cell);
            let is_ruled =
                line.is_some_and(|x| !cells.values.contains(&self.pixels.get(x, rows.start)));
            Fit { cells, size: lattice.cell, is_whole: self.is_whole(lattice), is_ruled }
        };
        let largest = fit(fitting.next()?);
        if largest.is_whole || !is_plain(&largest.cells) {
            return Some(largest);
        }
        let mut finer = fitting.take_while(|it| it.cell * FINEST_WHOLE >= largest.size);
        Some(finer.find(|&lattice| self.is_whole(lattice)).map_or(largest, fit))
    }

    /// The lattices of this pitch on which every edge lies.
    fn lattices(&self, pitch: usize) -> Vec<Lattice> {
        let mut remainders = [Vec::new(), Vec::new()];
        for (seen, edges) in remainders.iter_mut().zip(&self.edges) {
            for remainder in edges.iter().map(|edge| edge % pitch) {
                seen.extend((!seen.contains(&remainder)).then_some(remainder));
                if seen.len() > 2 {
                    return Vec::new();
                }
            }
        }
        let apart =
            remainders.iter().find(|it| it.len() == 2).map_or(0, |it| it[0].abs_diff(it[1]));
        let line = apart.min(pitch - apart);
        let starts = |axis: usize| {
            let (seen, first) = (&remainders[axis], self.spans[axis].start);
            let edge = seen.first().copied().unwrap_or(first % pitch);
            let fits =
                |&start: &usize| seen.iter().all(|&it| it == start || (it + line) % pitch == start);
            let both = [edge, (edge + line) % pitch];
            both.into_iter().take(1 + usize::from(line > 0)).filter(fits).collect::<Vec<_>>()
        };
        let lattice = |x, y| Lattice { cell: pitch - line, line, starts: [x, y] };
        starts(0)
            .into_iter()
            .flat_map(|x| starts(1).into_iter().map(move |y| lattice(x, y)))
            .collect()
    }

    /// Whether no cell is cut off at a side.
    fn is_whole(&self, lattice: Lattice) -> bool {
        let is_between = |axis, at| !(1..lattice.cell).contains(&lattice.depth(axis, at));
        (0..2).all(|axis| {
            is_between(axis, self.spans[axis].start) && is_between(axis, self.spans[axis].end)
        })
    }

    /// Whether the cells have at most two colours, and the lines show nothing of which is which.
    fn has_colours_for(&self, lattice: Lattice, of_lines: u32) -> bool {
        // For each band: one of its places, and whether it has some of a cell and some of a line.
        let bands = |axis: usize| -> Vec<(usize, bool, bool)> {
            let parts = |band: Range<usize>| {
                let depth = lattice.depth(axis, band.start);
                let has_cell = depth < lattice.cell || depth + band.len() > lattice.pitch();
                (band.start, has_cell, lattice.line > 0 && depth + band.len() > lattice.cell)
            };
            self.bands(axis).map(parts).collect()
        };
        let (columns, mut in_cells, mut in_lines) = (bands(0), 0_u32, 0_u32);
        for (y, row_has_cell, row_has_line) in bands(1) {
            for &(x, has_cell, has_line) in &columns {
                let colour = 1 << self.pixels.get(x, y);
                in_cells |= if has_cell && row_has_cell { colour } else { 0 };
                in_lines |= if has_line || row_has_line { colour } else { 0 };
            }
            if in_cells.count_ones() > 2
                || in_cells & of_lines != 0
                || (in_cells & in_lines).count_ones() > 1
            {
                return false;
            }
        }
        let is_thin = 3 * lattice.line <= lattice.cell || in_lines == of_lines;
        match in_cells.count_ones() {
            2 => is_thin || in_cells & in_lines == 0,
            count => count == 1 && is_thin && in_lines.count_ones() <= 1,
        }
    }

    fn sampled(&self, lattice: Lattice) -> Pixels {
        let [columns, rows] = [0, 1].map(|axis| {
            let span = self.spans[axis].clone();
            let is_first = |&at: &usize| match lattice.depth(axis, at) {
                0 => true,
                depth => at == span.start && depth < lattice.cell,
            };
            span.clone().filter(is_first).collect::<Vec<usize>>()
        });
        let values = rows.iter().flat_map(|&y| columns.iter().map(move |&x| self.pixels.get(x, y)));
        Pixels { width: columns.len(), height: rows.len(), values: values.collect() }
    }
}
