//! `lifekit collide`: every way in which some objects can hit each other.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use lifekit::collide::{CollideOptions, Outcome, Outcomes};
use lifekit::{Format, WriteOptions, Writer};

use super::conversion::{self, ConversionArgs, Reshaping};
use crate::args::{EXAMPLES_FIRST, quantity};
use crate::output::stdout;
use crate::output::table::{self, Column};
use crate::process::words::{counted, grouped};

const EXAMPLES: &str = "\
Examples:
  lifekit collide glider glider                    a table of what they can make
  lifekit collide glider block -o sheet.png        a picture of each collision
  lifekit collide glider lwss -o all.toml --annotate
  lifekit collide glider glider glider --where known_as=pentadecathlon -o found.rle
  lifekit collide glider glider | lifekit inspect --synthesis";

const COLUMNS: [Column; 3] =
    [Column::number("count"), Column::text("outcome"), Column::text("for example")];
/// Unless the table is asked for, a terminal gets only so many of its rows.
const MOST_ROWS: usize = 40;
const WIDEST_OUTCOME: usize = 44;

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
#[command(override_usage = "lifekit collide [OPTIONS] A B [C]... [-o OUTPUT]")]
#[command(mut_arg("paths", |arg| arg.help(
    "Still lifes, oscillators or spaceships. The first two start the reaction, and the others join it"
)))]
pub struct Args {
    /// A third or later pattern must join within N generations after the first two have met
    #[arg(long, value_name = "N", default_value = "16", value_parser = within)]
    within: u64,
    /// Print the whole table of outcomes, also to a pipe
    #[arg(long, conflicts_with_all = ["output", "to", "one_line"])]
    outcomes: bool,
    #[command(flatten)]
    conversion: ConversionArgs,
}

fn within(text: &str) -> Result<u64, String> {
    quantity::count(text).and_then(|count| match count {
        ..=CollideOptions::LONGEST_WAIT => Ok(count),
        _ => Err(format!("expected at most {}", CollideOptions::LONGEST_WAIT)),
    })
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let reshaping = Reshaping::Collide { within: args.within };
    let is_watched = io::stdout().is_terminal() && !args.conversion.asks_for_patterns();
    if !args.outcomes && !is_watched {
        return conversion::run(&args.conversion, reshaping, None);
    }
    let mut outcomes = Outcomes::default();
    let status = conversion::run(&args.conversion, reshaping, Some(&mut outcomes))?;
    let mut out = stdout();
    write_table(&mut out, &outcomes.into_sorted(), args.outcomes)?;
    out.flush()?;
    Ok(status)
}

fn write_table(out: &mut impl Write, outcomes: &[Outcome], is_whole: bool) -> anyhow::Result<()> {
    let collisions = counted(outcomes.iter().map(|it| u128::from(it.count)).sum(), "collision");
    writeln!(out, "{collisions} with {}", counted(outcomes.len() as u128, "outcome"))?;
    let (shown, hidden) =
        outcomes.split_at(outcomes.len().min(if is_whole { usize::MAX } else { MOST_ROWS }));
    let (mut rows, mut options) = (Vec::new(), WriteOptions::default());
    options.one_line = true;
    for Outcome { name, count, example, .. } in shown {
        let mut rle = Vec::new();
        Writer::new(&mut rle, Format::Rle, &options).write(example)?;
        let name = table::clipped(name.clone(), if is_whole { usize::MAX } else { WIDEST_OUTCOME });
        rows.push(vec![grouped(count), name, String::from_utf8_lossy(&rle).trim_end().to_owned()]);
    }
    if !rows.is_empty() {
        writeln!(out)?;
        table::write(out, &COLUMNS, &rows, None)?;
    }
    if !hidden.is_empty() {
        writeln!(out, "\n{} more are rarer; --outcomes lists them all", grouped(hidden.len()))?;
    }
    Ok(())
}
