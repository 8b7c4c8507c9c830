//! The steps of finding out what one pattern is, and how they share the budget.

use super::by_parts::identity_by_parts;
use super::describe::describe;
use super::growth;
use super::gun::Gun;
use super::identity::{Cutoff, Identity};
use super::mechanism::Snapshot;
use super::search::{DEFAULT_GENERATIONS, Search, Verdict};
use super::stated;
use super::trend::growth_of;
use crate::analysis::cycle::Kind;
use crate::analysis::run::{Context, Frame, UNLIMITED};
use crate::analysis::scene::Shapes;
use crate::error::{Error, Limit, Result};

/// All the steps together: about five seconds.
const WHOLE: u64 = 4_500_000_000;
/// The short search that comes before a stated period is tried. Most patterns need no more.
const GLANCE: u64 = 50_000_000;
/// The search as a whole. A pattern that grows gets less of it, and less for its parts, to leave more
/// for the look at its growth.
const SEARCH: u64 = 4_000_000_000;
const SEARCH_IF_RISING: u64 = 1_100_000_000;
const PARTS_IF_RISING: u64 = 600_000_000;
/// The figures of a verdict, and the look at growth, get what is left, within these limits.
const LEAST_FOR_FIGURES: u64 = 1_500_000_000;
const LEAST_FOR_GROWTH: u64 = 500_000_000;
const MOST_FOR_GROWTH: u64 = 1_400_000_000;
/// A search up to a number of generations gives its parts at least this.
const LEAST_FOR_PARTS: u64 = 200_000_000;

/// What is known of a pattern so far. Each step adds to it, and leaves it true if it is cut short.
pub(super) struct Inquiry<'a> {
    shapes: &'a Shapes<'a>,
    context: &'a Context<'a>,
    start: Frame,
    /// The furthest frame that the search has seen.
    latest: Frame,
    is_rising: bool,
    max_generations: Option<u64>,
    /// The count of work from which the budget runs.
    began: u64,
    known: Identity,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(shapes: &'a Shapes<'a>, start: Frame, max_generations: Option<u64>) -> Self {
        let (context, known) = (shapes.runner.context, Identity::new(Kind::Unknown));
        let (latest, began) = (start.clone(), context.work());
        Inquiry { shapes, context, start, latest, is_rising: false, max_generations, began, known }
    }

    /// Looks for a verdict: by a stated period, then for the whole, and then part by part.
    pub(super) fn judge(&mut self, stated_period: Option<u64>) -> Result<()> {
        if let Some(period) = stated_period
            && (self.search(GLANCE)? || self.try_period(period)?)
        {
            return Ok(());
        }
        self.began = self.context.work();
        if self.search(self.allowed(SEARCH))?
            || self.shapes.runner.is_bounded()
            || self.known.cutoff == Some(Cutoff::Memory)
        {
            return Ok(());
        }
        self.take_apart()
    }

    /// Adds what only a reader wants: the figures of a gun, or the growth of what stays unknown.
    pub(super) fn look_closer(&mut self) -> Result<()> {
        if self.known.kind == Kind::Unknown {
            return self.watch_growth();
        }
        let gun = self.known.mechanism.as_ref().zip(self.known.period);
        if let Some((mechanism, period)) = gun.filter(|_| self.known.kind == Kind::Gun) {
            let figures = || Gun::of(mechanism, period, self.context);
            let outcome = self.context.within(self.allowed(self.left()), figures);
            let cutoff = self.known.cutoff;
            self.known.gun = self.noting_cutoff(outcome)?.flatten();
            self.known.cutoff = cutoff.or(self.known.cutoff);
        }
        Ok(())
    }

    fn watch_growth(&mut self) -> Result<()> {
        let budget = match self.max_generations {
            None => self.left().clamp(LEAST_FOR_GROWTH, MOST_FOR_GROWTH),
            Some(_) if self.is_short_look() => self.spent(),
            Some(_) => self.spent().max(WHOLE),
        };
        let (runner, populations) = (&self.shapes.runner, &mut self.known.populations);
        let cycle =
            self.context.attempt(budget, || growth::watch(runner, &self.latest, populations))?;
        // Whoever has set a number of generations has asked what is found within those.
        let Some(cycle) = cycle.filter(|_| self.max_generations.is_none()) else { return Ok(()) };
        self.known.searched = cycle.start.time;
        self.describe(Verdict::Cycle(cycle), &[self.start.clone(), self.latest.clone()])
    }

    pub(super) fn finish(self) -> Identity {
        let mut identity = self.known;
        if identity.kind == Kind::Unknown {
            let runner = &self.shapes.runner;
            let size = self.start.cells.bounds().map_or(0, |it| it.width.max(it.height));
            identity.growth = growth_of(
                &identity.populations,
                (!runner.is_bounded()).then_some(size / runner.range),
            );
            identity.growth_searched = identity.populations.last().map(|&(time, _)| time);
        } else if identity.kind == Kind::Ash {
            identity.origin = Some(Snapshot(self.shapes.runner.pattern(&self.start)));
        }
        identity
    }

    fn spent(&self) -> u64 {
        self.context.work() - self.began
    }

    fn left(&self) -> u64 {
        WHOLE.saturating_sub(self.spent())
    }

    /// Whoever has asked for a short look must not wait seconds for more.
    fn is_short_look(&self) -> bool {
        self.max_generations.is_some_and(|horizon| horizon < DEFAULT_GENERATIONS)
    }

    /// A budget that holds unless a number of generations has been asked for.
    fn allowed(&self, budget: u64) -> u64 {
        if self.max_generations.is_some() { UNLIMITED } else { budget }
    }

    /// Notes what has ended a step, if it has no result. A limit is an error only for whoever has
    /// asked for a number of generations.
    fn noting_cutoff<T>(&mut self, outcome: Result<Option<T>>) -> Result<Option<T>> {
        let is_error = self.max_generations.is_some();
        self.known.cutoff = match &outcome {
            Ok(None) => Some(Cutoff::Budget),
            Err(Error::Limit(Limit::Memory(_))) => Some(Cutoff::Memory),
            _ => None,
        };
        match outcome {
            // Each engine knows only its own share of the memory.
            Err(Error::Limit(Limit::Memory(_))) if is_error => {
                Err(Limit::Memory(self.context.options.memory_limit()).into())
            }
            Err(Error::Limit(_)) if !is_error => Ok(None),
            outcome => outcome,
        }
    }

    /// Searches the pattern as a whole, and gives whether that found a verdict.
    fn search(&mut self, budget: u64) -> Result<bool> {
        let mut search = Search::new(self.shapes, self.start.clone());
        search.patience = self.allowed(SEARCH_IF_RISING);
        let outcome = self.context.within(budget, || search.run(self.max_generations));
        self.is_rising = search.is_rising();
        let Search { searched, populations, latest, milestones, .. } = search;
        (self.known.searched, self.known.populations, self.latest) =
            (searched, populations, latest);
        let Some(verdict) = self.noting_cutoff(outcome)?.flatten() else { return Ok(false) };
        self.describe(verdict, &milestones).map(|()| true)
    }

    fn try_period(&mut self, period: u64) -> Result<bool> {
        let (runner, is_patient) = (&self.shapes.runner, self.max_generations.is_some());
        let check = || stated::cycle(runner, &self.start, period, is_patient);
        let Some(cycle) = self.context.attempt(UNLIMITED, check)? else { return Ok(false) };
        (self.known.searched, self.began) = (cycle.period, self.context.work());
        let milestones = [cycle.start.clone()];
        self.describe(Verdict::Cycle(cycle), &milestones).map(|()| true)
    }

    fn describe(&mut self, verdict: Verdict, milestones: &[Frame]) -> Result<()> {
        let budget = self.allowed(self.left().max(LEAST_FOR_FIGURES));
        let work = || describe(self.shapes, milestones, verdict, &mut self.known);
        let outcome = self.context.within(budget, work);
        self.noting_cutoff(outcome).map(drop)
    }

    fn take_apart(&mut self) -> Result<()> {
        let budget = match self.max_generations {
            None if self.is_rising => PARTS_IF_RISING,
            None => self.left().saturating_sub(LEAST_FOR_GROWTH),
            Some(_) if self.is_short_look() => self.spent().saturating_mul(8).max(LEAST_FOR_PARTS),
            Some(_) => self.spent().max(4 * WHOLE),
        };
        let by_parts = || identity_by_parts(self.shapes, &self.start, budget, self.max_generations);
        if let Some(whole) = self.context.attempt(self.allowed(budget), by_parts)? {
            let Identity { searched, populations, .. } = &mut self.known;
            self.known =
                Identity { searched: *searched, populations: std::mem::take(populations), ..whole };
        } else if self.context.lacked_memory.get() {
            self.known.cutoff = Some(Cutoff::Memory);
        }
        Ok(())
    }
}
