//! Proving the fate of a pattern that never repeats as a whole: ash, a gun or a puffer.
//!
//! Each verdict is a model of the whole future: fleets of objects, and perhaps a source that adds
//! the same objects again in every period. It is accepted in three steps.
//!
//! 1. Every fleet, and the source, does what the model says when it is run alone.
//! 2. Their tracks show a time after which no new kind of encounter can take place.
//! 3. The real pattern, run past that time, is the model cell for cell.

use std::collections::BTreeMap;

use super::decompose::{Decomposer, Motion, Part, bounds};
use super::partial_repeat::Hint;
use super::track::{Octagon, Stream, Track, last_encounter};
use crate::analysis::arithmetic::{divisors, lcm};
use crate::analysis::cycle::Cycle;
use crate::analysis::runner::{Frame, Runner};
use crate::analysis::shape::{consists_of, remainder};
use crate::analysis::speed::Velocity;
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::components::{cells_of, spans};

/// The margins around the active cells within which a source's parts are sought, in this order.
const MARGINS: [u64; 5] = [12, 48, 192, 768, 3072];
/// The most phases that are sampled to find a source's octagon.
const PHASES_MEASURED: u64 = 128;
/// The work of testing whether two tracks meet.
const WORK_A_PAIR: u64 = 120;

/// All the objects that have one velocity. Together they are a cycle.
pub(in crate::analysis) struct Fleet {
    pub cycle: Cycle,
    /// The track of the octagon around all the members.
    whole: Track,
    members: Vec<Octagon>,
}

/// A gun or puffer: cells that return after each period and leave new objects as well.
pub(in crate::analysis) struct Source {
    /// The mechanism without its products. It is not a true cycle: between whole periods, its
    /// phases include the products being made.
    pub core: Fleet,
    /// What the first period adds.
    pub products: Vec<Fleet>,
}

/// A model of a pattern's whole future. Without a source it is ash.
pub(in crate::analysis) struct Fate {
    pub fleets: Vec<Fleet>,
    pub source: Option<Source>,
}

impl Fleet {
    fn new(cycle: Cycle, members: Vec<Octagon>) -> Fleet {
        let octagon = members.iter().copied().fold(Octagon::EMPTY, Octagon::union);
        let velocity = Velocity::new(cycle.shift, cycle.period);
        Fleet { whole: Track { octagon, velocity, born: cycle.start.time }, cycle, members }
    }

    pub(in crate::analysis) fn velocity(&self) -> Velocity {
        self.whole.velocity
    }

    /// The track of each member.
    pub(in crate::analysis) fn tracks(&self) -> impl Iterator<Item = Track> {
        self.members.iter().map(|&octagon| Track { octagon, ..self.whole })
    }

    /// Groups parts into fleets by velocity. Returns `None` if a part is active, or if a fleet has
    /// too long a period or does not repeat when its parts run together.
    fn gather<'a>(
        runner: &Runner,
        parts: impl IntoIterator<Item = &'a Part>,
        time: u64,
    ) -> Result<Option<Vec<Fleet>>> {
        let mut by_velocity: BTreeMap<Velocity, Vec<(&Part, Motion)>> = BTreeMap::new();
        for part in parts {
            let Some(motion) = part.motion else { return Ok(None) };
            by_velocity.entry(motion.velocity).or_default().push((part, motion));
        }
        let mut fleets = Vec::new();
        for (velocity, parts) in by_velocity {
            let period = parts.iter().map(|(_, motion)| motion.period).fold(1, lcm);
            if period > max_lookahead(time) {
                return Ok(None);
            }
            let cells = cells_of(parts.iter().flat_map(|(part, _)| &part.spans).copied())?;
            match Cycle::with_period_dividing(runner, &Frame { cells, time }, period)? {
                Some(cycle) if Velocity::new(cycle.shift, cycle.period) == velocity => {
                    let members = parts.iter().map(|(_, motion)| motion.octagon);
                    fleets.push(Fleet::new(cycle, members.collect()));
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(fleets))
    }

    /// The time of the last new encounter between a member of this fleet and one of `other` or its
    /// `copies`, or 0 if there is none. It returns early once it finds a time past `limit`.
    fn last_encounter(
        &self,
        runner: &Runner,
        other: &Fleet,
        copies: Option<Stream>,
        limit: f64,
    ) -> Result<f64> {
        let near = |fleet: &Fleet, meets: &dyn Fn(&Track) -> Option<f64>| -> Vec<Track> {
            fleet.tracks().filter(|track| meets(track).is_some()).collect()
        };
        let ours = near(self, &|track| last_encounter(track, &other.whole, copies, runner.range));
        let theirs = near(other, &|track| last_encounter(&self.whole, track, copies, runner.range));
        runner.spend((self.members.len() + other.members.len()) as u64 * WORK_A_PAIR)?;
        let mut last = 0.0;
        for a in &ours {
            runner.spend(theirs.len() as u64 * WORK_A_PAIR)?;
            last = theirs
                .iter()
                .filter_map(|b| last_encounter(a, b, copies, runner.range))
                .fold(last, f64::max);
            if last > limit {
                break;
            }
        }
        Ok(last)
    }
}

/// How many generations past `time` a model may be run to confirm it. One that needs more is
/// dropped, and proposed again when the search has come further.
fn max_lookahead(time: u64) -> u64 {
    time.saturating_mul(4).saturating_add(2048)
}

impl Fate {
    /// Ash, if the parts of `frame` are objects that fly apart and never meet again.
    pub(in crate::analysis) fn of_ash(
        runner: &Runner,
        frame: &Frame,
        parts: &[Part],
    ) -> Result<Option<Fate>> {
        match Fleet::gather(runner, parts, frame.time)? {
            // A single fleet is a cycle.
            Some(fleets) if fleets.len() > 1 => {
                Fate { fleets, source: None }.confirmed(runner, frame)
            }
            _ => Ok(None),
        }
    }

    /// The fate of `frame`, if all its active parts repeat as `hint` suggests.
    pub(in crate::analysis) fn from_hint(
        runner: &Runner,
        decomposer: &mut Decomposer,
        frame: &Frame,
        hint: Hint,
    ) -> Result<Option<Fate>> {
        let parts = decomposer.decompose(runner, frame)?;
        let velocity = Velocity::new(hint.shift, hint.period);
        let stays = hint.shift == (0, 0);
        let heart = bounds(&parts, |part| if stays { !part.is_ship() } else { part.is_active() });
        let Some(heart) = heart else { return Ok(None) };
        let mut run = runner.run(frame)?;
        for laps in divisors(hint.period / velocity.period) {
            let period = laps * velocity.period;
            let shift = (velocity.shift.0 * laps as i64, velocity.shift.1 * laps as i64);
            let later = run.frame_at(frame.time + period)?.cells;
            let returns = |part: &Part| part.is_in(&later, shift);
            if !period.is_multiple_of(runner.table_count)
                || !parts.iter().filter(|part| part.is_active()).all(returns)
            {
                continue;
            }
            runner.spend_on(&frame.cells, 50)?;
            let mut size = 0;
            for area in MARGINS.map(|margin| heart.widened(margin * runner.range)) {
                let (core, rest): (Vec<&Part>, Vec<&Part>) = parts.iter().partition(|part| {
                    area.contains(part.spans[0].left, part.spans[0].y) && returns(part)
                });
                if std::mem::replace(&mut size, core.len()) == core.len() {
                    continue;
                }
                let cells = cells_of(core.iter().flat_map(|part| &part.spans).copied())?;
                let core = Cycle { start: Frame { cells, time: frame.time }, period, shift };
                if let Some(fate) = Fate::with_core(runner, decomposer, frame, core, &rest)? {
                    return Ok(Some(fate));
                }
            }
        }
        Ok(None)
    }

    /// The fate of `frame`, if `core` repeats when run alone and the `rest` never disturbs it.
    fn with_core(
        runner: &Runner,
        decomposer: &mut Decomposer,
        frame: &Frame,
        core: Cycle,
        rest: &[&Part],
    ) -> Result<Option<Fate>> {
        let later = runner.evolve(&core.start, frame.time + core.period)?;
        let Some(cells) = remainder(&later.cells, &core.after_laps(&core.start.cells, 1)?)? else {
            return Ok(None);
        };
        let products = decomposer.decompose(runner, &Frame { cells, ..later })?;
        let Some(products) = Fleet::gather(runner, &products, later.time)? else { return Ok(None) };
        let motion = Motion::of(runner, &core, core.period.div_ceil(PHASES_MEASURED), |_| Ok(()))?;
        if products.is_empty() {
            // The core is an oscillator or ship with a longer period than the decomposer tries.
            let core = Part { spans: spans(&core.start.cells)?, motion: Some(motion) };
            let parts: Vec<Part> = rest.iter().copied().cloned().chain([core]).collect();
            return Fate::of_ash(runner, frame, &parts);
        }
        let Some(fleets) = Fleet::gather(runner, rest.iter().copied(), frame.time)? else {
            return Ok(None);
        };
        let source = Source { core: Fleet::new(core, vec![motion.octagon]), products };
        Fate { fleets, source: Some(source) }.confirmed(runner, frame)
    }

    /// Returns the model if it passes steps 2 and 3 of the module's description.
    fn confirmed(self, runner: &Runner, frame: &Frame) -> Result<Option<Fate>> {
        let limit = frame.time.saturating_add(max_lookahead(frame.time)) as f64;
        let mut last = frame.time as f64;
        // Fleets that stay close for ever must be checked over their common period, `lap`.
        let mut lap = 1;
        let mut meet = |a: &Fleet, b: &Fleet, copies: Option<Stream>| -> Result<()> {
            if last <= limit {
                let time = a.last_encounter(runner, b, copies, limit)?;
                if time > 0.0 && a.whole.velocity == b.whole.velocity {
                    lap = lcm(lap, lcm(a.cycle.period, b.cycle.period));
                }
                last = last.max(time);
            }
            Ok(())
        };
        for (index, a) in self.fleets.iter().enumerate() {
            self.fleets[..index].iter().try_for_each(|b| meet(a, b, None))?;
        }
        if let Some(Source { core, products }) = &self.source {
            let stream = Some(Stream { period: core.cycle.period, shift: core.cycle.shift });
            for a in self.fleets.iter().chain(products) {
                meet(a, core, None)?;
                // Later copies meet each other as the first copy meets them.
                products.iter().try_for_each(|b| meet(a, b, stream))?;
            }
        }
        if last > limit || lap > max_lookahead(frame.time) {
            return Ok(None);
        }
        let wait = last.ceil() as u64 - frame.time;
        // With a source, wait twice as long. Some copy has then been through all its encounters at
        // a time when only other copies were left to meet.
        let (first, step) = match &self.source {
            Some(Source { core, .. }) => {
                let period = core.cycle.period;
                ((2 * wait).next_multiple_of(period) + period, lap.next_multiple_of(period))
            }
            None => (wait, lap),
        };
        let mut run = runner.run(frame)?;
        for time in [frame.time + first, frame.time + first + step] {
            if !self.describes(runner, &run.frame_at(time)?)? {
                return Ok(None);
            }
        }
        Ok(Some(self))
    }

    /// Whether `frame` matches the model exactly. With a source, the frame's time must be a whole
    /// number of periods after the source's start.
    pub(in crate::analysis) fn describes(&self, runner: &Runner, frame: &Frame) -> Result<bool> {
        let fleets = self.fleets.iter().map(|fleet| fleet.cycle.at(runner, frame.time));
        let mut parts = fleets.collect::<Result<Vec<CellSet>>>()?;
        if let Some(Source { core: Fleet { cycle: core, .. }, products }) = &self.source {
            parts.push(core.at(runner, frame.time)?);
            for copy in 0..(frame.time - core.start.time) / core.period {
                for product in products {
                    let cells = product.cycle.at(runner, frame.time - copy * core.period)?;
                    parts.push(core.after_laps(&cells, copy as i64)?);
                }
            }
        }
        consists_of(&frame.cells, &parts)
    }
}

impl Source {
    /// The fewest generations after which a gun's streams look the same again.
    pub(in crate::analysis) fn stream_period(&self, runner: &Runner) -> Result<u64> {
        let period = self.core.cycle.period;
        let mut candidates = divisors(period);
        candidates.retain(|candidate| candidate.is_multiple_of(runner.table_count));
        for Fleet { cycle, whole, .. } in &self.products {
            // Enough of the stream to hold one period's ships, however far they go in less than a period.
            let Velocity { shift: (dx, dy), period: step } = whole.velocity;
            let size = cycle.start.cells.bounds().map_or(0, |it| it.width.max(it.height));
            let spacing = (dx.unsigned_abs().max(dy.unsigned_abs()) * period / step).max(1);
            let (copies, mut stream) = ((size / spacing + 2).min(64), CellSet::default());
            for copy in 0..=2 * copies {
                stream = stream.union(&cycle.at(runner, cycle.start.time + copy * period)?)?;
            }
            let mut kept = Vec::new();
            for candidate in candidates {
                let later = cycle.at(runner, cycle.start.time + copies * period + candidate)?;
                kept.extend(later.difference(&stream)?.is_empty().then_some(candidate));
            }
            candidates = kept;
        }
        Ok(candidates.first().copied().unwrap_or(period))
    }
}
