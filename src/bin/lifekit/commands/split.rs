//! `lifekit split`: each part of a pattern as a pattern of its own.

use std::process::ExitCode;

use super::conversion::{self, ConversionArgs, Reshaping};
use crate::args::EXAMPLES_FIRST;
use crate::args::quantity;

const EXAMPLES: &str = "\
Examples:
  lifekit split stamps.rle parts.toml              the parts that never affect each other
  lifekit split sheet.rle --gap 10 -o parts/       by distance alone, a file for each
  lifekit split stamps.rle -o mine.toml --kind oscillator --unique --annotate
  lifekit split sheet.rle | lifekit inspect --synthesis";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
#[command(override_usage = "lifekit split [OPTIONS] SOURCE [OUTPUT]
       lifekit split [OPTIONS] SOURCE... -o OUTPUT")]
pub struct Args {
    /// Run nothing, and keep cells together if at most N dead cells lie between them
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    gap: Option<u64>,
    #[command(flatten)]
    conversion: ConversionArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    conversion::run(&args.conversion, Reshaping::Split(args.gap), None)
}
