//! The flags of `lifekit run`, and what they ask for.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use lifekit::store::{Destination, StoreOptions, Target, is_folder};
use lifekit::{FilmOptions, PictureFormat, PlotOptions, PopulationCurve, Schedule};

use crate::args::{
    EXAMPLES_FIRST, IdentifyArgs, OutputArgs, SourceArgs, picture_format_for, quantity,
};
use crate::process::message::Usage;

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
  lifekit run all.toml -g 100 -o later.toml     every pattern of a library
  lifekit run acorn -g 99 --every 1 -o - --to json   each generation, for another program
  lifekit run gosper -g 90 --every 30 -o frames/ --to png";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// A file, - for standard input, a name, an apgcode, RLE or soup:WxH
    #[arg(required_unless_present = "pattern")]
    pub source: Option<OsString>,
    /// How many generations to advance, as 5206, 1_000, 1e6 or 2^40. A negative number rewinds a
    /// pattern of separate still lifes, oscillators and spaceships
    #[arg(short, long = "generations", value_name = "N", value_parser = generations, allow_hyphen_values = true)]
    pub generations: Generations,
    /// Run every pattern of the source, and write the results to this file, folder/, or - for
    /// standard output; a GIF films the whole run
    #[arg(short, long)]
    pub output: Option<PathBuf>,
    /// Print generation, population, width and height as CSV every N generations, and put those
    /// generations into a folder/ or GIF that is the output. With -o -, print their cells instead
    #[arg(long, value_name = "N", value_parser = quantity::positive_count, conflicts_with_all = ["json", "frames"])]
    pub every: Option<NonZeroU64>,
    /// Draw population against generation, as a .svg or .png
    #[arg(long, value_name = "FILE", value_parser = plot_file)]
    pub plot: Option<(PathBuf, PictureFormat)>,
    /// Make the plot's axes logarithmic, or only one of them, as in --log=x
    #[arg(long, value_name = "AXES", requires = "plot", num_args = 0..=1, require_equals = true, default_missing_value = "xy")]
    log: Option<Axes>,
    /// Print a summary of the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Put the result's RLE into the JSON
    #[arg(long, requires = "json")]
    pub rle: bool,
    #[command(flatten)]
    pub writing: OutputArgs,
    #[command(flatten)]
    pub reading: SourceArgs,
    #[command(flatten)]
    pub identify: IdentifyArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Axes {
    X,
    Y,
    Xy,
}

/// How far to go: only one of the two is not 0.
#[derive(Clone, Copy)]
pub struct Generations {
    pub forward: u64,
    pub backward: u64,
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
    /// Whether a flag sends the patterns to standard output.
    fn prints_patterns(&self) -> bool {
        let asks_for_text = self.writing.to.is_some() || self.writing.one_line;
        self.output.as_ref().map_or(asks_for_text, |path| path == Path::new("-"))
    }

    /// Whether each generation of `--every` goes to standard output as cells, and not as figures.
    pub fn streams_cells(&self) -> bool {
        self.every.is_some() && self.prints_patterns()
    }

    /// Where the result goes, if anywhere.
    pub fn destination(&self) -> Result<Option<Destination>, Usage> {
        if self.json && self.prints_patterns() {
            return Err(Usage(
                "--json takes standard output, so the pattern needs a file: -o FILE".into(),
            ));
        } else if self.generations.backward > 0 && (self.every.is_some() || self.plot.is_some()) {
            return Err(Usage("--every and --plot need a run forward".into()));
        }
        let prints_figures = self.json || self.every.is_some();
        let wanted = self.output.is_some()
            || self.prints_patterns()
            || !prints_figures && !io::stdout().is_terminal();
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
    pub fn series(&self, destination: &Destination) -> Option<Schedule> {
        let (end, is_gif) = (self.generations.forward, destination.target() == Target::GIF);
        match (self.every, self.writing.picture.frames) {
            (Some(every), _) => {
                (is_gif || destination.is_folder()).then(|| Schedule::every(every, end))
            }
            (None, Some(NonZeroU64::MIN)) => None,
            (None, _) => is_gif.then(|| self.film_options().schedule(end)),
        }
    }

    pub fn plot_options(&self) -> PlotOptions {
        let mut options = PlotOptions::from(self.film_options().picture.theme);
        options.log_generation = matches!(self.log, Some(Axes::X | Axes::Xy));
        options.log_population = matches!(self.log, Some(Axes::Y | Axes::Xy));
        options
    }

    pub fn curve(&self) -> Option<PopulationCurve> {
        let curve = match self.plot_options().log_generation {
            true => PopulationCurve::logarithmic,
            false => PopulationCurve::even,
        };
        self.plot.is_some().then(|| curve(self.generations.forward))
    }

    pub fn store_options(&self) -> StoreOptions {
        let mut options = self.reading.store_options(&self.identify.engine);
        options.force = self.writing.force;
        options
    }

    pub fn film_options(&self) -> FilmOptions {
        self.writing.picture.film_options(self.reading.limits(), self.identify.engine.options())
    }
}
