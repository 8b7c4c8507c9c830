//! `lifekit run`: patterns, some generations on.

mod args;
mod log;
mod rows;
mod saving;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use lifekit::source::{Item, Items};
use lifekit::store::{Destination, OutputFile, Target, Unwritten};
use lifekit::{CellSet, Failure, Pattern, Universe};

pub use args::Args;
use log::Log;
use rows::{CellRows, CsvRows, Rows};

use crate::input;
use crate::output::{Output, records, stdout, thumbnail};
use crate::process::message::{self, Usage};
use crate::process::words::{grouped, safe};
use crate::process::{interrupt, progress};

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.identify.engine.enforce_memory();
    let destination = args.destination()?;
    let sources = args.reading.sources(&args.identify.engine);
    let (source, pick) = (args.source.as_deref(), args.reading.pattern.as_deref());
    let items: Items = match source.filter(|_| args.output.is_some()) {
        Some(source) => sources.open(source),
        None => {
            let mut item = input::one(&sources, source, pick, " (-o runs them all)")?;
            item.warnings.clear();
            Box::new(std::iter::once(Ok(item)))
        }
    };
    // A live stream is not waited for, just to learn whether it has a second pattern.
    let may_look_ahead = source.is_none_or(|source| source != "-") || args.plot.is_some();
    let mut runs =
        Runs { args: &args, destination, csv: CsvRows::default(), out: stdout(), late: None };
    let (mut items, mut status, mut is_first) = (items.peekable(), ExitCode::SUCCESS, true);
    while let Some(item) = items.next() {
        if let (true, Ok(item)) = (std::mem::take(&mut is_first), &item) {
            runs.check(item, may_look_ahead && items.peek().is_none())?;
        }
        match item.map_err(Into::into).and_then(|item| runs.run(item)) {
            Ok(None) => {}
            Ok(Some(interrupted)) => return runs.finish().map(|()| interrupted),
            Err(error) if concerns_one_pattern(&error) && !interrupt::has_come() => {
                message::report(error);
                status = ExitCode::FAILURE;
            }
            Err(error) => return Err(error),
        }
    }
    runs.finish().map(|()| status)
}

fn concerns_one_pattern(error: &anyhow::Error) -> bool {
    error.is::<Failure>() || matches!(error.downcast_ref(), Some(Unwritten::Skipped(_)))
}

/// What the runs of all the patterns share.
struct Runs<'a> {
    args: &'a Args,
    destination: Option<Destination>,
    csv: CsvRows,
    out: Output,
    /// A failure that is told only once the result has been saved.
    late: Option<anyhow::Error>,
}

impl Runs<'_> {
    /// Tries the outputs before the first run, so that it is not made in vain.
    fn check(&self, first: &Item, is_only: bool) -> anyhow::Result<()> {
        let args = self.args;
        if let Some(destination) = &self.destination {
            let is_series = destination.is_folder() && args.every.is_some();
            destination.check((is_only && !is_series).then_some(first))?;
        }
        match &args.plot {
            Some(_) if !is_only => {
                Err(Usage("--plot draws one pattern; pick it with --pattern".into()).into())
            }
            Some((path, _)) => Ok(OutputFile::check(path, &args.store_options())
                .map_err(|error| Failure::new(path.display(), error))?),
            None => Ok(()),
        }
    }

    /// Runs one pattern and writes what comes of it. It gives the exit status if it was interrupted.
    fn run(&mut self, mut item: Item) -> anyhow::Result<Option<ExitCode>> {
        let (args, engine) = (self.args, self.args.identify.engine.options());
        item.warn(message::warning);
        if let backward @ 1.. = args.generations.backward {
            let label = item.label();
            let warnings = item.pattern.rewind(backward, &engine, progress::of_search(&label));
            message::warn_all(&label, &warnings.map_err(|error| item.failure(error))?);
        }
        let mut universe =
            Universe::with_options(&item.pattern, &engine).map_err(|error| item.failure(error))?;
        let schedule = self.destination.as_ref().and_then(|destination| args.series(destination));
        let series = schedule.map(|schedule| (schedule, item.clone()));
        // The universe has the cells now, and they may be many.
        item.pattern.cells = CellSet::default();
        interrupt::catch();
        let mut log = Log::new(args.generations.forward, args.curve(), schedule);
        if let memory @ 1.. = args.film_options().picture.colouring.memory() {
            log.keep_earlier(memory);
        }
        let outcome = self.follow(&mut log, &mut universe, &item);
        let interrupted = interrupt::take();
        if outcome.is_ok() || interrupted.is_some() {
            // The plot is saved first, so that no other failure can cost it.
            let unplotted = saving::save_plot(args, &item, &log).err().map(Into::into);
            self.late = self
                .late
                .take()
                .or(unplotted)
                .or(log.failure.take().filter(|_| interrupted.is_none()));
        }
        if interrupted.is_none() {
            outcome.map_err(|error| item.failure(error))?;
        }
        let frame = item.pattern.frame;
        item.pattern = universe.pattern().map_err(|error| item.failure(error))?;
        item.pattern.frame = frame;
        let earlier = log.earlier.take().unwrap_or_else(|| item.pattern.clone());
        drop(universe);
        if interrupted.is_some() {
            self.save_what_was_reached(&mut item, &earlier, series.is_some())?;
            return Ok(interrupted);
        }

        match (&mut self.destination, series) {
            (Some(destination), Some((schedule, start))) => {
                saving::save_series(args, start, schedule, log.area, destination)?;
            }
            (Some(_), None) if args.streams_cells() => {
                // Nobody may be reading any more, and nothing else is left to save.
                self.late.take().map_or(Ok(()), Err)?;
            }
            (Some(destination), None) => saving::write(args, &mut item, &earlier, destination)?,
            (None, _) if args.every.is_none() && !args.json => write_card(&mut self.out, &item)?,
            (None, _) => {}
        }
        if args.json {
            let summary = item.summary(args.rle).map_err(|error| item.failure(error))?;
            let printed = records::write_json(&mut self.out, &summary);
            self.late = self.late.take().or(printed.err().map(Into::into));
        }
        Ok(None)
    }

    /// Runs to the end, with the rows that `--every` asks for.
    fn follow(
        &mut self,
        log: &mut Log,
        universe: &mut Universe,
        item: &Item,
    ) -> lifekit::Result<()> {
        let args = self.args;
        let is_more_to_save =
            self.destination.is_some() && !args.streams_cells() || args.plot.is_some();
        let mut cells;
        let rows: Option<&mut dyn Rows> = match &mut self.destination {
            Some(film) if args.streams_cells() && film.target() == Target::GIF => None,
            Some(destination) if args.streams_cells() => {
                cells = CellRows::new(args, item, destination);
                Some(&mut cells)
            }
            _ => Some(&mut self.csv),
        };
        log.follow(universe, args.every.zip(rows), is_more_to_save)
    }

    fn save_what_was_reached(
        &mut self,
        item: &mut Item,
        earlier: &Pattern,
        is_series: bool,
    ) -> anyhow::Result<()> {
        let (args, generation) = (self.args, grouped(item.pattern.generation));
        let stopped = format!("interrupted at generation {generation}");
        // A series, an apgcode or a page would mean running the pattern again.
        let destination =
            self.destination.take().filter(|it| !is_series && !it.target().runs_pattern());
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
            Some((path, mut destination)) => {
                saving::write(args, item, earlier, &mut destination)?;
                destination.finish()?;
                message::note(format!("{stopped}, which was written to {}", path.display()));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<()> {
        self.destination.map(Destination::finish).transpose()?;
        self.late.map_or(Ok(()), Err)?;
        Ok(self.out.flush()?)
    }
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
