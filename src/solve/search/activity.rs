//! Which variables have been in the most conflicts of late.

use super::literal::{Literal, Variable};

/// Each conflict counts for so much more than the one before.
const GROWTH: f64 = 1.02;
const NOWHERE: u32 = u32::MAX;

/// A heap of variables with the most active on top, which holds at least all the open ones.
#[derive(Clone)]
pub(super) struct Activity {
    scores: Vec<f64>,
    reward: f64,
    heap: Vec<Variable>,
    /// For each variable, its place in the heap.
    places: Vec<u32>,
    /// The value that each variable last had. Trying that again brings back what already fitted.
    last_values: Vec<bool>,
}

impl Activity {
    /// Until there are conflicts, variables come in the order of their numbers.
    pub fn new(variables: usize) -> Activity {
        let numbers = 0..variables as u32;
        Activity {
            scores: numbers.clone().map(|number| 1e-9 / f64::from(number + 1)).collect(),
            reward: 1.0,
            heap: numbers.clone().collect(),
            places: numbers.collect(),
            last_values: vec![false; variables],
        }
    }

    /// Rewards the variables that had a part in one conflict.
    pub fn reward(&mut self, variables: &[Variable]) {
        for &variable in variables {
            self.scores[variable as usize] += self.reward;
            if self.places[variable as usize] != NOWHERE {
                self.raise(variable, self.places[variable as usize] as usize);
            }
        }
        self.reward *= GROWTH;
        if self.reward > 1e100 {
            for score in self.scores.iter_mut().chain([&mut self.reward]) {
                *score *= 1e-100;
            }
        }
    }

    /// Notes that a literal is about to be taken back.
    pub fn reopen(&mut self, literal: Literal) {
        let variable = literal.variable();
        self.last_values[variable as usize] = literal.value();
        if self.places[variable as usize] == NOWHERE {
            self.heap.push(variable);
            self.raise(variable, self.heap.len() - 1);
        }
    }

    /// The most active of the variables that are open, with its last value.
    pub fn best(&mut self, is_open: impl Fn(Variable) -> bool) -> Option<Literal> {
        loop {
            let top = *self.heap.first()?;
            if is_open(top) {
                return Some(Literal::new(top, self.last_values[top as usize]));
            }
            self.heap.swap_remove(0);
            self.places[top as usize] = NOWHERE;
            self.lower(*self.heap.first()?);
        }
    }

    fn score_at(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn put(&mut self, variable: Variable, place: usize) {
        (self.heap[place], self.places[variable as usize]) = (variable, place as u32);
    }

    fn raise(&mut self, variable: Variable, mut place: usize) {
        while place > 0 && self.score_at((place - 1) / 2) < self.scores[variable as usize] {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    /// Moves the variable on top down to where it belongs.
    fn lower(&mut self, variable: Variable) {
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.score_at(right) > self.score_at(left) { right } else { left };
            if self.score_at(child) <= self.scores[variable as usize] {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(variable, place);
    }
}
