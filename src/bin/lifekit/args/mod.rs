//! The groups of flags that commands share, and the parsers of their values.

mod engine;
mod identify;
mod output;
mod picture;
pub mod places;
pub mod quantity;
mod selection;
mod source;
pub mod target;
mod transform;

pub use engine::EngineArgs;
pub use identify::IdentifyArgs;
pub use output::OutputArgs;
pub use picture::StillArgs;
pub use selection::{Selection, SelectionArgs, WhereArgs};
pub use source::{SourceArgs, folder};
pub use target::Target;
pub use transform::{TransformArgs, join_crop};
