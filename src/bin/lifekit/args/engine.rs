//! The flags that choose and limit an engine.

use std::num::NonZeroUsize;

use clap::ValueEnum;
use lifekit::{EngineKind, EngineOptions};

use super::quantity;
use crate::process::{interrupt, memory};

#[derive(Clone, Copy, Default, ValueEnum)]
enum Engine {
    #[default]
    Auto,
    Sparse,
    Tiles,
    Hashlife,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// The algorithm; all give the same result
    #[arg(long, value_enum, default_value = "auto")]
    engine: Engine,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The most memory to use, such as 2G [default: half of the machine's, for the engines]
    #[arg(long, value_name = "SIZE", value_parser = quantity::size)]
    max_memory: Option<u64>,
}

impl EngineArgs {
    /// Holds the whole process to `--max-memory` from now on.
    pub fn enforce_memory(&self) {
        memory::enforce(self.max_memory);
    }

    pub fn options(&self) -> EngineOptions {
        let mut options = EngineOptions::default();
        options.engine = match self.engine {
            Engine::Auto => EngineKind::Auto,
            Engine::Sparse => EngineKind::Sparse,
            Engine::Tiles => EngineKind::Tiles,
            Engine::Hashlife => EngineKind::HashLife,
        };
        (options.threads, options.max_memory) = (self.threads, self.max_memory);
        options.cancel = interrupt::cancel();
        options
    }
}
