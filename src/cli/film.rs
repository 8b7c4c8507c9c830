//! What a GIF shows: which generations, and where the camera is.

use std::io::Write;
use std::num::NonZeroU64;

use lifekit::{
    CellSet, EngineOptions, Identity, Kind, Limit, Pattern, Picture, PictureOptions, Rect, Universe,
};

use super::drawing::PictureArgs;
use super::schedule::Schedule;
use super::source::Item;
use super::{geometry, search};
use crate::host::interrupt;

/// Unless told otherwise, a longer run or period skips generations.
pub const MOST_STEPS: u64 = 1000;
const MOST_FRAMES_A_PERIOD: u64 = 10_000;
/// For a pattern whose fate is unknown.
const USUAL_FRAMES: u64 = 100;
const LONGEST_USUAL_SIDE: u32 = 1024;
/// A gun or puffer is shown with what it makes in one period and so many generations more.
const WAKE_GENERATIONS: u64 = 64;
/// That wake is cut off at this distance, or else at half the length of the machine.
const WAKE_CELLS: u64 = 32;
/// The wait for a wake to fill the view doubles up to so many periods.
const LONGEST_WAIT: u64 = 1 << 12;

pub struct Film {
    start: Pattern,
    schedule: Schedule,
    area: Rect,
    /// How far the camera moves in one period, and the frames of a period, if there is one.
    pan: Option<((i64, i64), u64)>,
    engine: EngineOptions,
}

impl Film {
    /// A film from a camera that stands still.
    pub fn fixed(start: Pattern, schedule: Schedule, area: Rect, engine: EngineOptions) -> Film {
        Film { start, schedule, area, pan: None, engine }
    }

    /// One period of whatever has one, as a loop, and otherwise the way to its fate.
    pub fn of(
        pattern: &Pattern,
        identity: &Identity,
        args: &PictureArgs,
        engine: EngineOptions,
    ) -> lifekit::Result<Film> {
        let each = |frames: u64| Schedule::every(NonZeroU64::MIN, frames - 1);
        let asked = args.frames.map(|frames| each(frames.get()));
        let has_wake = matches!(identity.kind, Kind::Gun | Kind::Puffer);
        let Some(period) = search::own_period(identity).or(identity.period.filter(|_| has_wake))
        else {
            let story = identity.settles_at.map_or(each(USUAL_FRAMES), |time| {
                Schedule::at_most(MOST_STEPS, time + identity.period.map_or(0, |period| period - 1))
            });
            let schedule = asked.unwrap_or(story);
            let area = Motion::STILL.sweep(pattern, schedule, &engine)?;
            let area = geometry::around([area, pattern.frame]).unwrap_or_default();
            return Ok(Film::fixed(pattern.clone(), schedule, area, engine));
        };

        let motion = Motion { shift: identity.displacement.unwrap_or_default(), period };
        let start =
            motion.later(pattern, identity.settles_at.unwrap_or(0).div_ceil(period), &engine)?;
        let span = if has_wake { period + WAKE_GENERATIONS } else { period };
        let mut area =
            motion.sweep(&start, Schedule::in_steps(MOST_FRAMES_A_PERIOD, span), &engine)?;
        if let Some(machine) = start.cells.bounds().filter(|_| has_wake) {
            let reach = WAKE_CELLS.max(machine.width.max(machine.height) / 2);
            area = area.and_then(|area| area.intersection(machine.widened(reach)));
        }
        let area = geometry::around([area, pattern.frame]).unwrap_or_default();
        let view = Picture::new(args.still.area(area), &start.rule, &args.still.options()).area();
        let start = motion.settled(start, view, &engine)?;
        let one_period = Schedule::in_steps(MOST_FRAMES_A_PERIOD, period).open_ended();
        let frames = if asked.is_some() { period } else { one_period.count() };
        let pan = Some((motion.shift, frames));
        Ok(Film { start, schedule: asked.unwrap_or(one_period), area, pan, engine })
    }

    pub fn write(&self, out: impl Write, args: &PictureArgs, item: &Item) -> lifekit::Result<()> {
        let frames = self.schedule.replay(&self.start, &self.engine, Universe::cells)?;
        args.still.picture(item, self.area, self.options(args)).write_film(out, frames)
    }

    fn options(&self, args: &PictureArgs) -> PictureOptions {
        let mut options = args.still.options();
        let frames = self.pan.map_or(self.schedule.count(), |(_, frames)| frames);
        // Two seconds a loop, unless that would crawl or flicker.
        options.fps = args.fps.unwrap_or((frames as f64 / 2.0).clamp(4.0, 25.0));
        (options.pan, options.max_side) = (self.pan, LONGEST_USUAL_SIDE);
        options
    }
}

/// The even pace of a camera that keeps up with a pattern.
#[derive(Clone, Copy)]
struct Motion {
    shift: (i64, i64),
    period: u64,
}

impl Motion {
    const STILL: Motion = Motion { shift: (0, 0), period: 1 };

    /// The box that holds the pattern at all these times, as seen from the camera.
    fn sweep(
        self,
        start: &Pattern,
        schedule: Schedule,
        engine: &EngineOptions,
    ) -> lifekit::Result<Option<Rect>> {
        let seen = |universe: &Universe| {
            let time = i128::from(universe.generation() - start.generation);
            // The camera is mostly between two cells, so the box takes in both.
            let back = |by: i64, rounding: u64| {
                (-i128::from(by) * time + i128::from(rounding)).div_euclid(self.period.into())
                    as i64
            };
            let ((dx, dy), up) = (self.shift, self.period - 1);
            Ok(universe.bounds().map(|bounds| {
                Rect::spanning(
                    (bounds.x + back(dx, 0), bounds.y + back(dy, 0)),
                    (bounds.right() + back(dx, up), bounds.bottom() + back(dy, up)),
                )
            }))
        };
        schedule
            .replay(start, engine, seen)?
            .try_fold(None, |area, bounds| Ok(geometry::around([area, bounds?])))
    }

    /// The pattern some periods on, moved back to where the camera started.
    fn later(
        self,
        start: &Pattern,
        periods: u64,
        engine: &EngineOptions,
    ) -> lifekit::Result<Pattern> {
        let mut universe = Universe::with_options(start, engine)?;
        let generations = periods.checked_mul(self.period).ok_or(Limit::Generations)?;
        universe.advance_with(generations, |_| interrupt::flow())?;
        let mut pattern = universe.pattern()?;
        let back = |by: i64| by.saturating_mul(-(periods as i64));
        geometry::translate(&mut pattern, (back(self.shift.0), back(self.shift.1)))?;
        Ok(pattern)
    }

    /// The pattern once a period changes nothing in view: a stream of ships, a puffer's debris or
    /// the trail of a History rule must first reach the edge.
    fn settled(
        self,
        start: Pattern,
        view: Rect,
        engine: &EngineOptions,
    ) -> lifekit::Result<Pattern> {
        let in_view =
            |pattern: &Pattern| -> lifekit::Result<CellSet> { pattern.cells.cropped(view) };
        for wait in [0].into_iter().chain((0..=LONGEST_WAIT.ilog2()).map(|power| 1 << power)) {
            let candidate = self.later(&start, wait, engine)?;
            if in_view(&candidate)? == in_view(&self.later(&candidate, 1, engine)?)? {
                return Ok(candidate);
            }
        }
        Ok(start)
    }
}
