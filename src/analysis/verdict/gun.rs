//! A gun itself, without the ships that have left it, and the streams that those make.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::mechanism::Mechanism;
use crate::analysis::cycle::{MOST_CELLS_STUDIED, Object};
use crate::analysis::run::sets::lacking_from;
use crate::analysis::run::{Context, Frame, Runner};
use crate::analysis::scene::census::merged;
use crate::analysis::scene::{Lane, Scene, Shapes};
use crate::error::Result;
use crate::geometry::Direction;
use crate::pattern::CellSet;
use crate::pattern::components::{Span, cells_of, spans};
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;

/// The figures of a gun over one period. A ship is left out of them while it is on its final course
/// and touches no other cell. So is anything that merely stands nearby.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gun {
    /// The least population.
    pub min_population: u128,
    /// The greatest population.
    pub max_population: u128,
    /// The width of the box around all phases.
    pub width: u64,
    /// The height, likewise.
    pub height: u64,
    /// Its streams, clockwise from north.
    pub streams: Vec<GunStream>,
}

/// The ships of one kind that a gun sends along one lane.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GunStream {
    /// The ship.
    pub object: Object,
    /// Which way they fly.
    pub direction: Direction,
    /// How many leave in each period of the gun.
    pub count: u64,
}

impl Gun {
    /// `None` if it is too large to look at each phase.
    pub(super) fn of(mechanism: &Mechanism, period: u64, context: &Context) -> Result<Option<Gun>> {
        let (runner, mut start) = Runner::new(&mechanism.core.0, context)?;
        if start.cells.population() * u128::from(period) > MOST_CELLS_STUDIED {
            return Ok(None);
        }
        let (shapes, later) = (Shapes::new(&runner), runner.evolve(&start, period)?);
        let cells = lacking_from(&later.cells, &start.cells)?;
        let ships = Scene::of(&shapes, &Frame { cells, ..later })?;
        let Some(streams) = streams(&shapes, &ships)? else { return Ok(None) };
        let (mut populations, mut envelope) = over_a_period(&shapes, &start, &ships)?;
        let idle = bystanders(&runner, &start, &envelope, period)?;
        if !idle.is_empty() {
            start.cells = start.cells.difference(&idle)?;
            (populations, envelope) = over_a_period(&shapes, &start, &ships)?;
        }
        let bounds = envelope.bounds().unwrap_or_default();
        Ok(Some(Gun {
            min_population: populations.iter().copied().min().unwrap_or_default(),
            max_population: populations.iter().copied().max().unwrap_or_default(),
            width: bounds.width,
            height: bounds.height,
            streams,
        }))
    }
}

/// The gun's own population in each phase, and every place where it ever has a cell. `ships` are
/// those that one period adds.
fn over_a_period(shapes: &Shapes, start: &Frame, ships: &Scene) -> Result<(Vec<u128>, CellSet)> {
    let (runner, mut populations) = (&shapes.runner, Vec::new());
    let (mut run, mut places) = (runner.run(start)?, HashMap::<(i64, i64), u64>::default());
    for time in 0..ships.time {
        let own = runner.without_walls(&without_ships(shapes, &run.frame_at(time)?, ships)?)?;
        runner.context.spend_on(&own, 15)?;
        populations.push(own.population());
        for strip in own.rows()?.strips() {
            *places.entry((strip.x, strip.y)).or_default() |= strip.bits;
        }
    }
    let mut envelope = RowsBuilder::unlimited();
    places
        .into_iter()
        .try_for_each(|((x, y), bits)| envelope.push(Strip { x, y, bits, state: 1 }))?;
    Ok((populations, envelope.finish()?.into()))
}

/// A phase without the ships that are on their way out.
fn without_ships(shapes: &Shapes, frame: &Frame, ships: &Scene) -> Result<CellSet> {
    let (period, range) = (i128::from(ships.time), shapes.runner.range as i64);
    let mut leaving: Vec<Vec<Span>> = Vec::new();
    for ship in &ships.pieces {
        // Each younger ship is where this one was a period earlier, back to where they are made.
        for laps in 1.. {
            let cells = shapes.cells_after([ship], i128::from(frame.time) - laps * period)?;
            shapes.runner.context.spend_on(&cells, 100 * shapes.runner.range)?;
            if !cells.cells()?.all(|cell| frame.cells.get(cell.x, cell.y) == cell.state) {
                break;
            }
            leaving.push(spans(&cells)?);
        }
    }
    let rest = frame.cells.difference(&cells_of(leaving.concat())?)?;
    let rows = rest.rows()?;
    let touches = |span: &Span| {
        let around = span.bounds().widened(range as u64);
        let strips = rows.between(span.y - range, span.y + range);
        strips.iter().any(|strip| strip.within(around).bits != 0)
    };
    leaving.retain(|ship| ship.iter().any(touches));
    if leaving.is_empty() { Ok(rest) } else { rest.union(&cells_of(leaving.concat())?) }
}

/// The cells of the still lifes and oscillators that keep clear of the gun.
fn bystanders(runner: &Runner, start: &Frame, envelope: &CellSet, period: u64) -> Result<CellSet> {
    // Cells that are twice the range apart still share a neighbour.
    let (parts, mut idle) = (envelope.components(2 * runner.range - 1)?, Vec::new());
    for part in parts.iter().filter(|_| parts.len() > 1) {
        runner.context.spend_on(&start.cells, 5)?;
        let alone = Frame { cells: start.cells.intersection(part)?, ..*start };
        if runner.evolve(&alone, period)?.cells == alone.cells {
            idle.extend(spans(&alone.cells)?);
        }
    }
    cells_of(idle)
}

/// `None` if one of the ships is too large to name.
fn streams(shapes: &Shapes, ships: &Scene) -> Result<Option<Vec<GunStream>>> {
    let mut by_lane = BTreeMap::<_, Vec<(Object, u64)>>::new();
    for ship in &ships.pieces {
        let (census, lane) = (shapes.census_of(&ship.shape)?, Lane::of_piece(shapes, ship)?);
        let Some((census, lane)) = census.zip(lane) else {
            return Ok(None);
        };
        by_lane.entry(lane).or_default().extend(census.iter().cloned());
    }
    let on_lane = |(lane, objects): (Lane, _)| {
        let direction = lane.direction();
        merged(objects).into_iter().map(move |(object, count)| GunStream {
            object,
            direction,
            count,
        })
    };
    Ok(ships.active.is_empty().then(|| by_lane.into_iter().flat_map(on_lane).collect()))
}
