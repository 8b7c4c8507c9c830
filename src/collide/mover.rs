//! An object in all its orientations and phases.

use std::sync::Arc;

use super::contact::Presence;
use crate::analysis::{Context, Course, Cycle, Frame, Runner, Shapes, Symmetries, own_cycle};
use crate::error::{Error, Result};
use crate::geometry::Shift;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// The most cells in all the phases of an object.
const MOST_CELLS: u128 = 1 << 16;

/// One of the things that collide.
#[derive(Debug)]
pub(super) struct Mover {
    /// Without marks.
    pub rule: Rule,
    /// Its orientations, without those that are only another phase of an earlier one.
    pub forms: Vec<Arc<Form>>,
}

/// An object in one orientation. Under B0, phase 0 is of an even generation.
#[derive(Debug)]
pub(super) struct Form {
    pub phases: Vec<Presence>,
    pub shift: Shift,
    course: Course,
}

/// An object on its way.
#[derive(Clone, Debug)]
pub(super) struct Member {
    form: Arc<Form>,
    /// At time 0 it is in this phase, moved by `offset`.
    phase: u64,
    offset: Shift,
}

impl Mover {
    pub(super) fn of(pattern: &Pattern, context: &Context) -> Result<Mover> {
        let (runner, start) = Runner::new(pattern, context)?;
        let refusal = |reason: &str| Error::Invalid(reason.into());
        if runner.is_bounded() || runner.has_walls() {
            return Err(refusal(
                "nothing comes from infinitely far on a bounded grid or among walls",
            ));
        }
        let cycle = own_cycle(&Shapes::new(&runner), &start)?.filter(|_| !start.cells.is_empty());
        let cycle = cycle.ok_or_else(|| {
            let rule = &runner.rule;
            refusal(&format!("under {rule} it is no still life, oscillator or spaceship, so it cannot come from far away"))
        })?;
        if start.cells.population() * u128::from(cycle.period) > MOST_CELLS {
            return Err(refusal(
                "it has more than 65,536 cells in all its phases, which is too many to collide",
            ));
        }
        let even =
            Pattern { generation: 0, ..runner.pattern(&runner.evolve(&start, runner.parity(0))?) };
        // Far from the origin, the offsets between two objects could overflow.
        let corner = even.cells.bounds().unwrap_or_default();
        let (x, y) = even.rule.anchor((corner.x, corner.y));
        let even = Pattern { cells: even.cells.translated(-x, -y)?, ..even };
        let ((runner, start), symmetries) =
            (Runner::new(&even, context)?, Symmetries::of(&runner.rule));
        let mut mover = Mover { rule: runner.rule.clone(), forms: Vec::new() };
        for base in symmetries.bases(&start.cells)? {
            for &orientation in &symmetries.orientations {
                let start = Frame { cells: base.oriented(orientation)?, time: 0 };
                if !mover.has_phase(&runner, &start.cells)?
                    && let Some(cycle) = Cycle::with_period_among(&runner, &start, [cycle.period])?
                {
                    mover.forms.push(Form::of(&runner, &cycle)?.into());
                }
            }
        }
        Ok(mover)
    }

    /// Whether one of its forms has these cells at an even generation, in any place.
    fn has_phase(&self, runner: &Runner, cells: &CellSet) -> Result<bool> {
        let even = self
            .forms
            .iter()
            .flat_map(|form| form.phases.iter().step_by(runner.table_count as usize));
        for phase in even {
            if runner.shift_between(&phase.cells, cells)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether both are the same object.
    pub(super) fn is_like(&self, other: &Mover) -> bool {
        let at_origin = |phase: &Presence| phase.cells.at_origin().ok();
        let ours = at_origin(&self.forms[0].phases[0]);
        let step = 1 + usize::from(self.rule.alternates());
        other
            .forms
            .iter()
            .flat_map(|form| form.phases.iter().step_by(step))
            .any(|it| at_origin(it) == ours)
    }

    pub(super) fn check_can_meet(&self, other: &Mover) -> Result<()> {
        let ours = &self.forms[0];
        let reason = match other.forms.iter().all(|it| it.course.velocity == ours.course.velocity) {
            false => return Ok(()),
            true if ours.shift == (0, 0) => {
                "neither moves, so they never meet; one of the first two must be a spaceship"
            }
            true => {
                "under this rule they can only move at one speed in one direction, so they never meet"
            }
        };
        Err(Error::Invalid(reason.into()))
    }
}

impl Form {
    fn of(runner: &Runner, cycle: &Cycle) -> Result<Form> {
        let mut phases = Vec::new();
        let course = Course::of(runner, cycle, cycle.period, |cells| {
            Presence::of(cells.clone(), &runner.rule).map(|phase| phases.push(phase))
        })?;
        Ok(Form { phases, shift: cycle.shift, course })
    }
}

impl Member {
    /// The member that is in a phase at a time, moved by `offset`.
    pub(super) fn passing(form: &Arc<Form>, phase: usize, offset: Shift, time: u64) -> Member {
        let (phase, offset) =
            Member { form: Arc::clone(form), phase: phase as u64, offset }.place_at(-(time as i64));
        Member { form: Arc::clone(form), phase: phase as u64, offset }
    }

    fn place_at(&self, time: i64) -> (usize, Shift) {
        let (age, period) = (self.phase as i64 + time, self.period() as i64);
        let (laps, (dx, dy)) = (age.div_euclid(period), self.form.shift);
        (age.rem_euclid(period) as usize, (self.offset.0 + laps * dx, self.offset.1 + laps * dy))
    }

    /// Its phase at a time, and how far that must be moved.
    pub(super) fn at(&self, time: i64) -> (&Presence, Shift) {
        let (phase, offset) = self.place_at(time);
        (&self.form.phases[phase], offset)
    }

    pub(super) fn period(&self) -> u64 {
        self.form.phases.len() as u64
    }

    pub(super) fn is_ship(&self) -> bool {
        self.form.shift != (0, 0)
    }

    /// Where it goes as time runs backward from 0.
    pub(super) fn past(&self) -> Course {
        self.form.course.back_from(self.phase).moved(self.offset)
    }
}
