//! What tells one gun or puffer from another, whatever it has emitted so far.

use super::fate::{Fleet, Source};
use super::search::{Search, Verdict};
use crate::analysis::cycle::Velocity;
use crate::analysis::run::{Context, DEFAULT_BUDGET, Runner};
use crate::analysis::scene::{Scene, Shapes};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::pattern::components::cells_of;

/// A pattern that is equal to another with the same cells, rule and parity.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot(pub Pattern);

impl PartialEq for Snapshot {
    fn eq(&self, Snapshot(other): &Snapshot) -> bool {
        (&self.0.cells, &self.0.rule, self.0.parity())
            == (&other.cells, &other.rule, other.parity())
    }
}

/// The working cells of a gun or puffer, perhaps with some of its products.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mechanism {
    pub core: Snapshot,
    /// The velocities of its products.
    pub products: Vec<Velocity>,
}

impl Mechanism {
    pub(super) fn of(source: &Source, runner: &Runner) -> Mechanism {
        let products = source.products.iter().map(Fleet::velocity).collect();
        Mechanism { core: Snapshot(runner.pattern(&source.core.cycle.start)), products }
    }

    /// The mechanism of a gun or puffer. That takes less than to find out when it starts.
    pub(crate) fn find(pattern: &Pattern, context: &Context) -> Result<Option<Mechanism>> {
        let (runner, start) = Runner::new(pattern, context)?;
        let shapes = Shapes::new(&runner);
        Ok(match context.attempt(DEFAULT_BUDGET, || Search::new(&shapes, start).run(None))? {
            Some(Verdict::Fate(fate)) => fate.source.map(|source| Mechanism::of(&source, &runner)),
            _ => None,
        })
    }

    /// One of its phases without whatever moves like a product.
    pub(crate) fn bare(&self, phase: &Pattern, context: &Context) -> Result<Pattern> {
        let (runner, start) = Runner::new(phase, context)?;
        let scene = Scene::of(&Shapes::new(&runner), &start)?;
        let own = scene.active_and(|it| !self.products.contains(&it.orbit().course.velocity));
        Ok(phase.with_cells(cells_of(own)?))
    }
}
