//! The rules in which a cycle goes through the same phases.

use std::sync::LazyLock;

use super::cycle::Phases;
use crate::error::Result;
use crate::pattern::rows::ones;
use crate::pattern::{CellSet, Orientation};
use crate::rule::hensel::orbit;
use crate::rule::table::{Neighbours, Table};
use crate::rule::{Family, Rule};

/// The least and the greatest rule of a family in which a cycle works. So does every rule between.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleRange {
    /// The births and survivals that the cycle needs.
    pub min: Rule,
    /// All those that it does not rule out.
    pub max: Rule,
}

/// The range among isotropic rules, and among Life-like ones, for a cycle whose own rule is
/// isotropic, has two states, and has no B0.
pub(super) fn ranges(phases: &Phases, modulus: u64) -> Result<[Option<RuleRange>; 2]> {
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
    let (lab, automaton) = (phases.lab, phases.lab.rule.automaton()?);
    let is_isotropic = Orientation::ALL.iter().all(|turn| turn.is_symmetry_of(&lab.rule));
    let is_plain = automaton.family == Family::TwoState && !automaton.table.contains(0);
    if !is_isotropic || !is_plain || lab.is_bounded() {
        return Ok([None, None]);
    }
    let mut seen = [false; 512];
    seen[0] = true;
    // Later phases are these turned, which makes no difference to an isotropic rule.
    for phase in phases.all().take(modulus as usize) {
        let phase = phase?;
        lab.spend_on(&phase, 15)?;
        note_mirrored_neighbourhoods(&phase, &mut seen)?;
    }
    let seen = Table::from_fn(|cells| seen[usize::from(cells)]);
    Ok(CLASSES.each_ref().map(|classes| {
        let closed = |table: Table| {
            let touched = classes.iter().filter(|&&class| !(class & table).is_empty());
            touched.fold(Table::EMPTY, |all, &class| all | class)
        };
        let (needed, ruled_out) = (closed(seen & automaton.table), closed(seen & !automaton.table));
        (needed & ruled_out)
            .is_empty()
            .then(|| RuleRange { min: Rule::isotropic(needed), max: Rule::isotropic(!ruled_out) })
    }))
}

/// Marks every neighbourhood that has a cell in it, flipped left to right as strips hold it.
fn note_mirrored_neighbourhoods(cells: &CellSet, seen: &mut [bool; 512]) -> Result<()> {
    let (strips, mut next_row) = (cells.rows()?.strips(), i64::MIN);
    let (mut near, mut columns) = (0..0, Vec::<(i64, [u128; 3])>::new());
    for row in strips.chunk_by(|a, b| { a.y } == { b.y }) {
        for y in next_row.max(row[0].y - 1)..=row[0].y + 1 {
            near.start += strips[near.start..].iter().take_while(|strip| strip.y < y - 1).count();
            near.end += strips[near.end..].iter().take_while(|strip| strip.y <= y + 1).count();
            // A column holds three lines of 66 cells: a strip, and the two cells before it.
            let mut add = |x: i64, line: i64, bits: u128| {
                let index = columns.partition_point(|column| column.0 < x);
                if columns.get(index).is_none_or(|column| column.0 != x) {
                    columns.insert(index, (x, [0; 3]));
                }
                columns[index].1[line as usize] |= bits;
            };
            for strip in &strips[near.clone()] {
                add(strip.x, strip.y - y + 1, u128::from(strip.bits) << 2);
                if strip.bits >> 62 != 0 {
                    add(strip.x + 64, strip.y - y + 1, u128::from(strip.bits >> 62));
                }
            }
            for (_, [above, middle, below]) in columns.drain(..) {
                let any = above | middle | below;
                for bit in ones((any | any >> 1 | any >> 2) as u64) {
                    let three = |line: u128| (line >> (bit & 63)) as usize & 7;
                    seen[three(above) << 6 | three(middle) << 3 | three(below)] = true;
                }
            }
        }
        next_row = row[0].y + 2;
    }
    Ok(())
}
