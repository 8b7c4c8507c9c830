//! The search: running a pattern, and looking at few of its generations.
//!
//! It goes in rounds, each as long as all before it. A round starts with baby steps of one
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

use super::census;
use super::cycle::Cycle;
use super::fate::Fate;
use super::identity::{Growth, Identity, Kind};
use super::lab::{Frame, Lab};
use super::object::Object;
use super::shape::{fingerprint, widened};
use super::statistics::Statistics;
use super::survey::{Part, Surveyor, bounds};
use super::watch::{Focus, Watch};
use crate::error::{Error, Result};
use crate::pattern::Rect;

const DEFAULT_GENERATIONS: u64 = 1 << 17;
const DEFAULT_BUDGET: u64 = 4_000_000_000;
/// Up to here every generation is looked at, as most periods are short.
const FIRST_ROUND: u64 = 64;
/// Until here, a pattern whose box has stopped growing is taken to be on its way to a cycle.
const SURVEY_ANYWAY: u64 = 4096;

enum Verdict {
    Cycle(Cycle),
    Fate(Fate),
}

struct Search<'a> {
    lab: &'a Lab<'a>,
    /// When each fingerprint of the whole pattern was last seen.
    seen: HashMap<u128, u64>,
    /// The start of each round.
    milestones: Vec<Frame>,
    populations: Vec<(u64, u128)>,
    /// The greatest width and height: before the last round, and until now.
    sizes: [(u64, u64); 2],
    surveyor: Surveyor,
    /// Where the pattern was active at the last survey, and when that was.
    activity: Option<(Rect, u64)>,
    watches: Vec<Watch>,
}

pub(super) fn identify(lab: &Lab, start: Frame, max_generations: Option<u64>) -> Result<Identity> {
    let mut search = Search {
        lab,
        seen: HashMap::default(),
        milestones: Vec::new(),
        populations: Vec::new(),
        sizes: [(0, 0); 2],
        surveyor: Surveyor::default(),
        activity: start.cells.bounds().map(|bounds| (bounds, 0)),
        watches: Vec::new(),
    };
    lab.set_budget(max_generations.is_none().then_some(DEFAULT_BUDGET));
    let verdict = match search.run(&start, max_generations.unwrap_or(DEFAULT_GENERATIONS)) {
        Err(Error::Cancelled) if lab.is_exhausted() => None,
        Err(Error::Limit(_)) if max_generations.is_none() => None,
        verdict => verdict?,
    };
    lab.set_budget(None);
    let mut identity = match verdict {
        Some(Verdict::Cycle(cycle)) => search.describe_cycle(cycle)?,
        Some(Verdict::Fate(fate)) => search.describe_fate(&fate)?,
        None => {
            Identity { growth: Growth::of(&search.populations), ..Identity::new(Kind::Unknown) }
        }
    };
    (identity.searched, identity.populations) = (lab.searched.get(), search.populations);
    Ok(identity)
}

impl Search<'_> {
    fn run(&mut self, start: &Frame, horizon: u64) -> Result<Option<Verdict>> {
        let mut run = self.lab.run(start)?;
        let mut frame = run.frame_at(0)?;
        self.observe(&frame, horizon)?;
        loop {
            let begin = frame.time;
            self.milestones.push(frame.clone());
            if let Some(fate) = self.begin_round(&frame, begin == horizon)? {
                return Ok(Some(Verdict::Fate(fate)));
            }
            let stride = if begin == 0 { FIRST_ROUND } else { begin.isqrt().next_power_of_two() };
            // One baby step more than needed, so that rounds start in different phases.
            let babies = begin + 1..=begin.saturating_add(stride + 1);
            let end = begin.saturating_mul(2).max(*babies.end()).min(horizon);
            let giants = (*babies.end()..end).step_by(stride as usize).skip(1);
            let mut times = babies.chain(giants);
            // The round at the horizon is there for its baby steps, which look back.
            let last = if begin == horizon { begin.saturating_add(stride) } else { end };
            while frame.time < last {
                frame = run.frame_at(times.next().unwrap_or(last).min(last))?;
                if let Some(verdict) = self.observe(&frame, horizon)? {
                    return Ok(Some(verdict));
                }
            }
            if begin == horizon {
                return Ok(None);
            }
        }
    }

    /// Looks for ash, and chooses what to watch during the round.
    fn begin_round(&mut self, frame: &Frame, is_last: bool) -> Result<Option<Fate>> {
        let [before, now] = self.sizes;
        self.sizes[0] = now;
        self.watches.clear();
        let is_worthwhile = frame.time > 0 && now != before || frame.time >= SURVEY_ANYWAY;
        if self.lab.is_bounded() || !(is_worthwhile || is_last) {
            return Ok(None);
        }
        let parts = self.surveyor.survey(self.lab, frame)?;
        if let Some(fate) = Fate::of_ash(self.lab, frame, &parts)? {
            return Ok(Some(fate));
        }
        if parts.iter().any(Part::is_ship)
            && let Some(window) = bounds(&parts, |part| !part.is_ship())
        {
            self.watches.push(Watch::new(Focus::Window(widened(window, 4))));
        }
        if let Some(active) = bounds(&parts, Part::is_active)
            && let Some((earlier, time)) = self.activity.replace((active, frame.time))
            && has_travelled(earlier, active, frame.time - time)
        {
            self.watches.push(Watch::new(Focus::Unfamiliar(self.surveyor.familiar.clone())));
        }
        Ok(None)
    }

    fn observe(&mut self, frame: &Frame, horizon: u64) -> Result<Option<Verdict>> {
        let (lab, bounds) = (self.lab, frame.cells.bounds().unwrap_or_default());
        if frame.time <= horizon {
            lab.searched.set(frame.time);
            self.populations.push((frame.time, lab.population(&frame.cells)?));
        }
        self.sizes[1] = (self.sizes[1].0.max(bounds.width), self.sizes[1].1.max(bounds.height));
        let origin = if lab.is_bounded() { (0, 0) } else { (bounds.x, bounds.y) };
        let print = fingerprint(frame.cells.rows()?.strips().iter().copied(), origin);
        if let Some(time) = self.seen.insert(print ^ u128::from(lab.parity(frame.time)), frame.time)
            && let Some(cycle) = Cycle::dividing(lab, frame, frame.time - time)?
        {
            lab.searched.set(frame.time);
            return Ok(Some(Verdict::Cycle(cycle)));
        }
        for watch in &mut self.watches {
            if let Some(hint) = watch.observe(lab, frame)?
                && let Some(fate) = Fate::from_hint(lab, &mut self.surveyor, frame, hint)?
            {
                return Ok(Some(Verdict::Fate(fate)));
            }
        }
        Ok(None)
    }

    fn describe_cycle(&self, found: Cycle) -> Result<Identity> {
        let lab = self.lab;
        let start = first_frame(lab, &self.milestones, found.start.time, |frame| {
            Ok(found.at(lab, frame.time)? == frame.cells)
        })?;
        let population = lab.population(&start.cells)?;
        let settles_at = Some(start.time);
        if population == 0 {
            return Ok(Identity { settles_at, ..Identity::new(Kind::Empty) });
        }
        let cycle = Cycle { start, ..found };
        let mut identity = Identity {
            settles_at,
            period: Some(cycle.period),
            displacement: Some(cycle.shift),
            final_population: Some(population),
            ..Identity::new(cycle.kind())
        };
        let lab = &cycle.simplest_lab(lab)?;
        if let Some(phases) = cycle.phases(lab)? {
            let (object, modulus) = Object::of(&phases)?;
            identity.statistics = Some(Statistics::of(&phases, modulus)?);
            if !lab.is_bounded() {
                identity.census = census::of(&phases, Some(&object))?.unwrap_or_default();
            }
            identity.object = Some(object);
        }
        Ok(identity)
    }

    fn describe_fate(&mut self, fate: &Fate) -> Result<Identity> {
        let lab = self.lab;
        let Some(source) = &fate.source else {
            let found = fate.fleets[0].cycle.start.time;
            let start = first_frame(lab, &self.milestones, found, |at| fate.describes(lab, at))?;
            let cycles = fate.fleets.iter().map(|fleet| &fleet.cycle);
            return Ok(Identity {
                settles_at: Some(start.time),
                final_population: Some(lab.population(&start.cells)?),
                census: census::of_all(lab, cycles)?.unwrap_or_default(),
                ..Identity::new(Kind::Ash)
            });
        };
        let core = &source.core.cycle;
        let start = first_frame(lab, &self.milestones, core.start.time, |frame| {
            source.runs_in(lab, &mut self.surveyor, frame)
        })?;
        let products = source.products.iter().map(|fleet| &fleet.cycle);
        Ok(Identity {
            settles_at: Some(start.time),
            period: Some(core.period),
            displacement: Some(core.shift),
            emits: census::of_all(lab, products)?.unwrap_or_default(),
            ..Identity::new(if core.shift == (0, 0) { Kind::Gun } else { Kind::Puffer })
        })
    }
}

/// The frame from which on something holds that is known to at the time `known`, by bisection.
fn first_frame(
    lab: &Lab,
    milestones: &[Frame],
    known: u64,
    mut holds: impl FnMut(&Frame) -> Result<bool>,
) -> Result<Frame> {
    let mut before = milestones[0].clone();
    if holds(&before)? {
        return Ok(before);
    }
    let mut after = known;
    for milestone in milestones[1..].iter().rev().filter(|milestone| milestone.time < known) {
        if !holds(milestone)? {
            before = milestone.clone();
            break;
        }
        after = milestone.time;
    }
    while after - before.time > 1 {
        let middle = lab.evolve(&before, before.time.midpoint(after))?;
        if holds(&middle)? { after = middle.time } else { before = middle }
    }
    lab.evolve(&before, after)
}

/// Whether both edges of a box have moved the same way, at the pace of the slowest puffers.
fn has_travelled(from: Rect, to: Rect, elapsed: u64) -> bool {
    let least = i128::from(elapsed / 128).max(1);
    let moved = |from: i64, to: i64| (i128::from(to) - i128::from(from)) / least;
    let together = |a: i128, b: i128| a.signum() * b.signum() > 0;
    together(moved(from.x, to.x), moved(from.right(), to.right()))
        || together(moved(from.y, to.y), moved(from.bottom(), to.bottom()))
}
