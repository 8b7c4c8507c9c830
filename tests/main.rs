//! The integration tests, as one binary.

mod catalogue;
mod inspect;
mod pictures;
mod support;
mod terminal;
mod transforms;
