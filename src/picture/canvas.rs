//! Cells as the coloured squares that the writer of each format draws.

use super::indexed::Indexed;
use super::layout::Layout;
use super::options::PictureOptions;
use super::palette::Palette;
use super::shade::{AgeTracker, Shades};
use crate::geometry::Rect;
use crate::pattern::CellSet;
use crate::rule::{Grid, Rule};

#[derive(Clone, Debug)]
pub(super) struct Canvas {
    pub layout: Layout,
    pub palette: Palette,
    pub indexed: Indexed,
    pub options: PictureOptions,
    /// What it has seen of earlier frames.
    tracker: AgeTracker,
}

/// One frame.
pub(super) struct Squares {
    /// The index of each one's colour, row by row. Outside a bounded grid it is [`Indexed::GRID`].
    pub indexes: Vec<u8>,
    pub columns: usize,
    /// By how many pixels the camera has moved past whole squares.
    pub hidden: (usize, usize),
}

impl Canvas {
    pub(super) fn new(area: Rect, rule: &Rule, options: &PictureOptions) -> Canvas {
        let layout = Layout::new(area, rule.is_hexagonal(), options);
        let mut palette = Palette::new(rule, options.theme, options.colouring);
        palette.override_with(&options.colours);
        let indexed = Indexed::new(&palette, layout.zoom > 0);
        let tracker = AgeTracker::new(options.colouring);
        Canvas { layout, palette, indexed, options: options.clone(), tracker }
    }

    /// Takes the next frame. Its number says where the camera is, and is negative before a film.
    pub(super) fn squares(&mut self, cells: &CellSet, frame: i128) -> Squares {
        let ((dx, dy), frames) = self.options.pan.unwrap_or_default();
        let travel = (i128::from(dx) * frame, i128::from(dy) * frame);
        let (raster, hidden) = self.layout.view(travel, frames);
        let (area, columns, rows) = (raster.area(), raster.width(), raster.height());
        let shades = Shades::new(raster, |raster| cells.draw(raster));
        let shades = self.tracker.watch(shades, &self.palette.rule, true);

        let among = |first: i64, last: i64, origin: i64| {
            let square = |cell: i64| (i128::from(cell) - i128::from(origin)) >> self.layout.zoom;
            square(first)..=square(last)
        };
        let grid = self.palette.rule.grid().map(Grid::area).map(|grid| {
            (among(grid.x, grid.right(), area.x), among(grid.y, grid.bottom(), area.y))
        });
        let index = |column: usize, row: usize| match &grid {
            Some((across, down))
                if !across.contains(&(column as i128)) || !down.contains(&(row as i128)) =>
            {
                Indexed::GRID
            }
            _ => self.indexed.index(shades.get(column, row)),
        };
        let index = &index;
        let indexes = (0..rows).flat_map(|row| (0..columns).map(move |column| index(column, row)));
        Squares { indexes: indexes.collect(), columns, hidden }
    }
}

impl Squares {
    /// The colour of a square, counted from the top left of the layout's area.
    pub(super) fn get(&self, layout: &Layout, (column, row): (i64, i64)) -> u8 {
        let (beside, above) = layout.surround();
        let column = beside.checked_add_signed(column as isize).filter(|&it| it < self.columns);
        let place = column.zip(above.checked_add_signed(row as isize));
        let index = place.and_then(|(column, row)| self.indexes.get(row * self.columns + column));
        index.copied().unwrap_or(Indexed::BACKGROUND)
    }
}
