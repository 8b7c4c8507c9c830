//! The symmetries that a solution can be asked to have.

use std::fmt;
use std::str::FromStr;

use super::layer::Place;
use crate::error::{Error, Result};
use crate::geometry::Orientation::{
    self, AntiTranspose, FlipX, FlipY, Identity, Rotate90, Rotate180, Rotate270, Transpose,
};
use crate::geometry::Rect;

/// All the turns and flips that leave a pattern as it is.
pub(super) type Group = &'static [Orientation];

/// A symmetry by Catagolue's name without its centre: `C1` (none), `C2`, `C4`, `D2_+`, `D2_x`, `D4_+`,
/// `D4_x` or `D8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    /// A single mirror can lie in two ways.
    pub(super) groups: &'static [Group],
}

const ALL: [Symmetry; 8] = [
    Symmetry { name: "C1", groups: &[&[Identity]] },
    Symmetry { name: "C2", groups: &[&[Identity, Rotate180]] },
    Symmetry { name: "C4", groups: &[&[Identity, Rotate90, Rotate180, Rotate270]] },
    Symmetry { name: "D2_+", groups: &[&[Identity, FlipX], &[Identity, FlipY]] },
    Symmetry { name: "D2_x", groups: &[&[Identity, Transpose], &[Identity, AntiTranspose]] },
    Symmetry { name: "D4_+", groups: &[&[Identity, FlipX, FlipY, Rotate180]] },
    Symmetry { name: "D4_x", groups: &[&[Identity, Transpose, AntiTranspose, Rotate180]] },
    Symmetry { name: "D8", groups: &[&Orientation::ALL] },
];

impl Default for Symmetry {
    fn default() -> Symmetry {
        ALL[0]
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Symmetry> {
        ALL.into_iter().find(|it| it.name.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let names = ALL.map(|it| it.name).join(", ");
            Error::Invalid(format!("expected a symmetry without its centre, one of {names}"))
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// Whether a group turns rows into columns, and so needs a square.
pub(super) fn needs_square(group: Group) -> bool {
    group.iter().any(|turn| turn.steps().0)
}

/// Where a place goes when an area is turned, and put back with its top left corner where it was.
pub(super) fn turned(turn: Orientation, (x, y): Place, area: Rect) -> Place {
    let ((x, y), after) = (turn.apply(x, y), turn.area(area));
    (x - after.x + area.x, y - after.y + area.y)
}

/// Of the places that a group makes alike, the first in row order.
pub(super) fn first_alike(group: Group, place: Place, area: Rect) -> Place {
    let alike = group.iter().map(|&turn| turned(turn, place, area));
    alike.min_by_key(|&(x, y)| (y, x)).unwrap_or(place)
}
