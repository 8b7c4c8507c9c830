//! `lifekit view`.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use lifekit::source::Sources;
use lifekit::store::OutputFile;
use lifekit::{Catalog, Colouring, Failure, Format, Pattern, Rule, Theme};

use crate::args::{ColouringName, EXAMPLES_FIRST, EngineArgs, SourceArgs, quantity, store_options};
use crate::input;
use crate::process::interrupt;
use crate::process::message::{self, Usage};
use crate::viewer::{self, Depth, Entry, Look, Settings, Setup, Start, Style};

const EXAMPLES: &str = "\
Keys:
  space pauses, arrows pan, z and Z zoom, e edits, q quits, and ? shows them all.

Examples:
  lifekit view                        an ecosystem that fills the window
  lifekit view gosper --colour age
  lifekit view collection/            choose from a list with previews
  lifekit view --edit mine.rle        draw, and save with Ctrl-S
  lifekit view soup:200x200 --wrap --style braille -f 30
  lifekit run acorn -g 1000 | lifekit view -";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum StyleName {
    /// Two square cells a character
    Half,
    /// Two coloured blanks a cell
    Block,
    /// An O for a live cell, and a dot for a dead one
    Ascii,
    /// Eight cells a character
    Braille,
    /// A 0 for a live cell, on a blank background, with no colours
    Plain,
    /// Plain frames one after another, with no escape codes and no keys
    Stream,
}

#[derive(Clone, Copy, ValueEnum)]
enum ThemeName {
    Dark,
    Light,
}

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// What to show [default: an ecosystem, a new one each time unless --seed is given]
    source: Option<OsString>,
    /// Start in the editor, on a blank plane if there is no source or it is a new file
    #[arg(short, long)]
    edit: bool,
    /// End after this many generations, and leave the last picture on the screen
    #[arg(short, long, value_name = "N", value_parser = quantity::count)]
    generations: Option<u64>,
    /// Frames a second, from 1 to 60
    #[arg(short, long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=60))]
    fps: u32,
    /// How to draw cells [default: half, or stream if the output is no terminal]
    #[arg(long, value_enum)]
    style: Option<StyleName>,
    /// Colour cells by their state or their age, or give them fading trails
    #[arg(long, alias = "color", value_enum, value_name = "BY", default_value = "state")]
    colour: ColouringName,
    /// The colours
    #[arg(long, value_enum, default_value = "dark")]
    theme: ThemeName,
    /// Run on a torus the size of the window
    #[arg(long, overrides_with = "no_wrap")]
    wrap: bool,
    /// Run on the unbounded plane
    #[arg(long)]
    no_wrap: bool,
    /// The file that Ctrl-S saves to
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    /// The pattern file that is to be edited, if it does not exist yet. The catalogue's names may
    /// have an extension too.
    fn new_file(&self) -> Option<&Path> {
        let path = Path::new(
            self.source.as_ref().filter(|_| self.edit && self.sources.pattern.is_none())?,
        );
        let is_missing =
            path.symlink_metadata().is_err_and(|it| it.kind() == io::ErrorKind::NotFound);
        let is_name = || Catalog::builtin().find(&path.to_string_lossy()).is_ok();
        (is_missing && Format::from_path(path).is_some() && !is_name()).then_some(path)
    }

    fn runnable_rule(&self) -> lifekit::Result<Rule> {
        let rule = self.sources.sources(&self.engine).rule().cloned().unwrap_or_default();
        rule.check_runnable().map(|()| rule)
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let is_live = io::stdout().is_terminal() && !is_dumb && args.style != Some(StyleName::Stream);
    if !is_live && (args.edit || args.output.is_some()) {
        let flag = if args.edit { "--edit" } else { "--output" };
        return Err(Usage(format!("{flag} needs a terminal, and a style other than stream")).into());
    }
    let output = args.output.as_deref().or(args.new_file());
    if let Some(path) = output.filter(|path| !path.is_dir()) {
        interrupt::never_catch();
        viewer::format_for(path).map_err(|error| Usage(error.to_string()))?;
        OutputFile::check(path, &store_options())
            .map_err(|error| Failure::new(path.display(), error))?;
    }
    let sources = args.sources.sources(&args.engine);
    let user_patterns = if is_live { sources.libraries()? } else { &[] };
    let start = start(&args, &sources, is_live)?;
    let theme = match args.theme {
        ThemeName::Dark => Theme::Dark,
        ThemeName::Light => Theme::Light,
    };
    let setup = Setup {
        is_own_output: output.is_some_and(|path| holds_only_the_source(path, &start)),
        start,
        user_patterns: user_patterns.iter().cloned().map(Entry::from).collect(),
        edit: args.edit,
        style: match args.style {
            Some(StyleName::Half) => Style::Half,
            Some(StyleName::Block) => Style::Block,
            Some(StyleName::Braille) => Style::Braille,
            Some(StyleName::Plain) => Style::Plain,
            None if is_live => Style::Half,
            Some(StyleName::Ascii | StyleName::Stream) | None => Style::Ascii,
        },
        look: Look { depth: depth(is_live), theme },
        colouring: Colouring::from(args.colour),
        // A soup's seed is part of its name, so it is kept short.
        seed: args.sources.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000),
        fps: args.fps,
        output: output.map(Path::to_owned),
        unattended: !is_live || args.generations.is_some(),
    };
    // What is opened later does not get the flags that were about the first source.
    let mut later = args.sources.options(&args.engine);
    (later.pick, later.count, later.read.rule, later.read.format) = Default::default();
    let settings = Settings {
        engine: args.engine.options(),
        sources: later,
        wrap: (args.wrap || args.no_wrap).then_some(args.wrap),
        generations: args.generations,
    };
    // In the terminal only the engine is held to the limit, as ending would lose unsaved edits.
    if is_live {
        viewer::run(setup, settings)
    } else {
        args.engine.enforce_memory();
        viewer::print_frames(setup, settings).map(|()| ExitCode::SUCCESS)
    }
}

fn depth(is_live: bool) -> Depth {
    match std::env::var("COLORTERM").as_deref() {
        _ if !is_live || !message::wants_colour(&io::stdout()) => Depth::None,
        Ok("truecolor" | "24bit") => Depth::True,
        _ => Depth::Indexed,
    }
}

fn holds_only_the_source(output: &Path, start: &Start) -> bool {
    let Start::Watch(entry) = start else { return false };
    let is_output = |file: &PathBuf| same_file::is_same_file(file, output).unwrap_or(false);
    entry.is_whole_file && entry.file.as_ref().is_some_and(is_output)
}

fn start(args: &Args, sources: &Sources, is_live: bool) -> Result<Start> {
    match (&args.source, &args.sources.pattern) {
        _ if args.new_file().is_some() => blank(args),
        (None, None) if args.edit => blank(args),
        (None, None) => Ok(Start::Ecosystem(args.runnable_rule()?)),
        (Some(source), None) if is_live => {
            Ok(match <[Entry; 1]>::try_from(Entry::all_in(sources, source)?) {
                Ok([entry]) => Start::Watch(entry.into()),
                Err(entries) => Start::Choose(entries),
            })
        }
        (source, pick) => {
            let mut item = input::one(sources, source.as_deref(), pick.as_deref(), "")?;
            // They have gone to standard error, which only the alternate screen hides.
            item.warnings.retain(|_| is_live);
            Ok(Start::Watch(Box::new(item.into())))
        }
    }
}

fn blank(args: &Args) -> Result<Start> {
    let mut blank = Pattern::default();
    blank.rule = args.runnable_rule()?;
    blank.metadata.name =
        args.new_file().and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into_owned());
    Ok(Start::Watch(Box::new(blank.into())))
}
