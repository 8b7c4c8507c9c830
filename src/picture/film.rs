//! What a GIF shows: which generations, and where the camera is.

use std::io::Write;
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use super::options::PictureOptions;
use super::shade::Colouring;
use super::view::Picture;
use crate::analysis::Identity;
use crate::engine::{EngineOptions, Schedule, Universe};
use crate::error::{Limit, Result};
use crate::geometry::{Rect, Shift};
use crate::pattern::Pattern;

/// By default, a film of a longer run skips generations to stay within this many steps.
const MOST_STEPS: u64 = 1000;
const MOST_FRAMES_A_PERIOD: u64 = 10_000;
/// The default number of frames for a pattern whose fate is unknown.
const USUAL_FRAMES: u64 = 100;
const LONGEST_USUAL_SIDE: u32 = 1024;
/// The view of a gun or puffer includes its wake: what it emits in one period plus this many
/// generations.
const WAKE_GENERATIONS: u64 = 64;
/// The wake is cut off this many cells from the gun or puffer, or at half its length if greater.
const WAKE_CELLS: u64 = 32;
/// The most periods to wait for a wake to fill the view.
const LONGEST_WAIT: u64 = 1 << 12;
/// The action of a run is found from this many of its generations, and gets this much room around it.
const ACTION_SAMPLES: u64 = 32;
const ACTION_MARGIN: u64 = 8;

/// How a film looks, and how it is made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FilmOptions {
    /// The number of frames. By default, enough for one period or for the whole run.
    pub frames: Option<NonZeroU64>,
    /// The frames a second. By default from 4 to 25, so that a loop takes about two seconds.
    pub fps: Option<f64>,
    /// The box to show, margin aside. By default, the one that holds the action of every frame.
    pub area: Option<Rect>,
    /// How the frames look. The film overrides its `fps` and `pan`.
    pub picture: PictureOptions,
    /// How to evolve.
    pub engine: EngineOptions,
}

impl FilmOptions {
    /// The times at which a film shows a run of so many generations.
    pub fn schedule(&self, generations: u64) -> Schedule {
        match self.frames {
            Some(frames) => Schedule::in_steps(frames.get() - 1, generations),
            None => Schedule::at_most(MOST_STEPS, generations),
        }
    }
}

/// A GIF of a pattern as it evolves.
///
/// ```
/// use std::ops::ControlFlow::Continue;
/// use lifekit::{Film, FilmOptions, Pattern, identify};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let identity = identify(&glider, &Default::default())?;
/// let film = Film::of(&glider, &identity, &FilmOptions::default(), |_, _| Continue(()))?;
/// let mut gif = Vec::new();
/// film.write(&mut gif, |_, _| Continue(()))?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Film {
    start: Pattern,
    schedule: Schedule,
    picture: Picture,
    engine: EngineOptions,
}

impl Film {
    /// The pattern at these times, from a camera that stands still. `whole` is the box around all
    /// of them, of which it shows the action. `progress` is called as the pattern is run to find that.
    ///
    /// # Errors
    ///
    /// As for [`Schedule::replay`].
    pub fn of_run(
        start: &Pattern,
        schedule: Schedule,
        whole: Option<Rect>,
        options: &FilmOptions,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Film> {
        let mut shown = whole;
        if options.area.is_none() && start.rule.grid().is_none() {
            let action = |universe: &Universe| Ok(universe.pattern()?.action());
            let samples = Schedule::in_steps(ACTION_SAMPLES, schedule.end());
            let mut boxes = samples.replay(start, &options.engine, action, progress)?;
            let first = start.cells.bounds();
            let action =
                boxes.try_fold(first, |all, area| area.map(|it| Rect::around([all, it])))?;
            let roomy = action.map(|it| it.widened(ACTION_MARGIN + it.width.max(it.height) / 16));
            shown = whole.zip(roomy).and_then(|(whole, roomy)| whole.intersection(roomy)).or(whole);
        }
        let area = start.rule.view_of(Rect::around([shown, start.frame]));
        Ok(Film::new(start.clone(), schedule, area, None, options))
    }

    /// `pan` is the camera's movement in one period, and the number of frames in a period.
    fn new(
        start: Pattern,
        schedule: Schedule,
        area: Rect,
        pan: Option<(Shift, u64)>,
        options: &FilmOptions,
    ) -> Film {
        let frames = pan.map_or(schedule.count(), |(_, frames)| frames);
        let look = PictureOptions {
            // Two seconds a loop, unless that would crawl or flicker.
            fps: options.fps.unwrap_or((frames as f64 / 2.0).clamp(4.0, 25.0)),
            pan,
            max_side: options.picture.max_side.min(LONGEST_USUAL_SIDE),
            ..options.picture.clone()
        };
        let picture = Picture::new(options.area.unwrap_or(area), &start.rule, &look);
        Film { start, schedule, picture, engine: options.engine.clone() }
    }

    /// A film that suits the pattern, which `identity` describes. A periodic pattern gets a loop of
    /// one period, with a camera that follows it. Any other is shown evolving toward its fate.
    ///
    /// Choosing the view runs the pattern a few times, and `progress` is called during those runs.
    ///
    /// # Errors
    ///
    /// As for [`Schedule::replay`].
    pub fn of(
        pattern: &Pattern,
        identity: &Identity,
        options: &FilmOptions,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Film> {
        let asked = options.frames.map(|frames| Schedule::each(frames.get()));
        let (engine, progress) = (&options.engine, &mut progress);
        let mut camera = Camera { shift: (0, 0), period: 1, engine, progress };
        let Some(period) = identity.own_period().or(identity.emitting_period()) else {
            let story = identity.settles_at.map_or(Schedule::each(USUAL_FRAMES), |time| {
                Schedule::at_most(MOST_STEPS, time + identity.period.map_or(0, |period| period - 1))
            });
            let schedule = asked.unwrap_or(story);
            let whole = camera.box_around(pattern, schedule)?;
            return Film::of_run(pattern, schedule, whole, options, camera.progress);
        };

        (camera.shift, camera.period) = (identity.displacement.unwrap_or_default(), period);
        let start = camera.later(pattern, identity.settles_at.unwrap_or(0).div_ceil(period))?;
        let has_wake = identity.emitting_period().is_some();
        let span = if has_wake { period + WAKE_GENERATIONS } else { period };
        let mut area = camera.box_around(&start, Schedule::in_steps(MOST_FRAMES_A_PERIOD, span))?;
        if let Some(machine) = start.cells.bounds().filter(|_| has_wake) {
            let reach = WAKE_CELLS.max(machine.width.max(machine.height) / 2);
            area = area.and_then(|area| area.intersection(machine.widened(reach)));
        }
        let area = start.rule.view_of(Rect::around([area, pattern.frame]));
        let view = Picture::new(options.area.unwrap_or(area), &start.rule, &options.picture).area();
        let start = camera.settled(start, view)?;
        let one_period = Schedule::in_steps(MOST_FRAMES_A_PERIOD, period).open_ended();
        let pan = (camera.shift, if asked.is_some() { period } else { one_period.count() });
        let mut film = Film::new(start, asked.unwrap_or(one_period), area, Some(pan), options);
        if options.picture.colouring != Colouring::State {
            // What came before the loop is the loop itself, further back along its way.
            let (periods, mut earlier) =
                (options.picture.colouring.memory().div_ceil(period), film.start.clone());
            let back = |by: i64| by.saturating_mul(-(periods as i64));
            earlier.translate((back(camera.shift.0), back(camera.shift.1)))?;
            film.picture.look_back(&earlier, periods * period, engine)?;
        }
        Ok(film)
    }

    /// The view through which the frames are drawn.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Runs the pattern and writes the GIF. `progress` gets the next frame's number and the total.
    ///
    /// # Errors
    ///
    /// As for [`Schedule::replay`], or if writing fails.
    pub fn write(
        &self,
        out: impl Write,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let frames = self.schedule.replay(&self.start, &self.engine, Universe::cells, progress)?;
        self.picture.write_frames(out, frames)
    }
}

/// A camera that keeps up with a pattern by moving `shift` in every `period`, at an even pace.
struct Camera<'a> {
    shift: Shift,
    period: u64,
    engine: &'a EngineOptions,
    progress: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
}

impl Camera<'_> {
    /// The box that holds the pattern at all these times, as seen from the camera.
    fn box_around(&mut self, start: &Pattern, schedule: Schedule) -> Result<Option<Rect>> {
        let Camera { shift: (dx, dy), period, .. } = *self;
        let seen = |universe: &Universe| {
            let time = i128::from(universe.generation() - start.generation);
            // The camera's position is usually fractional, so round the box outward.
            let back = |by: i64, rounding: u64| {
                (-i128::from(by) * time + i128::from(rounding)).div_euclid(period.into()) as i64
            };
            Ok(universe.bounds().map(|bounds| {
                Rect::spanning(
                    (bounds.x + back(dx, 0), bounds.y + back(dy, 0)),
                    (bounds.right() + back(dx, period - 1), bounds.bottom() + back(dy, period - 1)),
                )
            }))
        };
        let mut boxes = schedule.replay(start, self.engine, seen, &mut self.progress)?;
        boxes.try_fold(None, |area, bounds| Ok(Rect::around([area, bounds?])))
    }

    /// The pattern some periods on, moved back to where the camera started.
    fn later(&mut self, start: &Pattern, periods: u64) -> Result<Pattern> {
        let mut universe = Universe::with_options(start, self.engine)?;
        let generations = periods.checked_mul(self.period).ok_or(Limit::Generations)?;
        universe.advance(generations)?;
        let mut pattern = universe.pattern()?;
        let back = |by: i64| by.saturating_mul(-(periods as i64));
        pattern.translate((back(self.shift.0), back(self.shift.1)))?;
        Ok(pattern)
    }

    /// Advances the pattern until one more period changes nothing in `view`, so that the loop has
    /// no jump. A stream of ships, a puffer's debris or a History trail must first reach the edge
    /// of the view. Returns `start` if that takes more than [`LONGEST_WAIT`] periods.
    fn settled(&mut self, start: Pattern, view: Rect) -> Result<Pattern> {
        for wait in [0].into_iter().chain((0..=LONGEST_WAIT.ilog2()).map(|power| 1 << power)) {
            let candidate = self.later(&start, wait)?;
            if candidate.cells.cropped(view)? == self.later(&candidate, 1)?.cells.cropped(view)? {
                return Ok(candidate);
            }
        }
        Ok(start)
    }
}
