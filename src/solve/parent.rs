//! Asking for a pattern that becomes a given one.

use std::fmt;

use foldhash::HashMap;

use super::formula::Formula;
use super::layer::{Layer, Place, distances, places};
use super::question::{Problem, Solution, check_size, sparse_universe};
use super::search::{ALIVE, DEAD, Strategy, Variable};
use crate::analysis::ObjectId;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::{CellSet, Pattern};

pub(super) struct ParentProblem {
    child: Pattern,
    bounds: Rect,
    generations: u64,
    margin: u64,
    /// How far each place is from the child's cells.
    distances: HashMap<Place, u64>,
    /// For each stage, how far from them a parent's cells may be. Staying near keeps a parent of a
    /// sparse pattern sparse, and takes far fewer variables.
    reaches: Vec<u64>,
}

impl ParentProblem {
    pub fn new(child: Pattern, generations: u64, margin: u64) -> Result<ParentProblem> {
        let Some(bounds) = child.cells.bounds() else {
            return Err(Error::Invalid("it has no cells, and so no box to look around".into()));
        };
        if generations == 0 {
            return Err(Error::Invalid("a parent is at least 1 generation earlier".into()));
        }
        let widest = bounds.widened(margin.saturating_add(generations - 1));
        check_size((widest.width, widest.height), generations)?;
        widest.widened(2).translated(0, 0)?;
        let distances = distances(child.cells.cells()?.map(|cell| (cell.x, cell.y)), widest);
        let area = bounds.widened(margin);
        let within = |reach: u64| places(area).filter(|place| distances[place] <= reach).count();
        let mut reaches: Vec<u64> = [0, 1, 2, 4].map(|more| generations + more).into();
        // A stage that has most of the area would cost as much as the last.
        reaches.retain(|&reach| 4 * within(reach) < 3 * within(u64::MAX));
        reaches.push(u64::MAX);
        Ok(ParentProblem { child, bounds, generations, margin, distances, reaches })
    }

    /// The number of a generation before the child's. One that would be negative is 0 or, if the rule
    /// tells even generations from odd ones, whichever of 0 and 1 is right.
    fn generation(&self, back: u64) -> u64 {
        let parity =
            if self.child.rule.alternates() { (self.child.parity() + back) % 2 } else { 0 };
        self.child.generation.checked_sub(back).unwrap_or(parity)
    }

    fn child_cell(&self, (x, y): Place) -> Variable {
        if self.child.cells.get(x, y) == 0 { DEAD } else { ALIVE }
    }
}

/// A generation in which some cells of an area have a variable each, and the rest are dead.
fn open_layer(formula: &mut Formula, area: Rect, is_open: impl Fn(&Place) -> bool) -> Layer {
    let mut layer = Layer::new(area);
    for place in places(area).filter(is_open) {
        layer.set(place, formula.variable());
    }
    layer
}

impl Problem for ParentProblem {
    fn stages(&self) -> usize {
        self.reaches.len()
    }

    fn stage(&self, index: usize, _: bool) -> (Formula, Strategy) {
        let is_near = |place: &Place| self.distances[place] <= self.reaches[index];
        let (mut formula, mut area) = (Formula::new(), self.bounds.widened(self.margin));
        let mut layer = open_layer(&mut formula, area, is_near);
        formula.cells = layer.cells();
        for back in (1..=self.generations).rev() {
            // The generations in between may spread beyond the margin.
            area = area.widened(1);
            let next = (back > 1).then(|| open_layer(&mut formula, area, is_near));
            for place in places(area) {
                let becomes =
                    next.as_ref().map_or_else(|| self.child_cell(place), |it| it.get(place));
                formula.step(place, self.generation(back), |place| layer.get(place), becomes);
            }
            layer = next.unwrap_or(layer);
        }
        (formula, Strategy::FollowConflicts)
    }

    fn stage_name(&self, index: usize) -> String {
        match self.reaches[index] {
            u64::MAX => format!("within a margin of {}", self.margin),
            reach => format!("within {reach} of its cells"),
        }
    }

    /// Whether anything at all becomes the child's box and a dead ring around it, whatever happens outside.
    fn screening(&self) -> Option<Formula> {
        let mut formula = Formula::new();
        let layer = open_layer(&mut formula, self.bounds.widened(2), |_| true);
        formula.cells = layer.cells();
        for place in places(self.bounds.widened(1)) {
            formula.step(place, self.generation(1), |it| layer.get(it), self.child_cell(place));
        }
        Some(formula)
    }

    fn judge(&self, cells: CellSet, options: &EngineOptions) -> Result<Option<Solution>> {
        let generation = self.generation(self.generations);
        let pattern = Pattern { generation, ..self.child.with_cells(cells) };
        let mut universe = sparse_universe(&pattern, options)?;
        universe.advance(self.generations)?;
        let fits = |bounds| self.bounds.widened(self.margin).encloses(bounds);
        if universe.cells()? != self.child.cells || !pattern.cells.bounds().is_some_and(fits) {
            return Ok(None);
        }
        Ok(Some(Solution { id: ObjectId::of_phase(&pattern)?, object: None, pattern }))
    }
}

impl fmt::Display for ParentProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generations {
            1 => write!(f, "parent")?,
            count => write!(f, "ancestor {count} generations back")?,
        }
        write!(f, " within a margin of {}", self.margin)
    }
}
