//! Compiles any rule's table into a short list of two-way selectors.
//!
//! The method is that of a decision diagram: split the table on one input, and build each half.
//! But a half only has to be right on its own neighbourhoods, so a signal that is there already
//! often serves for it. With the bits of the cell count as inputs too, a rule that is nearly
//! totalistic takes a dozen gates, and a random isotropic one about a hundred.

use crate::rule::table::Table;

/// Signals 0 and 1 are those constants.
const CONSTANTS: usize = 2;
/// The four bits of the number of live cells among the nine, lowest first.
pub(super) const TOTAL: usize = CONSTANTS;
/// The nine cells, in row order.
pub(super) const CELLS: usize = TOTAL + 4;
pub(super) const INPUTS: usize = CELLS + 9;

/// Orders to split in, as cells in row order; 9 to 12 are the bits of the total.
const ORDERS: [&[usize]; 4] = [
    &[12, 11, 10, 9, 4, 1, 7, 3, 5, 0, 8, 2, 6],
    &[4, 11, 10, 9, 12, 0, 8, 2, 6, 1, 7, 3, 5],
    &[1, 7, 3, 5, 4, 0, 8, 2, 6],
    &[4, 0, 1, 2, 5, 8, 7, 6, 3],
];

/// Sets the signal `target` to `then` where `test` is set, and to `otherwise` elsewhere.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub test: usize,
    pub then: usize,
    pub otherwise: usize,
    pub target: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub output: usize,
    /// How many signals it needs at once, the inputs included.
    pub signals: usize,
}

impl Circuit {
    pub(super) fn new(table: Table) -> Circuit {
        let total = (0..4).map(|bit| Table::from_fn(|cells| cells.count_ones() >> bit & 1 == 1));
        let cells = (0..9).map(|index| Table::from_fn(|cells| cells << index & 256 != 0));
        let inputs: Vec<Table> =
            [Table::EMPTY, !Table::EMPTY].into_iter().chain(total).chain(cells).collect();
        let attempt = |order: &[usize]| {
            let mut builder = Builder { table, signals: inputs.clone(), gates: Vec::new() };
            let output = builder.build(!Table::EMPTY, order);
            (builder.gates, output)
        };
        let shortest = ORDERS.into_iter().map(attempt).min_by_key(|(gates, _)| gates.len());
        let (gates, output) = shortest.unwrap_or_default();
        with_signals_reused(gates, output)
    }
}

struct Builder {
    table: Table,
    /// Where each signal is set.
    signals: Vec<Table>,
    gates: Vec<Gate>,
}

impl Builder {
    /// A signal that agrees with the table on the neighbourhoods in `care`.
    fn build(&mut self, care: Table, order: &[usize]) -> usize {
        let faults: Vec<Table> =
            self.signals.iter().map(|&signal| (signal ^ self.table) & care).collect();
        if let Some(signal) = faults.iter().position(Table::is_empty) {
            return signal;
        }
        let right_on = |part: &Table| faults.iter().position(|faults| faults.is_disjoint(part));
        for test in CONSTANTS..self.signals.len() {
            if let Some(then) = right_on(&self.signals[test])
                && let Some(otherwise) = right_on(&!self.signals[test])
            {
                return self.gate(test, then, otherwise);
            }
        }
        // The orders end with every cell, and one neighbourhood alone is met by a constant.
        let test = if order[0] < 9 { CELLS + order[0] } else { TOTAL + order[0] - 9 };
        let (set, clear) = (care & self.signals[test], care & !self.signals[test]);
        if set.is_empty() || clear.is_empty() {
            return self.build(care, &order[1..]);
        }
        let (then, otherwise) = (self.build(set, &order[1..]), self.build(clear, &order[1..]));
        if then == otherwise { then } else { self.gate(test, then, otherwise) }
    }

    fn gate(&mut self, test: usize, then: usize, otherwise: usize) -> usize {
        let (signals, target) = (&mut self.signals, self.gates.len() + INPUTS);
        signals.push(signals[test] & signals[then] | !signals[test] & signals[otherwise]);
        self.gates.push(Gate { test, then, otherwise, target });
        target
    }
}

/// Lets a gate write over a signal that is no longer needed, so that all stay in the first cache.
fn with_signals_reused(mut gates: Vec<Gate>, output: usize) -> Circuit {
    let mut last_use = vec![0; INPUTS + gates.len()];
    for (index, gate) in gates.iter().enumerate() {
        [gate.test, gate.then, gate.otherwise]
            .into_iter()
            .for_each(|signal| last_use[signal] = index);
    }
    last_use[output] = usize::MAX;
    let mut places: Vec<usize> = (0..INPUTS).collect();
    // For each place after the inputs, the last gate that reads what it holds.
    let mut busy_until: Vec<usize> = Vec::new();
    for (index, gate) in gates.iter_mut().enumerate() {
        let free = busy_until.iter().position(|&until| until <= index).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(free + 1), 0);
        busy_until[free] = last_use[gate.target];
        places.push(INPUTS + free);
        *gate = Gate {
            test: places[gate.test],
            then: places[gate.then],
            otherwise: places[gate.otherwise],
            target: INPUTS + free,
        };
    }
    Circuit { gates, output: places[output], signals: INPUTS + busy_until.len() }
}
