//! What `convert`, `split` and `collide` share: reading patterns, choosing and changing them, and writing them.

use std::ffi::OsString;
use std::iter;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use lifekit::collide::Outcomes;
use lifekit::report::{RecordKind, Selection};
use lifekit::source::{Item, Items, is_placed};
use lifekit::store::{Destination, Target, Time, Unwritten, is_folder};
use lifekit::{Catalog, Failure, Film, FilmOptions, Format, Identity, Names, Page, Pattern, Sieve};

use super::supply::Supply;
use crate::args::{IdentifyArgs, OutputArgs, SelectionArgs, SourceArgs, TransformArgs};
use crate::input::{self, Event};
use crate::process::message::{self, Usage};
use crate::process::{interrupt, progress, words};

/// What is done to the sources before they are converted.
#[derive(Clone, Copy, PartialEq)]
pub enum Reshaping {
    None,
    Merge,
    /// Perhaps by a gap.
    Split(Option<u64>),
    Collide {
        within: u64,
    },
}

#[derive(clap::Args)]
pub struct ConversionArgs {
    /// A source and perhaps an output; with -o, any number of sources
    #[arg(value_name = "SOURCE", required_unless_present = "pattern")]
    paths: Vec<OsString>,
    /// Write every pattern to this library, folder/, file, or - for standard output
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Write what each pattern is into the library: its kind, period, speed and apgcode
    #[arg(long)]
    annotate: bool,
    #[command(flatten)]
    writing: OutputArgs,
    #[command(flatten)]
    transforms: TransformArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    reading: SourceArgs,
    #[command(flatten)]
    identify: IdentifyArgs,
}

impl ConversionArgs {
    /// Whether a flag says where or how patterns are to be written.
    pub fn asks_for_patterns(&self) -> bool {
        self.output.is_some() || self.writing.to.is_some() || self.writing.one_line
    }

    /// Every word is a source if the command `merges` them.
    fn inputs_and_output(&self, merges: bool) -> Result<(&[OsString], Option<&Path>), Usage> {
        if !merges && self.paths.iter().skip(1).any(|word| is_placed(word)) {
            return Err(Usage("SOURCE@X,Y beside another source goes with --merge".into()));
        }
        match &self.paths[..] {
            inputs if merges || self.output.is_some() => Ok((inputs, self.output.as_deref())),
            [_, output]
                if self.writing.to.is_none()
                    && !Path::new(output).exists()
                    && output.to_string_lossy().parse::<Format>().is_ok() =>
            {
                Err(Usage(format!(
                    "for that format, use --to {0}; for a file of that name, ./{0}",
                    output.display()
                )))
            }
            [_, output] => {
                let (path, name) = (Path::new(output), output.to_string_lossy());
                if path.extension().is_none()
                    && !path.exists()
                    && Catalog::builtin().find(&name).is_ok()
                {
                    let advice = "to convert several patterns, name the output with -o";
                    message::warn(
                        &name,
                        format!(
                            "this is the output, and will hide the pattern of that name; {advice}"
                        ),
                    );
                }
                Ok((&self.paths[..1], Some(path)))
            }
            inputs @ ([] | [_]) => Ok((inputs, None)),
            _ => Err(Usage("several sources need an output with -o".into())),
        }
    }

    /// Whether the command line asks for a collection. `convert SOURCE OUTPUT` is otherwise about
    /// one pattern, since most programs read only the first of a file.
    fn converts_all(&self, output: Option<&Path>, target: Target) -> bool {
        let streams = self.paths.first().is_some_and(|source| source == "-")
            || self.writing.one_line
            || self.reading.count.is_some();
        let is_file = output.is_some_and(|path| path != Path::new("-"));
        let is_collection = |source: &OsString| {
            Path::new(source).is_dir() || Format::from_path(source) == Some(Format::Toml)
        };
        self.output.is_some()
            || self.selection.criteria().is_active()
            || output.is_some_and(is_folder)
            || target.runs_pattern()
            || target == Target::LIBRARY && (is_file || self.paths.iter().any(is_collection))
            || streams && target.holds_many()
    }

    /// Refuses to replace a file whose extension is not the format's. A shell pattern such as
    /// `pulsar.*` can put one of the sources in the place of the output.
    fn check_extension(&self, path: &Path, target: Target) -> anyhow::Result<()> {
        let is_at_risk = self.output.is_none() && !self.writing.force && path.is_file();
        let fits = Target::of(path).is_ok_and(|own| own.extension() == target.extension());
        if is_at_risk && !fits && path.extension().is_some() {
            bail!(
                "{} exists, and its extension is not that of {target}; --force overwrites it",
                path.display()
            );
        }
        Ok(())
    }

    /// The patterns as far as they can be shaped without knowing what they are.
    fn prepared(&self, items: Items, output: Option<&Path>, reshaping: Reshaping) -> Items {
        // An output inside a folder of sources is not one of them, or each run would double it.
        let output = output.and_then(|path| path.canonicalize().ok());
        let is_output = move |item: &Item| {
            let found = item.path.as_ref().filter(|_| item.is_from_folder && output.is_some());
            found.is_some_and(|path| path.canonicalize().ok() == output)
        };
        let (transforms, keeps_frame) = (self.transforms.clone(), self.writing.frame);
        let crop = move |mut item: Item| {
            transforms.crop(&mut item.pattern).map_err(|error| item.failure(error))?;
            item.pattern.frame = item.pattern.frame.filter(|_| keeps_frame);
            Ok(item)
        };
        let items = items
            .filter(move |item| !item.as_ref().is_ok_and(&is_output))
            .map(move |item| item.and_then(&crop));
        let Reshaping::Split(gap) = reshaping else { return Box::new(items) };
        let engine = self.identify.engine.options();
        Box::new(items.flat_map(move |item| match item {
            Ok(item) => item.parts(gap, &engine),
            failure => Box::new(iter::once(failure)),
        }))
    }
}

/// If there are `outcomes`, the patterns are counted there and not written.
pub fn run(
    args: &ConversionArgs,
    reshaping: Reshaping,
    outcomes: Option<&mut Outcomes>,
) -> anyhow::Result<ExitCode> {
    args.identify.engine.enforce_memory();
    let collides = matches!(reshaping, Reshaping::Collide { .. });
    let (inputs, output) = args.inputs_and_output(collides || reshaping == Reshaping::Merge)?;
    let (mut options, mut saving) =
        (args.identify.options(), args.reading.store_options(&args.identify.engine));
    saving.unique = args.selection.unique.then(|| options.clone());
    let destination = args.writing.destination(output, saving)?;
    args.writing.picture.check(Some(destination.target()), false)?;
    if args.annotate && destination.target() != Target::LIBRARY {
        return Err(Usage("--annotate needs a TOML library as the output".into()).into());
    }
    if let Some(path) = output {
        args.check_extension(path, destination.target())?;
    }
    destination.check(None)?;
    let sources = args.reading.sources(&args.identify.engine);
    let supply = match reshaping {
        Reshaping::Merge => Some(Supply::merged(&sources, inputs, args.writing.frame)?),
        Reshaping::Collide { within } => {
            Some(Supply::collisions(&sources, inputs, within, options.engine.clone())?)
        }
        Reshaping::None if !args.converts_all(output, destination.target()) => {
            let (source, pick) =
                (inputs.first().map(OsString::as_os_str), args.reading.pattern.as_deref());
            let item = input::one(&sources, source, pick, " (-o writes them all)")?;
            let mut item = Box::new(item);
            (item.warnings, item.is_from_folder) = (Vec::new(), false);
            Some(Supply::One(item))
        }
        _ => None,
    };
    let open = || {
        args.prepared(
            supply.map_or_else(|| sources.open_all(inputs), Supply::items),
            output,
            reshaping,
        )
    };
    let criteria = args.selection.criteria();
    let needs_identity = criteria.needs_identity() || args.transforms.needs_identity();
    let is_sheet = !matches!(destination.target(), Target::Text(_) | Target::GIF);
    let names_outcomes = collides && (is_sheet || outcomes.is_some());
    let needs_names =
        names_outcomes || criteria.needs_identity() || criteria.asks_of(RecordKind::Recipe);
    let named = if needs_names { sources.named_patterns()? } else { Vec::new() };
    let names = Names::with_options(&named, &options.engine);
    let selection = Selection::new(criteria, &names, args.identify.engine.options())?;
    if collides && destination.target() != Target::Page {
        options.sieve =
            selection.sieve().or((names_outcomes && !needs_identity).then(Sieve::census_only));
    }
    let seen = (collides && args.selection.unique).then(|| (Outcomes::default(), &names));
    let names = names_outcomes.then_some(&names);
    let mut conversion = Conversion {
        args,
        destination,
        selection,
        names,
        outcomes,
        seen,
        has_kept: false,
        has_failed: false,
    };
    if conversion.writes_findings() || needs_identity || names_outcomes {
        let is_page = conversion.destination.target() == Target::Page;
        let is_wanted = |pattern: &Pattern| {
            needs_identity
                || pattern.rule.check_runnable().is_ok()
                    && !(is_page && Page::check(pattern).is_err())
        };
        input::identify_all(open, &options, is_wanted, |event| match event {
            Event::Read(item, identity) => conversion.take(Ok(*item), identity),
            Event::Failed(failure) => conversion.take(Err(failure), None),
            Event::Tick => Ok(()),
        })?;
    } else {
        open().try_for_each(|item| conversion.take(item, None))?;
    }
    conversion.selection.finish()?;
    conversion.has_kept &= conversion.destination.finish()?;
    if let Some(path) = output.filter(|path| *path != Path::new("-"))
        && !conversion.has_kept
        && !conversion.has_failed
    {
        message::note(format!("no pattern was kept, so {} was not written", path.display()));
    }
    Ok(if conversion.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

struct Conversion<'a> {
    args: &'a ConversionArgs,
    destination: Destination,
    selection: Selection<'a>,
    /// These are there if each pattern goes by what it becomes: in a picture, or among the `outcomes`.
    names: Option<&'a Names<'a>>,
    outcomes: Option<&'a mut Outcomes>,
    /// The outcomes so far, if only one collision of each is kept.
    seen: Option<(Outcomes, &'a Names<'a>)>,
    has_kept: bool,
    has_failed: bool,
}

impl Conversion<'_> {
    /// Whether what is written depends on what the transformed pattern is.
    fn writes_findings(&self) -> bool {
        match self.destination.target() {
            Target::GIF => self.args.writing.picture.frames != Some(NonZeroU64::MIN),
            Target::Page => true,
            target => self.args.annotate || target == Target::Text(Format::Apgcode),
        }
    }

    /// Goes on past whatever concerns only this pattern.
    fn take(
        &mut self,
        item: Result<Item, Failure>,
        identity: Option<Box<Identity>>,
    ) -> anyhow::Result<()> {
        let written = item.map_err(Unwritten::Skipped).and_then(|item| self.write(item, identity));
        interrupt::check()?;
        match written {
            Err(Unwritten::Skipped(failure)) => {
                message::report(failure);
                self.has_failed = true;
                Ok(())
            }
            written => Ok(written?),
        }
    }

    fn write(&mut self, mut item: Item, identity: Option<Box<Identity>>) -> Result<(), Unwritten> {
        let ConversionArgs { transforms, writing, reading, .. } = self.args;
        let (options, label) = (self.args.identify.options(), item.label());
        item.warn(message::warning);
        let is_kept = item.is_kept_by(&mut self.selection, identity.as_deref());
        if !is_kept.map_err(|error| Unwritten::Skipped(item.failure(error)))? {
            return Ok(());
        }
        // Collisions never have the same cells, so those that become no cycle go by their outcome.
        if let Some(((seen, names), identity)) = self.seen.as_mut().zip(identity.as_deref())
            && identity.object.is_none()
            && !seen.add(&item.pattern, identity, names)
        {
            return Ok(());
        }
        self.has_kept = true;
        let identified = item.pattern.cells.clone();
        let transformed =
            transforms.apply(&mut item.pattern, &label, identity.as_deref(), &options.engine);
        transformed.map_err(|error| Unwritten::Skipped(item.failure(error)))?;
        if let Some((names, identity)) = self.names.zip(identity.as_deref()) {
            if let Some(outcomes) = &mut self.outcomes {
                outcomes.add(&item.pattern, identity, names);
                return Ok(());
            }
            let caption = format!("{}: {}", item.index.unwrap_or(1), names.outcome(identity));
            item.pattern.metadata.name = Some(caption);
        }
        if !self.writes_findings() {
            return self.destination.write(&item);
        }
        if let (true, Err(refusal)) = (self.args.annotate, item.pattern.rule.check_runnable()) {
            message::warn(&item.label(), format!("it is kept as it is: {refusal}"));
            return self.destination.write(&item);
        }
        let identity = identity.filter(|_| item.pattern.cells == identified);
        if self.destination.target() == Target::Page {
            return self
                .destination
                .write_with(&item, identity.as_deref().map_or(Time::Moment, Time::Ahead));
        }
        let identity = match identity {
            Some(identity) => identity,
            None => input::identify(&item, &options).map_err(Unwritten::Skipped)?.into(),
        };
        if self.destination.target() == Target::GIF {
            let look = writing.picture.film_options(reading.limits(), options.engine);
            return write_film(&mut self.destination, &item, &identity, &look);
        }
        if self.args.annotate {
            annotate(&mut item, &identity);
        } else {
            input::claim_apgcode(&mut item, &identity).map_err(Unwritten::Skipped)?;
        }
        self.destination.write(&item)
    }
}

/// Writes a GIF that suits what the pattern is, with progress bars.
pub fn write_film(
    destination: &mut Destination,
    item: &Item,
    identity: &Identity,
    look: &FilmOptions,
) -> Result<(), Unwritten> {
    let film = Film::of(&item.pattern, identity, look, progress::of_frames());
    let film = film.map_err(|error| Unwritten::Skipped(item.failure(error)))?;
    destination.write_with(item, Time::Film(&film, &mut progress::of_frames()))
}

fn annotate(item: &mut Item, identity: &Identity) {
    if !identity.update(&mut item.pattern.metadata.claims) {
        let text = format!("its claims stay, unconfirmed {}", words::findings(identity));
        message::warn(&item.label(), text);
    }
}
