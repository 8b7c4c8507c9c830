//! The few instructions of which machine code is made.

use crate::engine::kernel::circuit::gate::{Gate, Signal};

/// What one instruction does. Its operands are the results of earlier steps, or later on registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine::kernel) enum Step {
    Zero,
    /// From a slot, which is a vector's worth of the workspace.
    Load(usize),
    Store(usize, Signal),
    Move(Direction, Signal),
    Gate(Gate),
}

/// Which neighbour's value each cell gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine::kernel) enum Direction {
    West,
    East,
    /// The lane before, or the last for the first.
    North,
    South,
}

impl Step {
    pub(in crate::engine::kernel) fn operands(&mut self) -> &mut [Signal] {
        match self {
            Step::Zero | Step::Load(_) => &mut [],
            Step::Store(_, value) | Step::Move(_, value) => std::slice::from_mut(value),
            Step::Gate(Gate { inputs: [0, two @ ..], .. }) => two,
            Step::Gate(gate) => &mut gate.inputs,
        }
    }
}

/// A step whose operands are registers, and the register for its result. They are numbered from
/// 1, as 0 is a gate's missing input.
#[derive(Clone, Copy)]
pub(in crate::engine::kernel) struct Instruction {
    pub step: Step,
    pub target: usize,
}
