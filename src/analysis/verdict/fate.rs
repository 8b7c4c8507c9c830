//! Proving the fate of a pattern that never repeats as a whole: ash, a gun or a puffer.
//!
//! Each verdict is a model of the whole future: fleets of objects, and perhaps a source that adds
//! the same objects again in every period. It is accepted in three steps.
//!
//! 1. Every fleet, and the source, does what the model says when it is run alone.
//! 2. Their courses show a time after which no new kind of encounter can take place.
//! 3. The real pattern, run past that time, is the model cell for cell.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::partial_repeat::Hint;
use crate::analysis::cycle::{Cycle, Velocity};
use crate::analysis::run::arithmetic::{divisors, lcm};
use crate::analysis::run::sets::{consists_of, has_all, remainder};
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::{Content, Course, Piece, Scene, Shapes, Stream, each_encounter};
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::components::{cells_of, spans};

/// The margins around the active cells within which a source's parts are sought, in this order.
const MARGINS: [u64; 5] = [12, 48, 192, 768, 3072];
/// The most phases that are sampled to find a source's octagon.
const PHASES_MEASURED: u64 = 128;

/// All the objects that have one velocity. Together they are a cycle.
pub(super) struct Fleet {
    pub cycle: Cycle,
    /// The course of each object, with the period of the whole fleet.
    pub courses: Vec<Course>,
}

/// A gun or puffer: cells that return after each period and leave new objects as well.
pub(super) struct Source {
    /// The mechanism without its products. It is not a true cycle: between whole periods, its
    /// phases include the products being made.
    pub core: Fleet,
    /// What the first period adds.
    pub products: Vec<Fleet>,
}

/// A model of a pattern's whole future. Without a source it is ash.
pub(super) struct Fate {
    pub fleets: Vec<Fleet>,
    pub source: Option<Source>,
}

impl Fleet {
    pub(super) fn velocity(&self) -> Velocity {
        Velocity::new(self.cycle.shift, self.cycle.period)
    }

    /// Groups pieces into fleets by velocity. Returns `None` if a fleet has too long a period, or
    /// does not repeat when its pieces run together.
    fn gather<'a>(
        runner: &Runner,
        pieces: impl IntoIterator<Item = &'a Piece>,
        time: u64,
    ) -> Result<Option<Vec<Fleet>>> {
        let mut by_velocity: BTreeMap<Velocity, Vec<&Piece>> = BTreeMap::new();
        for piece in pieces {
            by_velocity.entry(piece.orbit().course.velocity).or_default().push(piece);
        }
        let mut fleets = Vec::new();
        for (velocity, pieces) in by_velocity {
            let period = pieces.iter().map(|piece| piece.orbit().period).fold(1, lcm);
            if period > max_lookahead(time) {
                return Ok(None);
            }
            let cells = cells_of(pieces.iter().flat_map(|piece| piece.spans()))?;
            match Cycle::with_period_dividing(runner, &Frame { cells, time }, period)? {
                Some(cycle) if Velocity::new(cycle.shift, cycle.period) == velocity => {
                    let content = Content::Cycle(cycle.period);
                    let courses = pieces.iter().map(|it| Course { content, ..it.course(time) });
                    fleets.push(Fleet { cycle, courses: courses.collect() });
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(fleets))
    }
}

/// What a course stands for in a model.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// An object of the fleet with this number.
    Bystander(usize),
    Core,
    /// Something that the source makes in its first period.
    FirstProduct,
    /// All the copies of such a product.
    Stream,
}

impl Role {
    /// Whether their encounters need looking at. A fleet has been run together already, and later
    /// products meet the core and each other as the first one does.
    fn may_meet(self, other: Role) -> bool {
        let is_single = |role| matches!(role, Role::Bystander(_) | Role::FirstProduct);
        match (self, other) {
            (Role::Bystander(ours), Role::Bystander(theirs)) => ours != theirs,
            _ => is_single(self) != is_single(other),
        }
    }
}

/// How many generations past `time` a model may be run to confirm it. One that needs more is
/// dropped, and proposed again when the search has come further.
fn max_lookahead(time: u64) -> u64 {
    time.saturating_mul(4).saturating_add(2048)
}

impl Fate {
    /// Ash, if the scene of `frame` is objects that fly apart and never meet again.
    pub(super) fn of_ash(runner: &Runner, frame: &Frame, scene: &Scene) -> Result<Option<Fate>> {
        if !scene.active.is_empty() {
            return Ok(None);
        }
        match Fleet::gather(runner, &scene.pieces, frame.time)? {
            // A single fleet is a cycle.
            Some(fleets) if fleets.len() > 1 => {
                Fate { fleets, source: None }.confirmed(runner, frame)
            }
            _ => Ok(None),
        }
    }

    /// The fate of `frame`, if all its active cells repeat as `hint` suggests.
    pub(super) fn from_hint(shapes: &Shapes, frame: &Frame, hint: Hint) -> Result<Option<Fate>> {
        let (runner, scene) = (&shapes.runner, Scene::of(shapes, frame)?);
        let velocity = Velocity::new(hint.shift, hint.period);
        let heart = if hint.shift == (0, 0) { scene.resident_area() } else { scene.active_area() };
        let Some(heart) = heart else { return Ok(None) };
        let mut run = runner.run(frame)?;
        for laps in divisors(hint.period / velocity.period) {
            let period = laps * velocity.period;
            let shift = (velocity.shift.0 * laps as i64, velocity.shift.1 * laps as i64);
            let later = run.frame_at(frame.time + period)?.cells;
            if !period.is_multiple_of(runner.table_count)
                || !has_all(&later, scene.active.iter().copied(), shift)
            {
                continue;
            }
            runner.context.spend_on(&frame.cells, 50)?;
            let mut size = None;
            for area in MARGINS.map(|margin| heart.widened(margin * runner.range)) {
                let (near, rest): (Vec<&Piece>, Vec<&Piece>) =
                    scene.pieces.iter().partition(|it| {
                        area.contains(it.origin.0, it.origin.1)
                            && has_all(&later, it.spans(), shift)
                    });
                if size.replace(near.len()) == Some(near.len())
                    || near.is_empty() && scene.active.is_empty()
                {
                    continue;
                }
                let near = near.into_iter().flat_map(Piece::spans);
                let cells = cells_of(near.chain(scene.active.iter().copied()))?;
                let core = Cycle { start: Frame { cells, time: frame.time }, period, shift };
                if let Some(fate) = Fate::with_core(shapes, frame, core, rest)? {
                    return Ok(Some(fate));
                }
            }
        }
        Ok(None)
    }

    /// The fate of `frame`, if `core` repeats when run alone and the `rest` never disturbs it.
    fn with_core(
        shapes: &Shapes,
        frame: &Frame,
        core: Cycle,
        rest: Vec<&Piece>,
    ) -> Result<Option<Fate>> {
        let runner = &shapes.runner;
        let later = runner.evolve(&core.start, frame.time + core.period)?;
        let Some(cells) = remainder(&later.cells, &core.after_laps(&core.start.cells, 1)?)? else {
            return Ok(None);
        };
        if cells.is_empty() {
            // The core is an oscillator or ship with a longer period than a scene tries.
            let piece = shapes.piece(spans(&core.start.cells)?, frame.time);
            let own = Cycle::with_period_dividing(runner, &piece.shape.frame()?, core.period)?;
            let Some(own) = own else { return Ok(None) };
            shapes.learn(&piece.shape, &own)?;
            let pieces = rest.into_iter().cloned().chain([piece]).collect();
            return Fate::of_ash(
                runner,
                frame,
                &Scene { pieces, active: Vec::new(), time: frame.time },
            );
        }
        let made = Scene::of(shapes, &Frame { cells, ..later })?;
        if made.active.is_empty()
            && let Some(products) = Fleet::gather(runner, &made.pieces, made.time)?
            && let Some(fleets) = Fleet::gather(runner, rest, frame.time)?
        {
            let courses = vec![Course::of(runner, &core, PHASES_MEASURED, |_| Ok(()))?];
            let source = Source { core: Fleet { cycle: core, courses }, products };
            return Fate { fleets, source: Some(source) }.confirmed(runner, frame);
        }
        Ok(None)
    }

    /// The course of everything in the model.
    pub(super) fn courses(&self) -> Vec<Course> {
        let wanted = self.roles().into_iter().filter(|&(role, _)| role != Role::FirstProduct);
        wanted.map(|(_, course)| course).collect()
    }

    fn roles(&self) -> Vec<(Role, Course)> {
        let mut all = Vec::new();
        for (number, fleet) in self.fleets.iter().enumerate() {
            all.extend(fleet.courses.iter().map(|&course| (Role::Bystander(number), course)));
        }
        if let Some(Source { core, products }) = &self.source {
            let copies = Some(Stream { period: core.cycle.period, shift: core.cycle.shift });
            all.extend(core.courses.iter().map(|&course| (Role::Core, course)));
            for &first in products.iter().flat_map(|fleet| &fleet.courses) {
                all.extend([
                    (Role::FirstProduct, first),
                    (Role::Stream, Course { copies, ..first }),
                ]);
            }
        }
        all
    }

    /// Returns the model if it passes steps 2 and 3 of the module's description.
    fn confirmed(self, runner: &Runner, frame: &Frame) -> Result<Option<Fate>> {
        let limit = frame.time.saturating_add(max_lookahead(frame.time));
        // Things that stay close for ever must be checked over their common period, `lap`.
        let (mut last, mut lap) = (frame.time, 1);
        let (roles, courses): (Vec<Role>, Vec<Course>) = self.roles().into_iter().unzip();
        let flow = each_encounter(
            runner,
            &courses,
            |a, b| roles[a].may_meet(roles[b]),
            |encounter| {
                (last, lap) = (last.max(encounter.last), lcm(lap, encounter.common_period));
                let is_too_far = last > limit || lap > max_lookahead(frame.time);
                if is_too_far { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        if flow.is_break() {
            return Ok(None);
        }
        let wait = last - frame.time;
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
    pub(super) fn describes(&self, runner: &Runner, frame: &Frame) -> Result<bool> {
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
    pub(super) fn stream_period(&self, runner: &Runner) -> Result<u64> {
        let period = self.core.cycle.period;
        let mut candidates = divisors(period);
        candidates.retain(|candidate| candidate.is_multiple_of(runner.table_count));
        for fleet @ Fleet { cycle, .. } in &self.products {
            // Enough of the stream to hold one period's ships, however far they go in less than a period.
            let Velocity { shift: (dx, dy), period: step } = fleet.velocity();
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
