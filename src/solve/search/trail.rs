//! What is taken to be true so far, in order, and why.

use super::literal::{ALIVE, DEAD, Literal, Variable};

/// Why a literal holds, or what a conflict has broken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    /// It was chosen or given.
    None,
    /// A step would be in this impossible state otherwise.
    Step {
        step: u32,
        state: u32,
    },
    Clause(u32),
}

/// A *level* is a choice and all that follows from it. What holds on level 0 holds for good.
#[derive(Clone)]
pub(super) struct Trail {
    pub literals: Vec<Literal>,
    /// For each literal, whether it holds. Neither of a pair does while its variable is open.
    holds: Vec<bool>,
    /// For each variable that has a value.
    origins: Vec<Origin>,
    /// Where in `literals` each level after 0 starts.
    starts: Vec<usize>,
    /// How many variables are true.
    pub alive: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub level: u32,
    pub reason: Reason,
}

impl Trail {
    pub fn new(variables: usize) -> Trail {
        let mut holds = vec![false; 2 * variables];
        for constant in [Literal::dead(DEAD), Literal::alive(ALIVE)] {
            holds[constant.index()] = true;
        }
        let origins = vec![Origin { level: 0, reason: Reason::None }; variables];
        Trail { literals: Vec::new(), holds, origins, starts: Vec::new(), alive: 0 }
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    #[inline]
    pub fn is_open(&self, variable: Variable) -> bool {
        !(self.holds(Literal::dead(variable)) | self.holds(Literal::alive(variable)))
    }

    #[inline]
    pub fn origin(&self, variable: Variable) -> Origin {
        self.origins[variable as usize]
    }

    pub fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Makes a literal hold, and gives `false` if its opposite does.
    #[inline(always)]
    pub fn imply(&mut self, literal: Literal, reason: Reason) -> bool {
        if !self.is_open(literal.variable()) {
            return self.holds(literal);
        }
        self.holds[literal.index()] = true;
        self.origins[literal.variable() as usize] = Origin { level: self.level(), reason };
        self.literals.push(literal);
        self.alive += u64::from(literal.value());
        true
    }

    /// Starts a level with a literal whose variable is open.
    pub fn choose(&mut self, literal: Literal) {
        self.starts.push(self.literals.len());
        self.imply(literal, Reason::None);
    }

    /// The choices, the latest first.
    pub fn choices(&self) -> impl Iterator<Item = Literal> {
        self.starts.iter().rev().map(|&start| self.literals[start])
    }

    /// How many literals there are up to the end of a level.
    pub fn length_at(&self, level: u32) -> usize {
        self.starts.get(level as usize).copied().unwrap_or(self.literals.len())
    }

    /// Forgets all that came after a level.
    pub fn go_back_to(&mut self, level: u32) {
        for literal in self.literals.drain(self.length_at(level)..) {
            self.holds[literal.index()] = false;
            self.alive -= u64::from(literal.value());
        }
        self.starts.truncate(level as usize);
    }

    pub fn change_reason(&mut self, variable: Variable, reason: Reason) {
        self.origins[variable as usize].reason = reason;
    }
}
