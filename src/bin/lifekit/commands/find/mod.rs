//! `lifekit find`: where one pattern is within others, and putting another there.

mod marking;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lifekit::report::Place;
use lifekit::source::{Item, Sources};
use lifekit::store::{Destination, Unwritten};
use lifekit::{Error, Failure, Match, Needle, Rect};

use crate::args::{EXAMPLES_FIRST, IdentifyArgs, OutputArgs, SourceArgs, picture_format_for};
use crate::input;
use crate::output::{Output, records, stdout};
use crate::process::interrupt;
use crate::process::message::{self, Usage};
use crate::process::words::{counted, safe};

const EXAMPLES: &str = "\
Exit status:
  0 if it was found, 1 if not, 2 for any trouble.

Examples:
  lifekit find 'eater 1' circuit.rle               in any orientation
  lifekit find lwss collection/ --json             and in any phase
  lifekit find block ash.rle -o blocks.png         marked in a picture
  lifekit find block scene.rle --replace tub -o new.rle";

/// The most matches that are kept, to be marked or replaced.
const MOST_MATCHES: usize = 1 << 24;

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// What to look for: a file, a name, an apgcode or RLE
    needle: OsString,
    /// Where to look: files, folders, - for standard input, names, RLE or soup:WxH
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<OsString>,
    /// Take the needle only as it is, not turned or in another phase
    #[arg(long)]
    exact: bool,
    /// Print a line of JSON for each match
    #[arg(long)]
    json: bool,
    /// Put this pattern in each place, turned and advanced as the needle was
    #[arg(long, value_name = "SOURCE")]
    replace: Option<OsString>,
    /// With --replace, where the result goes; otherwise a .png, .svg or .gif with the matches marked
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    writing: OutputArgs,
    #[command(flatten)]
    reading: SourceArgs,
    #[command(flatten)]
    identify: IdentifyArgs,
}

pub fn run(args: Args) -> ExitCode {
    args.identify.engine.enforce_memory();
    find(&args).unwrap_or_else(|error| message::conclude(error, ExitCode::from(2)))
}

impl Args {
    /// Whether the replaced patterns go to standard output.
    fn prints_patterns(&self) -> bool {
        self.replace.is_some() && self.output.as_ref().is_none_or(|path| path == Path::new("-"))
    }

    fn check(&self) -> Result<(), Usage> {
        let words = self.sources.iter().chain([&self.needle]).chain(&self.replace);
        let is_picture = |path: &PathBuf| picture_format_for(path).is_some();
        if words.filter(|word| *word == "-").count() > 1 {
            Err(Usage("only one source can be standard input".into()))
        } else if self.json && self.prints_patterns() {
            Err(Usage("--json takes standard output, so the result needs a file: -o FILE".into()))
        } else if self.replace.is_none() && !self.output.as_ref().is_none_or(is_picture) {
            Err(Usage("without --replace, -o needs a .png, .svg or .gif".into()))
        } else {
            Ok(())
        }
    }
}

fn find(args: &Args) -> anyhow::Result<ExitCode> {
    args.check()?;
    // `-p` picks among the patterns to search.
    let (engine, mut whole) = (&args.identify.engine, args.reading.options(&args.identify.engine));
    whole.pick = None;
    let (sources, others) = (args.reading.sources(engine), Sources::new(whole));
    let sought = input::one(&others, Some(&args.needle), None, "")?;
    let needle = needle_of(&sought, args)?;
    let replacing = args.replace.as_ref().map(|word| -> anyhow::Result<_> {
        let saving = args.reading.store_options(engine);
        let destination = args.writing.destination(args.output.as_deref(), saving)?;
        destination.check(None)?;
        Ok((input::one(&others, Some(word), None, "")?, destination))
    });
    let mut search = Search {
        args,
        needle,
        replacing: replacing.transpose()?,
        out: stdout(),
        searched: 0,
        found: 0,
        unsuited: Vec::new(),
        has_failed: false,
    };
    for item in sources.open_all(&args.sources) {
        match item.map_err(Unwritten::Skipped).and_then(|item| search.take(item)) {
            Err(Unwritten::Skipped(failure)) => {
                search.out.flush()?;
                message::report(failure);
                search.has_failed = true;
            }
            other => other?,
        }
    }
    search.finish(&sought)
}

fn needle_of(sought: &Item, args: &Args) -> Result<Needle, Failure> {
    let needle = if args.exact {
        Needle::exact(&sought.pattern)
    } else {
        let can_run = sought.pattern.rule.check_runnable().is_ok();
        let identity =
            can_run.then(|| input::identify(sought, &args.identify.options())).transpose()?;
        Needle::with_options(&sought.pattern, identity.as_ref(), &args.identify.engine.options())
    };
    needle.map_err(|error| sought.failure(error))
}

struct Search<'a> {
    args: &'a Args,
    needle: Needle,
    replacing: Option<(Item, Destination)>,
    out: Output,
    searched: u64,
    found: u64,
    /// The label and rule of each pattern that is under another rule.
    unsuited: Vec<(String, String)>,
    has_failed: bool,
}

impl Search<'_> {
    fn take(&mut self, mut item: Item) -> Result<(), Unwritten> {
        item.warn(message::warning);
        let mut matches = Vec::new();
        if self.needle.suits(&item.pattern.rule) {
            self.searched += 1;
            matches = self.list(&item)?;
        } else {
            self.unsuited.push((item.label(), item.pattern.rule.to_string()));
        }
        let Some((replacement, destination)) = &mut self.replacing else { return Ok(()) };
        let replaced = self.needle.replace(&mut item.pattern, &matches, &replacement.pattern);
        let (count, warnings) =
            replaced.map_err(|error| Unwritten::Skipped(item.failure(error)))?;
        message::warn_all(&item.label(), &warnings);
        if count < matches.len() {
            let left = counted((matches.len() - count) as u128, "place");
            message::warn(
                &item.label(),
                format!("{left} shared cells with an earlier match, and stayed"),
            );
        }
        item.pattern.frame = item.pattern.frame.filter(|_| self.args.writing.frame);
        destination.write(&item)
    }

    /// Prints the matches as they come, and gives them if anything more is to be done with them.
    fn list(&mut self, item: &Item) -> Result<Vec<Match>, Unwritten> {
        let Search { args, needle, out, .. } = self;
        let skipped = |error: Error| Unwritten::Skipped(item.failure(error));
        let fatal = |error: io::Error| Unwritten::Fatal(Failure::new("standard output", error));
        let must_keep = args.output.is_some() || args.replace.is_some();
        let shows = !args.json && args.replace.is_none() && io::stdout().is_terminal();
        let (label, mut matches) = (item.label(), Vec::new());
        for found in needle.matches(&item.pattern).map_err(skipped)? {
            let found = found.map_err(skipped)?;
            self.found += 1;
            if args.json {
                records::write_json(out, &Place::new(&item.source, item.index, &found))
                    .map_err(fatal)?;
            } else if !args.prints_patterns() {
                writeln!(out, "{}: {}", safe(&label), in_words(&found)).map_err(fatal)?;
            }
            interrupt::check().map_err(fatal)?;
            if matches.len() < MOST_MATCHES && (must_keep || shows) {
                matches.push(found);
            } else if must_keep {
                return Err(skipped(Error::Invalid("it has more than 2^24 matches".into())));
            }
        }
        let marked = || marking::marked(needle, &item.pattern, &matches).map_err(skipped);
        if let Some(path) = args.output.as_ref().filter(|_| args.replace.is_none()) {
            if self.searched > 1 {
                let reason =
                    String::from("a picture shows only the first pattern; -p picks another");
                return Err(Unwritten::Fatal(Failure::because(label, reason)));
            }
            let mut saving = args.reading.store_options(&args.identify.engine);
            saving.force = args.writing.force;
            let drawn =
                marking::draw(path, &marked()?, &args.writing.picture.still, &saving, &label);
            drawn.map_err(|error| Unwritten::Skipped(Failure::new(path.display(), error)))?;
        } else if shows
            && !matches.is_empty()
            && let Ok(cells) = marked()
        {
            marking::show(out, &cells, matches.len()).map_err(fatal)?;
        }
        out.flush().map_err(fatal)?;
        Ok(matches)
    }

    fn finish(mut self, sought: &Item) -> anyhow::Result<ExitCode> {
        self.out.flush()?;
        let own = &sought.pattern.rule;
        match self.unsuited.first() {
            Some((label, rule)) if self.searched == 0 => {
                let reason = format!(
                    "it is under {rule}, but the needle is under {own}; --rule reads both under one"
                );
                return Err(Failure::because(label, reason).into());
            }
            Some((label, rule)) => {
                let count = counted(self.unsuited.len() as u128, "pattern");
                message::warn(
                    label,
                    format!(
                        "it is under {rule}; {count} in all are not under {own}, and were not searched"
                    ),
                );
            }
            None => {}
        }
        if let Some((_, destination)) = self.replacing {
            destination.finish()?;
        }
        if self.found == 0 && !self.has_failed && io::stdout().is_terminal() {
            message::note(format!("{} was not found", sought.name()));
        }
        Ok(ExitCode::from(if self.has_failed { 2 } else { u8::from(self.found == 0) }))
    }
}

fn in_words(found: &Match) -> String {
    let (Rect { x, y, width, height }, (rotate, flip)) =
        (found.area, found.relation.rotation_and_flip());
    let generations = found.relation.generations;
    let words = [
        Some(format!("{width} x {height} at {x},{y}")),
        (generations > 0).then(|| format!("advanced by {generations}")),
        rotate.map(|degrees| format!("rotated by {degrees}°")),
        flip.map(|axis| format!("flipped in {axis}")),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
