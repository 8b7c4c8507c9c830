//! Edits, and undoing them.

use lifekit::source::Sources;
use lifekit::{Cell, CellSet, Error, Grid, Pattern, Rect, Result, Rule};

use super::World;
use super::protocol::Edit;
use crate::viewer::camera::Point;
use crate::viewer::edit_limit::check_size;

/// A difference between two states of the board.
enum Patch {
    Cells(Vec<Cell>),
    Whole(Box<Pattern>),
    /// Under another rule: the board, and the pattern to restart from.
    Rule(Box<[Pattern; 2]>),
}

/// An undo or redo step: a patch, and the revision that applying it leads to.
struct Step {
    patch: Patch,
    revision: u64,
}

impl Step {
    /// Such a step brings back all that there was, however far the pattern has run since.
    fn is_of_rule(&self) -> bool {
        matches!(self.patch, Patch::Rule(_))
    }
}

#[derive(Default)]
pub struct Journal {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// Identifies the current edited state. Running does not change it.
    revision: u64,
    /// The highest revision given out so far.
    revisions: u64,
    /// The revision that is in a file, or 0 for the pattern as it was opened.
    saved: u64,
    /// The state that the stroke being drawn gives to cells.
    ink: u8,
    /// Whether the last step of `undo` belongs to that stroke.
    is_in_stroke: bool,
}

impl Journal {
    pub fn is_saved(&self) -> bool {
        self.revision == self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.revision;
    }

    pub fn mark_unsaved(&mut self) {
        self.saved = 0;
    }

    pub fn is_edited(&self) -> bool {
        self.revision != 0
    }

    fn record(&mut self, patch: Patch) {
        self.undo.push(Step { patch, revision: self.revision });
        self.redo.clear();
    }
}

impl World {
    pub(super) fn edit(&mut self, edit: Edit) -> Result<()> {
        self.journal.is_in_stroke &= matches!(edit, Edit::Line(..));
        let continues = self.journal.is_in_stroke;
        let patch = self.patch_for(edit)?;
        if matches!(&patch, Patch::Cells(cells) if cells.is_empty()) {
            return Ok(());
        }
        self.record_run(true);
        match (self.patch(patch)?, self.journal.undo.last_mut()) {
            (Patch::Cells(mut cells), Some(Step { patch: Patch::Cells(stroke), .. }))
                if continues =>
            {
                // If a cell is listed twice the later entry wins, so its oldest state goes last.
                cells.append(stroke);
                *stroke = cells;
            }
            (inverse, _) => self.journal.record(inverse),
        }
        self.journal.is_in_stroke = true;
        self.journal.revisions += 1;
        self.journal.revision = self.journal.revisions;
        Ok(())
    }

    /// It can be undone like an edit, but trying a rule is no work that needs saving.
    pub(super) fn change_rule(&mut self, text: &str) -> Result<()> {
        let rule = Sources::new(self.settings.sources.clone()).look_up(&Rule::new(text));
        rule.check_runnable()?;
        let mut patterns = [self.board.pattern()?, self.starting_pattern()?];
        let mut warnings = Vec::new();
        for pattern in &mut patterns {
            warnings.extend(pattern.change_rule(rule.clone())?);
        }
        if let Some(warning) = warnings.first() {
            self.notify(format!("{warning}; u undoes this"));
        }
        self.torus.take_if(|_| rule.grid().is_some());
        let inverse = self.patch(Patch::Rule(patterns.into()))?;
        self.journal.record(inverse);
        self.journal.is_in_stroke = false;
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        if !self.journal.undo.last().is_some_and(Step::is_of_rule) {
            self.record_run(false);
        }
        let step =
            self.journal.undo.pop().ok_or_else(|| Error::Invalid("nothing to undo".into()))?;
        self.take(step).map(|inverse| self.journal.redo.push(inverse))
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        if !self.journal.redo.last().is_some_and(Step::is_of_rule) {
            self.record_run(false);
        }
        let step =
            self.journal.redo.pop().ok_or_else(|| Error::Invalid("nothing to redo".into()))?;
        self.take(step).map(|inverse| self.journal.undo.push(inverse))
    }

    /// If the pattern has run since the last edit, records that run as a step that can be undone.
    /// Earlier patches apply only to the pattern as it was before the run.
    fn record_run(&mut self, is_before_edit: bool) {
        let Some(start) =
            self.start.as_ref().filter(|start| start.generation != self.board.generation())
        else {
            return;
        };
        if self.journal.undo.is_empty() && !is_before_edit {
            self.journal.redo.clear();
        } else {
            self.journal.record(Patch::Whole(Box::new(start.clone())));
        }
    }

    fn take(&mut self, step: Step) -> Result<Step> {
        let patch = self.patch(step.patch)?;
        Ok(Step { patch, revision: std::mem::replace(&mut self.journal.revision, step.revision) })
    }

    /// Applies a patch, and returns the one that takes it back.
    fn patch(&mut self, patch: Patch) -> Result<Patch> {
        let inverse = match patch {
            Patch::Cells(cells) => {
                let places =
                    cells.iter().map(|cell| Rect::spanning((cell.x, cell.y), (cell.x, cell.y)));
                let before = self.board.region(places.reduce(Rect::union).unwrap_or_default())?;
                self.board.set(&cells)?;
                let old = |cell: &Cell| Cell { state: before.get(cell.x, cell.y), ..*cell };
                Patch::Cells(cells.iter().map(old).collect())
            }
            Patch::Whole(pattern) => {
                let before = self.board.pattern()?;
                self.put(*pattern)?;
                Patch::Whole(Box::new(before))
            }
            Patch::Rule(patterns) => {
                let (before, [board, start]) =
                    ([self.board.pattern()?, self.starting_pattern()?], *patterns);
                self.put(board)?;
                self.start_here();
                self.start = Some(self.torus.map_or(Ok(start.clone()), |torus| torus.wrap(start))?);
                return Ok(Patch::Rule(before.into()));
            }
        };
        self.start_here();
        Ok(inverse)
    }

    fn patch_for(&mut self, edit: Edit) -> Result<Patch> {
        let mut cells = match edit {
            Edit::Toggle((x, y), state) => {
                let old = self.board.region(Rect::spanning((x, y), (x, y)))?.get(x, y);
                self.journal.ink = if old == state { 0 } else { state };
                vec![Cell { x, y, state: self.journal.ink }]
            }
            Edit::Line(from, to) => {
                check_size(from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).into())?;
                line(from, to).map(|(x, y)| Cell { x, y, state: self.journal.ink }).collect()
            }
            Edit::Fill(area, state, seed) => {
                check_size(u128::from(area.width) * u128::from(area.height))?;
                let soup = Pattern::soup(area.width, area.height, 0.5, seed)?.cells;
                let cells = CellSet::from_cells(soup.cells()?.map(|cell| Cell { state, ..cell }))?;
                return self.patch_for(Edit::Stamp {
                    cells,
                    offset: (area.x, area.y),
                    lifted_from: Some(area),
                });
            }
            Edit::Erase(area) => self.erasure(area)?,
            Edit::Stamp { cells, offset: (dx, dy), lifted_from } => {
                let mut erased = lifted_from.map_or(Ok(Vec::new()), |area| self.erasure(area))?;
                erased.extend(listed(&cells.translated(dx, dy)?)?);
                erased
            }
            Edit::Clear => {
                let mut blank = Pattern::default();
                blank.rule = self.board.rule().clone();
                return Ok(Patch::Whole(Box::new(blank)));
            }
        };
        let (rule, highest) =
            (self.board.rule(), cells.iter().map(|cell| cell.state).max().unwrap_or(0));
        if rule.states().is_some_and(|states| states <= highest.into()) {
            return Err(Error::Invalid(format!("{rule} has no state {highest}")));
        }
        if let Some(grid) = self.board.rule().grid().map(Grid::area) {
            let all = cells.len();
            cells.retain(|cell| grid.contains(cell.x, cell.y));
            if cells.len() < all {
                self.notify("what lies outside the grid was left out");
            }
        }
        Ok(Patch::Cells(cells))
    }

    fn erasure(&mut self, area: Rect) -> Result<Vec<Cell>> {
        Ok(listed(&self.board.region(area)?)?.map(|cell| Cell { state: 0, ..cell }).collect())
    }
}

fn listed(cells: &CellSet) -> Result<impl Iterator<Item = Cell>> {
    check_size(cells.population()).and_then(|()| cells.cells())
}

/// The cells after `from` on the way to `to`, with no gaps.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let steps = dx.abs().max(dy.abs());
    let share = move |whole: i64, step: i64| (2 * whole * step + steps).div_euclid(2 * steps);
    (1..=steps).map(move |step| (from.0 + share(dx, step), from.1 + share(dy, step)))
}
