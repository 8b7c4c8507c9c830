//! Finding one pattern within another.
//!
//! A [`Needle`] is a list of `form`s: one for each phase and orientation. `rows` looks for them among
//! strips of cells, and `tree` has it look once at each distinct square of a quadtree. `seams` has it
//! look across the joined edges of a grid.

mod form;
mod needle;
mod rows;
mod seams;
mod tree;

pub use needle::{Match, Needle};
