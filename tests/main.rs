//! The integration tests, as one binary.

mod catalogue;
mod inspect;
mod support;
mod terminal;
