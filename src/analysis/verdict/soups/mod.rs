//! The census of what a small pattern leaves, at a small part of the cost of identifying it.
//!
//! It is the census that [`identify`](super::identify()) gives, as both rest on a proof. Only the
//! order of work differs: this one keeps its shapes from soup to soup, and asks for nothing else.
//!
//! 1. `taker` is handed a soup, and has `follower` run it while watching only its population.
//! 2. When that repeats, the cells are cut into a scene. If every piece repeats and no two will meet,
//!    the soup has settled, and its census is that of the pieces.
//! 3. If the population repeats and no scene proves it, `identify` is asked.
//! 4. A soup that is given up goes to `unsettled`, which counts its quiet part and gets a name for
//!    its growth from `codes`.
//!
//! A result depends only on the pattern: never on what is remembered, nor on the engine's work.

mod codes;
mod follower;
mod taker;
#[cfg(test)]
mod tests;
mod unsettled;

pub(crate) use follower::Remains;
pub(crate) use taker::CensusTaker;
