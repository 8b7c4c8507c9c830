//! The threads, the memory, the budget and the way to cancel, as one value.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use crate::engine::{EngineOptions, Schedule, Universe};
use crate::error::{Error, Limit, Result};
use crate::pattern::{CellSet, Pattern};

/// The work that an analysis may do unless it is told how far to look: some seconds.
pub(crate) const DEFAULT_BUDGET: u64 = 3_000_000_000;
/// A budget for whoever has asked for an answer whatever it costs.
pub(crate) const UNLIMITED: u64 = u64::MAX;
/// The work between two reports of progress: some 20 ms.
const REPORT_EVERY: u64 = 20_000_000;

/// What one public call may use. Work is counted in units of about a nanosecond, and never timed,
/// so that a result is the same on every machine.
///
/// Of a stated memory limit, half is for what the analysis itself holds, its shapes included. The
/// other half is for two universes at once.
pub(crate) struct Context<'a> {
    pub options: &'a EngineOptions,
    progress: Box<dyn Fn(u64) -> ControlFlow<()> + 'a>,
    /// The generation that the work has reached, for the next report.
    reached: Cell<u64>,
    work: Cell<u64>,
    next_report: Cell<u64>,
    /// The count of work at which the innermost budget is spent.
    deadline: Cell<Option<u64>>,
    /// Whether an [attempt](Context::attempt) has found nothing for want of memory.
    pub lacked_memory: Cell<bool>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(options: &'a EngineOptions) -> Context<'a> {
        Context::reporting(options, |_| ControlFlow::Continue(()))
    }

    /// A context that tells `progress` which generation the work has reached, and is cancelled if
    /// that breaks.
    pub(crate) fn reporting(
        options: &'a EngineOptions,
        progress: impl FnMut(u64) -> ControlFlow<()> + 'a,
    ) -> Context<'a> {
        let progress = RefCell::new(progress);
        Context {
            options,
            progress: Box::new(move |generation| progress.borrow_mut()(generation)),
            reached: Cell::new(0),
            work: Cell::new(0),
            next_report: Cell::new(REPORT_EVERY),
            deadline: Cell::new(None),
            lacked_memory: Cell::new(false),
        }
    }

    pub(crate) fn note_reached(&self, generation: u64) {
        self.reached.set(generation);
    }

    /// All the work so far.
    pub(crate) fn work(&self) -> u64 {
        self.work.get()
    }

    /// Counts work. Fails with [`Error::BudgetSpent`] or [`Error::Cancelled`] if it must end.
    pub(crate) fn spend(&self, work: u64) -> Result<()> {
        self.work.set(self.work().saturating_add(work));
        if self.work() >= self.next_report.get() {
            self.next_report.set(self.work().saturating_add(REPORT_EVERY));
            self.options.cancel.check()?;
            if (self.progress)(self.reached.get()).is_break() {
                return Err(Error::Cancelled);
            }
        }
        if self.is_spent() { Err(Error::BudgetSpent) } else { Ok(()) }
    }

    /// Counts a pass over the cells that costs `work` for each.
    pub(crate) fn spend_on(&self, cells: &CellSet, work: u64) -> Result<()> {
        self.spend(u64::try_from(cells.population()).unwrap_or(u64::MAX).saturating_mul(work))
    }

    /// Gives up the budget, if there is one, because what comes next would be too much for it.
    pub(crate) fn forfeit_budget(&self) -> Result<()> {
        self.deadline.get().map_or(Ok(()), |_| Err(Error::BudgetSpent))
    }

    fn is_spent(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| self.work() > deadline)
    }

    /// Does a task with a budget of its own, and gives `None` if that runs out. If a budget around
    /// it runs out first, that is an error for whoever set it. [`UNLIMITED`] never runs out.
    pub(crate) fn within<T>(
        &self,
        budget: u64,
        task: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let (outer, own) = (self.deadline.get(), self.work().saturating_add(budget));
        self.deadline.set(outer.into_iter().chain((own < UNLIMITED).then_some(own)).min());
        let outcome = task();
        self.deadline.set(outer);
        match outcome {
            Err(Error::BudgetSpent) if !self.is_spent() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// As [`Context::within`], for a search that may find nothing. Passing a limit of size or
    /// memory also gives `None`.
    pub(crate) fn attempt<T>(
        &self,
        budget: u64,
        search: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        match self.within(budget, search) {
            Err(Error::Limit(limit)) => {
                self.lacked_memory
                    .set(self.lacked_memory.get() || matches!(limit, Limit::Memory(_)));
                Ok(None)
            }
            outcome => outcome.map(Option::flatten),
        }
    }

    /// Fails if the analysis itself would need more than its half of a stated memory limit.
    pub(crate) fn check_memory(&self, bytes: u64) -> Result<()> {
        let passed = self.options.max_memory.filter(|&limit| bytes > limit / 2);
        passed.map_or(Ok(()), |limit| Err(Limit::Memory(limit).into()))
    }

    /// What `look` makes of each of a pattern's first generations, with its trails and marks.
    pub(crate) fn each_generation<T>(
        &self,
        pattern: &Pattern,
        count: u64,
        look: impl FnMut(&Universe) -> Result<T>,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        Schedule::each(count).replay(pattern, self.options, look, |done, _| (self.progress)(done))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_budget_ends_only_the_task_that_it_was_set_for() {
        let options = EngineOptions::default();
        let context = Context::new(&options);
        let inner = |budget| context.within(budget, || context.spend(100));
        assert_eq!(context.within(1000, || inner(10)).unwrap(), Some(None));
        assert_eq!(context.within(10, || inner(1000)).unwrap(), None);
        assert_eq!(context.within(1000, || inner(1000)).unwrap(), Some(Some(())));
    }

    #[test]
    fn being_cancelled_is_not_taken_for_a_spent_budget() {
        let options = EngineOptions::default();
        let context = Context::reporting(&options, |_| ControlFlow::Break(()));
        let outcome = context.within(10, || context.spend(REPORT_EVERY));
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}
