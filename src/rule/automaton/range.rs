//! The automaton that adds up the cells of a large neighbourhood: Larger than Life and its kin.

use std::hash::{Hash, Hasher};

use super::bits::Bits;
use super::counts::Counts;
use super::lattice::Lattice;
use super::shape::Shape;
use super::table::{CENTRE, Neighbours, Table, bit_at};

/// The counts at which a dead cell is born, and those at which a live one survives.
type Outcomes = [Counts; 2];

/// A cell's count is the sum, over its neighbours, of the shape's weight times the state's.
#[derive(Debug)]
pub(crate) struct Range {
    pub shape: Shape,
    /// By state. That of state 0 is 0, so a cell that sees no other has a count of 0.
    pub state_weights: Vec<i64>,
    /// The least and the greatest count that can occur.
    pub possible: (i64, i64),
    /// As the rule is written, B0 and all.
    outcomes: Outcomes,
    /// What engines apply to even and to odd generations. They keep the background dead.
    pub phases: [Outcomes; 2],
    pub alternates: bool,
}

impl Range {
    /// From a rule as it is written: its counts include the cell itself with the weight `centre`,
    /// and dead cells may have a weight too.
    pub(in crate::rule) fn new(
        shape: Shape,
        centre: i64,
        state_weights: &[i64],
        [births, survivals]: &Outcomes,
    ) -> Result<Range, String> {
        let (negative, positive) = shape
            .neighbours()
            .fold((0, 0), |sums, (_, weight)| (sums.0 + weight.min(0), sums.1 + weight.max(0)));
        let (dead, live) = (state_weights[0], state_weights[1]);
        let state_weights: Vec<i64> = state_weights.iter().map(|weight| weight - dead).collect();
        let (low, high) = (state_weights.iter())
            .fold((0, 0), |(low, high), &weight| (weight.min(low), weight.max(high)));
        let possible = (positive * low + negative * high, positive * high + negative * low);
        let total = negative + positive;
        let outcomes = [(births, dead), (survivals, live)]
            .map(|(counts, own)| counts.lowered(total * dead + centre * own, possible));

        // Under B0 the cells are stored inverted, as in `Table::on_dead_background`.
        let ([births, survivals], full) = (&outcomes, total * state_weights[1]);
        let inverted = |outcomes: &Outcomes| outcomes.each_ref().map(|of| of.others(possible));
        let of_complement = [survivals, births].map(|counts| counts.taken_from(full));
        let (phases, alternates) = match (births.contains(0), survivals.contains(full)) {
            (false, _) => ([outcomes.clone(), outcomes.clone()], false),
            _ if state_weights.len() > 2 => {
                return Err("a rule of more than two states cannot have B0".into());
            }
            (true, true) => ([inverted(&of_complement), inverted(&of_complement)], false),
            (true, false) => ([inverted(&outcomes), of_complement], true),
        };
        Ok(Range { shape, state_weights, possible, outcomes, phases, alternates })
    }

    pub(crate) fn reach(&self) -> u32 {
        self.shape.reach().0 as u32
    }

    /// The same as a table, if it looks only at which of nine cells are alive.
    pub(in crate::rule) fn as_bits(&self) -> Option<Bits> {
        let lattice = self.shape.lattice();
        let counts_the_dying = self.state_weights[2..].iter().any(|&weight| weight != 0);
        if self.reach() > 1 || lattice == Lattice::Triangular || counts_the_dying {
            return None;
        }
        let weights: Vec<(u16, i64)> =
            self.shape.neighbours().map(|((dx, dy), weight)| (bit_at(dx, dy), weight)).collect();
        let table = Table::from_fn(|cells| {
            let seen = weights.iter().filter(|(bit, _)| cells & bit != 0);
            let count = seen.map(|(_, weight)| weight).sum::<i64>() * self.state_weights[1];
            self.outcomes[usize::from(cells & CENTRE != 0)].contains(count)
        });
        let holds_them = |neighbours: &Neighbours| {
            neighbours.lattice() == lattice
                && weights.iter().all(|(bit, _)| neighbours.mask() & bit != 0)
        };
        let neighbours =
            [Neighbours::VonNeumann, Neighbours::Hexagonal].into_iter().find(holds_them);
        Some(Bits::new(table, neighbours.unwrap_or(Neighbours::Moore)))
    }
}

impl PartialEq for Range {
    fn eq(&self, other: &Range) -> bool {
        (&self.outcomes, &self.state_weights) == (&other.outcomes, &other.state_weights)
            && self.shape.counts_like(&other.shape)
    }
}

impl Eq for Range {}

impl Hash for Range {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.outcomes.hash(state);
    }
}
