//! `lifekit run`: a pattern, some generations on.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lifekit::{Error, Format, Universe};

use super::destination::{Destination, OutputArgs};
use super::message::{self, Usage, safe};
use super::output::Output;
use super::progress::Progress;
use super::quantity::{self, grouped};
use super::search::{self, SearchArgs};
use super::source::{Item, SourceArgs, Sources};
use super::summary::{self, Summary};
use super::{interrupt, thumbnail};

const EXAMPLES: &str = "\
Examples:
  lifekit run acorn -g 5206                     a summary and a picture; RLE when piped
  lifekit run x.rle -g 2^20 -o later.rle
  lifekit run gosper -g 1e18 --json
  lifekit run soup:256x256 -g 1000 --every 10   the population as CSV";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, - for standard input, a name, an apgcode, RLE or soup:WxH
    #[arg(required_unless_present = "pattern")]
    source: Option<OsString>,
    /// How many generations to advance, as 5206, 1_000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", value_parser = quantity::count)]
    generations: u64,
    /// Write the result to this file, or - for standard output
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Print generation, population, width and height as CSV, every N generations
    #[arg(long, value_name = "N", value_parser = quantity::positive_count, conflicts_with = "json")]
    every: Option<NonZeroU64>,
    /// Print a summary of the result as JSON
    #[arg(long)]
    json: bool,
    /// Put the result's RLE into the JSON
    #[arg(long, requires = "json")]
    rle: bool,
    #[command(flatten)]
    writing: OutputArgs,
    #[command(flatten)]
    reading: SourceArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    /// Where the result goes, if anywhere.
    fn destination(&self) -> Result<Option<Destination>, Usage> {
        let prints_figures = self.json || self.every.is_some();
        let asks_for_text = self.writing.to.is_some() || self.writing.one_line;
        let to_stdout = self.output.as_ref().map_or(asks_for_text, |path| path == Path::new("-"));
        if prints_figures && to_stdout {
            return Err(Usage(
                "--json and --every take standard output, so the pattern needs a file: use -o"
                    .into(),
            ));
        }
        let wanted =
            self.output.is_some() || to_stdout || !prints_figures && !io::stdout().is_terminal();
        let open = || {
            Destination::new(
                self.output.as_deref(),
                &self.writing,
                self.reading.limits(),
                self.source.as_slice(),
            )
        };
        wanted.then(open).transpose()
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let destination = args.destination()?;
    let mut item = Sources::new(&args.reading).one(args.source.as_deref())?;
    let mut universe = Universe::with_options(&item.pattern, &args.search.engine.options())
        .map_err(|error| item.failure(error))?;
    let frame = item.pattern.frame;
    interrupt::catch();
    let outcome = evolve(&mut universe, &args);
    let interrupted = interrupt::take();
    if interrupted.is_none() {
        outcome.map_err(|error| item.failure(error))?;
    }
    item.pattern = universe.pattern().map_err(|error| item.failure(error))?;
    item.pattern.frame = frame;
    drop(universe);
    if let Some(status) = interrupted {
        save_what_was_reached(&item, args.output.as_deref(), destination)?;
        return Ok(status);
    }

    let mut out = Output::stdout();
    let shows_summary = destination.is_none() && args.every.is_none();
    if let Some(mut destination) = destination {
        if destination.format() == Format::Apgcode {
            let identity = args.search.identify(&item)?;
            search::claim_apgcode(&mut item, &identity)?;
        }
        destination.write(&item)?;
        destination.finish()?;
    }
    if args.json {
        summary::write_line(
            &mut out,
            &Summary::new(&item, args.rle).map_err(|error| item.failure(error))?,
        )?;
    } else if shows_summary {
        write_card(&mut out, &item)?;
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn evolve(universe: &mut Universe, args: &Args) -> lifekit::Result<()> {
    let (start, progress) = (universe.generation(), Progress::new());
    let report = |universe: &Universe| {
        let done = (universe.generation() - start) as f64;
        progress.show(Some(done / args.generations as f64), |elapsed| {
            let (generation, population) =
                (grouped(universe.generation()), grouped(universe.population()));
            format!(
                "gen {generation}  pop {population}  {} gen/s",
                grouped((done / elapsed.as_secs_f64()) as u128)
            )
        });
        interrupt::flow()
    };
    let Some(every) = args.every else {
        return universe.advance_with(args.generations, report);
    };
    let mut out = Output::stdout();
    writeln!(out, "generation,population,width,height")?;
    let mut last_shown = std::time::Instant::now();
    loop {
        let bounds = universe.bounds().unwrap_or_default();
        writeln!(
            out,
            "{},{},{},{}",
            universe.generation(),
            universe.population(),
            bounds.width,
            bounds.height
        )?;
        let left = args.generations - (universe.generation() - start);
        if left == 0 {
            return Ok(out.finish()?);
        }
        if last_shown.elapsed().as_millis() >= 100 {
            last_shown = std::time::Instant::now();
            out.show()?;
            if report(universe).is_break() {
                return Err(Error::Cancelled);
            }
        }
        universe.advance_with(left.min(every.get()), report)?;
    }
}

fn save_what_was_reached(
    item: &Item,
    output: Option<&Path>,
    destination: Option<Destination>,
) -> anyhow::Result<()> {
    let stopped = format!("interrupted at generation {}", grouped(item.pattern.generation));
    let real = |path: &Path| path.canonicalize().ok();
    match output.filter(|path| *path != Path::new("-")).zip(destination) {
        None => message::note(stopped),
        Some((path, _))
            if real(path).is_some_and(|path| Some(path) == item.path.as_deref().and_then(real)) =>
        {
            message::note(format!(
                "{stopped}; {} is the input, so it stays as it was",
                path.display()
            ));
        }
        Some((path, mut destination)) => {
            destination.write(item)?;
            destination.finish()?;
            message::note(format!("{stopped}, which was written to {}", path.display()));
        }
    }
    Ok(())
}

fn write_card(out: &mut impl Write, item: &Item) -> io::Result<()> {
    let cells = &item.pattern.cells;
    write!(out, "{} at generation {}: ", safe(&item.name()), grouped(item.pattern.generation))?;
    match cells.bounds() {
        None => return writeln!(out, "no cells are left"),
        Some(bounds) => {
            let size = format!("{} x {}", grouped(bounds.width), grouped(bounds.height));
            writeln!(
                out,
                "population {}, in {size} from ({}, {})\n",
                grouped(cells.population()),
                bounds.x,
                bounds.y
            )?;
        }
    }
    thumbnail::lines(cells).iter().try_for_each(|line| writeln!(out, "  {line}"))
}
