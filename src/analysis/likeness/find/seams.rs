//! Looking across the joined edges of a grid, such as those of a torus.
//!
//! The cells near an edge are copied to where they are seen from the other side. A match across the
//! edge is then an ordinary one, but it is there once for each side that it can be seen from.

use foldhash::HashSet;

use super::form::Form;
use super::rows::{self, Hit};
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::{Cell, CellSet};
use crate::rule::{Grid, Topology};

/// The grid, if its edges are joined and some cell is within `margin` of them, or beyond.
fn reached<'a>(grid: Option<&'a Grid>, cells: &CellSet, margin: u64) -> Option<&'a Grid> {
    let near = cells.bounds()?.widened(margin);
    grid.filter(|grid| grid.topology() != Topology::Plane && !grid.area().encloses(near))
}

/// All places of the forms, or `None` if no joined edge is near enough to matter.
pub(super) fn hits(
    forms: &[Form],
    cells: &CellSet,
    grid: Option<&Grid>,
) -> Result<Option<Vec<Hit>>> {
    // A match with one cell on the grid has its other cells, and their neighbours, within this.
    let margin = forms.iter().map(|it| it.bounds.width.max(it.bounds.height)).max().unwrap_or(0);
    let Some(grid) = reached(grid, cells, margin) else { return Ok(None) };
    let whole = grid.area();
    let is_near_an_edge = |cell: &Cell| {
        !whole.encloses(Rect::spanning((cell.x, cell.y), (cell.x, cell.y)).widened(margin))
    };
    let images = cells.cells()?.filter(is_near_an_edge).flat_map(|cell| {
        grid.images(cell.x, cell.y, margin).map(move |(x, y)| Cell { x, y, ..cell })
    });
    let mut hits = rows::hits(forms, &cells.union(&CellSet::from_cells(images)?)?)?;

    let area_of = |&(form, (dx, dy)): &Hit| {
        let bounds = forms[form].bounds;
        Rect { x: bounds.x.wrapping_add(dx), y: bounds.y.wrapping_add(dy), ..bounds }
    };
    let mut crossing: Vec<Hit> =
        hits.iter().copied().filter(|hit| !whole.encloses(area_of(hit))).collect();
    // Of two views of one match, the better has its top left corner on the grid.
    crossing.sort_by_key(|hit| !whole.contains(area_of(hit).x, area_of(hit).y));
    let (mut seen, mut kept) = (HashSet::default(), HashSet::default());
    for hit @ (form, (dx, dy)) in crossing {
        let area = area_of(&hit);
        let fits = area.width <= whole.width && area.height <= whole.height;
        if fits && whole.intersection(area).is_some() {
            let own = wrapped(forms[form].cells.translated(dx, dy)?, Some(grid))?;
            if own.population() == forms[form].cells.population() && seen.insert(own) {
                kept.insert(hit);
            }
        }
    }
    hits.retain(|hit| whole.encloses(area_of(hit)) || kept.contains(hit));
    Ok(Some(hits))
}

/// The cells, with those beyond a joined edge brought back on the other side.
pub(super) fn wrapped(cells: CellSet, grid: Option<&Grid>) -> Result<CellSet> {
    let Some(grid) = reached(grid, &cells, 0) else { return Ok(cells) };
    let on_grid = |cell: Cell| grid.seen_at(cell.x, cell.y).map(|(x, y)| Cell { x, y, ..cell });
    CellSet::from_cells(cells.cells()?.filter_map(on_grid))
}
