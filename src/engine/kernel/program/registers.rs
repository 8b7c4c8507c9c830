//! Gives each value a register. When they run out, the value that is needed last goes to memory.

use crate::engine::kernel::circuit::gate::Signal;
use crate::engine::kernel::cpu::{Instruction, Step};

struct Allocator {
    /// For each value, the steps that have still to read it, the last first.
    readers: Vec<Vec<usize>>,
    /// What each register holds.
    held: Vec<Option<Signal>>,
    /// Where each value has a copy in memory.
    saved: Vec<Option<usize>>,
    free_slots: Vec<usize>,
    slots: usize,
    instructions: Vec<Instruction>,
}

/// The instructions for the steps that matter, and how many slots they use, those of the cells included.
pub(super) fn allocate(
    mut steps: Vec<Step>,
    registers: usize,
    slots: usize,
) -> (Vec<Instruction>, usize) {
    let mut readers = vec![Vec::new(); steps.len()];
    for (index, step) in steps.iter_mut().enumerate().rev() {
        if matches!(step, Step::Store(..)) || !readers[index].is_empty() {
            step.operands().iter().for_each(|&value| readers[value].push(index));
        }
    }
    let (held, saved) = (vec![None; registers], vec![None; steps.len()]);
    let mut this =
        Allocator { readers, held, saved, free_slots: Vec::new(), slots, instructions: Vec::new() };
    for (index, step) in steps.into_iter().enumerate() {
        if matches!(step, Step::Store(..)) || !this.readers[index].is_empty() {
            this.place(index, step);
        }
    }
    (this.instructions, this.slots)
}

impl Allocator {
    fn place(&mut self, index: usize, mut step: Step) {
        let mut with_values = step;
        step.operands().iter_mut().for_each(|operand| *operand = self.fetch(*operand));
        let mut freed = None;
        for (&value, &register) in with_values.operands().iter().zip(&*step.operands()) {
            self.readers[value].pop();
            if self.readers[value].is_empty() {
                self.free_slots.extend(self.saved[value]);
                (self.held[register - 1], freed) = (None, Some(register));
            }
        }
        // An instruction of three inputs overwrites one, so that is best one that is done with.
        let target = match step {
            Step::Store(..) => 0,
            _ => {
                let target = freed.unwrap_or_else(|| self.vacate());
                self.held[target - 1] = Some(index);
                target
            }
        };
        self.instructions.push(Instruction { step, target });
    }

    /// The register of a value, to which it is brought back if need be.
    fn fetch(&mut self, value: Signal) -> usize {
        match (self.held.iter().position(|&held| held == Some(value)), self.saved[value]) {
            (None, Some(slot)) => {
                let target = self.vacate();
                self.held[target - 1] = Some(value);
                self.instructions.push(Instruction { step: Step::Load(slot), target });
                target
            }
            (register, _) => 1 + register.expect("a value that has a reader is kept"),
        }
    }

    fn vacate(&mut self) -> usize {
        let next_read =
            |held: Option<Signal>| held.and_then(|value| self.readers[value].last().copied());
        let wait =
            |&register: &usize| next_read(self.held[register - 1]).unwrap_or(usize::MAX - register);
        let register = (1..=self.held.len()).max_by_key(wait).unwrap_or(1);
        if let Some(value) = self.held[register - 1].filter(|&value| self.saved[value].is_none()) {
            let slot = self.free_slots.pop().unwrap_or(self.slots);
            (self.saved[value], self.slots) = (Some(slot), self.slots.max(slot + 1));
            self.instructions.push(Instruction { step: Step::Store(slot, register), target: 0 });
        }
        register
    }
}
