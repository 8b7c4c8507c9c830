//! Variables, and statements about them.

use std::ops::Not;

/// The number of something that is true or false. Most are a cell in one generation.
pub(in crate::solve) type Variable = u32;

/// The variable of every cell that is known to be dead.
pub(in crate::solve) const DEAD: Variable = 0;
/// The variable of every cell that is known to be alive.
pub(in crate::solve) const ALIVE: Variable = 1;

/// The statement that a variable has one of its two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::solve) struct Literal(pub(super) u32);

impl Literal {
    pub fn new(variable: Variable, value: bool) -> Literal {
        Literal(2 * variable + u32::from(value))
    }

    pub fn alive(variable: Variable) -> Literal {
        Literal::new(variable, true)
    }

    pub fn dead(variable: Variable) -> Literal {
        Literal::new(variable, false)
    }

    pub fn variable(self) -> Variable {
        self.0 / 2
    }

    pub fn value(self) -> bool {
        self.0 % 2 == 1
    }

    /// Its place in a list that has an entry for each literal.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}
