//! Tracing a conflict back to the values that caused it.

use super::literal::{Literal, Variable};
use super::trail::Trail;

/// The variables that the conflict at hand has been traced to.
#[derive(Clone)]
pub(super) struct Causes {
    /// For each variable, whether it is one of them.
    is_cause: Vec<bool>,
    /// It has room for every variable and one more, and the first `count` are in use.
    list: Vec<Variable>,
    count: usize,
}

impl Causes {
    pub fn new(variables: usize) -> Causes {
        Causes { is_cause: vec![false; variables], list: vec![0; variables + 1], count: 0 }
    }

    /// Adds some variables, and gives how many of the new ones are on the trail's current level.
    #[inline]
    pub fn add(&mut self, variables: impl Iterator<Item = Variable>, trail: &Trail) -> usize {
        let (is_cause, list) = (&mut self.is_cause[..], &mut self.list[..]);
        let (mut count, mut on_this_level, level) = (self.count, 0, trail.level());
        // Whether a variable is new cannot be predicted, so this loop does not branch on it.
        for variable in variables {
            let is_new = !std::mem::replace(&mut is_cause[variable as usize], true);
            list[count] = variable;
            count += usize::from(is_new);
            on_this_level += usize::from(is_new & (trail.origin(variable).level == level));
        }
        self.count = count;
        on_this_level
    }

    pub fn contains(&self, variable: Variable) -> bool {
        self.is_cause[variable as usize]
    }

    pub fn all(&self) -> &[Variable] {
        &self.list[..self.count]
    }

    /// Forgets them all, and puts into `lesson` the opposite of each that came by a choice on an
    /// earlier level.
    pub fn take_earlier(&mut self, trail: &Trail, lesson: &mut Vec<Literal>) {
        lesson.resize(self.count, Literal::dead(0));
        let (earlier, mut length) = (1..trail.level(), 0);
        for &variable in &self.list[..self.count] {
            self.is_cause[variable as usize] = false;
            lesson[length] = Literal::new(variable, trail.holds(Literal::dead(variable)));
            length += usize::from(earlier.contains(&trail.origin(variable).level));
        }
        lesson.truncate(length);
        self.count = 0;
    }
}
