//! Running a pattern until it is known to have settled, or is given up.

use std::rc::Rc;

use foldhash::HashSet;

use crate::analysis::cycle::{Kind, Object};
use crate::analysis::run::settling::last_recovery;
use crate::analysis::run::{Frame, Run};
use crate::analysis::scene::census::ObjectCounts;
use crate::analysis::scene::{Scene, Shapes, passing_times};
use crate::analysis::verdict::identify::identify_in;
use crate::analysis::verdict::identity::Identity;
use crate::engine::Dish;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::CellSet;

/// The generations between two samples of the population. Most periods divide it.
const STRIDE: u64 = 120;
/// A pattern is taken to grow for ever once it has more cells than this, or once it is still
/// active and what is no ship lies this far apart.
pub(super) const MOST_CELLS: u64 = 1 << 17;
const WIDEST: u64 = 4096;
/// So is one that is still active when its ships times its generations come to this, such as a rake.
const MOST_FLIGHT: u64 = 1 << 25;
/// A run also ends when its cells times its generations come to this, or to an eighth for a wide range.
const MOST_EFFORT: u64 = 1 << 32;
/// The samples for which a population must repeat before a longer period is sought.
const LONG_REPEAT: usize = 16;

/// What a pattern leaves.
#[derive(Default)]
pub(crate) struct Remains {
    /// The census of each piece. Pieces of one shape share theirs.
    pub(super) censuses: Vec<Rc<ObjectCounts>>,
    /// Catagolue's codes for what does not settle, or is too large to name.
    pub codes: Vec<String>,
    /// The generation from which it has settled, if that was asked for.
    pub settles_at: Option<u64>,
    /// Whether it was given up before it had settled.
    pub is_unsettled: bool,
}

impl Remains {
    /// Each object with a count. One may come several times.
    pub(crate) fn objects(&self) -> impl Iterator<Item = &(Object, u64)> {
        self.censuses.iter().flat_map(|census| census.iter())
    }
}

/// How a run ended.
pub(super) enum End {
    /// It is these pieces for good, and each has this census.
    Settled(Scene, Vec<Rc<ObjectCounts>>),
    /// It has settled, into something that only the careful analysis could find.
    Identified(Box<Identity>),
    /// It has not settled by this frame.
    Open(Frame),
}

pub(super) struct Follower<'a> {
    dish: Dish,
    pub shapes: Shapes<'a>,
    /// The populations of the last run, a stride apart from its start.
    pub populations: Vec<u64>,
    /// Each three populations in a row that the run has had.
    seen: HashSet<[u64; 3]>,
    /// The last frame of the run before the time that was asked for, unless that is its start.
    kept: Option<Frame>,
}

impl<'a> Follower<'a> {
    pub(super) fn new(dish: Dish, shapes: Shapes<'a>) -> Follower<'a> {
        let (populations, seen, kept) = Default::default();
        Follower { dish, shapes, populations, seen, kept }
    }

    /// Runs from an even generation, which counts as time 0, and not far past `horizon`.
    /// [`Follower::settles_at`] is quick for ash that took `min_lifespan` generations or more.
    pub(super) fn follow(
        &mut self,
        start: &CellSet,
        horizon: u64,
        min_lifespan: u64,
    ) -> Result<End> {
        let runner = &self.shapes.runner.clone();
        self.shapes.begin_pattern();
        // A wide range makes a pattern grow that much faster.
        let stride = (STRIDE / runner.range).max(1).next_multiple_of(2);
        self.dish.load(start)?;
        (self.kept, self.populations) = (None, vec![start.population() as u64]);
        self.seen.clear();
        let (mut time, mut effort, mut repeats) = (0, 0, 0);
        let (mut next_proof, mut pause, mut has_tried_identify) = (0, stride, false);
        loop {
            self.dish.advance(stride)?;
            time += stride;
            let population = self.dish.population();
            runner.context.spend(population * stride / 16)?;
            effort += population * stride * if runner.range > 1 { 8 } else { 1 };
            repeats = if self.note(population) { repeats + 1 } else { 0 };
            if population > MOST_CELLS {
                return Ok(End::Open(self.frame(time)?));
            } else if time < min_lifespan && min_lifespan <= time + stride {
                self.kept = Some(self.frame(time)?);
            }
            let is_over = time >= horizon || effort > MOST_EFFORT;
            let is_stuck =
                !has_tried_identify && repeats >= LONG_REPEAT.max(self.populations.len() / 2);
            let seems_settled = time >= next_proof && (repeats > 0 || self.dish.is_asleep());
            if is_over || is_stuck || seems_settled {
                if let Some(settled) = self.prove_settled(&self.frame(time)?)? {
                    return Ok(settled);
                }
                (next_proof, pause) = (time + pause, pause.saturating_mul(2).min(horizon));
            }
            let may_have_long_period = is_over && !has_tried_identify && !self.is_rising();
            if is_stuck || may_have_long_period {
                let pattern = runner.pattern(&Frame { cells: start.clone(), time: 0 });
                let identity = identify_in(runner.context, &pattern, None)?;
                if identity.kind != Kind::Unknown && !identity.kind.grows() {
                    return Ok(End::Identified(identity.into()));
                }
                has_tried_identify = true;
            }
            let is_checkpoint = (time / stride).is_power_of_two() && time * runner.range >= WIDEST;
            if is_over || (is_checkpoint && is_spreading(&self.shapes, &self.frame(time)?)?) {
                return Ok(End::Open(self.frame(time)?));
            }
        }
    }

    /// Each piece stays within its course. So if all repeat and no two courses meet, every piece is
    /// alone for ever.
    fn prove_settled(&self, frame: &Frame) -> Result<Option<End>> {
        let mut scene = Scene::coarse(&self.shapes, frame)?;
        if !scene.active.is_empty() {
            return Ok(None);
        }
        let will_meet = scene.join_neighbours(&self.shapes)?;
        if will_meet || !scene.active.is_empty() {
            return Ok(None);
        }
        let censuses = scene.pieces.iter().map(|piece| self.shapes.census_of(&piece.shape));
        Ok(censuses.collect::<Result<Option<_>>>()?.map(|all| End::Settled(scene, all)))
    }

    /// Whether an earlier generation is the ash already, in the phases and places that it had then.
    fn is_ash(&self, ash: &Scene, cells: &CellSet, time: u64) -> Result<bool> {
        Ok(self.shapes.cells_after(&ash.pieces, i128::from(time) - i128::from(ash.time))? == *cells)
    }

    /// Notes a population, and says whether the last three have come in a row before.
    fn note(&mut self, population: u64) -> bool {
        self.populations.push(population);
        self.populations.last_chunk().is_some_and(|&last| !self.seen.insert(last))
    }

    fn frame(&self, time: u64) -> Result<Frame> {
        Ok(Frame { cells: self.dish.cells()?, time })
    }

    /// Whether the population has set a record in the last third of the run.
    fn is_rising(&self) -> bool {
        let (early, late) = self.populations.split_at(self.populations.len() * 2 / 3);
        late.iter().max() > early.iter().max()
    }

    /// The first generation from which the last run was its ash for good, if that is `min_lifespan`
    /// or later.
    pub(super) fn settles_at(
        &mut self,
        start: &CellSet,
        ash: &Scene,
        min_lifespan: u64,
    ) -> Result<Option<u64>> {
        if ash.time < min_lifespan {
            return Ok(None);
        }
        let before = self.kept.take().unwrap_or(Frame { cells: start.clone(), time: 0 });
        let (before, first) = self.bisect(before, ash, min_lifespan)?;
        let (runner, is_ash) = (&self.shapes.runner, |run: &mut Run, time| {
            self.is_ash(ash, &run.frame_at(time)?.cells, time)
        });
        let recovery =
            last_recovery(runner, &before, passing_times(runner, first, ash.courses())?, is_ash)?;
        Ok(Some(recovery.unwrap_or(first)).filter(|&time| time >= min_lifespan))
    }

    /// A time at which the run becomes its ash, or else one before `min_lifespan` at which it is that
    /// already. With it comes a frame that is no later.
    fn bisect(
        &mut self,
        mut before: Frame,
        ash: &Scene,
        min_lifespan: u64,
    ) -> Result<(Frame, u64)> {
        if self.is_ash(ash, &before.cells, before.time)? {
            return Ok((before.clone(), before.time));
        }
        // A dish starts only from even generations, so the search is among those but for its last step.
        let mut after = ash.time;
        let mut next =
            if min_lifespan > before.time + 2 { (min_lifespan - 1) & !1 } else { before.time + 2 };
        while after >= min_lifespan && after - before.time > 2 {
            let cells = self.evolve(&before.cells, next - before.time)?;
            if self.is_ash(ash, &cells, next)? {
                after = next
            } else {
                before = Frame { cells, time: next }
            }
            next = before.time.midpoint(after) & !1;
        }
        if after >= min_lifespan {
            let between = self.evolve(&before.cells, 1)?;
            after -= u64::from(self.is_ash(ash, &between, before.time + 1)?);
        }
        Ok((before, after))
    }

    /// What the cells of an even generation become.
    pub(super) fn evolve(&mut self, cells: &CellSet, generations: u64) -> Result<CellSet> {
        self.dish.load(cells)?;
        self.dish.advance(generations)?;
        self.dish.cells()
    }

    /// The population in each of so many generations, from an even one on.
    pub(super) fn each_population(
        &mut self,
        cells: &CellSet,
        generations: usize,
    ) -> Result<Vec<u64>> {
        self.dish.load(cells)?;
        let step = |_| {
            let population = self.dish.population();
            self.dish.advance(1)?;
            self.shapes.runner.context.spend(population).map(|()| population)
        };
        (0..generations).map(step).collect()
    }
}

/// Whether something is still active, and has spread too far or made too many ships to come to rest.
fn is_spreading(shapes: &Shapes, frame: &Frame) -> Result<bool> {
    let is_wide = |area: Option<Rect>| area.is_some_and(|it| it.width.max(it.height) >= WIDEST);
    if !is_wide(frame.cells.bounds()) {
        return Ok(false);
    }
    let scene = Scene::of(shapes, frame)?;
    let flight = scene.pieces.iter().filter(|piece| piece.is_ship()).count() as u64 * frame.time;
    Ok(!scene.active.is_empty() && (flight > MOST_FLIGHT || is_wide(scene.resident_area())))
}
