//! A question in the search's terms: variables, the steps of the rule between them, and clauses.

use super::layer::Place;
use super::search::{ALIVE, DEAD, Literal, SLOTS, Step, Variable};
use crate::rule::table::square;

pub(super) struct Formula {
    /// How many there are, the two constants included.
    pub variables: u32,
    pub steps: Vec<Step>,
    /// The cells that a solution consists of, if they are alive.
    pub cells: Vec<(Place, Variable)>,
    /// Those of all the clauses, and where each clause ends.
    literals: Vec<Literal>,
    ends: Vec<usize>,
}

impl Formula {
    pub fn new() -> Formula {
        let (steps, cells, literals, ends) = Default::default();
        Formula { variables: ALIVE + 1, steps, cells, literals, ends }
    }

    pub fn variable(&mut self) -> Variable {
        self.variables += 1;
        self.variables - 1
    }

    /// Requires the cell at a place to become `next`. `cell` gives the variables of its generation.
    pub fn step(
        &mut self,
        (x, y): Place,
        generation: u64,
        cell: impl Fn(Place) -> Variable,
        next: Variable,
    ) {
        let mut slots = [next; SLOTS];
        for (slot, (dx, dy)) in slots.iter_mut().zip(square()) {
            *slot = cell((x + dx, y + dy));
        }
        if slots != [DEAD; SLOTS] {
            self.steps.push(Step { slots, generation });
        }
    }

    /// Requires one of the literals to hold.
    pub fn any_of(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let mut clause: Vec<Literal> = literals.into_iter().collect();
        if clause.contains(&Literal::dead(DEAD)) || clause.contains(&Literal::alive(ALIVE)) {
            return;
        }
        clause.retain(|literal| literal.variable() > ALIVE);
        clause.sort_unstable();
        clause.dedup();
        if clause.windows(2).all(|pair| pair[0] != !pair[1]) {
            self.literals.extend(clause);
            self.ends.push(self.literals.len());
        }
    }

    /// A literal that can hold only if two variables differ.
    pub fn difference(&mut self, a: Variable, b: Variable) -> Literal {
        let differ = Literal::alive(self.variable());
        self.any_of([!differ, Literal::alive(a), Literal::alive(b)]);
        self.any_of([!differ, Literal::dead(a), Literal::dead(b)]);
        differ
    }

    /// A literal that can hold only if two others do.
    pub fn both(&mut self, a: Literal, b: Literal) -> Literal {
        let both = Literal::alive(self.variable());
        self.any_of([!both, a]);
        self.any_of([!both, b]);
        both
    }

    /// Allows at most so many of the `cells` to be alive.
    pub fn limit_population(&mut self, most: usize) {
        let known = self.cells.iter().filter(|&&(_, variable)| variable == ALIVE).count();
        let Some(most) = most.checked_sub(known) else { return self.any_of([]) };
        let mut open = self.cells.clone();
        open.retain(|&(_, variable)| variable > ALIVE);
        if let Some(&too_many) = self.count(&mut open, most + 1).get(most) {
            self.any_of([Literal::dead(too_many)]);
        }
    }

    /// About how many bytes [`Formula::limit_population`] adds to a search.
    pub fn bytes_to_limit_population(&self, most: usize) -> u64 {
        200 * self.cells.len() as u64 * most.min(self.cells.len()) as u64
    }

    /// Variables that are true if at least 1, 2 and so on of the cells are alive, up to `top`. The cells are
    /// counted in halves of their area, so that the search can learn how many a whole region needs.
    fn count(&mut self, cells: &mut [(Place, Variable)], top: usize) -> Vec<Variable> {
        if cells.len() <= 1 {
            return cells.iter().map(|&(_, variable)| variable).collect();
        }
        let span = |along: fn(Place) -> i64| {
            let all = cells.iter().map(|&(place, _)| along(place));
            all.clone().max().unwrap_or(0) - all.min().unwrap_or(0)
        };
        let is_wide = span(|(x, _)| x) > span(|(_, y)| y);
        cells.sort_by_key(|&((x, y), _)| if is_wide { (x, y) } else { (y, x) });
        let (first, second) = cells.split_at_mut(cells.len() / 2);
        let [first, second] = [first, second].map(|half| self.count(half, top));
        let sums: Vec<Variable> =
            (0..top.min(first.len() + second.len())).map(|_| self.variable()).collect();
        // At least 0 of any cells are alive.
        for (a, &of_first) in [ALIVE].iter().chain(&first).enumerate() {
            for (b, &of_second) in [ALIVE].iter().chain(&second).enumerate() {
                if let Some(&sum) = (a + b).checked_sub(1).and_then(|index| sums.get(index)) {
                    let (fewer, others) = (Literal::dead(of_first), Literal::dead(of_second));
                    self.any_of([fewer, others, Literal::alive(sum)]);
                }
            }
        }
        sums
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.literals[start..end])
    }
}
