//! Asking for a still life, an oscillator or a spaceship.

mod bearing;
mod stage;

use std::fmt;

use foldhash::HashSet;

use stage::Stage;

use super::formula::Formula;
use super::question::{Problem, Solution, check_size, sparse_universe};
use super::search::Strategy;
use super::symmetry::{Group, Symmetry, needs_square, turned};
use super::template::Template;
use crate::analysis::{Context, Object, ObjectId, sets};
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::geometry::{Orientation, Rect};
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// How a pattern is to repeat. By default it is a still life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// Its period. A pattern with a shorter one is no answer.
    pub period: u64,
    /// How far it moves to the right and down in that time.
    pub displacement: (i64, i64),
    /// The symmetry that it must have. It may have more.
    pub symmetry: Symmetry,
}

impl Default for Cycle {
    fn default() -> Cycle {
        Cycle { period: 1, displacement: (0, 0), symmetry: Symmetry::default() }
    }
}

pub(super) struct CycleProblem {
    /// A pattern without cells, for its rule and generation.
    blank: Pattern,
    cycle: Cycle,
    area: Rect,
    template: Option<Template>,
    /// The ways in which the symmetry can lie.
    groups: Vec<Group>,
    stages: Vec<(Rect, Group)>,
}

impl CycleProblem {
    pub fn in_box((width, height): (u64, u64), rule: Rule, cycle: Cycle) -> Result<CycleProblem> {
        let area = Rect { x: 0, y: 0, width, height };
        CycleProblem::new(Pattern { rule, ..Pattern::default() }, cycle, area, None)
    }

    pub fn completion(template: Template, cycle: Cycle) -> Result<CycleProblem> {
        let blank = template.known.with_cells(CellSet::default());
        let frames = [template.known.cells.bounds(), Some(template.frame)];
        CycleProblem::new(blank, cycle, Rect::around(frames).unwrap_or_default(), Some(template))
    }

    fn new(
        blank: Pattern,
        cycle: Cycle,
        area: Rect,
        template: Option<Template>,
    ) -> Result<CycleProblem> {
        if cycle.period == 0 || area.width == 0 || area.height == 0 {
            return Err(Error::Invalid("the box and the period must be at least 1".into()));
        }
        check_size((area.width, area.height), cycle.period)?;
        area.widened(cycle.period + 1).translated(0, 0)?;
        let mut problem =
            CycleProblem { blank, cycle, area, template, groups: Vec::new(), stages: Vec::new() };
        problem.groups = problem.possible_groups()?;
        let (dx, dy) = cycle.displacement;
        // Nothing moves more than a cell in a generation.
        let is_in_reach = dx.unsigned_abs().max(dy.unsigned_abs()) <= cycle.period;
        if is_in_reach && cycle.period.is_multiple_of(problem.stride()) {
            problem.stages = match &problem.template {
                Some(template) => problem.growing_frames(template),
                None => problem.growing_boxes(),
            };
        }
        Ok(problem)
    }

    /// After how many generations the rule is the same again.
    fn stride(&self) -> u64 {
        if self.blank.rule.alternates() { 2 } else { 1 }
    }

    /// Whether an answer that is turned this way is still one, if it fits the box.
    fn allows(&self, turn: Orientation) -> bool {
        let (dx, dy) = self.cycle.displacement;
        turn.apply(dx, dy) == (dx, dy) && turn.is_symmetry_of(&self.blank.rule)
    }

    fn possible_groups(&self) -> Result<Vec<Group>> {
        let (Cycle { symmetry, displacement: (dx, dy), .. }, rule) = (self.cycle, &self.blank.rule);
        let mut groups = symmetry.groups.to_vec();
        let mut keep = |holds: &dyn Fn(Group) -> bool, otherwise: String| {
            groups.retain(|&group| holds(group));
            if groups.is_empty() { Err(Error::Invalid(otherwise)) } else { Ok(()) }
        };
        keep(
            &|group| group.iter().all(|turn| turn.is_symmetry_of(rule)),
            format!("the rule {rule} does not have the symmetry {symmetry}"),
        )?;
        keep(
            &|group| group.iter().all(|&turn| self.allows(turn)),
            format!("nothing with the symmetry {symmetry} can move by {dx},{dy}"),
        )?;
        let Rect { width, height, .. } = self.area;
        keep(
            &|group| self.template.is_none() || width == height || !needs_square(group),
            format!("the symmetry {symmetry} needs a square, and the frame is {width} x {height}"),
        )?;
        Ok(groups)
    }

    /// Ever more of the frame around a template's live cells, for the same reason as [`Self::growing_boxes`].
    fn growing_frames(&self, template: &Template) -> Vec<(Rect, Group)> {
        let mut stages = Vec::new();
        for &group in &self.groups {
            let images = |bounds: Rect| {
                let corners = [(bounds.x, bounds.y), (bounds.right(), bounds.bottom())];
                let image = |&turn| corners.map(|corner| turned(turn, corner, self.area));
                Rect::around(group.iter().map(image).map(|[a, b]| Some(Rect::spanning(a, b))))
            };
            let core = template.known.cells.bounds().and_then(images).unwrap_or(self.area);
            let frames = growing().map(|margin| core.widened(margin));
            let frames = frames.take_while(|frame| !frame.encloses(self.area));
            let frames = frames.filter_map(|frame| frame.intersection(self.area));
            stages.extend(frames.chain([self.area]).map(|frame| (frame, group)));
        }
        stages.sort_by_key(|(frame, _)| frame.width * frame.height);
        stages
    }

    /// Small squares and narrow strips first, and the whole box last. The work grows so fast with the
    /// width that they add little to a proof, and they find small answers in a box too large to search.
    fn growing_boxes(&self) -> Vec<(Rect, Group)> {
        let Rect { width, height, .. } = self.area;
        let narrower = growing().take_while(|side| side + 2 <= width.min(height));
        let sizes = narrower.flat_map(|side| [(side, side), (side, height), (width, side)]);
        let (mut stages, mut seen) = (Vec::new(), HashSet::default());
        let turns: Vec<_> = Orientation::ALL.into_iter().filter(|&it| self.allows(it)).collect();
        for size in sizes.chain([(width, height)]) {
            for &group in &self.groups {
                for (width, height) in sizes_by_centre(size, group) {
                    // A stage that is an earlier one turned would find the same again.
                    let form = |&turn: &Orientation| {
                        let mirror = turn.then(group[group.len() - 1]).then(turn.inverse());
                        (turn.size(width, height), Some(mirror).filter(|_| group.len() == 2))
                    };
                    if seen.insert(form(&Orientation::Identity)) {
                        seen.extend(turns.iter().map(form));
                        stages.push((Rect { x: 0, y: 0, width, height }, group));
                    }
                }
            }
        }
        stages
    }

    /// Whether the first generation has the symmetry, and the template's cells.
    fn starts_well(&self, cells: &CellSet, bounds: Rect) -> Result<bool> {
        let live: Vec<_> = cells.cells()?.map(|cell| (cell.x, cell.y)).collect();
        let around = if self.template.is_some() { self.area } else { bounds };
        let keeps = |&turn: &Orientation| {
            live.iter().map(|&it| turned(turn, it, around)).all(|(x, y)| cells.get(x, y) != 0)
        };
        let fits = match &self.template {
            Some(template) => {
                template.known.cells.difference(cells)?.is_empty()
                    && live.iter().all(|&place| template.fixed(place) != Some(false))
            }
            None => true,
        };
        Ok(fits && self.groups.iter().any(|group| group.iter().all(keeps)))
    }

    /// Whether a pattern first comes back after the period, moved as it should be, and stays in the box.
    fn repeats(&self, pattern: &Pattern, options: &EngineOptions) -> Result<bool> {
        let (mut universe, mut covered) = (sparse_universe(pattern, options)?, None);
        for generation in 1..=self.cycle.period {
            covered = Rect::around([covered, universe.bounds()]);
            universe.advance(1)?;
            if generation.is_multiple_of(self.stride())
                && let Some(shift) = sets::shift_between(&pattern.cells, &universe.cells()?)?
            {
                let fits = covered.is_some_and(|covered| match self.template {
                    Some(_) => self.area.encloses(covered),
                    None => covered.width <= self.area.width && covered.height <= self.area.height,
                });
                return Ok(
                    fits && (generation, shift) == (self.cycle.period, self.cycle.displacement)
                );
            }
        }
        Ok(false)
    }
}

/// 1, 2, 3 and so on, in steps that grow from 16 on.
fn growing() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1), |side| Some(side + 1 + side / 16))
}

/// The largest boxes within a size, one for each way in which the centre of a symmetry can lie: on a
/// cell, or between two.
fn sizes_by_centre((width, height): (u64, u64), group: Group) -> Vec<(u64, u64)> {
    let mut sizes = Vec::new();
    let sides = |side: u64, is_flipped: bool| (side - u64::from(is_flipped)).max(1)..=side;
    if needs_square(group) {
        sizes.extend(sides(width.min(height), group.len() > 2).map(|side| (side, side)));
    } else {
        for width in sides(width, group.iter().any(|turn| turn.steps().1)) {
            let heights = sides(height, group.iter().any(|turn| turn.steps().2));
            sizes.extend(heights.map(|height| (width, height)));
        }
    }
    sizes
}

impl Problem for CycleProblem {
    fn stages(&self) -> usize {
        self.stages.len()
    }

    fn stage(&self, index: usize, keeps_phases: bool) -> (Formula, Strategy) {
        let (area, group) = self.stages[index];
        Stage::new(self, area, group).finish(keeps_phases)
    }

    fn waits_for(&self, stage: usize, earlier: usize) -> bool {
        let ((area, group), (earlier, earlier_group)) = (self.stages[stage], self.stages[earlier]);
        group == earlier_group && area.encloses(earlier)
    }

    fn stage_name(&self, index: usize) -> String {
        let Rect { width, height, .. } = self.stages[index].0;
        format!("in {width} x {height}")
    }

    fn judge(&self, cells: CellSet, options: &EngineOptions) -> Result<Option<Solution>> {
        let Some(bounds) = cells.bounds() else { return Ok(None) };
        let mut pattern = self.blank.with_cells(cells);
        if !self.starts_well(&pattern.cells, bounds)? || !self.repeats(&pattern, options)? {
            return Ok(None);
        }
        match self.template {
            Some(_) => pattern.frame = Some(self.area),
            None => pattern.cells = pattern.cells.at_origin()?,
        }
        let object =
            Object::with_period_dividing(&pattern, self.cycle.period, &Context::new(options))?;
        let id = object.as_ref().map_or_else(|| ObjectId::of_phase(&pattern), |it| Ok(it.id()))?;
        Ok(Some(Solution { pattern, object, id }))
    }
}

impl fmt::Display for CycleProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cycle { period, displacement, symmetry } = self.cycle;
        match (period, displacement) {
            (1, (0, 0)) => write!(f, "still life")?,
            (_, (0, 0)) => write!(f, "period-{period} oscillator")?,
            (_, (dx, dy)) => write!(f, "period-{period} spaceship that moves by {dx},{dy}")?,
        }
        if symmetry != Symmetry::default() {
            write!(f, " with the symmetry {symmetry}")?;
        }
        match self.template {
            Some(_) => write!(f, " in the template"),
            None => write!(f, " in {} x {}", self.area.width, self.area.height),
        }
    }
}
