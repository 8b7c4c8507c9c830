//! `lifekit inspect`: what patterns are.

mod card;
mod duplicates;
mod entry;
mod lines;
mod rows;
mod synthesis;
mod total;

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::Path;
use std::process::ExitCode;

use lifekit::report::{RecordKind, Selection};
use lifekit::signals::Signals;
use lifekit::source::{Item, Items, Sources};
use lifekit::{
    Claims, Cutoff, Failure, FalseClaim, IdentifyOptions, Identity, Kind, Names, Sieve, Synthesis,
};

use crate::args::{EXAMPLES_FIRST, EngineArgs, SelectionArgs, SourceArgs, quantity};
use crate::input::{self, Event};
use crate::output::{Output, records, stdout};
use crate::process::interrupt;
use crate::process::message::{self, Usage};
use duplicates::DuplicateList;
use entry::{Entry, Report, Style};
use lines::{CsvLines, JsonLines};
use rows::Rows;
use total::Sum;

const EXAMPLES: &str = "\
Examples:
  lifekit inspect x.rle                               its size, rule and notes, at once
  lifekit inspect --period x.rle                      what it is, or what it becomes
  lifekit inspect --try-period 438852 demonoid.mc     confirm a period that you know
  lifekit inspect --period collection/ --csv          a row for each pattern, on every core
  lifekit inspect collection/ --duplicates
  lifekit inspect soup:16x16 --count 1000 --total     the census of a thousand soups
  lifekit inspect --synthesis x.rle                   what its gliders make, and if they can
  lifekit inspect --signals 'snark with input'        what a circuit does with its signal
  lifekit inspect collection/ --where 'period>=100'
  lifekit inspect --verify mine.toml                  exits 1 if a claim is false
  my-search | lifekit inspect --kind spaceship --unique --json";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders, names, apgcodes, RLE or soup:WxH [default: standard input if it holds
    /// anything, or else the catalogue]
    #[arg(value_name = "SOURCE")]
    sources: Vec<OsString>,
    /// Run each pattern to find what it is or becomes
    #[arg(long)]
    period: bool,
    /// Look this far whatever it costs, and find every cycle within it [default: 131072, or less
    /// for a pattern that takes more than about five seconds]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    max_generations: Option<u64>,
    /// Check whether it is back after N generations, however long that takes; a multiple of the
    /// period gives the true one
    #[arg(long, value_name = "N", value_parser = quantity::positive_count)]
    try_period: Option<NonZeroU64>,
    /// Check a glider synthesis: what goes in, whether it can come from far away, and what it makes
    #[arg(long, conflicts_with_all = ["total", "duplicates"])]
    synthesis: bool,
    /// Read a circuit: what comes in, what goes out, its repeat time, colour or conduit name
    #[arg(long, conflicts_with_all = ["total", "duplicates", "synthesis"])]
    signals: bool,
    /// Check what a library or a list claims, such as periods and speeds; exit 1 if one is false
    #[arg(long)]
    verify: bool,
    /// Print a line of JSON for each pattern
    #[arg(long)]
    json: bool,
    /// Print a row of CSV for each pattern
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Put each pattern's RLE into its JSON
    #[arg(long, requires = "json", conflicts_with_all = ["total", "duplicates"])]
    rle: bool,
    /// Print the groups of patterns that are one object in different phases or orientations
    #[arg(long, conflicts_with_all = ["total", "unique"])]
    duplicates: bool,
    /// Print the sum of all the patterns' censuses
    #[arg(long)]
    total: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    reading: SourceArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    fn identify_options(&self, selection: &Selection) -> IdentifyOptions {
        let mut options = IdentifyOptions::default();
        (options.max_generations, options.engine) = (self.max_generations, self.engine.options());
        options.try_period = self.try_period.map(NonZeroU64::get);
        options.sieve = self.sieve(selection);
        options.tries_claimed_period = self.verify;
        options.answers_when_cancelled = !self.total && !self.duplicates;
        options
    }

    /// The quick way to a census would only slow guns and the like, so it is kept for soups.
    fn sieve(&self, selection: &Selection) -> Option<Sieve> {
        let is_census = self.total && !self.selection.criteria().needs_identity();
        let sieve = || if is_census { Some(Sieve::census_only()) } else { selection.sieve() };
        (!self.verify && self.sources.iter().any(is_soup)).then(sieve).flatten()
    }

    /// Whether any flag calls for running the patterns.
    fn identifies(&self) -> bool {
        let flags =
            [self.period, self.checks_synthesis(), self.verify, self.duplicates, self.total];
        flags.contains(&true)
            || self.max_generations.is_some()
            || self.try_period.is_some()
            || self.selection.criteria().needs_identity()
    }

    fn checks_synthesis(&self) -> bool {
        self.synthesis || self.selection.criteria().asks_of(RecordKind::Recipe)
    }

    fn follows_signals(&self) -> bool {
        self.signals || self.selection.criteria().asks_of(RecordKind::Signals)
    }

    fn report(&self) -> Box<dyn Report> {
        match self.style() {
            style if self.total => Box::new(Sum::new(style)),
            style if self.duplicates => Box::new(DuplicateList::new(style)),
            Style::Json => Box::new(JsonLines { rle: self.rle }),
            Style::Csv => Box::new(CsvLines::new(
                self.identifies(),
                self.checks_synthesis(),
                self.follows_signals(),
            )),
            Style::Text => Box::new(Rows::new(rows::Layout {
                is_identified: self.identifies(),
                follows_signals: self.follows_signals(),
                is_collection: self.is_collection(),
                is_picked: self.reading.pattern.is_some(),
                is_catalogue: self.is_catalogue(),
                is_stream: self.sources.iter().any(|source| source == "-"),
            })),
        }
    }

    fn style(&self) -> Style {
        match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv,
            _ => Style::Text,
        }
    }

    fn is_catalogue(&self) -> bool {
        self.sources.is_empty() && self.reading.pattern.is_none()
    }

    /// Whether the command line alone shows that there may be several patterns.
    fn is_collection(&self) -> bool {
        self.reading.pattern.is_none()
            && (self.sources.len() != 1
                || Path::new(&self.sources[0]).is_dir()
                || self.reading.count.is_some_and(|count| count.get() > 1))
    }
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    if args.is_catalogue() && stdin_has_content() {
        args.sources.push("-".into());
    }
    args.engine.enforce_memory();
    // Ctrl-C must leave the time to print what has been found.
    if args.identifies() {
        interrupt::catch();
    }
    if args.reading.count.is_some() && !args.sources.iter().any(is_soup) {
        return Err(Usage("--count needs a source such as soup:16x16".into()).into());
    }
    let (sources, identifies) = (args.reading.sources(&args.engine), args.identifies());
    let named =
        if identifies || args.follows_signals() { sources.named_patterns()? } else { Vec::new() };
    let names = Names::with_options(&named, &args.engine.options());
    let mut inspection = Inspection {
        args: &args,
        names: &names,
        selection: Selection::new(args.selection.criteria(), &names, args.engine.options())?,
        report: args.report(),
        out: stdout(),
        is_batch: args.is_collection(),
        has_claims: false,
        has_failed: false,
        interrupted: None,
    };
    let open = || match args.is_catalogue() {
        true => catalogue(&sources),
        false => sources.open_all(&args.sources),
    };
    let outcome = input::identify_all(
        open,
        &args.identify_options(&inspection.selection),
        |_| identifies,
        |event| inspection.take(event),
    );
    let Some(status) = inspection.interrupted.or_else(interrupt::take) else {
        return outcome.and_then(|()| inspection.finish());
    };
    message::note("interrupted; this is the result so far");
    inspection.finish().map(|_| status)
}

fn is_soup(source: &OsString) -> bool {
    source.as_encoded_bytes().starts_with(b"soup:")
}

/// Waits until a pipe has something in it, or is closed. What it sees stays to be read.
fn stdin_has_content() -> bool {
    let mut stdin = io::stdin().lock();
    !stdin.is_terminal() && stdin.fill_buf().is_ok_and(|bytes| !bytes.is_empty())
}

fn catalogue(sources: &Sources) -> Items {
    match sources.known() {
        Ok(items) => {
            let rule = sources.rule().cloned();
            Box::new(items.into_iter().map(move |item| item.named().under(rule.as_ref())))
        }
        Err(failure) => Box::new(std::iter::once(Err(failure))),
    }
}

struct Inspection<'a> {
    args: &'a Args,
    names: &'a Names<'a>,
    selection: Selection<'a>,
    report: Box<dyn Report>,
    out: Output,
    /// Whether there is more than one pattern, as far as is known yet.
    is_batch: bool,
    has_claims: bool,
    has_failed: bool,
    /// The exit status, once a signal has cut a search short.
    interrupted: Option<ExitCode>,
}

impl Inspection<'_> {
    fn take(&mut self, event: Event) -> anyhow::Result<()> {
        match event {
            Event::Read(item, Some(identity)) if identity.cutoff == Some(Cutoff::Cancelled) => {
                self.interrupted = interrupt::take();
                self.add(&item, Some(&identity))?;
                Err(lifekit::Error::Cancelled.into())
            }
            Event::Read(item, identity) => self.add(&item, identity.as_deref()),
            Event::Failed(failure) => self.fail(failure),
            Event::Tick => Ok(self.out.flush()?),
        }
    }

    fn add(&mut self, item: &Item, identity: Option<&Identity>) -> anyhow::Result<()> {
        self.is_batch |= item.index.is_some() && self.args.reading.pattern.is_none();
        item.warn(message::warning);
        if let Some((stated, identity)) = self.args.try_period.zip(identity)
            && self.args.style() == Style::Text
            && identity.own_period().is_none_or(|period| stated.get() % period != 0)
        {
            message::note(format!(
                "{}: it was not seen to come back after {stated} generations",
                item.label()
            ));
        }
        let false_claims = identity.and_then(|identity| self.verify(item, identity));
        match item.is_kept_by(&mut self.selection, identity) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error) => return self.fail(item.failure(error)),
        }
        let engine = &self.args.engine.options();
        let synthesis = self.args.checks_synthesis().then(|| Synthesis::of(&item.pattern, engine));
        let signals = self.args.follows_signals().then(|| Signals::of(&item.pattern, engine));
        let entry = match (synthesis.transpose(), signals.transpose()) {
            (Ok(synthesis), Ok(signals)) => Entry {
                item,
                identity,
                synthesis,
                signals,
                false_claims,
                names: self.names,
                engine,
            },
            (Err(error), _) | (_, Err(error)) => return self.fail(item.failure(error)),
        };
        let added = self.report.add(&mut self.out, &entry);
        match added.map_err(anyhow::Error::downcast::<lifekit::Error>) {
            Ok(()) => Ok(()),
            Err(Ok(error)) => self.fail(item.failure(error)),
            Err(Err(other)) => Err(other),
        }
    }

    fn verify(&mut self, item: &Item, identity: &Identity) -> Option<Vec<FalseClaim>> {
        let claims = &item.pattern.metadata.claims;
        if !self.args.verify || *claims == Claims::default() {
            return None;
        }
        let false_claims = identity.check(claims);
        self.has_claims = true;
        self.has_failed |= !false_claims.is_empty();
        let source = &match &item.pattern.metadata.name {
            Some(name) if *name != item.source => format!("{} ({name})", item.source),
            _ => item.label(),
        };
        if identity.kind == Kind::Unknown && !false_claims.is_empty() {
            let advice = "--max-generations looks further";
            let reason = format!("its claims cannot be confirmed, as it is {identity}; {advice}");
            message::report(Failure::because(source, reason));
        } else {
            for claim in &false_claims {
                message::report(Failure::because(source, claim.to_string()));
            }
        }
        Some(false_claims)
    }

    fn fail(&mut self, failure: Failure) -> anyhow::Result<()> {
        self.has_failed = true;
        if self.args.json && self.is_batch {
            records::write_json(&mut self.out, &lines::Failed::new(&failure))?;
        }
        self.out.flush()?;
        message::report(failure);
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.selection.finish()?;
        if self.is_batch || !self.has_failed {
            self.report.finish(&mut self.out, self.names)?;
        }
        self.out.flush()?;
        if self.args.verify && !self.has_claims && !self.has_failed {
            message::note("there were no claims to verify");
        }
        Ok(if self.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
