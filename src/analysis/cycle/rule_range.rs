//! The rules in which a cycle goes through the same phases.

use std::sync::LazyLock;

use super::phases::Phases;
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::strip::ones;
use crate::rule::Rule;
use crate::rule::table::{Neighbours, Table, orbit};

/// The minimum and maximum rules of a family in which a cycle works. It also works in every rule
/// between them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleRange {
    /// The births and survivals that the cycle needs.
    pub min: Rule,
    /// Every birth and survival that would not disturb the cycle.
    pub max: Rule,
}

/// The cycle's range among isotropic rules, then among Life-like ones. Both are `None` unless its
/// own rule is isotropic, two-state, unbounded and without B0.
pub(crate) fn ranges(phases: &Phases, modulus: u64) -> Result<[Option<RuleRange>; 2]> {
    static CLASSES: LazyLock<[Vec<Table>; 2]> = LazyLock::new(|| {
        let mut orbits: Vec<Table> = Vec::new();
        for cells in 0..512 {
            if !orbits.iter().any(|known| known.contains(cells)) {
                orbits.push(orbit(cells));
            }
        }
        let counts = |alive| (0..=8).map(move |count| Neighbours::Moore.with_count(alive, count));
        [orbits, counts(false).chain(counts(true)).collect()]
    });
    let runner = phases.runner;
    let Some(bits) = runner.rule.bits().filter(|_| runner.rule.has_rule_ranges()) else {
        return Ok([None, None]);
    };
    let (mut seen, mut previous) = ([false; 512], Vec::new());
    seen[0] = true;
    // Phases after the modulus are rotations or reflections of these, so under an isotropic rule
    // they add no new neighbourhoods.
    for phase in phases.all().take(modulus as usize) {
        let phase = phase?;
        runner.context.spend_on(&phase, 15)?;
        let windows = windows(&phase)?;
        note_new_neighbourhoods(&windows, &previous, &mut seen);
        previous = windows;
    }
    let seen = Table::from_fn(|cells| seen[usize::from(cells)]);
    Ok(CLASSES.each_ref().map(|classes| {
        let closed = |table: Table| {
            let touched = classes.iter().filter(|&&class| !(class & table).is_empty());
            touched.fold(Table::EMPTY, |all, &class| all | class)
        };
        let (needed, ruled_out) = (closed(seen & bits.table), closed(seen & !bits.table));
        (needed & ruled_out)
            .is_empty()
            .then(|| RuleRange { min: Rule::isotropic(needed), max: Rule::isotropic(!ruled_out) })
    }))
}

/// A key `(y, x)`, and rows `y - 1` to `y + 1` from column `x - 2`, 66 cells each. They hold the
/// neighbourhoods of the 64 cells that start at `(x - 1, y)`.
type Window = ((i64, i64), [u128; 3]);

/// The windows in which there is any cell, in row order.
fn windows(cells: &CellSet) -> Result<Vec<Window>> {
    let (strips, mut next_row) = (cells.rows()?.strips(), i64::MIN);
    let (mut near, mut windows) = (0..0, Vec::<Window>::with_capacity(strips.len() * 2 + 2));
    for row in strips.chunk_by(|a, b| { a.y } == { b.y }) {
        for y in next_row.max(row[0].y - 1)..=row[0].y + 1 {
            near.start += strips[near.start..].iter().take_while(|strip| strip.y < y - 1).count();
            near.end += strips[near.end..].iter().take_while(|strip| strip.y <= y + 1).count();
            let first = windows.len();
            let mut add = |x: i64, line: i64, bits: u128| {
                let index = first + windows[first..].partition_point(|window| window.0.1 < x);
                if windows.get(index).is_none_or(|window| window.0.1 != x) {
                    windows.insert(index, ((y, x), [0; 3]));
                }
                windows[index].1[line as usize] |= bits;
            };
            for strip in &strips[near.clone()] {
                add(strip.x, strip.y - y + 1, u128::from(strip.bits) << 2);
                if strip.bits >> 62 != 0 {
                    add(strip.x + 64, strip.y - y + 1, u128::from(strip.bits >> 62));
                }
            }
        }
        next_row = row[0].y + 2;
    }
    Ok(windows)
}

/// Adds to `seen` each neighbourhood that has changed since the previous phase. They come out
/// mirrored left to right, which makes no difference to an isotropic rule.
fn note_new_neighbourhoods(windows: &[Window], previous: &[Window], seen: &mut [bool; 512]) {
    let mut previous = previous.iter().peekable();
    for &(place, [above, middle, below]) in windows {
        while previous.next_if(|old| old.0 < place).is_some() {}
        let old = previous.next_if(|old| old.0 == place).map_or([0; 3], |old| old.1);
        let changed = (above ^ old[0]) | (middle ^ old[1]) | (below ^ old[2]);
        for bit in ones((changed | changed >> 1 | changed >> 2) as u64) {
            let three = |line: u128| (line >> (bit & 63)) as usize & 7;
            seen[three(above) << 6 | three(middle) << 3 | three(below)] = true;
        }
    }
}
