//! Taking the censuses of many small patterns under one rule, one after another.

use super::follower::{End, Follower, Remains};
use super::{codes, unsettled};
use crate::analysis::cycle::Kind;
use crate::analysis::run::arithmetic::lcm;
use crate::analysis::run::{Context, Frame, Runner};
use crate::analysis::scene::{Piece, Shapes, census};
use crate::analysis::verdict::identity::Identity;
use crate::analysis::verdict::mechanism::Snapshot;
use crate::analysis::verdict::search::DEFAULT_GENERATIONS;
use crate::engine::Dish;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::components::cells_of;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// Where the middle of a pattern is put: in the middle of a tile, so that it needs few others.
const MIDDLE: i64 = 30;
const LONGEST_SIDE: u64 = 256;

/// It belongs to one thread, and gets faster as it comes to know the rule's objects.
pub(crate) struct CensusTaker<'a> {
    follower: Follower<'a>,
}

impl<'a> CensusTaker<'a> {
    /// For a rule on the plane, without marks.
    pub(crate) fn new(rule: &Rule, context: &'a Context<'a>) -> Result<CensusTaker<'a>> {
        let (runner, _) =
            Runner::new(&Pattern { rule: rule.clone(), ..Pattern::default() }, context)?;
        let dish = Dish::new(rule, context.options.max_memory)?;
        Ok(CensusTaker { follower: Follower::new(dish, Shapes::new(&runner)) })
    }

    /// Whether a pattern is small, at an even generation, and under a rule that a taker can have.
    pub(crate) fn can_take(pattern: &Pattern) -> bool {
        let is_small = |area: Rect| area.width.max(area.height) <= LONGEST_SIDE;
        pattern.cells.bounds().is_some_and(is_small)
            && pattern.parity() == 0
            && pattern.rule.grid().is_none()
            && !pattern.rule.has_marks()
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.follower.shapes.runner.rule
    }

    /// What the cells of an even generation leave. It says when they settle only if that takes
    /// `min_lifespan` generations or more.
    pub(crate) fn remains(&mut self, cells: &CellSet, min_lifespan: u64) -> Result<Remains> {
        let (start, follower) = (centred(cells, self.rule())?, &mut self.follower);
        let mut remains = match follower.follow(&start, DEFAULT_GENERATIONS, min_lifespan)? {
            End::Settled(ash, censuses) => Remains {
                censuses,
                settles_at: follower.settles_at(&start, &ash, min_lifespan)?,
                ..Remains::default()
            },
            End::Identified(identity) => {
                let is_too_large = identity.census.is_empty() && identity.kind != Kind::Empty;
                let (population, period) = (identity.final_population, identity.period);
                let code = || {
                    codes::oversized(identity.kind, population.unwrap_or(0), period.unwrap_or(0))
                };
                Remains {
                    codes: is_too_large.then(code).into_iter().collect(),
                    settles_at: identity.settles_at.filter(|&time| time >= min_lifespan),
                    censuses: vec![identity.census.into()],
                    is_unsettled: false,
                }
            }
            End::Open(frame) => unsettled::remains(follower, &frame)?,
        };
        for (object, count) in remains.censuses.iter().flat_map(|census| census.iter()) {
            if object.apgcode.is_none() {
                let code = codes::oversized(object.kind, object.cells.population(), object.period);
                remains.codes.extend(std::iter::repeat_n(code, *count as usize));
            }
        }
        Ok(remains)
    }

    /// The kind and the census of what the cells of an even generation become, if they settle.
    pub(crate) fn identity(&mut self, cells: &CellSet) -> Result<Option<Identity>> {
        let start = centred(cells, self.rule())?;
        Ok(match self.follower.follow(&start, DEFAULT_GENERATIONS, 0)? {
            End::Settled(ash, censuses) => {
                let census = census::merged(censuses.iter().flat_map(|it| it.to_vec()).collect());
                let kind = kind_of(&ash.pieces);
                let periods = census.iter().map(|(object, _)| object.period);
                let period = (kind != Kind::Ash).then(|| periods.reduce(lcm)).flatten();
                let cells = cells_of(ash.active_and(|piece| !piece.is_ship()))?;
                let still = self.follower.shapes.runner.pattern(&Frame { cells, time: ash.time });
                let (searched, remains) = (ash.time, Some(Snapshot(still)));
                Some(Identity { period, census, searched, remains, ..Identity::new(kind) })
            }
            End::Identified(identity) => Some(*identity),
            End::Open(_) => None,
        })
    }
}

/// What pieces are together, if they never meet.
fn kind_of(pieces: &[Piece]) -> Kind {
    let velocity = |piece: &Piece| piece.orbit().course.velocity;
    match pieces.first() {
        None => Kind::Empty,
        Some(first) if pieces.iter().any(|it| velocity(it) != velocity(first)) => Kind::Ash,
        Some(first) if first.is_ship() => Kind::Spaceship,
        Some(_) if pieces.iter().any(|it| it.orbit().period > 1) => Kind::Oscillator,
        Some(_) => Kind::StillLife,
    }
}

fn centred(cells: &CellSet, rule: &Rule) -> Result<CellSet> {
    let area = cells.bounds().unwrap_or_default();
    let way = |first: i64, size: u64| MIDDLE - first - (size / 2) as i64;
    let (dx, dy) = rule.anchor((way(area.x, area.width), way(area.y, area.height)));
    cells.translated(dx, dy)
}
