//! Patterns as sets and as arrays: combining them, stamping one with another, and matching.

use foldhash::HashSet;

use super::cells::{Cell, CellSet};
use super::model::Pattern;
use super::storage::rows::{MAX_CELLS, RowsBuilder};
use super::strip::Strip;
use crate::cancel::Cancel;
use crate::error::{Error, Result, Warning};
use crate::geometry::Rect;
use crate::rule::Rule;

impl Pattern {
    /// The pattern whose rows, of `width` states each, are in `states`. Its top left is at (0, 0), and
    /// a bounded grid takes it in its middle. There is a warning if cells fall outside that.
    ///
    /// ```
    /// use lifekit::{Pattern, Rule};
    ///
    /// let (glider, _) = Pattern::from_states(&[0, 1, 0, 0, 0, 1, 1, 1, 1], 3, Rule::life())?;
    /// assert!(glider.is_same(&"bo$2bo$3o!".parse()?));
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rule lacks one of the states.
    pub fn from_states(states: &[u8], width: usize, rule: Rule) -> Result<(Pattern, Vec<Warning>)> {
        let (mut rows, width) = (RowsBuilder::new(MAX_CELLS), width.max(1));
        for (row, y) in states.chunks(width).zip(0..) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] != 0 {
                    rows.push_run(x, y, run.len() as u64, run[0])?;
                }
                x += run.len() as i64;
            }
        }
        let frame =
            Rect { x: 0, y: 0, width: width as u64, height: states.len().div_ceil(width) as u64 };
        let mut pattern =
            Pattern { rule, frame: Some(frame), floating: true, ..Pattern::default() };
        let warnings = pattern.set_cells(rows.finish()?.into())?;
        Ok((pattern, warnings))
    }

    /// Gives it other cells, and drops its claims. There is a warning if some fall outside its grid.
    ///
    /// # Errors
    ///
    /// If its rule lacks one of their states.
    pub fn set_cells(&mut self, cells: CellSet) -> Result<Vec<Warning>> {
        self.rule.check_state(cells.max_state())?;
        (self.cells, self.metadata.claims) = (cells, Default::default());
        Ok(Vec::from_iter(self.fit_to_grid()?))
    }

    /// Whether the two have the same cells in the same places, and the same future. Their notes
    /// may differ, and so may their generations unless B0 makes those matter.
    pub fn is_same(&self, other: &Pattern) -> bool {
        self.cells == other.cells && self.rule == other.rule && self.parity() == other.parity()
    }

    /// A pattern without notes of what `operation` makes of the cells of both, such as
    /// [`CellSet::union`]. A pattern without cells goes with any rule.
    ///
    /// # Errors
    ///
    /// If the two cannot share a plane, or as `operation` gives.
    pub fn combined(
        &self,
        other: &Pattern,
        operation: impl FnOnce(&CellSet, &CellSet) -> Result<CellSet>,
    ) -> Result<Pattern> {
        if !self.cells.is_empty() && !other.cells.is_empty() {
            self.check_can_join(other)?;
        }
        let model = if self.cells.is_empty() && !other.cells.is_empty() { other } else { self };
        Ok(model.with_cells(operation(&self.cells, &other.cells)?))
    }

    /// Fails unless another pattern's cells mean the same on this one's plane.
    pub(super) fn check_can_join(&self, other: &Pattern) -> Result<()> {
        let rule = &self.rule;
        if other.rule != *rule {
            return Err(Error::DifferentRules {
                rule: other.rule.to_string(),
                expected: rule.to_string(),
            });
        } else if other.parity() != self.parity() {
            return Err(Error::Invalid(format!(
                "under {rule} even and odd generations cannot share a plane; advance one source by 1"
            )));
        }
        Ok(())
    }
}

impl CellSet {
    /// The cells at places where only one of the two sets has one.
    ///
    /// # Errors
    ///
    /// As for [`CellSet::cells`].
    pub fn symmetric_difference(&self, other: &CellSet) -> Result<CellSet> {
        self.difference(other)?.union(&other.difference(self)?)
    }

    /// A copy of `stamp` for each cell, moved by that cell's coordinates: the convolution of the two.
    ///
    /// ```
    /// let [places, block] = ["o3bo!", "2o$2o!"].map(|rle| rle.parse::<lifekit::Pattern>().unwrap().cells);
    /// let blocks = places.stamped(&block, &Default::default())?;
    /// assert_eq!(blocks.places_of(&block, &Default::default(), &Default::default())?, places);
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is cancelled, or the result has too many cells or lies too far out.
    pub fn stamped(&self, stamp: &CellSet, cancel: &Cancel) -> Result<CellSet> {
        let (mut rows, bounds) = (RowsBuilder::new(MAX_CELLS), stamp.bounds().unwrap_or_default());
        for Cell { x: dx, y: dy, .. } in self.cells()? {
            cancel.check()?;
            bounds.translated(dx, dy)?;
            for &strip in stamp.rows()?.strips() {
                rows.push(Strip { x: strip.x + dx, y: strip.y + dy, ..strip })?;
            }
        }
        Ok(rows.finish()?.into())
    }

    /// A cell for each shift that puts all of `live` on cells of this set in the same states, and none of
    /// `dead` on any.
    ///
    /// # Errors
    ///
    /// If it is cancelled, `live` is empty, or as for [`CellSet::translated`].
    pub fn places_of(&self, live: &CellSet, dead: &CellSet, cancel: &Cancel) -> Result<CellSet> {
        let mut needed = live.cells()?;
        let back = |cells: &CellSet, x: i64, y: i64| {
            cancel.check().and_then(|()| cells.translated(-x, -y))
        };
        let like = |Cell { x, y, state }| back(&self.map_states(|it| (it == state).into())?, x, y);
        let first = needed
            .next()
            .ok_or_else(|| Error::Invalid("there are no live cells to look for".into()))?;
        let places =
            needed.try_fold(like(first)?, |places, cell| places.intersection(&like(cell)?))?;
        dead.difference(live)?
            .cells()?
            .try_fold(places, |places, cell| places.difference(&back(self, cell.x, cell.y)?))
    }

    /// As [`CellSet::components`]. Two cells are in one group if the step from either to the other is a
    /// cell of `halo`.
    ///
    /// # Errors
    ///
    /// If it is cancelled, or as for [`CellSet::cells`].
    pub fn components_within(&self, halo: &CellSet, cancel: &Cancel) -> Result<Vec<CellSet>> {
        let steps: HashSet<_> =
            halo.cells()?.flat_map(|it| [(it.x, it.y), (-it.x, -it.y)]).collect();
        let mut unseen: HashSet<_> = self.cells()?.map(|cell| (cell.x, cell.y)).collect();
        let mut groups = Vec::new();
        for first in self.cells()? {
            let (mut group, mut done) = (Vec::from_iter(unseen.take(&(first.x, first.y))), 0);
            while let Some(&(x, y)) = group.get(done) {
                cancel.check()?;
                let near =
                    steps.iter().map(|&(dx, dy)| (x.saturating_add(dx), y.saturating_add(dy)));
                group.extend(near.filter(|place| unseen.remove(place)));
                done += 1;
            }
            if done > 0 {
                groups.push(CellSet::from_cells(group.iter().map(|&(x, y)| Cell {
                    x,
                    y,
                    state: self.get(x, y),
                }))?);
            }
        }
        Ok(groups)
    }
}
