//! The flags that say how far to look for what a pattern is.

use lifekit::IdentifyOptions;

use super::engine::EngineArgs;
use super::quantity;

#[derive(Clone, clap::Args)]
pub struct IdentifyArgs {
    /// Look this far for a period, whatever it costs [default: 131072, or less for a pattern that
    /// takes more than some seconds]
    #[arg(long, value_name = "N", value_parser = quantity::count, help_heading = "Engine")]
    max_generations: Option<u64>,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl IdentifyArgs {
    pub fn options(&self) -> IdentifyOptions {
        let mut options = IdentifyOptions::default();
        (options.max_generations, options.engine) = (self.max_generations, self.engine.options());
        options
    }
}
