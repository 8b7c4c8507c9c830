//! Running cells for an analysis.
//!
//! A public call makes one [`Context`], and everything below it is handed that. A [`Runner`] is a
//! context with a rule.

pub(crate) mod arithmetic;
mod context;
mod runner;
pub(crate) mod sets;
pub(super) mod settling;

pub(crate) use context::Context;
pub(super) use context::{DEFAULT_BUDGET, UNLIMITED};
pub(crate) use runner::{Frame, Run, Runner};
