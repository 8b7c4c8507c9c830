//! The symmetries of rules, and of cells.

use crate::analysis::run::sets::shift_between;
use crate::error::Result;
use crate::geometry::{Orientation, Shift};
use crate::pattern::{Cell, CellSet};
use crate::rule::{Lattice, Rule};

/// The ways to turn and flip a pattern that make no difference under a rule.
pub(crate) struct Symmetries {
    rule: Rule,
    pub orientations: Vec<Orientation>,
    /// Whether there are also the turns by 60° of a hexagonal rule.
    turns_by_sixths: bool,
}

impl Symmetries {
    pub(crate) fn of(rule: &Rule) -> Symmetries {
        let turns_by_sixths = rule.lattice() == Lattice::Hexagonal && rule.is_unchanged_by(sixth);
        let orientations = Orientation::ALL.into_iter().filter(|turn| turn.is_symmetry_of(rule));
        Symmetries { rule: rule.clone(), orientations: orientations.collect(), turns_by_sixths }
    }

    /// The cells, plus their turns by 60° and 120° if the rule has that symmetry. Applying each of
    /// `orientations` to each of these gives every equivalent form.
    pub(crate) fn bases(&self, cells: &CellSet) -> Result<Vec<CellSet>> {
        let mut bases = vec![cells.clone()];
        for index in 0..if self.turns_by_sixths { 2 } else { 0 } {
            let turned = CellSet::from_cells(bases[index].at_origin()?.cells()?.map(|cell| {
                let (x, y) = sixth(cell.x, cell.y);
                Cell { x, y, ..cell }
            }))?;
            bases.push(turned);
        }
        Ok(bases)
    }

    /// Whether `b` is `a` under one of these symmetries, at any position.
    pub(crate) fn relate(&self, a: &CellSet, b: &CellSet) -> Result<bool> {
        if a.population() != b.population() {
            return Ok(false);
        }
        for base in self.bases(a)? {
            for &orientation in &self.orientations {
                // Turns keep the origin, so among triangles only the shift can be amiss.
                let shift = shift_after(&base, orientation, b)?;
                if shift.is_some_and(|shift| self.rule.anchor(shift) == shift) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// A turn by 60° on the hexagonal grid, whose rows are sheared onto the square one.
fn sixth(x: i64, y: i64) -> (i64, i64) {
    (x - y, x)
}

/// How far `from` must move to be `to`, once it is turned.
fn shift_after(from: &CellSet, orientation: Orientation, to: &CellSet) -> Result<Option<Shift>> {
    let [a, b] = [from, to].map(|cells| cells.bounds().unwrap_or_default());
    let size = orientation.size(a.width, a.height);
    if size == (b.width, b.height) {
        shift_between(&from.oriented(orientation)?, to)
    } else {
        Ok(None)
    }
}

/// Catagolue's name for the symmetry of these cells.
pub(crate) fn class(cells: &CellSet) -> Result<&'static str> {
    use Orientation::{AntiTranspose, FlipX, FlipY, Rotate90, Rotate180, Transpose};
    let has = |orientation| shift_after(cells, orientation, cells).map(|shift| shift.is_some());
    let bounds = cells.bounds().unwrap_or_default();
    let [even_width, even_height] =
        [bounds.width, bounds.height].map(|side| usize::from(side.is_multiple_of(2)));
    let diagonal = has(Transpose)? || has(AntiTranspose)?;
    Ok(match (has(FlipX)?, has(FlipY)?, diagonal) {
        (true, true, true) => ["D8_1", "D8_4"][even_width],
        (true, true, false) => ["D4_+1", "D4_+2", "D4_+4"][even_width + even_height],
        (true, false, _) => ["D2_+1", "D2_+2"][even_width],
        (false, true, _) => ["D2_+1", "D2_+2"][even_height],
        (.., true) if has(Rotate180)? => ["D4_x1", "D4_x4"][even_width],
        (.., true) => "D2_x",
        _ if has(Rotate90)? => ["C4_1", "C4_4"][even_width],
        _ if has(Rotate180)? => ["C2_1", "C2_2", "C2_4"][even_width + even_height],
        _ => "C1",
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    #[test]
    fn every_class_has_its_name() {
        for (name, rle) in [
            ("C1", "bo$2bo$3o!"),
            ("C2_1", "2o$bo$b2o!"),
            ("C2_2", "2o$b2o!"),
            ("C2_4", "3o$b3o!"),
            ("C4_1", "bo$b4o$bobo$4o$3bo!"),
            ("C4_4", "bo$b3o$3o$2bo!"),
            ("D2_+1", "3o$bo!"),
            ("D2_+2", "o$2o$2o$o!"),
            ("D2_x", "2o$obo$bo!"),
            ("D4_+1", "3o!"),
            ("D4_+2", "b2o$o2bo$b2o!"),
            ("D4_+4", "4o$4o!"),
            ("D4_x1", "2o$obo$b2o!"),
            ("D4_x4", "2o$2o$2b2o$2b2o!"),
            ("D8_1", "bo$obo$bo!"),
            ("D8_4", "2o$2o!"),
        ] {
            assert_eq!(class(&rle.parse::<Pattern>().unwrap().cells).unwrap(), name, "{rle}");
        }
    }
}
