//! `lifekit convert`: patterns from one format into another, perhaps changed on the way.

use std::process::ExitCode;

use super::conversion::{self, ConversionArgs, Reshaping};
use crate::args::EXAMPLES_FIRST;

const EXAMPLES: &str = "\
Examples:
  lifekit convert x.rle x.toml                     the extension picks the format
  lifekit convert gosper --to cells                to standard output
  lifekit convert collection/ -o all.toml          many files into one library
  lifekit convert all.toml -o out/ --to mc         a library into a folder
  lifekit convert pulsar pulsar.png --grid         a picture; also .svg
  lifekit convert gosper gosper.gif --theme dark   one period, as a loop
  lifekit convert gosper gosper.html               a page that plays it in a browser
  lifekit convert screenshot.png x.rle             the cells of a picture
  lifekit convert collection/ -o sheet.png         a contact sheet
  lifekit convert x.rle --rotate 90 --translate 10,-4
  lifekit convert glider block@8,9 --merge         a collision
  lifekit convert gosper 'eater 1@28..36,16..20,any' --merge --kind oscillator
  lifekit convert collection/ -o all.toml --unique --annotate
  my-search | lifekit convert - --kind spaceship --unique --to apgcode";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
#[command(override_usage = "lifekit convert [OPTIONS] SOURCE [OUTPUT]
       lifekit convert [OPTIONS] SOURCE... -o OUTPUT
       lifekit convert [OPTIONS] SOURCE[@X,Y[,STEP]...]... --merge [-o OUTPUT]")]
pub struct Args {
    /// Make one pattern of all those in the sources; SOURCE@X,Y puts its top left corner there.
    /// A STEP is r90, r180, r270, fx, fy, or gN to run it N generations. Ranges such as 0..9, and the
    /// step any for each orientation, give a pattern for each combination
    #[arg(long, conflicts_with_all = ["pattern", "count"])]
    merge: bool,
    #[command(flatten)]
    conversion: ConversionArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    conversion::run(
        &args.conversion,
        if args.merge { Reshaping::Merge } else { Reshaping::None },
        None,
    )
}
