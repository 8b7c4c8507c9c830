//! The groups of flags that commands share, and the parsers of their values.

mod engine;
mod identify;
mod output;
mod picture;
pub mod places;
pub mod quantity;
mod selection;
mod source;
mod transform;

pub use engine::EngineArgs;
pub use identify::IdentifyArgs;
pub use output::{OutputArgs, picture_format_for, store_options};
pub use picture::{ColouringName, StillArgs};
pub use selection::{SelectionArgs, WhereArgs};
pub use source::{SourceArgs, density, folder, for_lookups};
pub use transform::{TransformArgs, join_crop};

/// The layout of a command's help, which leads with what most people need.
pub const EXAMPLES_FIRST: &str = "{about}\n\n{usage-heading} {usage}{after-help}\n\n{all-args}";
