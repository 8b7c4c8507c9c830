//! Searching for what a whole pattern is, by running it and looking at few of its generations.
//!
//! The run goes in rounds, each as long as all before it. A round starts with baby steps of one
//! generation, about the square root of its length in number, and goes on in giant steps of that
//! size. Whatever the period, some baby step and some giant step lie a whole period apart:
//!
//! ```text
//! ||||||||       |       |       |||||||||||||||||               |               |
//! '------ one round ------------''---------------- the next -----------------------
//! ```
//!
//! So fingerprints of about √n generations find every cycle within n, and the engine is free to
//! take long strides between them.

use foldhash::HashMap;

use super::fate::Fate;
use super::partial_repeat::{Focus, PartialRepeat};
use super::stretch::Stretcher;
use crate::analysis::cycle::Cycle;
use crate::analysis::run::sets::fingerprint;
use crate::analysis::run::{DEFAULT_BUDGET, Frame, Runner, UNLIMITED};
use crate::analysis::scene::{Piece, Scene, Shapes};
use crate::error::Result;
use crate::geometry::Rect;

pub(super) const DEFAULT_GENERATIONS: u64 = 1 << 17;
/// Up to here every generation is looked at, as most periods are short.
const FIRST_ROUND: u64 = 64;
/// Before this, a pattern whose box is not growing is taken to be on its way to a cycle. After
/// it, one whose box is growing is taken to be far from one.
const MATURE: u64 = 4096;
/// A box is growing if it gains a cell in this many generations.
const SLOWEST_GROWTH: u64 = 16;
/// The same for the slowest movement of a box that counts.
const SLOWEST_DRIFT: u64 = 128;
/// The steps of a round in which nothing is expected to come back.
const COARSE_STEPS: u64 = 4;
/// The rounds in which a growing pattern is tried as a stretcher, and the work allowed for each try.
const STRETCHING: std::ops::Range<u64> = 2048..70_000;
const STRETCHER_WORK: u64 = 150_000_000;

pub(super) enum Verdict {
    Cycle(Cycle),
    Fate(Box<Fate>),
    Stretcher(Stretcher),
}

/// What has been seen of a pattern so far.
pub(super) struct Search<'a> {
    shapes: &'a Shapes<'a>,
    runner: &'a Runner<'a>,
    start: Frame,
    /// The generations that it has covered.
    pub searched: u64,
    /// When each fingerprint of the whole pattern was last seen.
    seen: HashMap<u128, u64>,
    /// The start of each round.
    pub milestones: Vec<Frame>,
    /// The frame at the generation `searched`.
    pub latest: Frame,
    pub populations: Vec<(u64, u128)>,
    /// The greatest width and height: before the last round, and until now.
    sizes: [(u64, u64); 2],
    /// When the pattern was last cut into pieces, with the box around the active cells and the box
    /// around all but the ships.
    last_cut: (u64, [Option<Rect>; 2]),
    partial_repeats: Vec<PartialRepeat>,
    /// What it was proved to be a round ago. A gun or puffer is proved so too, but soon gets its own verdict.
    stretcher: Option<Stretcher>,
    /// A pattern whose population is rising is given up after so much work. If it rises as that of a
    /// gun or puffer does, it gets twice as much.
    pub patience: u64,
    /// The count of work at the start.
    began: u64,
}

impl<'a> Search<'a> {
    /// `start` must be at time 0.
    pub(super) fn new(shapes: &'a Shapes<'a>, start: Frame) -> Search<'a> {
        Search {
            shapes,
            runner: &shapes.runner,
            searched: 0,
            seen: HashMap::default(),
            milestones: Vec::new(),
            populations: Vec::new(),
            sizes: [(0, 0); 2],
            last_cut: (0, [start.cells.bounds(); 2]),
            partial_repeats: Vec::new(),
            stretcher: None,
            patience: UNLIMITED,
            began: shapes.runner.context.work(),
            latest: start.clone(),
            start,
        }
    }

    pub(super) fn run(&mut self, max_generations: Option<u64>) -> Result<Option<Verdict>> {
        let horizon = max_generations.unwrap_or(DEFAULT_GENERATIONS);
        let mut run = self.runner.run(&self.start)?;
        let mut frame = run.frame_at(0)?;
        self.observe(&frame, horizon)?;
        loop {
            let (begin, is_last) = (frame.time, frame.time == horizon);
            self.milestones.push(frame.clone());
            let (before, now) = (self.sizes[0], self.sizes[1]);
            let gain = (now.0 - before.0).max(now.1 - before.1);
            let is_growing = self.milestones.len() > 2 && gain >= begin / SLOWEST_GROWTH;
            self.sizes[0] = now;
            self.partial_repeats.clear();
            if (is_growing || is_last || begin >= MATURE)
                && !self.runner.is_bounded()
                && let Some(fate) = self.look_at_parts(&frame)?
            {
                return Ok(Some(Verdict::Fate(fate.into())));
            }
            if let Some(stretcher) = self.stretcher.take() {
                return Ok(Some(Verdict::Stretcher(stretcher)));
            } else if STRETCHING.contains(&begin)
                && self.seems_linear()
                && !self.runner.is_bounded()
            {
                let prove = || Stretcher::of(self.runner, &frame);
                self.stretcher = self.runner.context.attempt(STRETCHER_WORK, prove)?;
            }
            let is_coarse = max_generations.is_none()
                && (is_growing && begin >= MATURE && self.partial_repeats.is_empty());
            for time in schedule(begin, horizon, is_coarse) {
                frame = run.frame_at(time)?;
                if let Some(verdict) = self.observe(&frame, horizon)? {
                    return Ok(Some(verdict));
                } else if self.is_out_of_patience() {
                    self.runner.context.forfeit_budget()?;
                }
            }
            if is_last {
                return Ok(None);
            }
        }
    }

    /// Looks for ash, and chooses what to watch during the round.
    fn look_at_parts(&mut self, frame: &Frame) -> Result<Option<Fate>> {
        let scene = Scene::of(self.shapes, frame)?;
        if let Some(fate) = Fate::of_ash(self.runner, frame, &scene)? {
            return Ok(Some(fate));
        }
        let boxes = [scene.active_area(), scene.resident_area()];
        let (time, earlier) = std::mem::replace(&mut self.last_cut, (frame.time, boxes));
        let [active, resident] = [0, 1].map(|index| {
            let drift = Drift::between(earlier[index]?, boxes[index]?, frame.time - time);
            Some((boxes[index]?, drift))
        });
        let has_ships = scene.pieces.iter().any(Piece::is_ship);
        if let Some((window, drift)) = resident
            && (frame.time < MATURE || !drift.is_outward())
            && has_ships
        {
            self.partial_repeats
                .push(PartialRepeat::new(Focus::Window(window.widened(4 * self.runner.range))));
        }
        // Parts that all look like ships now may still react with each other between two rounds.
        if active.map_or(has_ships, |(_, drift)| drift.is_onward()) {
            let familiar = self.shapes.familiar.borrow().clone();
            self.partial_repeats.push(PartialRepeat::new(Focus::Unfamiliar(familiar)));
        }
        Ok(None)
    }

    fn observe(&mut self, frame: &Frame, horizon: u64) -> Result<Option<Verdict>> {
        let (runner, bounds) = (self.runner, frame.cells.bounds().unwrap_or_default());
        if frame.time <= horizon {
            (self.searched, self.latest) = (frame.time, frame.clone());
            runner.context.note_reached(frame.time);
            self.populations.push((frame.time, runner.population(&frame.cells)?));
        }
        self.sizes[1] = (self.sizes[1].0.max(bounds.width), self.sizes[1].1.max(bounds.height));
        let origin =
            if runner.is_bounded() { (0, 0) } else { runner.rule.anchor((bounds.x, bounds.y)) };
        let print = fingerprint(frame.cells.rows()?.strips().iter().copied(), origin);
        if let Some(time) =
            self.seen.insert(print ^ u128::from(runner.parity(frame.time)), frame.time)
            && let Some(cycle) = Cycle::with_period_dividing(runner, frame, frame.time - time)?
        {
            self.searched = frame.time;
            return Ok(Some(Verdict::Cycle(cycle)));
        }
        for repeat in &mut self.partial_repeats {
            if let Some(hint) = repeat.observe(runner, frame)?
                && let Some(fate) = Fate::from_hint(self.shapes, frame, hint)?
            {
                return Ok(Some(Verdict::Fate(fate.into())));
            }
        }
        Ok(None)
    }

    fn is_out_of_patience(&self) -> bool {
        let spent = self.runner.context.work() - self.began;
        spent > self.patience
            && self.is_rising()
            && (spent / 2 > self.patience || !self.seems_linear())
    }

    /// The peak populations of the last three doublings of time, the earliest first.
    fn peaks(&self) -> [f64; 3] {
        [4, 2, 1].map(|part| self.searched / part).map(|until| {
            let within = self.populations.iter().filter(|it| (until / 2..=until).contains(&it.0));
            within.map(|&(_, population)| population as f64).fold(0.0, f64::max)
        })
    }

    /// Whether the population has been gaining, as that of a cycle does not for long.
    pub(super) fn is_rising(&self) -> bool {
        let [early, middle, late] = self.peaks();
        late > 1.1 * early && late >= middle
    }

    /// Whether the population gains twice as much in each doubling of time, as a stretcher's does.
    fn seems_linear(&self) -> bool {
        let [early, middle, late] = self.peaks();
        late > middle && (1.6..2.5).contains(&((late - middle) / (middle - early)))
    }
}

/// The cycle that a frame at time 0 is itself a phase of, if some seconds of work find one.
pub(crate) fn own_cycle(shapes: &Shapes, start: &Frame) -> Result<Option<Cycle>> {
    let (runner, search) = (&shapes.runner, || Search::new(shapes, start.clone()).run(None));
    match runner.context.attempt(DEFAULT_BUDGET, search)? {
        Some(Verdict::Cycle(cycle)) => Cycle::with_period_among(runner, start, [cycle.period]),
        _ => Ok(None),
    }
}

/// The times to look at in the round that starts at `begin`.
fn schedule(begin: u64, horizon: u64, is_coarse: bool) -> impl Iterator<Item = u64> {
    let (babies, stride) = match begin {
        0 => (FIRST_ROUND, FIRST_ROUND),
        _ if is_coarse => (0, begin / COARSE_STEPS),
        _ => (begin.isqrt().next_power_of_two(), begin.isqrt().next_power_of_two()),
    };
    // One baby step more than needed, so that rounds start in different phases.
    let last_baby = begin.saturating_add(babies + 1);
    // The round at the horizon is there for its baby steps, which look back.
    let end = match begin {
        _ if begin == horizon => last_baby,
        _ => (begin.saturating_mul(2) | 1).max(last_baby).min(horizon),
    };
    let giants = (last_baby..end).step_by(stride as usize);
    (begin + 1..last_baby.min(end)).chain(giants).chain([end])
}

/// Which way the two edges of a box have moved, in x and in y: -1, 0 or 1.
#[derive(Clone, Copy)]
struct Drift([(i128, i128); 2]);

impl Drift {
    fn between(from: Rect, to: Rect, elapsed: u64) -> Drift {
        let least = i128::from(elapsed / SLOWEST_DRIFT).max(1);
        let way = |from: i64, to: i64| ((i128::from(to) - i128::from(from)) / least).signum();
        Drift([
            (way(from.x, to.x), way(from.right(), to.right())),
            (way(from.y, to.y), way(from.bottom(), to.bottom())),
        ])
    }

    fn is_onward(self) -> bool {
        self.0.iter().any(|(first, last)| first * last > 0)
    }

    fn is_outward(self) -> bool {
        self.0.iter().any(|&(first, last)| first < 0 || last > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_times_of_the_schedule_catch_every_cycle_within_the_horizon() {
        for horizon in (0..140).chain([255, 256, 300, 1000]) {
            let mut times = vec![0];
            while let Some(&begin) = times.last().filter(|&&time| time <= horizon) {
                times.extend(schedule(begin, horizon, false));
            }
            assert!(times.is_sorted_by(|a, b| a < b));
            for period in 1..=horizon {
                let settled = times.iter().filter(|&&time| time >= horizon - period);
                let mut phases: Vec<u64> = settled.map(|time| time % period).collect();
                phases.sort_unstable();
                assert!(phases.windows(2).any(|pair| pair[0] == pair[1]), "{period} in {horizon}");
            }
        }
    }
}
