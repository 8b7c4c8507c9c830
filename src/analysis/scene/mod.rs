//! Many things at once: what each is, where it goes, and which of them meet.
//!
//! 1. [`Scene`] cuts the cells of one generation into pieces.
//! 2. [`Shapes`] knows what each piece does when it is alone. It works that out once for each shape.
//! 3. A piece that repeats has a [`Course`]: an [`Octagon`] around it that moves at a steady pace.
//! 4. [`encounters`] finds the courses that come near each other.
//!
//! Pieces whose courses never come near cannot affect each other. For those that do, [`Lineage`]
//! follows the cells to see whether they really do.
//!
//! `census` counts the objects of a cycle. Under a rule with a table of nine cells, `by_table` tells
//! them apart by that table, as Catagolue does. Under any other rule, [`Lineage`] does.

mod by_table;
pub(super) mod census;
mod course;
mod encounters;
mod lane;
mod lineage;
mod octagon;
mod pieces;
mod shapes;

pub(crate) use course::{Content, Course, ENDLESS, Stream};
pub(super) use encounters::{Encounter, each_encounter, encounters, passing_times};
pub use lane::Lane;
pub(super) use lineage::{Labelled, Lineage};
pub(super) use octagon::Octagon;
pub(super) use pieces::{Scene, WORK_A_SPAN};
pub(crate) use shapes::{Future, Piece, Shape, Shapes};
