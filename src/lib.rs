//! Read, write, identify and evolve Game of Life patterns.
//!
//! A [`Reader`] turns a file of any [`Format`] into [`Pattern`]s, and a [`Writer`] turns them back.
//! [`source`] opens whatever the program takes as a source, and [`store`] saves without losing anything.
//! A [`Universe`] evolves one, [`identify`] says what it is, a [`Picture`] draws it and a [`Page`] plays it. The
//! [`Catalog`] knows the famous ones by name. [`Pattern::transform`], [`compare`] and
//! [`identify_all`] turn, compare and sift them, and [`report`] has the records behind JSON and CSV.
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
mod cancel;
mod catalog;
pub mod collide;
mod decode;
mod engine;
mod error;
mod format;
mod geometry;
mod opened;
mod output_limit;
mod page;
mod pattern;
mod picture;
mod pipeline;
pub mod report;
mod rule;
pub mod solve;
mod soup;
pub mod source;
pub mod store;
mod theme;
mod writer;

pub use analysis::signals;
pub use analysis::{
    Activity, BatchEvent, Caveat, CompareOptions, Comparison, Cutoff, Duplicates, FalseClaim,
    Group, Growth, Gun, GunStream, IdentifyOptions, Identity, Kind, Match, Names, Needle, Object,
    ObjectId, Obstacle, Overlay, Peak, Relation, RuleRange, Sieve, Speed, Statistics, Synthesis,
    Unique, compare, identify, identify_all, identify_with,
};
pub use cancel::Cancel;
pub use catalog::Catalog;
pub use engine::{EngineKind, EngineOptions, PopulationCurve, Schedule, Universe};
pub use error::{Error, Failure, Limit, OnWarning, Result, SyntaxError, Warning};
pub use format::{Archive, Format, Limits, ReadOptions, Reader, Record, WriteOptions};
pub use geometry::{Direction, Orientation, Rect};
pub use opened::OpenedFiles;
pub use page::Page;
pub use pattern::{Cell, CellSet, Claims, Merge, Metadata, Pattern, Raster, Transform};
pub use picture::{
    AgeTracker, Colouring, ContactSheet, Film, FilmOptions, Palette, Picture, PictureFormat,
    PictureOptions, PlotOptions, Shade, Shades, write_plot,
};
pub use rule::{Family, Grid, Rule, Topology};
pub use soup::{
    Census, CensusEntry, Ecosystem, Lifespan, RareFinds, SoupRange, SoupSearch, SoupSymmetry,
    Tally, Total,
};
pub use theme::Theme;
pub use writer::Writer;

/// Compiles and runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
