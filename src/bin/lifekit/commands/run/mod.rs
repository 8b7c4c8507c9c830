//! `lifekit run`: a pattern, some generations on.

mod log;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lifekit::source::Item;
use lifekit::store::{Destination, OutputFile, StoreOptions, Target, Time, is_folder};
use lifekit::{
    CellSet, Failure, Film, FilmOptions, Format, Pattern, PictureFormat, PlotOptions,
    PopulationCurve, Rect, Schedule, Universe, write_plot,
};

use crate::args::{
    EXAMPLES_FIRST, IdentifyArgs, OutputArgs, SourceArgs, picture_format_for, quantity,
};
use crate::input;
use crate::output::{records, stdout, thumbnail};
use crate::process::message::{self, Usage};
use crate::process::words::{grouped, safe};
use crate::process::{interrupt, progress};
use log::Log;

const EXAMPLES: &str = "\
Examples:
  lifekit run acorn -g 5206                     a summary and a picture; RLE when piped
  lifekit run x.rle -g 2^20 -o later.rle
  lifekit run gosper -g 1e18 --json
  lifekit run gliders.rle -g -100               rewound
  lifekit run soup:256x256 -g 1000 --every 10   the population as CSV
  lifekit run acorn -g 5206 --plot acorn.svg    and as a chart
  lifekit run gosper -g 2^30 --plot g.png --log --json
  lifekit run diehard -g 130 -o diehard.gif     a film
  lifekit run gosper -g 90 --every 30 -o frames/ --to png";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// A file, - for standard input, a name, an apgcode, RLE or soup:WxH
    #[arg(required_unless_present = "pattern")]
    source: Option<OsString>,
    /// How many generations to advance, as 5206, 1_000, 1e6 or 2^40. A negative number rewinds a
    /// pattern of separate still lifes, oscillators and spaceships
    #[arg(short, long = "generations", value_name = "N", value_parser = generations, allow_hyphen_values = true)]
    generations: Generations,
    /// Write the result to this file, or - for standard output; a GIF films the whole run
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Print generation, population, width and height as CSV every N generations, and put those
    /// generations into a folder/ or GIF that is the output
    #[arg(long, value_name = "N", value_parser = quantity::positive_count, conflicts_with_all = ["json", "frames"])]
    every: Option<NonZeroU64>,
    /// Draw population against generation, as a .svg or .png
    #[arg(long, value_name = "FILE", value_parser = plot_file)]
    plot: Option<(PathBuf, PictureFormat)>,
    /// Make the plot's axes logarithmic, or only one of them, as in --log=x
    #[arg(long, value_name = "AXES", requires = "plot", num_args = 0..=1, require_equals = true, default_missing_value = "xy")]
    log: Option<Axes>,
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
    identify: IdentifyArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Axes {
    X,
    Y,
    Xy,
}

/// How far to go: only one of the two is not 0.
#[derive(Clone, Copy)]
struct Generations {
    forward: u64,
    backward: u64,
}

fn generations(text: &str) -> Result<Generations, String> {
    Ok(match text.strip_prefix('-') {
        Some(count) => Generations { forward: 0, backward: quantity::count(count)? },
        None => Generations { forward: quantity::count(text)?, backward: 0 },
    })
}

fn plot_file(text: &str) -> Result<(PathBuf, PictureFormat), &'static str> {
    match picture_format_for(Path::new(text)) {
        Some(format @ (PictureFormat::Png | PictureFormat::Svg)) => Ok((text.into(), format)),
        _ => Err("expected a file that ends in .svg or .png"),
    }
}

impl Args {
    /// Where the result goes, if anywhere.
    fn destination(&self) -> Result<Option<Destination>, Usage> {
        let prints_figures = self.json || self.every.is_some();
        let asks_for_text = self.writing.to.is_some() || self.writing.one_line;
        let to_stdout = self.output.as_ref().map_or(asks_for_text, |path| path == Path::new("-"));
        if prints_figures && to_stdout {
            let flag = if self.json { "--json" } else { "--every" };
            return Err(Usage(format!(
                "{flag} takes standard output, so the pattern needs a file: -o FILE"
            )));
        }
        let wanted =
            self.output.is_some() || to_stdout || !prints_figures && !io::stdout().is_terminal();
        let mut saving = self.store_options();
        // The files of a series all show the same box.
        saving.write.frame = self.every.is_some() && self.output.as_deref().is_some_and(is_folder);
        let open = || self.writing.destination(self.output.as_deref(), saving);
        let destination = wanted.then(open).transpose()?;
        self.writing
            .picture
            .check(destination.as_ref().map(Destination::target), self.plot.is_some())?;
        if self.plot.as_ref().is_some_and(|(plot, _)| Some(plot) == self.output.as_ref()) {
            return Err(Usage("--plot and -o need different files".into()));
        }
        Ok(destination)
    }

    /// The generations to write, if that is more than the last: as files, or as a film's frames.
    fn series(&self, destination: &Destination) -> Option<Schedule> {
        let (end, is_gif) = (self.generations.forward, destination.target() == Target::GIF);
        match (self.every, self.writing.picture.frames) {
            (Some(every), _) => {
                (is_gif || destination.is_folder()).then(|| Schedule::every(every, end))
            }
            (None, Some(NonZeroU64::MIN)) => None,
            (None, _) => is_gif.then(|| self.film_options().schedule(end)),
        }
    }

    fn plot_options(&self) -> PlotOptions {
        let mut options = PlotOptions::from(self.film_options().picture.theme);
        options.log_generation = matches!(self.log, Some(Axes::X | Axes::Xy));
        options.log_population = matches!(self.log, Some(Axes::Y | Axes::Xy));
        options
    }

    fn curve(&self) -> Option<PopulationCurve> {
        let curve = match self.plot_options().log_generation {
            true => PopulationCurve::logarithmic,
            false => PopulationCurve::even,
        };
        self.plot.is_some().then(|| curve(self.generations.forward))
    }

    fn store_options(&self) -> StoreOptions {
        let mut options = self.reading.store_options(&self.identify.engine);
        options.force = self.writing.force;
        options
    }

    fn film_options(&self) -> FilmOptions {
        self.writing.picture.film_options(self.reading.limits(), self.identify.engine.options())
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.identify.engine.enforce_memory();
    let destination = args.destination()?;
    let sources = args.reading.sources(&args.identify.engine);
    let mut item =
        input::one(&sources, args.source.as_deref(), args.reading.pattern.as_deref(), "")?;
    if let backward @ 1.. = args.generations.backward {
        if args.every.is_some() || args.plot.is_some() {
            return Err(Usage("--every and --plot need a run forward".into()).into());
        }
        let (engine, label) = (args.identify.engine.options(), item.label());
        let warnings = item
            .pattern
            .rewind(backward, &engine, progress::of_search(&label))
            .map_err(|error| item.failure(error))?;
        message::warn_all(&label, &warnings);
    }
    let mut universe = Universe::with_options(&item.pattern, &args.identify.engine.options())
        .map_err(|error| item.failure(error))?;
    let schedule = destination.as_ref().and_then(|destination| args.series(destination));
    let series = schedule.map(|schedule| (schedule, item.clone()));
    if let Some(destination) = &destination {
        let is_many = destination.is_folder() && args.every.is_some();
        destination.check((!is_many).then_some(&item))?;
    }
    if let Some((path, _)) = &args.plot {
        OutputFile::check(path, &args.store_options())
            .map_err(|error| Failure::new(path.display(), error))?;
    }
    // The universe has the cells now, and they may be many.
    item.pattern.cells = CellSet::default();
    interrupt::catch();
    let mut log = Log::new(args.generations.forward, args.every, args.curve(), schedule);
    if let memory @ 1.. = args.film_options().picture.colouring.memory() {
        log.keep_earlier(memory);
    }
    let outcome = log.follow(&mut universe, destination.is_some() || args.plot.is_some());
    let interrupted = interrupt::take();
    // The plot is saved first, so that no other failure can cost it.
    let plotted = if outcome.is_ok() || interrupted.is_some() {
        save_plot(&args, &item, &log)
    } else {
        Ok(())
    };
    if interrupted.is_none() {
        outcome.map_err(|error| item.failure(error))?;
    }
    let frame = item.pattern.frame;
    item.pattern = universe.pattern().map_err(|error| item.failure(error))?;
    item.pattern.frame = frame;
    let earlier = log.earlier.take().unwrap_or_else(|| item.pattern.clone());
    drop(universe);
    if let Some(status) = interrupted {
        // A series or an apgcode would mean running the pattern again.
        let is_at_hand = |destination: &Destination| {
            series.is_none() && destination.target() != Target::Text(Format::Apgcode)
        };
        save_what_was_reached(&args, &mut item, &earlier, destination.filter(is_at_hand))?;
        plotted?;
        return Ok(status);
    }

    let mut out = stdout();
    let shows_summary = destination.is_none() && args.every.is_none();
    match (destination, series) {
        (Some(destination), Some((schedule, start))) => {
            save_series(&args, start, schedule, log.area, destination)?;
        }
        (Some(destination), None) => save(&args, &mut item, &earlier, destination)?,
        (None, _) => {}
    }
    plotted?;
    log.failure.map_or(Ok(()), Err)?;
    if args.json {
        records::write_json(
            &mut out,
            &item.summary(args.rle).map_err(|error| item.failure(error))?,
        )?;
    } else if shows_summary {
        write_card(&mut out, &item)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a pattern that has evolved from `earlier`.
fn write(
    args: &Args,
    item: &mut Item,
    earlier: &Pattern,
    destination: &mut Destination,
) -> anyhow::Result<()> {
    if destination.target() == Target::Text(Format::Apgcode) {
        let identity = input::identify(item, &args.identify.options())?;
        input::claim_apgcode(item, &identity)?;
    }
    Ok(destination.write_with(item, Time::Since(earlier))?)
}

fn save(
    args: &Args,
    item: &mut Item,
    earlier: &Pattern,
    mut destination: Destination,
) -> anyhow::Result<()> {
    write(args, item, earlier, &mut destination)?;
    Ok(destination.finish().map(drop)?)
}

/// Runs the pattern again, now that the box of all its generations is known.
fn save_series(
    args: &Args,
    mut start: Item,
    schedule: Schedule,
    area: Option<Rect>,
    mut destination: Destination,
) -> anyhow::Result<()> {
    start.pattern.frame = start.pattern.frame.filter(|_| args.writing.frame);
    let options = args.film_options();
    if !destination.is_folder() || args.every.is_none() {
        let film = Film::of_run(&start.pattern, schedule, area, &options, progress::of_frames());
        let film = film.map_err(|error| start.failure(error))?;
        destination.write_with(&start, Time::Film(&film, &mut progress::of_frames()))?;
        return Ok(destination.finish().map(drop)?);
    }
    let memory = options.picture.colouring.memory();
    let last = start.pattern.generation + args.generations.forward;
    let patterns =
        schedule.replay(&start.pattern, &options.engine, Universe::pattern, progress::of_frames());
    let mut earlier = VecDeque::from([start.pattern.clone()]);
    for pattern in patterns.map_err(|error| start.failure(error))? {
        let mut pattern = pattern.map_err(|error| start.failure(error))?;
        pattern.frame = Rect::around([area, start.pattern.frame]);
        while earlier.get(1).is_some_and(|next| pattern.generation - next.generation >= memory) {
            earlier.pop_front();
        }
        earlier.extend((memory > 0).then(|| pattern.clone()));
        let mut item = start.generation(pattern, last);
        write(args, &mut item, &earlier[0], &mut destination)?;
    }
    Ok(destination.finish().map(drop)?)
}

fn save_plot(args: &Args, item: &Item, log: &Log) -> Result<(), Failure> {
    let Some(((path, format), curve)) = args.plot.as_ref().zip(log.curve.as_ref()) else {
        return Ok(());
    };
    let generation = |&(time, population)| (item.pattern.generation + time, population);
    let points: Vec<_> = curve.points().iter().map(generation).collect();
    let write = || {
        let mut output = OutputFile::create(path, &args.store_options())?;
        write_plot(&mut output, *format, &safe(&item.name()), &points, args.plot_options())?;
        output.finish()
    };
    write().map_err(|error| Failure::new(path.display(), error))
}

fn save_what_was_reached(
    args: &Args,
    item: &mut Item,
    earlier: &Pattern,
    destination: Option<Destination>,
) -> anyhow::Result<()> {
    let stopped = format!("interrupted at generation {}", grouped(item.pattern.generation));
    match args.output.as_deref().filter(|path| *path != Path::new("-")).zip(destination) {
        None => message::note(stopped),
        Some((path, destination))
            if destination
                .file_for(item)
                .is_some_and(|file| args.store_options().sources.contains(&file)) =>
        {
            message::note(format!(
                "{stopped}; {} is the input, so it stays as it was",
                path.display()
            ));
        }
        Some((path, destination)) => {
            save(args, item, earlier, destination)?;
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
