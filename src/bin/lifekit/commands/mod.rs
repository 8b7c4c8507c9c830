//! The command line, and a module for each command.

mod collide;
mod completions;
mod conversion;
mod convert;
mod diff;
mod find;
mod inspect;
mod list;
mod run;
mod search;
mod solve;
mod split;
mod supply;
mod view;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};

use crate::args::join_crop;
use crate::process::message;

const EXAMPLES: &str = "\
Sources:
  A file or folder, - for standard input, a name from the catalogue (gosper), an apgcode
  (xq4_153), RLE typed in place ('bo$2bo$3o!') or a random soup (soup:64x64).
  Any of them can be placed and turned, as in glider@10,20,r90.

Examples:
  lifekit convert x.rle x.toml
  lifekit convert gosper gosper.gif
  lifekit inspect --period x.rle
  lifekit run acorn -g 5206
  lifekit view gosper
  lifekit diff a.rle b.rle
  lifekit collide glider block
  lifekit solve --box 16x5 --period 3 --move 0,1
  lifekit search --time 1m";

/// Convert, identify, run and view Game of Life patterns
#[derive(Parser)]
#[command(name = "lifekit", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Building the arguments of all commands would take longer than a small run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Write patterns in another format or as pictures, and transform them
    Convert(convert::Args),
    /// Say what patterns are
    Inspect(inspect::Args),
    /// Advance a pattern by some generations, or rewind it
    Run(run::Args),
    /// Watch and edit a pattern in the terminal
    View(view::Args),
    /// Say whether two patterns are the same, and how they differ
    Diff(diff::Args),
    /// Take a pattern apart into patterns of their own
    Split(split::Args),
    /// Say where one pattern is within others, or replace it there
    Find(find::Args),
    /// List every way in which spaceships can hit each other or other objects
    Collide(collide::Args),
    /// Find a parent, still life, oscillator or spaceship to order, or prove that there is none
    Solve(solve::Args),
    /// Count what random soups leave, and look for rare objects
    Search(search::Args),
    /// List the patterns that are known by name
    List(list::Args),
    /// Print a completion script for a shell, or the man page
    Completions(completions::Args),
}

/// Adds a tip to the error for a flag that is really a command, such as `--view`.
fn with_tip(mut error: clap::Error) -> clap::Error {
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if let Some(name) = flag.strip_prefix("--").filter(|name| Command::has_subcommand(name))
        && error.kind() == clap::error::ErrorKind::UnknownArgument
    {
        let own = format!("{name} is a command of its own; see 'lifekit {name} -h'");
        let area =
            (name == "view").then(|| "to draw a part of a pattern, use --area X,Y,W,H".into());
        let tips = [own.into()].into_iter().chain(area).collect();
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
    }
    error
}

pub fn run() -> ExitCode {
    let cli = Cli::try_parse_from(join_crop(std::env::args_os()));
    let result = match cli.unwrap_or_else(|error| with_tip(error).exit()).command {
        Command::Convert(args) => convert::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Run(args) => run::run(args),
        Command::View(args) => view::run(args),
        Command::Diff(args) => return diff::run(args),
        Command::Split(args) => split::run(args),
        Command::Find(args) => return find::run(args),
        Command::Collide(args) => collide::run(args),
        Command::Solve(args) => return solve::run(args),
        Command::Search(args) => search::run(args),
        Command::List(args) => list::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    };
    result.unwrap_or_else(|error| message::conclude(error, ExitCode::FAILURE))
}
