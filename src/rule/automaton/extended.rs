//! The Super and Investigator rules, which add states to a two-state rule.

use super::bits::Bits;
use super::table::{Nine, bit_at, square};
use crate::rule::family::{Family, WALL};

/// A set of states below 32.
#[derive(Clone, Copy)]
struct States(u32);

impl States {
    /// Those of the centre's neighbours.
    fn around(bits: &Bits, nine: Nine) -> States {
        let seen =
            square().zip(nine).filter(|&((x, y), _)| bits.neighbours.mask() & bit_at(x, y) != 0);
        States(seen.fold(0, |all, (_, state)| all | 1 << state))
    }

    fn has_any(self, states: &[u8]) -> bool {
        states.iter().any(|state| self.0 >> state & 1 == 1)
    }

    fn live(self) -> Vec<u8> {
        (1..32).step_by(2).filter(|&state| self.has_any(&[state])).collect()
    }
}

/// Whether the two-state rule has the centre alive, if `counts` says which cells are alive now.
fn lives(bits: &Bits, nine: Nine, counts: impl Fn(u8) -> bool) -> bool {
    bits.phases[0]
        .contains(nine.into_iter().fold(0, |all, state| all << 1 | u16::from(counts(state))))
}

/// Whether a dead cell in this state is wiped by a wall beside it, and then cannot be born.
pub(in crate::rule) fn is_wiped_by_walls(state: u8) -> bool {
    state == 8 || state >= 14 && state.is_multiple_of(2)
}

/// The next state under a Super rule. Odd states are alive.
pub(super) fn next_super(bits: &Bits, nine: Nine) -> u8 {
    let (state, near) = (nine[4], States::around(bits, nine));
    let (is_walled, live) = (near.has_any(&[WALL]), near.live());
    let lives = lives(bits, nine, |state| state % 2 == 1);
    match state {
        WALL => WALL,
        _ if is_walled && (state == 7 || is_wiped_by_walls(state)) => 0,
        _ if state % 2 == 1 => match state {
            _ if lives && !is_walled => state,
            5 => 4,
            // Up to 11, a live state leaves the next as its trail or mark.
            ..=11 => state + 1,
            _ => 0,
        },
        4 | 8 if lives => state - 1,
        _ if lives => colour_of_birth(&live),
        14 => 0,
        16 if !live.is_empty() || near.has_any(&[14]) => 14,
        18 if near.has_any(&[22]) => 22,
        20 if near.has_any(&[18]) => 18,
        22 if near.has_any(&[20]) => 20,
        24 if !live.is_empty() || near.has_any(&[14, 18]) => 18,
        _ => state,
    }
}

/// The state of a newborn cell, from the different states of its parents in ascending order.
fn colour_of_birth(parents: &[u8]) -> u8 {
    match *parents {
        [colour @ 9..=25] | [3, colour @ 13..=25] | [7, colour @ (9 | 11)] => colour,
        _ if parents.iter().all(|&parent| parent == 7 || parent >= 13) => 13,
        _ => 1,
    }
}

/// The next state under an Investigator rule. Only states 0 and 1 are born and die.
pub(super) fn next_investigator(bits: &Bits, nine: Nine) -> u8 {
    const KILLERS: [u8; 6] = [2, 3, 6, 7, 14, 16];
    const EGGS: [u8; 5] = [8, 9, 12, 13, 14];
    const CATALYSTS: [u8; 2] = [15, 16];
    let (near, is_on) = (States::around(bits, nine), |state| Family::Investigator.is_alive(state));
    let helps_birth = |state| is_on(state) || matches!(state, 17 | 19);
    let helps_survival = |state| is_on(state) || matches!(state, 18 | 20);
    // Beside a catalyst, a birth needs an ordinary live cell among its parents.
    let is_vetoed = near.has_any(&CATALYSTS) && !near.has_any(&[1]);
    match nine[4] {
        0 => (near.has_any(&EGGS) || !is_vetoed && lives(bits, nine, helps_birth)).into(),
        1 => (!near.has_any(&KILLERS) && lives(bits, nine, helps_survival)).into(),
        state @ (6 | 10 | 12 | 19) => state + 1,
        state @ (7 | 11 | 13 | 20) => state - 1,
        state => state,
    }
}
