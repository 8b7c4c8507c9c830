//! The flags of `lifekit search`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use lifekit::{Rule, SoupSymmetry};

use crate::args::{EXAMPLES_FIRST, folder, quantity};

const EXAMPLES: &str = "\
Examples:
  lifekit search --time 1m                           a minute of Life soups
  lifekit search -o census.json                      until Ctrl-C; the same command goes on
  lifekit search --rule HighLife --symmetry D8_1 --count 1e5
  lifekit search --merge a.json b.json -o all.json
  lifekit view hashsoup:C1:k_abc123                  one soup, by its symmetry and id
  lifekit convert census.json -o finds.toml          the objects of a census";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// The rule, such as B36/S23 or HighLife [default: B3/S23]
    #[arg(short, long)]
    pub rule: Option<Rule>,
    /// One of Catagolue's 20 layouts of a soup, such as C1, D2_+1, D8_1 or 8x32 [default: C1]
    #[arg(long)]
    pub symmetry: Option<SoupSymmetry>,
    /// What the id of every soup starts with [default: random]
    #[arg(long, value_name = "TEXT")]
    pub root: Option<String>,
    /// The number of the first soup [default: 0, or where the census file stops]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub start: Option<u64>,
    /// Stop after this many soups [default: at Ctrl-C]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub count: Option<u64>,
    /// Stop after this long, such as 90s, 10m or 7d
    #[arg(long, value_parser = quantity::duration, conflicts_with = "count")]
    pub time: Option<Duration>,
    /// Save the census here, every minute and at the end. If the file exists, go on from it
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the census as JSON instead of a table
    #[arg(long)]
    pub json: bool,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Add up these census files instead of searching; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["rule", "symmetry", "root", "start", "count", "time"])]
    pub merge: Vec<PathBuf>,
    /// Look for rule files in this folder, then in those of LIFEKIT_RULES
    #[arg(long, value_name = "DIR", value_parser = folder)]
    pub rules: Vec<PathBuf>,
    /// Look names up in this library or folder first, then in those of LIFEKIT_PATH
    #[arg(long, value_name = "PATH")]
    pub library: Vec<PathBuf>,
}
