//! Taking the censuses of many small patterns under one rule, one after another.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::follower::{End, Follower, Remains};
use super::{codes, unsettled};
use crate::analysis::identity::Identity;
use crate::analysis::kind::Kind;
use crate::analysis::object::census;
use crate::analysis::runner::Runner;
use crate::analysis::search::DEFAULT_GENERATIONS;
use crate::engine::{Dish, EngineOptions};
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// Where the middle of a pattern is put: in the middle of a tile, so that it needs few others.
const MIDDLE: i64 = 30;
const LONGEST_SIDE: u64 = 256;

/// It belongs to one thread, and gets faster as it comes to know the rule's objects.
pub(crate) struct CensusTaker {
    /// No cells, under the rule.
    empty: Pattern,
    engine: EngineOptions,
    follower: Follower,
}

impl CensusTaker {
    /// For a rule on the plane, without marks.
    pub(crate) fn new(rule: &Rule, max_memory: Option<u64>) -> Result<CensusTaker> {
        Ok(CensusTaker {
            empty: Pattern { rule: rule.clone(), ..Pattern::new(CellSet::default()) },
            engine: EngineOptions {
                threads: Some(NonZeroUsize::MIN),
                max_memory,
                ..Default::default()
            },
            follower: Follower::new(Dish::new(rule, max_memory)?),
        })
    }

    /// Whether a pattern is small, at an even generation, and under a rule that a taker can have.
    pub(in crate::analysis) fn can_take(pattern: &Pattern) -> bool {
        let is_small = |area: Rect| area.width.max(area.height) <= LONGEST_SIDE;
        pattern.cells.bounds().is_some_and(is_small)
            && pattern.parity() == 0
            && pattern.rule.grid().is_none()
            && !pattern.rule.has_marks()
    }

    pub(in crate::analysis) fn rule(&self) -> &Rule {
        &self.empty.rule
    }

    /// What the cells of an even generation leave. It says when they settle only if that takes
    /// `min_lifespan` generations or more.
    pub(crate) fn remains(
        &mut self,
        cells: &CellSet,
        min_lifespan: u64,
        progress: &dyn Fn(u64) -> ControlFlow<()>,
    ) -> Result<Remains> {
        let (runner, _) = Runner::new(&self.empty, &self.engine, progress)?;
        let (start, follower) = (centred(cells, &runner.rule)?, &mut self.follower);
        let mut remains =
            match follower.follow(&runner, &start, DEFAULT_GENERATIONS, min_lifespan)? {
                End::Ash(ash) => Remains {
                    lots: ash.censuses().collect(),
                    codes: Vec::new(),
                    settles_at: follower.settles_at(&runner, &start, &ash, min_lifespan)?,
                },
                End::Identified(identity) => {
                    let is_too_large = identity.census.is_empty() && identity.kind != Kind::Empty;
                    let (population, period) = (identity.final_population, identity.period);
                    let code = || {
                        codes::oversized(
                            identity.kind,
                            population.unwrap_or(0),
                            period.unwrap_or(0),
                        )
                    };
                    Remains {
                        codes: is_too_large.then(code).into_iter().collect(),
                        settles_at: identity.settles_at.filter(|&time| time >= min_lifespan),
                        lots: vec![identity.census.into()],
                    }
                }
                End::Open(frame) => unsettled::remains(&runner, follower, &frame)?,
            };
        for (object, count) in remains.lots.iter().flat_map(|lot| lot.iter()) {
            if object.apgcode.is_none() {
                let code = codes::oversized(object.kind, object.cells.population(), object.period);
                remains.codes.extend(std::iter::repeat_n(code, *count as usize));
            }
        }
        Ok(remains)
    }

    /// The kind and the census of what the cells of an even generation become, if they settle.
    pub(in crate::analysis) fn identity(
        &mut self,
        cells: &CellSet,
        progress: &dyn Fn(u64) -> ControlFlow<()>,
    ) -> Result<Option<Identity>> {
        let (runner, _) = Runner::new(&self.empty, &self.engine, progress)?;
        let start = centred(cells, &runner.rule)?;
        Ok(match self.follower.follow(&runner, &start, DEFAULT_GENERATIONS, 0)? {
            End::Ash(ash) => {
                let objects = ash.censuses().flat_map(|lot| lot.to_vec()).collect();
                let census = census::merged(objects);
                Some(Identity { census, searched: ash.time, ..Identity::new(ash.kind()) })
            }
            End::Identified(identity) => Some(*identity),
            End::Open(_) => None,
        })
    }
}

fn centred(cells: &CellSet, rule: &Rule) -> Result<CellSet> {
    let area = cells.bounds().unwrap_or_default();
    let way = |first: i64, size: u64| MIDDLE - first - (size / 2) as i64;
    let (dx, dy) = rule.anchor((way(area.x, area.width), way(area.y, area.height)));
    cells.translated(dx, dy)
}
