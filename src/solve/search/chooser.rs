//! Which variable to try next.

use std::sync::Arc;

use super::activity::Activity;
use super::literal::{Literal, Variable};
use super::trail::Trail;

/// The conflicts between two restarts are this many times a number of Luby's series 1, 1, 2, 1, 1, 2, 4, …
const RESTART_UNIT: u64 = 100;

/// How a search goes through its variables.
pub(in crate::solve) enum Strategy {
    /// In this order, and dead first. Where neighbours follow each other, what has been learnt
    /// about the edge between the settled and the open cells soon applies again. Variables that are
    /// not listed must follow from those that are.
    Sweep(Vec<Variable>),
    /// Wherever the latest conflicts were. It suits a question whose hard spot is not known.
    FollowConflicts,
}

#[derive(Clone)]
pub(super) enum Chooser {
    Sweep {
        order: Arc<[Variable]>,
        /// For each level after 0, the place in the order of its choice.
        places: Vec<usize>,
    },
    FollowConflicts {
        activity: Activity,
        conflicts_left: u64,
        /// Knuth's pair of numbers for Luby's series. The second is its current term.
        luby: (u64, u64),
    },
}

impl Chooser {
    pub fn new(strategy: Strategy, variables: usize) -> Chooser {
        match strategy {
            Strategy::Sweep(order) => Chooser::Sweep { order: order.into(), places: Vec::new() },
            Strategy::FollowConflicts => Chooser::FollowConflicts {
                activity: Activity::new(variables),
                conflicts_left: RESTART_UNIT,
                luby: (1, 1),
            },
        }
    }

    /// The literal to start the next level with, unless all have their values.
    pub fn next(&mut self, trail: &Trail) -> Option<Literal> {
        match self {
            Chooser::Sweep { order, places } => {
                places.truncate(trail.level() as usize);
                let from = places.last().copied().unwrap_or(0);
                let place = from + order[from..].iter().position(|&it| trail.is_open(it))?;
                places.push(place);
                Some(Literal::dead(order[place]))
            }
            Chooser::FollowConflicts { activity, .. } => activity.best(|it| trail.is_open(it)),
        }
    }

    /// Notes the variables of a conflict, and gives whether it is time to take back all choices.
    pub fn note_conflict(&mut self, variables: &[Variable]) -> bool {
        let Chooser::FollowConflicts { activity, conflicts_left, luby } = self else {
            return false;
        };
        activity.reward(variables);
        *conflicts_left -= 1;
        if *conflicts_left > 0 {
            return false;
        }
        let (count, term) = *luby;
        *luby =
            if 1 << count.trailing_zeros() == term { (count + 1, 1) } else { (count, 2 * term) };
        *conflicts_left = RESTART_UNIT * luby.1;
        true
    }

    pub fn reopen(&mut self, literals: &[Literal]) {
        if let Chooser::FollowConflicts { activity, .. } = self {
            for &literal in literals {
                activity.reopen(literal);
            }
        }
    }

    /// Whether it never comes back to a part of the search that it has left.
    pub fn is_sweep(&self) -> bool {
        matches!(self, Chooser::Sweep { .. })
    }
}
