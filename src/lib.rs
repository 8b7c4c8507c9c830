//! Read, write, identify and evolve Game of Life patterns.
//!
//! A [`Reader`] turns a file of any [`Format`] into [`Pattern`]s, and a [`Writer`] turns them back.
//! A [`Universe`] evolves one, [`identify`] says what it is, and a [`Picture`] draws it. The
//! [`Catalog`] knows the famous ones by name.
//!
//! ```
//! use lifekit::{Pattern, Universe};
//!
//! let glider: Pattern = "bo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(&glider)?;
//! universe.advance(4)?;
//! assert_eq!(universe.cells()?, glider.cells.translated(1, 1)?);
//! # Ok::<(), lifekit::Error>(())
//! ```
//!
//! The default feature `cli` builds the `lifekit` program. As a library, depend on the crate with
//! `default-features = false`.

mod analysis;
mod catalog;
mod engine;
mod error;
mod format;
mod pattern;
mod picture;
mod rule;

pub use analysis::{
    Activity, FalseClaim, Growth, IdentifyOptions, Identity, Kind, Names, Object, RuleRange, Speed,
    Statistics, canonical_orientation, identify, identify_with,
};
pub use catalog::Catalog;
pub use engine::{EngineKind, EngineOptions, Universe};
pub use error::{Error, Limit, Result, SyntaxError, Warning};
pub use format::{Format, Limits, ReadOptions, Reader, Record, WriteOptions, Writer};
pub use pattern::{Cell, CellSet, Claims, Metadata, Orientation, Pattern, Raster, Rect};
pub use picture::{Picture, PictureFormat, PictureOptions, Theme, write_plot};
pub use rule::Rule;

/// Compiles and runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
