//! Going through the stages of a question, and giving each answer once.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::num::NonZeroU64;

use foldhash::HashSet;

use super::pool::Pool;
use super::question::{Question, Solution};
use super::search::Strategy;
use crate::analysis::ObjectId;
use crate::engine::EngineOptions;
use crate::error::{Error, Limit, Result};
use crate::pattern::CellSet;

/// About what it takes to remember a solution, besides its rows.
const BYTES_A_SOLUTION: u64 = 300;
const BYTES_A_ROW: u64 = 32;

/// How many stages take turns at most.
const MOST_AT_ONCE: usize = 6;

/// How to solve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How many solutions to give at most: 1 by default, and all of them for `None`.
    pub solutions: Option<NonZeroU64>,
    /// Whether to give only solutions with the fewest cells.
    pub smallest: bool,
    /// The threads and memory to use, and when to stop.
    pub engine: EngineOptions,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions {
            solutions: Some(NonZeroU64::MIN),
            smallest: false,
            engine: Default::default(),
        }
    }
}

/// What a search has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// There is a solution.
    Found,
    /// It is proved that there is none.
    None,
    /// Neither is known.
    Stopped,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Found => "found",
            Outcome::None => "none",
            Outcome::Stopped => "stopped",
        })
    }
}

/// How far a search is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being searched now, such as "in 12 x 6". A large box is searched after smaller ones.
    pub stage: String,
    /// A rough estimate of how much of that is done, from 0 to 1.
    pub share: f64,
    /// The smallest solution so far, or else the live cells of the attempt that got furthest.
    pub best: CellSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Task {
    /// Looking for a solution with fewer cells than the best so far.
    Shrinking,
    Listing,
    /// All that was asked for is known.
    Done,
    Failed,
}

/// Where the looser question stands.
#[derive(Clone, Copy, PartialEq)]
enum Screening {
    Due,
    UnderWay,
    Passed,
    Refuted,
}

/// A search, and an iterator over its solutions. Each is given once, whatever its position, orientation
/// and phase, and their order does not depend on the number of threads.
///
/// An error, such as being cancelled, is the last item. The smallest solution so far comes before it.
pub struct Solver {
    question: Question,
    options: SolveOptions,
    task: Task,
    /// The stages that have not ended, in order, each with its search if that has begun.
    stages: Vec<(usize, Option<Pool>)>,
    smallest: Option<Solution>,
    /// The most cells that a solution may have from now on.
    most_cells: Option<usize>,
    seen: HashSet<ObjectId>,
    seen_bytes: u64,
    ready: VecDeque<Result<Solution>>,
    screening: Screening,
}

impl Solver {
    /// Nothing is searched yet.
    pub fn new(question: &Question, options: &SolveOptions) -> Solver {
        Solver {
            question: question.clone(),
            options: options.clone(),
            task: if options.smallest { Task::Shrinking } else { Task::Listing },
            stages: all_stages(question),
            smallest: None,
            most_cells: None,
            seen: HashSet::default(),
            seen_bytes: 0,
            ready: VecDeque::new(),
            screening: Screening::Due,
        }
    }

    /// As [`Iterator::next`], and calls `on_progress` at least about once a second while it searches.
    pub fn next_with(&mut self, mut on_progress: impl FnMut(&Solver)) -> Option<Result<Solution>> {
        while self.ready.is_empty() && !matches!(self.task, Task::Done | Task::Failed) {
            match self.advance() {
                Ok(()) => on_progress(self),
                Err(error) => {
                    self.offer_smallest();
                    self.ready.push_back(Err(error));
                    (self.task, self.stages) = (Task::Failed, Vec::new());
                }
            }
        }
        self.ready.pop_front()
    }

    /// What is known so far.
    pub fn outcome(&self) -> Outcome {
        match self.task {
            _ if !self.seen.is_empty() || self.smallest.is_some() => Outcome::Found,
            Task::Done => Outcome::None,
            _ => Outcome::Stopped,
        }
    }

    /// Whether the search has come to its end. Only then is it sure that the solutions are all there
    /// are, or the smallest.
    pub fn is_complete(&self) -> bool {
        self.task == Task::Done
    }

    /// Whether it is proved that a pattern has no parent of any size.
    pub fn is_garden_of_eden(&self) -> bool {
        self.screening == Screening::Refuted
    }

    /// How far the stages under way are, if any are.
    pub fn progress(&self) -> Option<Progress> {
        let begun = self.stages.iter().filter_map(|(stage, pool)| Some((*stage, pool.as_ref()?)));
        let (stage, pool) = begun.clone().max_by_key(|(_, pool)| pool.turns)?;
        let mut stage = match self.screening {
            Screening::UnderWay => "with any margin".into(),
            _ => self.question.problem.stage_name(stage),
        };
        stage.extend(self.most_cells.map(|most| format!(", with at most {most} cells")));
        let smallest = self.smallest.as_ref().map(|it| it.pattern.cells.clone());
        let best = smallest.or_else(|| pool.partial().ok())?;
        Some(Progress { stage, share: pool.share_done(), best })
    }

    /// Starts a stage, or does one round of it.
    fn advance(&mut self) -> Result<()> {
        self.options.engine.cancel.check()?;
        let Some(place) = self.next_in_turn() else {
            self.end_task();
            return Ok(());
        };
        match self.stages[place].1.take() {
            None => self.stages[place].1 = Some(self.begin(self.stages[place].0)?),
            Some(pool) if self.screening == Screening::UnderWay => self.screen(pool)?,
            Some(pool) => self.search(place, pool)?,
        }
        Ok(())
    }

    /// The place in `stages` of the one that has had the least time, among those that need not wait.
    fn next_in_turn(&self) -> Option<usize> {
        let mut ready: Vec<usize> = Vec::new();
        for (place, (stage, _)) in self.stages.iter().enumerate() {
            let waits =
                |&earlier: &usize| self.question.problem.waits_for(*stage, self.stages[earlier].0);
            if ready.len() < MOST_AT_ONCE && !ready.iter().any(waits) {
                ready.push(place);
            }
        }
        ready
            .into_iter()
            .min_by_key(|&place| self.stages[place].1.as_ref().map_or(0, |it| it.turns))
    }

    fn begin(&mut self, stage: usize) -> Result<Pool> {
        let Question { problem, implications } = &self.question;
        let is_last_hope = self.stages.len() == 1 && self.outcome() != Outcome::Found;
        if is_last_hope
            && self.screening == Screening::Due
            && let Some(formula) = problem.screening()
        {
            self.screening = Screening::UnderWay;
            return Ok(Pool::new(formula, Strategy::FollowConflicts, implications));
        }
        let (mut formula, strategy) = problem.stage(stage, self.options.smallest);
        if let Some(most) = self.most_cells {
            if formula.bytes_to_limit_population(most) > self.free_bytes() {
                return Err(Limit::Memory(self.options.engine.memory_limit()).into());
            }
            formula.limit_population(most);
        }
        Ok(Pool::new(formula, strategy, implications))
    }

    fn screen(&mut self, mut pool: Pool) -> Result<()> {
        let mut found = Vec::new();
        pool.run_round(&self.options.engine, self.free_bytes(), 1, |_, _| Ok(()), &mut found)?;
        if !found.is_empty() {
            self.screening = Screening::Passed;
        } else if pool.is_exhausted() {
            (self.screening, self.task) = (Screening::Refuted, Task::Done);
        } else {
            self.stages[0].1 = Some(pool);
        }
        Ok(())
    }

    /// What a round has found is kept even if the round then fails.
    fn search(&mut self, place: usize, mut pool: Pool) -> Result<()> {
        let problem = &self.question.problem;
        let judge = |cells, options: &EngineOptions| {
            problem.judge(cells, options)?.ok_or_else(false_solution)
        };
        let (most, mut found) =
            (if self.task == Task::Listing { self.still_wanted() } else { 1 }, Vec::new());
        let round =
            pool.run_round(&self.options.engine, self.free_bytes(), most, judge, &mut found);
        if self.task == Task::Shrinking
            && let Some(smallest) = found.drain(..).min_by_key(population)
        {
            let smallest = self.trimmed(smallest);
            (self.most_cells, self.smallest) = (Some(population(&smallest) - 1), Some(smallest));
            // The stages under way start again, with the lower limit.
            for (_, pool) in &mut self.stages {
                *pool = None;
            }
            return round;
        }
        for solution in found {
            let is_only = self.options.solutions == Some(NonZeroU64::MIN) && self.seen.is_empty();
            self.offer(if is_only { self.trimmed(solution) } else { solution });
        }
        match round {
            _ if self.task == Task::Done => {}
            Err(error) => return Err(error),
            Ok(()) if pool.is_exhausted() => _ = self.stages.remove(place),
            Ok(()) => self.stages[place].1 = Some(pool),
        }
        Ok(())
    }

    /// Once nothing smaller is left, the others of the least size may be wanted.
    fn end_task(&mut self) {
        let Some(smallest) = &self.smallest else {
            self.task = Task::Done;
            return;
        };
        (self.task, self.most_cells) = (Task::Listing, Some(population(smallest)));
        self.stages = all_stages(&self.question);
        self.offer_smallest();
    }

    /// The memory for one more search. A third of the limit is for the program, and for checking solutions.
    fn free_bytes(&self) -> u64 {
        let others: u64 =
            self.stages.iter().filter_map(|(_, pool)| pool.as_ref()).map(Pool::bytes).sum();
        (self.options.engine.memory_limit() / 3 * 2).saturating_sub(self.seen_bytes + others)
    }

    fn still_wanted(&self) -> u64 {
        self.options.solutions.map_or(u64::MAX, |count| count.get() - self.seen.len() as u64)
    }

    fn offer_smallest(&mut self) {
        if let Some(smallest) = self.smallest.take() {
            self.offer(smallest);
        }
    }

    /// Gives a solution, if it is new and more are wanted.
    fn offer(&mut self, solution: Solution) {
        if self.still_wanted() > 0 && self.seen.insert(solution.id.clone()) {
            let rows =
                solution.pattern.cells.bounds().map_or(0, |it| it.height * it.width.div_ceil(64));
            self.seen_bytes += BYTES_A_SOLUTION + BYTES_A_ROW * rows;
            self.ready.push_back(Ok(solution));
        }
        if self.still_wanted() == 0 {
            self.task = Task::Done;
        }
    }

    /// The solution without the islands that it does not need, such as a block beside an oscillator.
    fn trimmed(&self, mut solution: Solution) -> Solution {
        // Those of one size go together, which keeps any symmetry and takes few tries.
        let mut by_size = BTreeMap::<u128, Vec<CellSet>>::new();
        for island in solution.pattern.cells.components(1).unwrap_or_default() {
            by_size.entry(island.population()).or_default().push(island);
        }
        let mut cells = solution.pattern.cells.clone();
        for islands in by_size.values() {
            let rest = islands.iter().try_fold(cells.clone(), |rest, it| rest.difference(it));
            let judge =
                |rest: &CellSet| self.question.problem.judge(rest.clone(), &self.options.engine);
            // After an error, such as being cancelled, the solution is still a good one.
            if let Ok(rest) = rest
                && let Ok(Some(smaller)) = judge(&rest)
            {
                (solution, cells) = (smaller, rest);
            }
        }
        solution
    }
}

fn all_stages(question: &Question) -> Vec<(usize, Option<Pool>)> {
    (0..question.problem.stages()).map(|stage| (stage, None)).collect()
}

fn population(solution: &Solution) -> usize {
    solution.pattern.cells.population() as usize
}

fn false_solution() -> Error {
    Error::Invalid(
        "the search gave a pattern that is no answer, which is a fault in lifekit".into(),
    )
}

impl Iterator for Solver {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Result<Solution>> {
        self.next_with(|_| {})
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("question", &self.question).finish_non_exhaustive()
    }
}
