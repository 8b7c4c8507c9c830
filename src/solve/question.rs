//! What can be asked, and what all questions have in common.

use std::fmt;
use std::sync::Arc;

use super::cycle::{Cycle, CycleProblem};
use super::formula::Formula;
use super::parent::ParentProblem;
use super::search::{Implications, Strategy};
use super::template::Template;
use crate::analysis::{Object, ObjectId};
use crate::engine::{EngineKind, EngineOptions, Universe};
use crate::error::{Error, Result};
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// What to find.
#[derive(Clone)]
pub struct Question {
    pub(super) problem: Arc<dyn Problem>,
    pub(super) implications: Arc<Implications>,
}

impl Question {
    /// The most cells that a question may be about, counted over all its generations.
    pub const MOST_CELLS: u64 = 1 << 20;

    /// A pattern that becomes exactly `child` after some generations, and lies within `margin` cells of
    /// its box.
    ///
    /// # Errors
    ///
    /// If the child has no cells, `generations` is 0, or there are more than [`Question::MOST_CELLS`]. And
    /// if the rule is not one of two states on nine cells, on the unbounded plane.
    pub fn parent(child: &Pattern, generations: u64, margin: u64) -> Result<Question> {
        let implications = implications_of(&child.without_marks()?.rule)?;
        let problem = ParentProblem::new(child.without_marks()?, generations, margin)?;
        Ok(Question { problem: Arc::new(problem), implications })
    }

    /// A still life, oscillator or spaceship whose generations over one period all lie in a box of this
    /// width and height.
    ///
    /// # Errors
    ///
    /// If the rule or the move lacks the symmetry. Otherwise as for [`Question::parent`].
    pub fn in_box((width, height): (u64, u64), rule: &Rule, cycle: Cycle) -> Result<Question> {
        let implications = implications_of(&rule.without_marks())?;
        let problem = CycleProblem::in_box((width, height), rule.without_marks(), cycle)?;
        Ok(Question { problem: Arc::new(problem), implications })
    }

    /// As [`Question::in_box`], for one whose first generation fits a template. A symmetry is about the
    /// middle of its frame.
    ///
    /// # Errors
    ///
    /// As for [`Question::in_box`].
    pub fn completion(template: &Template, cycle: Cycle) -> Result<Question> {
        let template = Template { known: template.known.without_marks()?, ..template.clone() };
        let implications = implications_of(&template.known.rule)?;
        let problem = CycleProblem::completion(template, cycle)?;
        Ok(Question { problem: Arc::new(problem), implications })
    }
}

/// What is sought, as in "period-3 oscillator in 7 x 7".
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.fmt(f)
    }
}

impl fmt::Debug for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Question").field(&self.to_string()).finish()
    }
}

/// A pattern that answers a question, as the sparse engine has confirmed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The pattern.
    pub pattern: Pattern,
    /// The still life, oscillator or spaceship that it is, if the question was for one.
    pub object: Option<Object>,
    pub(super) id: ObjectId,
}

/// One kind of question. It is searched in *stages*, and each of its answers is found in at least one.
pub(super) trait Problem: fmt::Display + Send + Sync {
    fn stages(&self) -> usize;

    /// If `keeps_phases` is not set, the formula may rule out all but one phase of each answer.
    fn stage(&self, index: usize, keeps_phases: bool) -> (Formula, Strategy);

    /// Whether a stage is at least as hard as an earlier one, and so waits for that to end. Stages that
    /// need not wait for each other take turns.
    fn waits_for(&self, _stage: usize, _earlier: usize) -> bool {
        true
    }

    /// A few words for a progress bar.
    fn stage_name(&self, index: usize) -> String;

    /// A looser question, which is asked before the last stage. If it has no solution, nor has any wider search.
    fn screening(&self) -> Option<Formula> {
        None
    }

    /// Whether some cells are an answer, decided without the search.
    fn judge(&self, cells: CellSet, options: &EngineOptions) -> Result<Option<Solution>>;
}

fn implications_of(rule: &Rule) -> Result<Arc<Implications>> {
    rule.check_runnable()?;
    let refusal = |reason| Error::Invalid(format!("cannot solve under the rule {rule}: {reason}"));
    if rule.grid().is_some() {
        return Err(refusal("only the unbounded plane can be solved, so leave out its grid"));
    }
    let table = rule.two_state_table().ok_or_else(|| {
        refusal(
            "only rules of two states on nine cells can be solved: Life-like, isotropic, MAP, \
             hexagonal and von Neumann ones",
        )
    })?;
    Ok(Arc::new(Implications::new(table.on_dead_background())))
}

/// Refuses a question about too many cells.
pub(super) fn check_size((width, height): (u64, u64), generations: u64) -> Result<()> {
    if width.saturating_mul(height).saturating_mul(generations) <= Question::MOST_CELLS {
        return Ok(());
    }
    let times = if generations > 1 { format!(" in {generations} generations") } else { "".into() };
    Err(Error::Invalid(format!(
        "{width} x {height} cells{times} pass the solver's limit of {} cells",
        Question::MOST_CELLS
    )))
}

/// A universe on the engine that defines the rules.
pub(super) fn sparse_universe(pattern: &Pattern, options: &EngineOptions) -> Result<Universe> {
    Universe::with_options(
        pattern,
        &EngineOptions { engine: EngineKind::Sparse, ..options.clone() },
    )
}
