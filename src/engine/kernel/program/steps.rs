//! A list of steps on vectors, in which no value is worked out twice.

use foldhash::HashMap;

use crate::engine::kernel::circuit::gate::{AND_NOT, Gate, Signal};
use crate::engine::kernel::cpu::Step;

pub(super) struct Steps {
    pub list: Vec<Step>,
    known: HashMap<Step, Signal>,
}

impl Steps {
    pub(super) fn new() -> Steps {
        Steps { list: vec![Step::Zero], known: HashMap::default() }
    }

    /// The result of a step, which is added unless it is there already.
    pub(super) fn of(&mut self, step: Step) -> Signal {
        *self.known.entry(step).or_insert_with(|| {
            self.list.push(step);
            self.list.len() - 1
        })
    }

    /// A gate of two inputs becomes AND, OR, XOR or AND NOT, or no step at all.
    pub(super) fn gate(&mut self, gate: Gate) -> Signal {
        match (gate.inputs, gate.table & 15) {
            ([first, ..], _) if first != 0 => self.of(Step::Gate(gate)),
            (_, 0) => 0,
            ([_, only, _], 0b1100) | ([_, _, only], 0b1010) => only,
            ([_, second, first], 0b0010) => self.join(AND_NOT, first, second),
            ([_, first, second], table) => self.join(table, first, second),
        }
    }

    pub(super) fn join(&mut self, table: u8, first: Signal, second: Signal) -> Signal {
        self.of(Step::Gate(Gate::of_two(table, first, second)))
    }
}
