//! The cells of two patterns laid over each other.

use crate::analysis::run::sets::differences;
use crate::error::Result;
use crate::geometry::{Rect, Shift};
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Pattern};

const MOST_CELLS: u128 = 1 << 27;
const MOST_CELLS_LINED_UP: u128 = 1 << 18;

/// The cells of two patterns, A and B, laid over each other.
///
/// ```
/// use lifekit::Overlay;
///
/// let overlay = Overlay::new(&"3o!".parse()?, &"2o$o!".parse()?, false)?.unwrap();
/// assert_eq!(overlay.counts, [1, 1, 0, 2]);
/// assert_eq!(overlay.cells.get(2, 0), 1);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlay {
    /// State 1 is only in A, 2 only in B, 3 in both but in different states, and 4 the same in
    /// both. Where a pixel shows several cells it takes the lowest state, so a difference shows.
    pub cells: CellSet,
    /// The number of cells in each of those states.
    pub counts: [u128; 4],
    /// How far B was moved to line up with A.
    pub shift: (i64, i64),
    /// The box around the cells that differ, if any do.
    pub differences: Option<Rect>,
}

impl Overlay {
    /// Lays `b` over `a`, unless they have more than 2^27 cells together.
    ///
    /// If it `may_move`, and the place of a pattern does not matter under the rule, a small `b` is
    /// first moved so that more cells agree.
    ///
    /// # Errors
    ///
    /// If the cells are too many to list.
    pub fn new(a: &Pattern, b: &Pattern, may_move: bool) -> Result<Option<Overlay>> {
        let (may_move, a, b) = (may_move && a.rule.is_uniform(), &a.cells, &b.cells);
        let total = a.population().saturating_add(b.population());
        if total > MOST_CELLS {
            return Ok(None);
        }
        let shift = if may_move && total <= MOST_CELLS_LINED_UP { line_up(a, b)? } else { (0, 0) };
        let layers = layers(a, &b.translated(shift.0, shift.1)?)?;
        let mut rows = RowsBuilder::unlimited();
        for (state, layer) in (1..).zip(&layers) {
            layer
                .rows()?
                .strips()
                .iter()
                .try_for_each(|&strip| rows.push(Strip { state, ..strip }))?;
        }
        Ok(Some(Overlay {
            cells: rows.finish()?.into(),
            counts: layers.each_ref().map(CellSet::population),
            shift,
            differences: Rect::around(layers[..3].iter().map(CellSet::bounds)),
        }))
    }
}

/// The cells of each state of an overlay.
fn layers(a: &CellSet, b: &CellSet) -> Result<[CellSet; 4]> {
    let (shared, mut differing) = (a.intersection(b)?, RowsBuilder::unlimited());
    differences(a, b)?.try_for_each(|strip| differing.push(strip))?;
    let differing = differing.finish()?.into();
    let (changed, same) = (shared.intersection(&differing)?, shared.difference(&differing)?);
    Ok([a.difference(b)?, b.difference(a)?, changed, same])
}

/// The move of B that leaves most cells in common: none, or one that joins two like corners. A
/// file without a position starts at its first cell, so one edit can move all the others.
fn line_up(a: &CellSet, b: &CellSet) -> Result<Shift> {
    let Some((ours, theirs)) = a.bounds().zip(b.bounds()) else { return Ok((0, 0)) };
    let across = [ours.x.saturating_sub(theirs.x), ours.right().saturating_sub(theirs.right())];
    let down = [ours.y.saturating_sub(theirs.y), ours.bottom().saturating_sub(theirs.bottom())];
    let shared = |b: &CellSet| layers(a, b).map(|[.., same]| same.population());
    let mut best = ((0, 0), shared(b)?);
    for (dx, dy) in across.into_iter().flat_map(|dx| down.map(|dy| (dx, dy))) {
        let count = b.translated(dx, dy).map_or(Ok(0), |moved| shared(&moved))?;
        if count > best.1 {
            best = ((dx, dy), count);
        }
    }
    Ok(best.0)
}
