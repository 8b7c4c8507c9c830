//! A pattern of which some cells are left open.

use super::layer::{Place, places};
use super::question::check_size;
use crate::error::Result;
use crate::format::UNKNOWN;
use crate::geometry::Rect;
use crate::pattern::{CellSet, Pattern};

/// A pattern of which some cells are left open. [`Sources::template`](crate::source::Sources::template)
/// reads one from RLE or plaintext, where those cells are `?`.
#[derive(Clone, Debug)]
pub struct Template {
    /// The cells that must be alive, and the rule.
    pub known: Pattern,
    /// The cells that may be either. All others must be dead.
    pub unknown: CellSet,
    /// The box that every generation must lie within.
    pub frame: Rect,
}

impl Template {
    /// A pattern's live cells, with every other cell of a frame left open except those in a `kept` area.
    ///
    /// # Errors
    ///
    /// If the frame has more than [`Question::MOST_CELLS`](super::Question::MOST_CELLS).
    pub fn around(known: &Pattern, frame: Rect, kept: Option<Rect>) -> Result<Template> {
        check_size((frame.width, frame.height), 1)?;
        let open = places(frame).filter(|&(x, y)| kept.is_none_or(|kept| !kept.contains(x, y)));
        let unknown = CellSet::from_cells(open)?.difference(&known.cells)?;
        Ok(Template { known: known.clone(), unknown, frame })
    }

    /// Takes apart a pattern that was read with its `?` cells.
    pub(crate) fn of(mut pattern: Pattern) -> Result<Template> {
        let unknown = pattern.cells.map_states(|state| u8::from(state == UNKNOWN))?;
        let frame = pattern.extent();
        pattern.cells =
            pattern.cells.map_states(|state| if state == UNKNOWN { 0 } else { state })?;
        Ok(Template { known: pattern, unknown, frame })
    }

    /// Whether the cell at a place must be alive or dead, if it must be either.
    pub(super) fn fixed(&self, (x, y): Place) -> Option<bool> {
        let is_alive = self.known.cells.get(x, y) != 0;
        (is_alive || self.unknown.get(x, y) == 0).then_some(is_alive)
    }
}
