//! The generation from which ash is just its objects, or the machine of a gun or puffer is whole,
//! and stays so for good.

use super::fate::{Fate, Source};
use crate::analysis::run::sets::{consists_of, has_all, lacking_from, remainder};
use crate::analysis::run::settling::{first_frame, frame_at, last_recovery, unbroken_since};
use crate::analysis::run::{Frame, Run, Runner};
use crate::analysis::scene::{Course, Piece, Scene, Shapes, passing_times};
use crate::error::Result;
use crate::pattern::CellSet;

impl Fate {
    /// `milestones` are frames of the run in order, from time 0.
    pub(super) fn settles_at(&self, shapes: &Shapes, milestones: &[Frame]) -> Result<u64> {
        let runner = &shapes.runner;
        let courses = self.fleets.iter().flat_map(|fleet| &fleet.courses).copied();
        if let Some(source) = &self.source {
            return Machine { source, runner, shapes, alone: None }.whole_from(milestones, courses);
        }
        let describes = |frame: &Frame| self.describes(runner, frame);
        let start = first_frame(runner, milestones, self.fleets[0].cycle.start.time, describes)?;
        let doubtful = passing_times(runner, start.time, courses)?;
        let holds = |run: &mut Run, time| describes(&run.frame_at(time)?);
        Ok(last_recovery(runner, &start, doubtful, holds)?.unwrap_or(start.time))
    }
}

/// Compares the real pattern with the machine as it would be if it had always been running.
struct Machine<'a> {
    source: &'a Source,
    runner: &'a Runner<'a>,
    shapes: &'a Shapes<'a>,
    /// The machine running alone, and the time that it has reached.
    alone: Option<(Run<'a>, u64)>,
}

impl Machine<'_> {
    /// `bystanders` are the courses of all else, at the time when the machine was found.
    fn whole_from(
        &mut self,
        milestones: &[Frame],
        bystanders: impl Iterator<Item = Course>,
    ) -> Result<u64> {
        let (runner, core) = (self.runner, &self.source.core);
        let found = core.cycle.start.time;
        let mut later = frame_at(runner, milestones, found)?;
        let start = first_frame(runner, milestones, found, |frame| {
            let expected = self.expected_at(frame.time)?;
            let is_calm =
                self.is_whole(frame, &expected)? && self.is_left_alone(frame, expected, &later)?;
            if is_calm {
                later = frame.clone();
            }
            Ok(is_calm)
        })?;
        // From there on, only something that passes close by can disturb it for a while.
        let mut doubtful = passing_times(runner, found, bystanders.chain(core.courses.clone()))?;
        let cells = lacking_from(&start.cells, &self.expected_at(start.time)?)?;
        let others = Scene::of(self.shapes, &Frame { cells, time: start.time })?;
        doubtful.extend((!others.active.is_empty()).then_some(start.time..=found));
        for other in others.courses() {
            let near = passing_times(runner, start.time, [core.courses[0], other])?;
            doubtful.extend(near.into_iter().map(|times| *times.start()..=found.min(*times.end())));
        }
        match last_recovery(runner, &start, doubtful, |run, time| self.is_whole_at(run, time))? {
            Some(time) => Ok(time),
            // What happened just before may have concerned only its products.
            None => unbroken_since(runner, milestones, start.time, |run, time| {
                self.is_whole_at(run, time)
            }),
        }
    }

    /// The cells of the machine at a time, with some of its products.
    fn expected_at(&mut self, time: u64) -> Result<CellSet> {
        let cycle = &self.source.core.cycle;
        let is_just_before = |(_, reached): &(Run, u64)| time.wrapping_sub(*reached) == 1;
        let phase = time.abs_diff(cycle.start.time) % cycle.period;
        let (run, cells) = match self.alone.take().filter(|it| is_just_before(it) && phase != 0) {
            Some((mut run, _)) => run.frame_at(time).map(|frame| (run, frame.cells))?,
            None => {
                let frame = Frame { cells: cycle.at(self.runner, time)?, time };
                (self.runner.run(&frame)?, frame.cells)
            }
        };
        self.alone = Some((run, time));
        Ok(cells)
    }

    /// Whether all of the machine is in a frame. Only what moves like its products may be missing,
    /// as it may not have made those yet, or they may have hit something.
    fn is_whole(&self, frame: &Frame, expected: &CellSet) -> Result<bool> {
        let products = &self.source.products;
        let is_product = |piece: &Piece| {
            products.iter().any(|it| it.velocity() == piece.orbit().course.velocity)
        };
        let scene = |cells| Scene::of(self.shapes, &Frame { cells, time: frame.time });
        // The missing cells are few, and so far quicker to cut into pieces than the machine is.
        let missing = scene(lacking_from(expected, &frame.cells)?)?;
        Ok(missing.active_and(|piece| !is_product(piece)).next().is_none()
            || has_all(
                &frame.cells,
                scene(expected.clone())?.active_and(|it| !is_product(it)),
                (0, 0),
            ))
    }

    /// As [`Machine::is_whole`], without listing all that the pattern has left behind.
    fn is_whole_at(&mut self, run: &mut Run, time: u64) -> Result<bool> {
        let expected = self.expected_at(time)?;
        self.is_whole(&run.frame_around(time, expected.bounds().unwrap_or_default())?, &expected)
    }

    /// Whether nothing changes the machine's course between two frames: neither the other cells,
    /// nor the lack of what is missing. A missing glider may be a signal that it needs.
    fn is_left_alone(&self, frame: &Frame, expected: CellSet, later: &Frame) -> Result<bool> {
        let evolved = |cells| {
            self.runner.evolve(&Frame { cells, time: frame.time }, later.time).map(|it| it.cells)
        };
        let missing = evolved(lacking_from(&expected, &frame.cells)?)?;
        let others = evolved(lacking_from(&frame.cells, &expected)?)?;
        match remainder(&evolved(expected)?, &missing)? {
            Some(present) => consists_of(&later.cells, &[present, others]),
            None => Ok(false),
        }
    }
}
