//! The search itself: choosing cells, drawing conclusions, and learning from conflicts.
//!
//! It is a SAT solver that knows the rule. A plain one needs some 200 clauses for each cell under
//! Life. Here a cell is one *step*, and a table says at once what its neighbourhood implies and, when
//! that leads to a conflict, which cells were to blame.
//!
//! 1. Choose a value for an open variable (`chooser`).
//! 2. Add all that follows by the rule (`steps`) and by the `clauses` to the `trail`.
//! 3. On a conflict, trace it back to the values that caused it, and learn a clause against them. Then
//!    go back as far as that clause allows, past any choices that had no part in the conflict.

mod activity;
mod causes;
mod chooser;
mod clauses;
mod implications;
mod literal;
mod steps;
mod trail;

use std::mem;
use std::sync::Arc;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use causes::Causes;
use chooser::Chooser;
pub(super) use chooser::Strategy;
use clauses::Clauses;
pub(super) use implications::{Implications, SLOTS};
pub(super) use literal::{ALIVE, DEAD, Literal, Variable};
pub(super) use steps::Step;
use steps::Steps;
use trail::{Reason, Trail};

use super::formula::Formula;

/// How many learnt clauses a search holds at most. A sweep soon leaves its old ones behind.
const MOST_LEARNT_IN_SWEEP: usize = 1000;
const MOST_LEARNT: usize = 12_000;
/// The work that is spent on guessing the size of a search.
const ESTIMATE_WORK: u64 = 10_000;
/// What a search holds for each variable besides its clauses, and what all its copies share.
const BYTES_A_VARIABLE: u64 = 100;
pub(super) const SHARED_BYTES_A_VARIABLE: u64 = 160;

/// Why [`Search::run`] has returned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    /// The work is done that was allowed.
    Pause,
    /// The values are a solution. The next run goes on to another.
    Solution,
    /// There are no more solutions.
    Exhausted,
}

#[derive(Clone)]
pub(super) struct Search {
    trail: Trail,
    steps: Steps,
    clauses: Clauses,
    chooser: Chooser,
    halt: Halt,
    /// How many values it has taken back so far, which goes with its time.
    undone: u64,
    causes: Causes,
    variables: u64,
    /// The clause that is being learnt.
    lesson: Vec<Literal>,
    /// The score of the best partial result so far, and the variables that were true then.
    furthest: (u64, Vec<Variable>),
}

impl Search {
    pub fn new(formula: Formula, strategy: Strategy, implications: &Arc<Implications>) -> Search {
        let variables = formula.variables as usize;
        let mut search = Search {
            trail: Trail::new(variables),
            steps: Steps::new(&formula.steps, variables, implications),
            clauses: Clauses::new(variables),
            chooser: Chooser::new(strategy, variables),
            halt: Halt::Pause,
            undone: 0,
            causes: Causes::new(variables),
            variables: variables as u64,
            lesson: Vec::new(),
            furthest: (0, Vec::new()),
        };
        let mut is_possible = search.steps.start(&mut search.trail).is_ok();
        for clause in formula.clauses() {
            match *clause {
                [] => is_possible = false,
                [only] => is_possible &= search.trail.imply(only, Reason::None),
                _ => _ = search.clauses.add(clause, true),
            }
        }
        if !is_possible {
            search.halt = Halt::Exhausted;
        }
        search
    }

    /// How many values it has tried so far. One takes about a tenth of a microsecond.
    pub fn work(&self) -> u64 {
        self.undone + self.trail.literals.len() as u64
    }

    /// Searches until there is something to tell, or its [`Search::work`] has reached `max_work`.
    pub fn run(&mut self, max_work: u64) -> Halt {
        self.leave_solution();
        while self.halt == Halt::Pause && self.work() < max_work {
            match self.propagate() {
                Err(_) if self.trail.level() == 0 => self.halt = Halt::Exhausted,
                Err(conflict) => self.learn_from(conflict),
                Ok(()) => match self.chooser.next(&self.trail) {
                    Some(literal) => {
                        self.note_reach();
                        self.trail.choose(literal);
                    }
                    None => self.halt = Halt::Solution,
                },
            }
        }
        self.halt
    }

    pub fn is_alive(&self, variable: Variable) -> bool {
        self.trail.holds(Literal::alive(variable))
    }

    /// Draws all the conclusions from the trail. The error is a conflict.
    fn propagate(&mut self) -> Result<(), Reason> {
        self.steps.propagate(&mut self.trail)?;
        while self.clauses.propagate(&mut self.trail)? {
            self.steps.propagate(&mut self.trail)?;
        }
        Ok(())
    }

    fn go_back_to(&mut self, level: u32) {
        let length = self.trail.length_at(level);
        self.undone += (self.trail.literals.len() - length) as u64;
        self.chooser.reopen(&self.trail.literals[length..]);
        self.steps.go_back_to(length, &self.trail);
        self.clauses.go_back_to(length);
        self.trail.go_back_to(level);
    }

    /// Replaces the causes of a conflict by their own causes, the latest first, until just one is left
    /// on the current level. That one and those on earlier levels cannot all hold.
    fn learn_from(&mut self, conflict: Reason) {
        let (mut reason, mut place, mut on_this_level) = (conflict, self.trail.literals.len(), 0);
        let last_cause = loop {
            on_this_level += match reason {
                Reason::Step { step, state } => {
                    self.causes.add(self.steps.blamed(step, state), &self.trail)
                }
                Reason::Clause(clause) => {
                    self.causes.add(self.clauses.consult(clause), &self.trail)
                }
                Reason::None => 0,
            };
            let is_cause = |literal: &Literal| self.causes.contains(literal.variable());
            place = self.trail.literals[..place].iter().rposition(is_cause).unwrap_or(0);
            on_this_level -= 1;
            if on_this_level == 0 {
                break self.trail.literals[place];
            }
            reason = self.trail.origin(self.trail.literals[place].variable()).reason;
        };
        let restarts = self.chooser.note_conflict(self.causes.all());
        self.causes.take_earlier(&self.trail, &mut self.lesson);
        self.assert_lesson(!last_cause, false);
        if restarts {
            self.go_back_to(0);
        }
        let most = if self.chooser.is_sweep() { MOST_LEARNT_IN_SWEEP } else { MOST_LEARNT };
        if self.clauses.learnt > most + self.trail.literals.len() {
            self.clauses.forget_half(&mut self.trail);
        }
    }

    /// Learns that `literal` or one of the lesson's must hold. Those have all failed, so the search goes
    /// back to where the last of them did, and goes on with `literal`.
    fn assert_lesson(&mut self, literal: Literal, is_for_good: bool) {
        let levels = self.lesson.iter().map(|it| self.trail.origin(it.variable()).level);
        let latest = levels.enumerate().max_by_key(|&(_, level)| level);
        self.go_back_to(latest.map_or(0, |(_, level)| level));
        let reason = latest.map_or(Reason::None, |(index, _)| {
            self.lesson.swap(0, index);
            self.lesson.insert(0, literal);
            self.clauses.add(&self.lesson, is_for_good)
        });
        self.trail.imply(literal, reason);
    }

    /// If it stands at a solution, rules out the choices that led there.
    fn leave_solution(&mut self) {
        if self.halt != Halt::Solution {
            return;
        }
        self.lesson = self.trail.choices().map(|choice| !choice).collect();
        if self.lesson.is_empty() {
            self.halt = Halt::Exhausted;
            return;
        }
        let latest = self.lesson.swap_remove(0);
        self.assert_lesson(latest, !self.chooser.is_sweep());
        self.halt = Halt::Pause;
    }

    /// Splits it in two by the value of one variable, and gives the half that it would have come to
    /// later. There is none if no variable is open.
    pub fn split(&mut self) -> Option<Search> {
        self.leave_solution();
        self.go_back_to(0);
        if self.halt == Halt::Exhausted || self.propagate().is_err() {
            self.halt = Halt::Exhausted;
            return None;
        }
        let literal = self.chooser.next(&self.trail)?;
        let mut later = self.clone();
        self.trail.imply(literal, Reason::None);
        later.trail.imply(!literal, Reason::None);
        Some(later)
    }

    /// Guesses how many choices a search that has just been split has before it, by Knuth's method:
    /// a few random ways down, each standing for as many as it has passed forks.
    pub fn estimate_size(&mut self) -> f64 {
        if self.propagate().is_err() {
            self.halt = Halt::Exhausted;
            return 0.0;
        } else if !self.chooser.is_sweep() {
            return 1.0;
        }
        let (mut random, mut size) = (Pcg64Mcg::new(1), 1.0);
        let max_work = self.work() + ESTIMATE_WORK;
        let mut ways = 0.0;
        while self.work() < max_work && ways < 1000.0 {
            let mut width = 1.0_f64;
            while let Some(dead) = self.chooser.next(&self.trail).filter(|_| width < 1e100) {
                let first = if random.next_u32() % 2 == 0 { dead } else { !dead };
                let has_other = self.try_choice(!first);
                if has_other {
                    self.go_back_to(self.trail.level() - 1);
                }
                if self.try_choice(first) {
                    width *= if has_other { 2.0 } else { 1.0 };
                } else if !self.try_choice(!first) {
                    break;
                }
                size += width;
            }
            self.go_back_to(0);
            ways += 1.0;
        }
        size / ways
    }

    /// Makes a choice and draws the conclusions, or takes it back if they conflict.
    fn try_choice(&mut self, literal: Literal) -> bool {
        self.trail.choose(literal);
        let fits = self.propagate().is_ok();
        if !fits {
            self.go_back_to(self.trail.level() - 1);
        }
        fits
    }

    /// Keeps the values if they are the most impressive yet: many settled, and many of those alive.
    fn note_reach(&mut self) {
        let reach = self.trail.alive * self.trail.literals.len() as u64;
        if reach > self.furthest.0 + self.furthest.0 / 64 {
            let alive = self.trail.literals.iter().filter(|it| it.value());
            self.furthest = (reach, alive.map(|it| it.variable()).collect());
        }
    }

    /// A score for the best partial result, and its true variables. These are given only once.
    pub fn take_partial(&mut self) -> (u64, Vec<Variable>) {
        (self.furthest.0, mem::take(&mut self.furthest.1))
    }

    pub fn bytes(&self) -> u64 {
        BYTES_A_VARIABLE * self.variables + self.clauses.bytes()
    }
}
