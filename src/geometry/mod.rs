//! Places on the plane: rectangles, the range of coordinates, directions, and the ways to turn and flip.

mod direction;
mod orientation;
mod rect;

pub use direction::Direction;
pub use orientation::Orientation;
pub use rect::Rect;
pub(crate) use rect::{REACH, Shift, coordinate};
