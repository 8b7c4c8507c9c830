//! Checking a glider synthesis: what goes into it, and whether the gliders can get there.

use std::fmt;

use super::members::members;
use super::rewind::Past;
use crate::analysis::cycle::Object;
use crate::analysis::run::{Context, DEFAULT_BUDGET, Runner};
use crate::analysis::scene::census::{ObjectCounts, merged};
use crate::analysis::scene::{Piece, Shapes};
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;

/// The start of a pattern, seen as gliders and whatever else is given. What they make is for
/// [`identify`](crate::identify()) to say.
///
/// ```
/// let collision = "bo$2bo$3o3$4b2o$4bobo$4bo!".parse()?;
/// let synthesis = lifekit::Synthesis::of(&collision, &Default::default())?;
/// assert_eq!((synthesis.gliders, synthesis.obstacle), (2, None));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Synthesis {
    /// How many gliders there are: spaceships of five cells that move one cell diagonally in four
    /// generations.
    pub gliders: u64,
    /// The other objects with their numbers, if all the rest consists of objects.
    pub given: Option<Vec<(Object, u64)>>,
    /// `None` if the gliders can come from infinitely far without meeting anything.
    pub obstacle: Option<Obstacle>,
}

/// Why the gliders of a [`Synthesis`] cannot come from infinitely far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Two things would have met. Each has its box at the start, and whether it is a glider.
    Meeting([(Rect, bool); 2]),
    /// Three or more would have.
    Crowd,
    /// Some cells belong to no still life, oscillator or spaceship, and so have no known past.
    Unsettled,
    /// The grid is bounded.
    Grid,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Meeting(pair) => {
                let [a, b] = pair.map(|(Rect { x, y, .. }, is_glider)| {
                    format!("the {} at {x},{y}", if is_glider { "glider" } else { "object" })
                });
                write!(f, "{a} and {b} would have met")
            }
            Obstacle::Crowd => f.pad("three or more objects would have met"),
            Obstacle::Unsettled => {
                f.pad("some cells are part of no object, or are already reacting")
            }
            Obstacle::Grid => f.pad("the grid is bounded"),
        }
    }
}

fn is_glider(piece: &Piece) -> bool {
    let cells: i64 = piece.spans().map(|span| span.right - span.left + 1).sum();
    let (period, (dx, dy)) = (piece.orbit().period, piece.orbit().shift);
    (cells, period, dx.abs(), dy.abs()) == (5, 4, 1, 1)
}

/// The census of all but the gliders, unless one of them is too large to study.
fn given(shapes: &Shapes, pieces: &[Piece]) -> Result<Option<ObjectCounts>> {
    let (others, mut all) = (pieces.iter().filter(|piece| !is_glider(piece)), Vec::new());
    for (shape, count) in shapes.tally(others.map(|piece| piece.spans().collect()).collect(), 0) {
        let Some(census) = shapes.census_of(&shape)? else { return Ok(None) };
        all.extend(census.iter().map(|(object, own)| (object.clone(), own * count)));
    }
    Ok(Some(merged(all)))
}

impl Synthesis {
    /// Looks at a pattern's first generation.
    ///
    /// # Errors
    ///
    /// If the rule cannot be run, or the cells are too many.
    pub fn of(pattern: &Pattern, engine: &EngineOptions) -> Result<Synthesis> {
        let context = Context::new(engine);
        let (runner, start) = Runner::new(pattern, &context)?;
        let shapes = &Shapes::new(&runner.unbounded());
        let (scene, is_accepted) =
            members(shapes, &start, |list| Past::of(shapes, list)?.holds(None))?;
        let gliders = scene.pieces.iter().filter(|piece| is_glider(piece)).count() as u64;
        if !scene.active.is_empty() {
            return Ok(Synthesis { gliders, given: None, obstacle: Some(Obstacle::Unsettled) });
        }
        let given = given(shapes, &scene.pieces)?;
        let obstacle = if pattern.rule.grid().is_some() {
            Some(Obstacle::Grid)
        } else if is_accepted {
            None
        } else {
            let past = Past::of(shapes, &scene.pieces)?;
            let culprits = context.attempt(DEFAULT_BUDGET, || past.culprits(None))?;
            let described = |pair: [&Piece; 2]| pair.map(|it| (it.bounds(), is_glider(it)));
            Some(culprits.map(described).map_or(Obstacle::Crowd, Obstacle::Meeting))
        };
        Ok(Synthesis { gliders, given, obstacle })
    }
}
