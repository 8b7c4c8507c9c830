//! Work that needs nothing of the board and may be slow. Each job runs on a thread of its own.

use lifekit::source::{SourceOptions, spell_placement};
use lifekit::{Cancel, Catalog, IdentifyOptions, Names, Pattern, Rule};

use super::camera::Point;
use super::entry::Entry;
use super::findings::{Findings, Forecast};
use super::lookups;
use super::stamp::{Stamp, StampJob};

#[derive(Clone, Debug)]
pub enum Job {
    Identify(Box<Pattern>),
    /// Finds what the board becomes, perhaps with a stamp put down at a place.
    Foresee(Box<Pattern>, Option<(Stamp, Point)>),
    /// Spells some cells as a source with its placement.
    Spell(Box<Pattern>),
    /// Reads a source.
    Load(String),
    /// Makes a stamp for a board under this rule.
    Stamp(StampJob, Rule),
}

#[derive(Debug)]
pub enum Outcome {
    Identified(Findings),
    Foreseen(Forecast),
    Spelt(String),
    Loaded(Vec<Entry>),
    /// With anything that the user should be told.
    Stamp(Stamp, Option<String>),
    Failed(String),
}

impl Job {
    /// `user_patterns` give names to objects, before the catalogue does.
    pub fn run(
        self,
        sources: &SourceOptions,
        user_patterns: &[Pattern],
        cancel: Cancel,
    ) -> Outcome {
        let mut sources = sources.clone();
        sources.read.engine.cancel = cancel;
        self.work(sources, user_patterns)
            .unwrap_or_else(|error| Outcome::Failed(format!("{error:#}")))
    }

    fn work(self, sources: SourceOptions, user_patterns: &[Pattern]) -> anyhow::Result<Outcome> {
        let mut options = IdentifyOptions::default();
        options.engine = sources.read.engine.clone();
        let names = || {
            Names::with_options(
                user_patterns.iter().chain(Catalog::builtin().patterns()),
                &options.engine,
            )
        };
        Ok(match self {
            Job::Identify(pattern) => {
                Outcome::Identified(Findings::new(&pattern, &names(), &options))
            }
            Job::Foresee(board, stamp) => {
                Outcome::Foreseen(Forecast::new(*board, stamp, &names(), &options))
            }
            Job::Spell(pattern) => {
                Outcome::Spelt(spell_placement(&pattern, &names(), &options.engine)?)
            }
            Job::Load(source) => Outcome::Loaded(lookups::load(sources, &source)?),
            Job::Stamp(job, rule) => {
                let (stamp, remark) = job.run(&rule, &sources)?;
                Outcome::Stamp(stamp, remark)
            }
        })
    }
}
