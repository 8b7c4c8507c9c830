//! Telling the signals of a pattern's first generation from its fixed part.

use super::herschel::{Herschel, Herschels};
use crate::analysis::cycle::Cycle;
use crate::analysis::run::sets::{lacking_from, remainder};
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::{Piece, Scene, Shapes};
use crate::analysis::verdict::own_cycle;
use crate::error::{Error, Result};
use crate::pattern::CellSet;
use crate::pattern::components::cells_of;

/// A ghost or a spark is dead after so many generations. It is even, for the sake of B0.
pub(super) const GHOST_LIFE: u64 = 64;
/// No larger group of cells is a Herschel, or about to become one.
const LARGEST_HERSCHEL: u128 = 40;

/// A pattern, taken as a fixed part and what may pass through it.
pub(super) struct Circuit<'a> {
    pub shapes: &'a Shapes<'a>,
    pub herschel_rule: Option<Herschels<'a>>,
    /// What the fixed part does alone, once the ghosts are gone.
    pub fixed: Cycle,
    /// The first generation without its ghosts.
    pub start: Frame,
    pub ships: Vec<Piece>,
    pub herschels: Vec<Herschel>,
}

impl<'a> Circuit<'a> {
    pub(super) fn read(shapes: &'a Shapes<'a>, start: &Frame) -> Result<Circuit<'a>> {
        let (runner, scene) = (&shapes.runner, Scene::of(shapes, start)?);
        let (herschel_rule, mut herschels) = (Herschels::under(shapes)?, Vec::new());
        let mut active = cells_of(scene.active.iter().copied())?;
        // A Herschel may lie close to a catalyst, and its parent may be in two pieces.
        for (rule, gap) in herschel_rule.iter().flat_map(|rule| [(rule, 0), (rule, 1)]) {
            for group in
                active.components(gap)?.iter().filter(|it| it.population() <= LARGEST_HERSCHEL)
            {
                if let Some(herschel) = rule.made_by(group)? {
                    herschels.push(herschel);
                    active = active.difference(group)?;
                }
            }
        }
        let (ships, standing): (Vec<Piece>, Vec<Piece>) =
            scene.pieces.into_iter().partition(Piece::is_ship);
        let rest = active.union(&cells_of(standing.iter().flat_map(Piece::spans))?)?;
        let doubt = |cells: &CellSet| {
            let place = cells.cells()?.next().map_or((0, 0), |cell| (cell.x, cell.y));
            Err(Error::Invalid(format!(
                "the signal cannot be told from the fixed part: the cells at {},{} are no spaceship or Herschel, and do not stand still, oscillate or die away",
                place.0, place.1
            )))
        };
        let Some(fixed) = fixed_part(shapes, &rest)? else { return doubt(&active) };
        let standing = fixed.at(runner, 0)?;
        let ghosts = lacking_from(&rest, &standing)?;
        let bare = remainder(&start.cells, &ghosts)?.unwrap_or_default();
        // An oscillator may be drawn without its sparks, which are then missing from the first generation.
        let missing = lacking_from(&standing, &rest)?;
        let end = |cells: &CellSet| after_ghosts(runner, cells);
        if !(end(&ghosts)?.is_empty()
            && end(&missing)?.is_empty()
            && end(&bare)? == end(&start.cells)?)
        {
            return doubt(if ghosts.is_empty() { &active } else { &ghosts });
        }
        Ok(Circuit {
            shapes,
            herschel_rule,
            fixed,
            start: Frame { cells: bare, time: 0 },
            ships,
            herschels,
        })
    }
}

fn after_ghosts(runner: &Runner, cells: &CellSet) -> Result<CellSet> {
    Ok(runner.evolve(&Frame { cells: cells.clone(), time: 0 }, GHOST_LIFE)?.cells)
}

/// The still life or oscillator that the cells are once any ghosts have died.
fn fixed_part(shapes: &Shapes, cells: &CellSet) -> Result<Option<Cycle>> {
    let start = Frame { cells: after_ghosts(&shapes.runner, cells)?, time: 0 };
    let cycle = own_cycle(shapes, &start)?.filter(|cycle| cycle.shift == (0, 0));
    Ok(cycle.map(|cycle| Cycle { start: Frame { time: GHOST_LIFE, ..start }, ..cycle }))
}
