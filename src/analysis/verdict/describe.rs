//! Turning a verdict into an [`Identity`]: when it settles, its figures and its census.
//!
//! The findings are filled in one after another, so that work which is cut short keeps those that it has.

use super::fate::{Fate, Fleet};
use super::identity::Identity;
use super::mechanism::{Mechanism, Snapshot};
use super::search::Verdict;
use super::stretch::Stretcher;
use crate::analysis::cycle::{Cycle, Kind, Object, Statistics};
use crate::analysis::run::settling::{first_frame, frame_at};
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::Shapes;
use crate::error::Result;

/// `milestones` are frames of the run in order, from time 0.
pub(super) fn describe(
    shapes: &Shapes,
    milestones: &[Frame],
    verdict: Verdict,
    identity: &mut Identity,
) -> Result<()> {
    let mut description = Description { shapes, runner: &shapes.runner, milestones, identity };
    match verdict {
        Verdict::Cycle(cycle) => description.of_cycle(cycle),
        Verdict::Fate(fate) => description.of_fate(&fate),
        Verdict::Stretcher(stretcher) => description.of_stretcher(&stretcher),
    }
}

/// The first generation that is part of a cycle.
pub(super) fn start_of(runner: &Runner, milestones: &[Frame], cycle: &Cycle) -> Result<Frame> {
    // Bisection goes on from the last frame that differs, so the cycle is run on from there too.
    let mut twin = cycle.clone();
    first_frame(runner, milestones, cycle.start.time, |frame| {
        let cells = twin.at(runner, frame.time)?;
        let is_part = cells == frame.cells;
        if !is_part {
            twin.start = Frame { cells, time: frame.time };
        }
        Ok(is_part)
    })
}

struct Description<'a> {
    shapes: &'a Shapes<'a>,
    runner: &'a Runner<'a>,
    milestones: &'a [Frame],
    identity: &'a mut Identity,
}

impl Description<'_> {
    fn of_cycle(&mut self, found: Cycle) -> Result<()> {
        let (runner, identity) = (self.runner, &mut *self.identity);
        let is_empty = runner.population(&found.start.cells)? == 0;
        identity.kind = if is_empty { Kind::Empty } else { found.kind() };
        (identity.period, identity.displacement) =
            (!is_empty).then_some((found.period, found.shift)).unzip();
        let cycle = Cycle { start: start_of(runner, self.milestones, &found)?, ..found };
        identity.settles_at = Some(cycle.start.time);
        if is_empty {
            return Ok(());
        }
        identity.final_population = Some(runner.population(&cycle.start.cells)?);
        let runner = &cycle.simplest_runner(runner)?;
        let Some(phases) = cycle.phases(runner)? else { return Ok(()) };
        let (object, modulus) = Object::of(&phases)?;
        let object = identity.object.insert(object);
        identity.statistics = Some(Statistics::of(&phases, modulus)?);
        if !runner.is_bounded() {
            // Without its grid, the cycle is under another rule than the shapes seen so far.
            let on_plane = self.runner.is_bounded().then(|| Shapes::new(runner));
            let shapes = on_plane.as_ref().unwrap_or(self.shapes);
            identity.census = shapes.census_of_phases(&phases, Some(object))?.unwrap_or_default();
            identity.remains = Some(Snapshot(runner.pattern(&cycle.start)));
        }
        Ok(())
    }

    fn of_fate(&mut self, fate: &Fate) -> Result<()> {
        let (runner, shapes, identity) = (self.runner, self.shapes, &mut *self.identity);
        let census_of = |fleets: &[Fleet]| {
            shapes.census_of_all(fleets.iter().map(|it| &it.cycle)).map(Option::unwrap_or_default)
        };
        if let Some(source) = &fate.source {
            let core = &source.core.cycle;
            identity.kind = if core.shift == (0, 0) { Kind::Gun } else { Kind::Puffer };
            (identity.period, identity.displacement) = (Some(core.period), Some(core.shift));
            identity.mechanism = Some(Mechanism::of(source, runner));
            identity.emits = census_of(&source.products)?;
            identity.stream_period =
                (core.shift == (0, 0)).then(|| source.stream_period(runner)).transpose()?;
        } else {
            identity.kind = Kind::Ash;
            identity.census = census_of(&fate.fleets)?;
            let still = fate.fleets.iter().find(|fleet| fleet.cycle.shift == (0, 0));
            identity.remains = still.map(|fleet| Snapshot(runner.pattern(&fleet.cycle.start)));
        }
        let settles_at = *identity.settles_at.insert(fate.settles_at(shapes, self.milestones)?);
        if fate.source.is_none() {
            let start = frame_at(runner, self.milestones, settles_at)?;
            identity.final_population = Some(runner.population(&start.cells)?);
        }
        Ok(())
    }

    fn of_stretcher(&mut self, stretcher: &Stretcher) -> Result<()> {
        let (runner, identity) = (self.runner, &mut *self.identity);
        identity.kind = Kind::Stretcher;
        (identity.period, identity.displacement) =
            (Some(stretcher.period), Some(stretcher.displacement()));
        let runs_in = |frame: &Frame| stretcher.runs_in(runner, frame);
        let start = first_frame(runner, self.milestones, stretcher.start.time, runs_in)?;
        identity.settles_at = Some(start.time);
        Ok(())
    }
}
