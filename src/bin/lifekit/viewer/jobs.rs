//! Work that needs nothing of the board and may be slow. Each job runs on a thread of its own.

use lifekit::source::SourceOptions;
use lifekit::{
    Cancel, CellSet, EngineOptions, Error, IdentifyOptions, Orientation, Pattern, Reader, Rect,
    Result, Rule, Universe,
};

use super::camera::middle;
use super::edit_limit::check_size;
use super::entry::Entry;
use super::findings::Findings;
use super::lookups;

/// Cells that move with the cursor, which is their (0, 0).
#[derive(Clone, Debug, Default)]
pub struct Stamp {
    pub cells: CellSet,
    /// If a selection is being moved, the area to erase when they are put down.
    pub lifted_from: Option<Rect>,
    /// The generations that it has been stepped through.
    pub earlier: Vec<CellSet>,
}

#[derive(Clone, Debug)]
pub enum Job {
    Identify(Box<Pattern>),
    /// Reads a source.
    Load(String),
    /// Makes a stamp for a board under this rule.
    Stamp(StampJob, Rule),
}

#[derive(Clone, Debug)]
pub enum StampJob {
    Paste(String),
    Take(Box<Entry>),
    /// The cells of a selection.
    Lift(CellSet, Rect),
    Turn(Stamp, Orientation),
    Advance(Stamp),
}

#[derive(Debug)]
pub enum Outcome {
    Identified(Findings),
    Loaded(Vec<Entry>),
    /// With anything that the user should be told.
    Stamp(Stamp, Option<String>),
    Failed(String),
}

impl Job {
    /// `user_patterns` give names to objects.
    pub fn run(
        self,
        sources: &SourceOptions,
        user_patterns: &[Pattern],
        cancel: Cancel,
    ) -> Outcome {
        let mut sources = sources.clone();
        sources.read.engine.cancel = cancel;
        let outcome = match self {
            Job::Identify(pattern) => {
                let mut options = IdentifyOptions::default();
                options.engine = sources.read.engine;
                Ok(Outcome::Identified(Findings::new(&pattern, user_patterns, &options)))
            }
            Job::Load(source) => lookups::load(sources, &source).map(Outcome::Loaded),
            Job::Stamp(job, rule) => job.run(rule, &sources).map_err(Into::into),
        };
        outcome.unwrap_or_else(|error| Outcome::Failed(format!("{error:#}")))
    }
}

impl StampJob {
    fn run(self, rule: Rule, sources: &SourceOptions) -> Result<Outcome> {
        match self {
            StampJob::Paste(text) => {
                let first = Reader::new(text.as_bytes(), &sources.read)
                    .and_then(|mut records| records.next().unwrap_or(Err(Error::Empty)));
                let record = first.map_err(|error| {
                    Error::Invalid(format!("what was pasted is no pattern: {error}"))
                })?;
                let warning = record.warnings.first().map(ToString::to_string);
                centred(Entry { warning, ..record.pattern.into() }, rule)
            }
            StampJob::Take(entry) => centred(*entry, rule),
            StampJob::Lift(cells, area) => {
                check_size(cells.population())?;
                let (x, y) = middle(area);
                let cells = cells.translated(-x, -y)?;
                Ok(Outcome::Stamp(
                    Stamp { cells, lifted_from: Some(area), earlier: Vec::new() },
                    None,
                ))
            }
            StampJob::Turn(mut stamp, orientation) => {
                for phase in stamp.earlier.iter_mut().chain([&mut stamp.cells]) {
                    *phase = phase.oriented(orientation)?;
                }
                Ok(Outcome::Stamp(stamp, None))
            }
            StampJob::Advance(stamp) => advanced(stamp, rule, &sources.read.engine),
        }
    }
}

impl Stamp {
    pub fn age_in_words(&self) -> String {
        format!("the stamp is at its generation {}", self.earlier.len())
    }
}

fn centred(Entry { mut pattern, warning, .. }: Entry, rule: Rule) -> Result<Outcome> {
    let own_rule = pattern.rule.unbounded();
    let foreign = (own_rule != rule).then(|| format!("it is made for {own_rule}, not {rule}"));
    check_size(pattern.cells.population())?;
    pattern.change_rule(rule)?;
    let (x, y) = middle(pattern.cells.bounds().unwrap_or_default());
    let stamp = Stamp { cells: pattern.cells.translated(-x, -y)?, ..Stamp::default() };
    Ok(Outcome::Stamp(stamp, warning.or(foreign).map(|text| format!("warning: {text}"))))
}

fn advanced(mut stamp: Stamp, rule: Rule, engine: &EngineOptions) -> Result<Outcome> {
    let mut pattern = Pattern::new(stamp.cells.clone());
    (pattern.rule, pattern.generation) = (rule, stamp.earlier.len() as u64);
    let mut universe = Universe::with_options(&pattern, engine)?;
    universe.advance(1)?;
    check_size(universe.population())?;
    if universe.population() == 0 {
        return Err(Error::Invalid("a generation later it is dead".into()));
    }
    stamp.earlier.push(std::mem::replace(&mut stamp.cells, universe.cells()?));
    let text = stamp.age_in_words();
    Ok(Outcome::Stamp(stamp, Some(text)))
}
