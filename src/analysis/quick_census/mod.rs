//! The census of what a small pattern leaves, at a small part of the cost of identifying it.
//!
//! It is the census that [`identify`](super::identify()) gives, as both rest on a proof. Only the
//! order of work differs: this one knows the common objects already, and asks for nothing else.
//!
//! ```text
//! taker --> follower --the population repeats--> ash --> shapes, which remembers each one
//!   |           '------no period is found------> identify
//!   '-----> unsettled, for what goes on growing --> follower for each patch --> codes
//! ```
//!
//! A result depends only on the pattern: never on what is remembered, nor on the engine's work.

mod ash;
mod codes;
mod follower;
mod shapes;
mod taker;
#[cfg(test)]
mod tests;
mod unsettled;

pub(crate) use follower::Remains;
pub(crate) use taker::CensusTaker;
