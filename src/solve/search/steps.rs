//! Keeping every cell to the rule, by looking up what its neighbourhood implies.

use std::sync::Arc;

use super::implications::{Implications, Implied, SLOTS, WEIGHTS};
use super::literal::{ALIVE, DEAD, Literal, Variable};
use super::trail::{Reason, Trail};
use crate::pattern::strip::ones;

/// Nine cells in row order, and what the rule must make of their centre.
pub(in crate::solve) struct Step {
    pub slots: [Variable; SLOTS],
    /// That of the nine cells. Only its parity counts, and only under B0.
    pub generation: u64,
}

/// A step that a variable is in, and what it adds to the state if it is dead.
#[derive(Clone, Copy, Default)]
struct Link {
    step: u32,
    weight: u32,
}

/// What never changes, and is shared by all the branches of a search.
struct Layout {
    implications: Arc<Implications>,
    slots: Vec<[Variable; SLOTS]>,
    /// For each variable. Those that it does not need add nothing to step 0, which is there only for
    /// them. A loop of fixed length is much faster than one that the CPU has to predict.
    links: Vec<[Link; SLOTS]>,
}

#[derive(Clone)]
pub(super) struct Steps {
    layout: Arc<Layout>,
    states: Vec<u32>,
    /// How many literals of the trail are counted in the states.
    counted: usize,
}

impl Steps {
    /// No variable may be in more than ten of the steps.
    pub fn new(steps: &[Step], variables: usize, implications: &Arc<Implications>) -> Steps {
        let mut links = vec![[Link::default(); SLOTS]; variables];
        let (mut slots, mut states) = (vec![[DEAD; SLOTS]], vec![0]);
        for (step, number) in steps.iter().zip(1..) {
            let mut state = implications.blank_state(step.generation);
            for (variable, weight) in step.slots.into_iter().zip(WEIGHTS) {
                if variable <= ALIVE {
                    state += weight * (1 + variable);
                    continue;
                }
                let mut own = links[variable as usize].iter_mut();
                let link = own.find(|link| link.step == number || link.step == 0);
                let link = link.expect("a cell is in nine neighbourhoods, and comes from one");
                *link = Link { step: number, weight: link.weight + weight };
            }
            slots.push(step.slots);
            states.push(state);
        }
        let layout = Layout { implications: Arc::clone(implications), slots, links };
        Steps { layout: Arc::new(layout), states, counted: 0 }
    }

    /// Draws the conclusions from the known cells alone. The error is a conflict.
    pub fn start(&self, trail: &mut Trail) -> Result<(), Reason> {
        (0..).zip(&self.states).try_for_each(|(step, &state)| self.layout.force(step, state, trail))
    }

    /// Draws the conclusions from the new literals of the trail, and from those in turn.
    pub fn propagate(&mut self, trail: &mut Trail) -> Result<(), Reason> {
        let (layout, states) = (&*self.layout, &mut self.states[..]);
        while let Some(&literal) = trail.literals.get(self.counted) {
            self.counted += 1;
            let (links, mut telling) = (&layout.links[literal.variable() as usize], 0);
            for (index, link) in links.iter().enumerate() {
                let state = &mut states[link.step as usize];
                *state += link.weight << u32::from(literal.value());
                telling |= u64::from(layout.implications.is_telling(*state)) << index;
            }
            for index in ones(telling) {
                let step = links[index as usize].step;
                layout.force(step, states[step as usize], trail)?;
            }
        }
        Ok(())
    }

    /// Takes out of the states all but the first `length` literals of the trail.
    pub fn go_back_to(&mut self, length: usize, trail: &Trail) {
        let (links, states) = (&self.layout.links[..], &mut self.states[..]);
        for literal in trail.literals.iter().take(self.counted).skip(length) {
            for link in &links[literal.variable() as usize] {
                states[link.step as usize] -= link.weight << u32::from(literal.value());
            }
        }
        self.counted = self.counted.min(length);
    }

    /// The variables whose values make a state of a step impossible.
    pub fn blamed(&self, step: u32, state: u32) -> impl Iterator<Item = Variable> {
        let slots = &self.layout.slots[step as usize];
        ones(self.layout.implications.blamed_slots(state).into()).map(|slot| slots[slot as usize])
    }
}

impl Layout {
    #[inline(always)]
    fn force(&self, step: u32, state: u32, trail: &mut Trail) -> Result<(), Reason> {
        let Implied::Forced(forced) = self.implications.of(state) else {
            return Err(Reason::Step { step, state });
        };
        for bit in ones(forced.into()) {
            let (slot, is_alive) = (bit as usize / 2, bit % 2 == 1);
            let state = state + (WEIGHTS[slot] << u32::from(!is_alive));
            let literal = Literal::new(self.slots[step as usize][slot], is_alive);
            if !trail.imply(literal, Reason::Step { step, state }) {
                return Err(Reason::Step { step, state });
            }
        }
        Ok(())
    }
}
