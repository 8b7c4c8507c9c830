//! The eight ways to turn and flip a pattern.

use std::fmt;

use super::rect::Rect;

/// A rotation or reflection about the origin. Rotations are clockwise on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Orientation {
    /// No change.
    #[default]
    Identity,
    /// A quarter turn.
    Rotate90,
    /// A half turn.
    Rotate180,
    /// Three quarters of a turn.
    Rotate270,
    /// Left and right change places.
    FlipX,
    /// Top and bottom change places.
    FlipY,
    /// A reflection in the diagonal from top left to bottom right.
    Transpose,
    /// A reflection in the diagonal from top right to bottom left.
    AntiTranspose,
}

impl Orientation {
    /// All eight, the identity first.
    pub const ALL: [Orientation; 8] = [
        Orientation::Identity,
        Orientation::Rotate90,
        Orientation::Rotate180,
        Orientation::Rotate270,
        Orientation::FlipX,
        Orientation::FlipY,
        Orientation::Transpose,
        Orientation::AntiTranspose,
    ];

    /// Whether it swaps x and y, then whether it negates x, and y.
    pub(crate) fn steps(self) -> (bool, bool, bool) {
        match self {
            Orientation::Identity => (false, false, false),
            Orientation::Rotate90 => (true, true, false),
            Orientation::Rotate180 => (false, true, true),
            Orientation::Rotate270 => (true, false, true),
            Orientation::FlipX => (false, true, false),
            Orientation::FlipY => (false, false, true),
            Orientation::Transpose => (true, false, false),
            Orientation::AntiTranspose => (true, true, true),
        }
    }

    /// Where it takes the cell at `(x, y)`.
    pub fn apply(self, x: i64, y: i64) -> (i64, i64) {
        let (swap, negate_x, negate_y) = self.steps();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        let negated = |value: i64, negate| if negate { value.saturating_neg() } else { value };
        (negated(x, negate_x), negated(y, negate_y))
    }

    /// The one orientation that does this and then `next`.
    ///
    /// ```
    /// use lifekit::Orientation::{FlipX, Rotate90, Transpose};
    ///
    /// assert_eq!(Rotate90.then(FlipX), Transpose);
    /// ```
    #[must_use]
    pub fn then(self, next: Orientation) -> Orientation {
        // Each of the eight takes the cell (1, 2) to a different place.
        let (x, y) = self.apply(1, 2);
        let does_both = |both: &Orientation| both.apply(1, 2) == next.apply(x, y);
        Orientation::ALL.into_iter().find(does_both).unwrap_or_default()
    }

    /// The one that undoes it.
    pub(crate) fn inverse(self) -> Orientation {
        match self {
            Orientation::Rotate90 => Orientation::Rotate270,
            Orientation::Rotate270 => Orientation::Rotate90,
            other => other,
        }
    }

    /// The same as a clockwise rotation in degrees, and then a flip of `x` or `y`.
    pub(crate) fn rotation_and_flip(self) -> (Option<u16>, Option<char>) {
        match self {
            Orientation::Identity => (None, None),
            Orientation::Rotate90 => (Some(90), None),
            Orientation::Rotate180 => (Some(180), None),
            Orientation::Rotate270 => (Some(270), None),
            Orientation::FlipX => (None, Some('x')),
            Orientation::FlipY => (None, Some('y')),
            Orientation::Transpose => (Some(90), Some('x')),
            Orientation::AntiTranspose => (Some(90), Some('y')),
        }
    }

    /// The width and height that a box of this size has once it is turned.
    pub(crate) fn size<T>(self, width: T, height: T) -> (T, T) {
        if self.steps().0 { (height, width) } else { (width, height) }
    }

    /// Where it takes a rectangle.
    pub fn area(self, area: Rect) -> Rect {
        Rect::spanning(self.apply(area.x, area.y), self.apply(area.right(), area.bottom()))
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Orientation::Identity => "unturned",
            Orientation::Rotate90 => "rotated by 90°",
            Orientation::Rotate180 => "rotated by 180°",
            Orientation::Rotate270 => "rotated by 270°",
            Orientation::FlipX => "flipped left to right",
            Orientation::FlipY => "flipped top to bottom",
            Orientation::Transpose => "rotated by 90° and flipped left to right",
            Orientation::AntiTranspose => "rotated by 90° and flipped top to bottom",
        })
    }
}
