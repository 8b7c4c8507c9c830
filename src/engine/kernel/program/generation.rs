//! Writes out one generation of a whole square, row by row, as steps without a loop or a branch.

use super::steps::Steps;
use crate::engine::kernel::circuit::gate::{AND, AND_NOT, Gate, OR, Signal, XOR};
use crate::engine::kernel::circuit::network::{Network, RowFact};
use crate::engine::kernel::cpu::{Direction, Step};
use crate::rule::Family;
use crate::rule::table::{bit_at, square};

/// What a generation is made from.
#[derive(Clone, Copy)]
pub(in crate::engine::kernel) struct Recipe<'a> {
    /// Whether a cell lives, by the live cells around it.
    pub circuit: &'a Network,
    pub family: Family,
    /// The cells beside which a wall kills, as the bits of a neighbourhood.
    pub neighbours: u16,
    pub planes: usize,
}

pub(super) struct Generation<'a> {
    recipe: Recipe<'a>,
    /// The vectors to advance, and those of a whole plane.
    length: usize,
    stride: usize,
    is_ternary: bool,
    steps: Steps,
}

impl Generation<'_> {
    pub(super) fn steps(
        recipe: Recipe,
        length: usize,
        stride: usize,
        is_ternary: bool,
    ) -> Vec<Step> {
        let mut this = Generation { recipe, length, stride, is_ternary, steps: Steps::new() };
        for index in 0..length {
            let lives = recipe.circuit.wire(
                &mut this,
                |this, fact, row| this.near(index, row, |this, index| this.fact(fact, index)),
                |this, gate| this.steps.gate(gate),
            );
            this.finish(index, lives);
        }
        this.steps.list
    }

    /// Stores the next planes of a vector, given where the circuit says that a cell lives.
    fn finish(&mut self, index: usize, lives: Signal) {
        // A vector is loaded before it is overwritten, in case another one needs it.
        let old: Vec<Signal> =
            (0..self.recipe.planes).map(|plane| self.load(plane, index)).collect();
        let new = match (self.recipe.family, &old[..]) {
            (Family::Generations(states @ 3..), [alive, ages @ ..]) => {
                self.aged(*alive, ages, lives, states)
            }
            (Family::History, &[ones, twos, fours]) => {
                self.marked([ones, twos, fours], lives, index).into()
            }
            _ => vec![lives],
        };
        for (plane, value) in new.into_iter().enumerate() {
            self.steps.of(Step::Store(plane * self.stride + index, value));
        }
    }

    fn load(&mut self, plane: usize, index: usize) -> Signal {
        self.steps.of(Step::Load(plane * self.stride + index))
    }

    fn moved(&mut self, direction: Direction, value: Signal) -> Signal {
        self.steps.of(Step::Move(direction, value))
    }

    /// What `of` gives for the rows above, at or below a vector's, as `row` is 0, 1 or 2.
    fn near(
        &mut self,
        index: usize,
        row: usize,
        of: impl Fn(&mut Self, usize) -> Signal,
    ) -> Signal {
        let value = of(self, (index + row + self.length - 1) % self.length);
        match index + row {
            0 => self.moved(Direction::North, value),
            beyond if beyond > self.length => self.moved(Direction::South, value),
            _ => value,
        }
    }

    fn fact(&mut self, fact: RowFact, index: usize) -> Signal {
        let middle = self.load(0, index);
        let (west, east) =
            (self.moved(Direction::West, middle), self.moved(Direction::East, middle));
        let left = self.steps.join(XOR, west, middle);
        let right = self.moved(Direction::East, left);
        let of_three = |table| Step::Gate(Gate { inputs: [west, middle, east], table });
        // Whatever no gate reads is dropped when the steps get their registers.
        match fact {
            RowFact::West => west,
            RowFact::Middle => middle,
            RowFact::East => east,
            RowFact::OneEnd => self.steps.join(XOR, west, east),
            RowFact::BothEnds => self.steps.join(AND, west, east),
            RowFact::AnyEnd => self.steps.join(OR, west, east),
            RowFact::Parity if self.is_ternary => self.steps.of(of_three(0x96)),
            RowFact::Majority if self.is_ternary => self.steps.of(of_three(0xe8)),
            RowFact::Parity => self.steps.join(XOR, west, right),
            RowFact::Majority => {
                let is_outvoted = self.steps.join(AND, left, right);
                self.steps.join(XOR, middle, is_outvoted)
            }
        }
    }

    /// The next planes under Generations, given where the circuit says that a cell lives.
    fn aged(&mut self, alive: Signal, ages: &[Signal], lives: Signal, states: u16) -> Vec<Signal> {
        let (steps, top) = (&mut self.steps, ages.len() - 1);
        // `oldest` marks the cells in the last dying state, whose age goes back to 0.
        let (mut dying, mut oldest) = (ages[top], ages[top]);
        for (bit, &plane) in ages[..top].iter().enumerate() {
            dying = steps.join(OR, dying, plane);
            oldest =
                steps.join(if (states - 2) >> bit & 1 == 1 { AND } else { AND_NOT }, oldest, plane);
        }
        // One is added to the age of every cell that is dying or has just stopped living.
        let stops = steps.join(AND_NOT, alive, lives);
        let mut carry = steps.join(OR, dying, stops);
        let mut next = vec![steps.join(AND_NOT, lives, dying)];
        for &plane in ages {
            let sum = steps.join(XOR, plane, carry);
            next.push(steps.join(AND_NOT, sum, oldest));
            carry = steps.join(AND, carry, plane);
        }
        next
    }

    fn walls(&mut self, index: usize) -> Signal {
        let (twos, fours) = (self.load(1, index), self.load(2, index));
        self.steps.join(AND, twos, fours)
    }

    /// The cells that have a wall among their neighbours, and the walls themselves.
    fn walled(&mut self, index: usize) -> Signal {
        let (mut columns, neighbours) = ([self.walls(index); 3], self.recipe.neighbours);
        let mut is_first = [true, false, true];
        for (dx, dy) in square().filter(|&(dx, dy)| neighbours & bit_at(dx, dy) != 0) {
            let (walls, at) = (self.near(index, (dy + 1) as usize, Self::walls), (dx + 1) as usize);
            let is_alone = std::mem::take(&mut is_first[at]);
            columns[at] = if is_alone { walls } else { self.steps.join(OR, columns[at], walls) };
        }
        let (west, east) =
            (self.moved(Direction::West, columns[0]), self.moved(Direction::East, columns[2]));
        let beside = self.steps.join(OR, west, east);
        self.steps.join(OR, beside, columns[1])
    }

    /// The next planes under History, which are the bits of the state.
    fn marked(
        &mut self,
        [alive, two, four]: [Signal; 3],
        lives: Signal,
        index: usize,
    ) -> [Signal; 3] {
        let (wall, walled) = (self.walls(index), self.walled(index));
        let mut join = |table, first, second| self.steps.join(table, first, second);
        let killed = join(AND, alive, walled);
        let barred = join(OR, killed, wall);
        let lives = join(AND_NOT, lives, barred);
        let (is_three, starter) = (join(AND, alive, two), join(AND, alive, four));
        let marked = join(OR, four, is_three);
        // A live cell that is marked goes into state 3, unless it stays in state 5.
        let plainly_marked = join(XOR, marked, starter);
        let becomes_three = join(AND, lives, plainly_marked);
        let (has_lived, is_taken) = (join(OR, alive, two), join(OR, marked, lives));
        let trail = join(AND_NOT, has_lived, is_taken);
        let dead_twos = join(OR, trail, wall);
        [lives, join(OR, dead_twos, becomes_three), join(XOR, marked, becomes_three)]
    }
}
