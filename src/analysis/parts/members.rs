//! Seeing one generation as separate cycles.

use crate::analysis::run::{DEFAULT_BUDGET, Frame};
use crate::analysis::scene::{Piece, Scene, Shapes};
use crate::analysis::verdict::future;
use crate::analysis::verdict::separate::separate;
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::components::cells_of;

/// A scene of `start` that has no active cells and whose pieces pass a test, with `true`. If there
/// is none, it gives the best scene that it has, with `false`.
///
/// The small pieces that repeat by themselves usually pass. But a large or slow cycle is many pieces,
/// of which only some repeat, and those may need each other. Even ships may be a part of it. So it
/// goes on to keep more and more together.
pub(super) fn members(
    shapes: &Shapes,
    start: &Frame,
    passes: impl Fn(&[Piece]) -> Result<bool>,
) -> Result<(Scene, bool)> {
    let mut best = Scene::of(shapes, start)?;
    if best.active.is_empty() && passes(&best.pieces)? {
        return Ok((best, true));
    }
    let scene_of = |pieces| Scene { pieces, active: Vec::new(), time: 0 };
    let ships: Vec<Piece> = best.pieces.iter().filter(|piece| piece.is_ship()).cloned().collect();
    if let Some(others) = cycles(shapes, cells_of(best.active_and(|piece| !piece.is_ship()))?)? {
        best = scene_of([&ships[..], &others].concat());
        if passes(&best.pieces)? {
            return Ok((best, true));
        }
    }
    if !ships.is_empty()
        && let Some(pieces) = cycles(shapes, start.cells.clone())?
        && passes(&pieces)?
    {
        return Ok((scene_of(pieces), true));
    }
    Ok((best, false))
}

/// The independent parts of some cells, if each is a cycle.
fn cycles(shapes: &Shapes, cells: CellSet) -> Result<Option<Vec<Piece>>> {
    let (spans, mut groups) = separate(shapes, &Frame { cells, time: 0 }, None, DEFAULT_BUDGET)?;
    let mut pieces = Vec::new();
    for group in groups.gather(spans) {
        let piece = shapes.piece(group, 0);
        future::of(shapes, &piece.shape, DEFAULT_BUDGET)?;
        if piece.shape.orbit().is_none() {
            return Ok(None);
        }
        pieces.push(piece);
    }
    Ok(Some(pieces))
}
