//! The rules in which a cycle goes through the same phases.

use std::sync::LazyLock;

use super::cycle::Phases;
use crate::error::Result;
use crate::pattern::rows::{Strip, ones};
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
pub(super) fn ranges(phases: &Phases) -> Result<[Option<RuleRange>; 2]> {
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
    for phase in phases.all() {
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
    let (rows, mut columns, mut next_row) = (cells.rows()?, Vec::new(), i64::MIN);
    for row in rows.strips().chunk_by(|a, b| { a.y } == { b.y }) {
        for y in next_row.max(row[0].y - 1)..=row[0].y + 1 {
            // Each column holds three rows of 66 cells: a strip, and the two cells before it.
            columns.clear();
            for &Strip { x, y: strip_y, bits, .. } in rows.between(y - 1, y + 1) {
                let line = (strip_y - y + 1) as usize;
                columns.push((x, line, u128::from(bits) << 2));
                columns.extend((bits >> 62 != 0).then_some((x + 64, line, u128::from(bits >> 62))));
            }
            columns.sort_unstable_by_key(|column| column.0);
            for column in columns.chunk_by(|a, b| a.0 == b.0) {
                let mut lines = [0; 3];
                column.iter().for_each(|&(_, line, bits)| lines[line] |= bits);
                let any = lines[0] | lines[1] | lines[2];
                for bit in ones((any | any >> 1 | any >> 2) as u64) {
                    let [above, middle, below] = lines.map(|line| (line >> bit) as usize & 7);
                    seen[above << 6 | middle << 3 | below] = true;
                }
            }
        }
        next_row = row[0].y + 2;
    }
    Ok(())
}
