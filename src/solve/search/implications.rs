//! All that a rule implies about a neighbourhood that is only partly known, worked out once.
//!
//! A *step* has ten slots: the nine cells of a square in row order, and then what its centre becomes.
//! Each slot is unknown, dead or alive, so a step's *state* is a number of ten digits in base 3.

use crate::rule::table::Table;

pub(in crate::solve) const SLOTS: usize = 10;
/// What a dead cell in each slot adds to a state. A live one adds twice as much.
pub(super) const WEIGHTS: [u32; SLOTS] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
const STATES: usize = 59_049;
const IMPOSSIBLE: u32 = 1 << 31;

pub(super) enum Implied {
    Impossible,
    /// Bit `2 * slot` is set for each unknown slot that must be dead, and the next for one that must be alive.
    Forced(u32),
}

/// It holds the states of even generations and then, if the rule alternates, those of odd ones.
pub(in crate::solve) struct Implications {
    /// The forced slots, or [`IMPOSSIBLE`] and a bit for each slot that is to blame.
    entries: Vec<u32>,
    /// A bit for each entry that is not 0. Most are, and this fits in the fastest cache.
    telling: Vec<u64>,
}

impl Implications {
    /// `phases` are the tables for even and for odd generations.
    pub fn new(phases: [Table; 2]) -> Implications {
        let tables = if phases[0] == phases[1] { &phases[..1] } else { &phases[..] };
        let entries: Vec<u32> = tables.iter().flat_map(entries_of).collect();
        let word = |entries: &[u32]| {
            entries.iter().rev().fold(0, |word, &entry| word << 1 | u64::from(entry != 0))
        };
        Implications { telling: entries.chunks(64).map(word).collect(), entries }
    }

    /// The state of a step from this generation in which nothing is known.
    pub(super) fn blank_state(&self, generation: u64) -> u32 {
        if self.entries.len() > STATES { (generation % 2) as u32 * STATES as u32 } else { 0 }
    }

    /// Whether the state forces a slot, or is impossible.
    #[inline]
    pub(super) fn is_telling(&self, state: u32) -> bool {
        self.telling[state as usize / 64] >> (state % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn of(&self, state: u32) -> Implied {
        match self.entries[state as usize] {
            IMPOSSIBLE.. => Implied::Impossible,
            forced => Implied::Forced(forced),
        }
    }

    /// For an impossible state, a bit for each of some slots that are impossible together, none to spare.
    #[inline]
    pub(super) fn blamed_slots(&self, state: u32) -> u32 {
        self.entries[state as usize] & !IMPOSSIBLE
    }
}

fn entries_of(table: &Table) -> Vec<u32> {
    let digits = all_digits();
    // For each state, the values that each slot takes in any way of filling the unknown ones.
    let mut possible = vec![0_u32; STATES];
    for state in (0..STATES).rev() {
        let known = digits[state];
        possible[state] = match (0..SLOTS).find(|slot| known >> (2 * slot) & 3 == 0) {
            Some(slot) => {
                let weight = WEIGHTS[slot] as usize;
                possible[state + weight] | possible[state + 2 * weight]
            }
            None => {
                let is_alive = |slot: usize| known >> (2 * slot) & 2 != 0;
                let cells = (0..9).fold(0, |cells, slot| cells << 1 | u16::from(is_alive(slot)));
                if table.contains(cells) == is_alive(9) { known } else { 0 }
            }
        };
    }
    let entry = |state: usize| {
        let (values, known) = (possible[state], digits[state]);
        if values != 0 {
            let both = values & values >> 1 & 0x55555;
            return values & !(both * 3) & !known;
        }
        // Forgets each slot in turn, unless that makes the state possible.
        let (mut rest, mut blamed) = (state, 0);
        for (slot, &weight) in WEIGHTS.iter().enumerate() {
            let without = rest - (known >> (2 * slot) & 3) as usize * weight as usize;
            if possible[without] == 0 { rest = without } else { blamed |= 1 << slot }
        }
        IMPOSSIBLE | blamed
    };
    (0..STATES).map(entry).collect()
}

/// The digits of each state, two bits for each.
fn all_digits() -> Vec<u32> {
    let mut digits = vec![0; STATES];
    for state in 1..STATES {
        digits[state] = digits[state / 3] << 2 | (state % 3) as u32;
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(slots: &str) -> u32 {
        let digits = slots.chars().filter_map(|symbol| "?.O".find(symbol));
        digits.zip(WEIGHTS).map(|(digit, weight)| digit as u32 * weight).sum()
    }

    #[test]
    fn life_forces_forward_and_backward_and_blames_no_more_than_it_must() {
        let life = Implications::new([Table::life(); 2]);
        assert!(!life.is_telling(state("OO? ??? ??? ?")));
        assert!(matches!(life.of(state("OOO O?? ??? ?")), Implied::Forced(0x40000)));
        // A birth needs a third neighbour, and only the last slot can be it.
        assert!(matches!(life.of(state("OO. ... ..? O")), Implied::Forced(0x20000)));
        assert_eq!(life.blamed_slots(state("OOO O.. ..? O")), 0b10_0000_1111);
    }
}
