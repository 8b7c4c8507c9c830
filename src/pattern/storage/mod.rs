//! The two forms in which a [`CellSet`](super::CellSet) holds its cells.

mod index;
pub(crate) mod rows;
pub(crate) mod tree;
