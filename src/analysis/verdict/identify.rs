//! The calls that find out what a pattern is, and their options.

use std::ops::ControlFlow;

use super::batch::Sieve;
use super::identity::{Cutoff, Identity};
use super::inquiry::Inquiry;
use crate::analysis::cycle::Kind;
use crate::analysis::run::{Context, Runner};
use crate::analysis::scene::Shapes;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::pattern::Pattern;

/// How far to look, and with what.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// Looks this far whatever it costs, and finds every cycle whose lead-in and period add up to
    /// no more. By default it looks 131,072 generations ahead, under a budget of about five seconds
    /// of work. Work is counted rather than timed, so the result repeats.
    pub max_generations: Option<u64>,
    /// Checks whether the pattern is back after this many generations, however long that takes. A
    /// multiple of its period gives the true one. If it is not back, the usual search follows.
    pub try_period: Option<u64>,
    /// Whether the period that a pattern's [claims](crate::Claims) give is tried in the same way.
    pub tries_claimed_period: bool,
    /// Whether work that is cancelled gives what it has found so far, in place of an error.
    pub answers_when_cancelled: bool,
    /// Lets [`identify_all`](crate::identify_all) spare itself the patterns that are not wanted.
    pub sieve: Option<Sieve>,
    /// How to evolve.
    pub engine: EngineOptions,
}

impl IdentifyOptions {
    pub(super) fn period_to_try(&self, pattern: &Pattern) -> Option<u64> {
        let claims = &pattern.metadata.claims;
        // What grows never comes back as a whole.
        let grows = claims.kind.as_ref().is_some_and(|kind| kind.parse().is_ok_and(Kind::grows));
        let claimed = claims.period.filter(|_| self.tries_claimed_period && !grows);
        self.try_period.or(claimed).filter(|&period| period > 0)
    }
}

/// Finds out what a pattern is or becomes.
///
/// ```
/// use lifekit::{IdentifyOptions, Kind, identify};
///
/// let glider = identify(&"bo$2bo$3o!".parse()?, &IdentifyOptions::default())?;
/// assert_eq!(glider.to_string(), "spaceship, period 4, c/4 diagonal");
///
/// let r_pentomino = identify(&"b2o$2o$bo!".parse()?, &IdentifyOptions::default())?;
/// assert_eq!((r_pentomino.kind, r_pentomino.settles_at), (Kind::Ash, Some(1103)));
/// # Ok::<(), lifekit::Error>(())
/// ```
///
/// # Errors
///
/// If the pattern cannot be run. Passing a [`Limit`](crate::Limit) is an error only on the way to
/// [`IdentifyOptions::max_generations`]; by default it ends the search with [`Kind::Unknown`].
pub fn identify(pattern: &Pattern, options: &IdentifyOptions) -> Result<Identity> {
    identify_with(pattern, options, |_| ControlFlow::Continue(()))
}

/// As [`identify`], but tells `progress` some dozens of times a second how many generations the
/// search has covered.
///
/// # Errors
///
/// Also [`Error::Cancelled`](crate::Error::Cancelled) if `progress` breaks.
pub fn identify_with(
    pattern: &Pattern,
    options: &IdentifyOptions,
    progress: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<Identity> {
    let context = Context::reporting(&options.engine, progress);
    inquire(&context, pattern, options, options.period_to_try(pattern))
}

/// As [`identify`], within a context that has been made already.
pub(super) fn inquire(
    context: &Context,
    pattern: &Pattern,
    options: &IdentifyOptions,
    stated_period: Option<u64>,
) -> Result<Identity> {
    let (runner, start) = Runner::new(pattern, context)?;
    let shapes = Shapes::new(&runner);
    let mut inquiry = Inquiry::new(&shapes, start, options.max_generations);
    match inquiry.judge(stated_period).and_then(|()| inquiry.look_closer()) {
        Err(Error::Cancelled) if options.answers_when_cancelled => {
            Ok(Identity { cutoff: Some(Cutoff::Cancelled), ..inquiry.finish() })
        }
        outcome => outcome.map(|()| inquiry.finish()),
    }
}

/// The verdict alone, for other work to build on: without a gun's figures or a far look at growth.
pub(crate) fn identify_in(
    context: &Context,
    pattern: &Pattern,
    max_generations: Option<u64>,
) -> Result<Identity> {
    let (runner, start) = Runner::new(pattern, context)?;
    let shapes = Shapes::new(&runner);
    let mut inquiry = Inquiry::new(&shapes, start, max_generations);
    inquiry.judge(None).map(|()| inquiry.finish())
}
