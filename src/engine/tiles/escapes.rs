//! Finding the [`ships`](super::ships) among the tiles, and putting them back in time.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::board::Board;
use super::map::TileId;
use super::ships::{Flight, Ship};
use crate::engine::rounds::ROUND_SLICE;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::CellSet;

/// The fewest generations between two looks at what lies near a ship.
const SHORTEST_LOOKOUT: u64 = 16;
/// The greatest width and height, the most cells and the longest period that are tried for a ship.
const LONGEST_SIDE: u64 = 40;
const MOST_CELLS: u128 = 160;
const LONGEST_PERIOD: usize = 48;
/// The most shapes that are remembered with what they are, and as having been seen.
const MOST_SHAPES: usize = 512;
const SIGHTINGS: usize = 64;
/// The work of looking at a tile or near a ship, or of comparing two ships' paths.
const LOOK_WORK: u64 = 25;

/// The rows of each plane of some cells in turn, from the corner of their box.
type Shape = Vec<u64>;

#[derive(Default)]
pub(super) struct Escapes {
    pub ships: Vec<Ship>,
    /// The time up to which nothing on the tiles can reach any ship.
    safe_until: u64,
    /// What each shape that has been tried turned out to be.
    flights: HashMap<Shape, Option<Arc<Flight>>>,
    /// The hashes of some recent shapes. Chaos seldom repeats, so a shape is tried only if it does.
    sightings: Vec<u64>,
    /// How many tiles the last search got through, if it ran out of time.
    next_tile: usize,
}

impl Escapes {
    /// Takes every ship off the board that has a tile to itself, and room around it.
    pub(super) fn collect(&mut self, board: &mut Board) -> Result<()> {
        let (mut shape, max_work) = (Shape::new(), board.work + ROUND_SLICE);
        let first = std::mem::take(&mut self.next_tile);
        for id in board.map.ids().skip(first) {
            if board.work >= max_work {
                self.next_tile = id as usize - 1;
                break;
            } else if board.map.is_asleep(id) {
                continue;
            }
            board.work += LOOK_WORK;
            let is_small = |area: &Rect| area.width.max(area.height) <= LONGEST_SIDE;
            let Some(area) = board.map.live_area(id).filter(is_small) else { continue };
            board.map.read(id, area, &mut shape);
            let Some(flight) = self.flight_of(board, id, area, &shape)? else { continue };
            let ship = Ship::new(flight, board.time, (area.x, area.y));
            // With no room to spare, it would often have to be put back at once.
            if is_clear(board, &ship, board.time + SHORTEST_LOOKOUT * 5 / 4, id) {
                board.work += LOOK_WORK * self.ships.len() as u64;
                if !self.ships.iter().any(|other| ship.may_meet(other, board.time)) {
                    board.map.erase(id);
                    self.ships.push(ship);
                    self.safe_until = board.time;
                }
            }
        }
        Ok(())
    }

    /// The kind of ship that the cells of a tile are, which lie in `area` and have this shape.
    fn flight_of(
        &mut self,
        board: &mut Board,
        id: TileId,
        area: Rect,
        shape: &Shape,
    ) -> Result<Option<Arc<Flight>>> {
        if let Some(known) = self.flights.get(shape) {
            return Ok(known.clone());
        }
        let hash = FixedState::default().hash_one(shape);
        self.sightings.resize(SIGHTINGS, 0);
        if std::mem::replace(&mut self.sightings[hash as usize % SIGHTINGS], hash) != hash
            || board.has_cells_in(area.widened(SHORTEST_LOOKOUT), id)
        {
            return Ok(None);
        }
        if self.flights.len() == MOST_SHAPES {
            self.flights.clear();
        }
        let cells = CellSet::from(board.cells_of(&[id])?.finish()?).at_origin()?;
        let flight = run_alone(board, &cells)?.map(Arc::new);
        self.flights.insert(shape.clone(), flight.clone());
        Ok(flight)
    }

    /// Puts back the ships that something may reach soon. Gives how many generations are safe,
    /// which are at least those of the next round.
    ///
    /// A ship that is put back does not endanger the others. They never meet it as long as it is
    /// left alone, and whatever disturbs it comes from the cells that they have allowed for.
    pub(super) fn look_out(&mut self, board: &mut Board, round: u64) -> u64 {
        let now = board.time;
        if !self.ships.is_empty() && now + round > self.safe_until {
            board.work += self.ships.len() as u64;
            self.ships.retain_mut(|ship| {
                let flies_on = now + round <= ship.safe_until || renew(board, ship);
                if !flies_on {
                    board.edit(ship.strips(now));
                }
                flies_on
            });
            self.safe_until = self.ships.iter().map(|ship| ship.safe_until).min().unwrap_or(now);
        }
        if self.ships.is_empty() { u64::MAX } else { self.safe_until - now }
    }

    pub(super) fn put_all_back(&mut self, board: &mut Board) {
        let (ships, time) = (std::mem::take(&mut self.ships), board.time);
        board.edit(ships.iter().flat_map(|ship| ship.strips(time)));
    }

    /// About the work that the ships add to a generation.
    pub(super) fn pace(&self) -> f64 {
        self.ships.len() as f64 / 4.0
    }
}

/// Finds a later time until which a ship is safe. It first tries twice as long as last time.
fn renew(board: &mut Board, ship: &mut Ship) -> bool {
    /// No ship can fly out of the range of an `i64` in this time.
    const LONGEST_LOOKOUT: u64 = 1 << 40;
    ship.lookout = (2 * ship.lookout).clamp(SHORTEST_LOOKOUT, LONGEST_LOOKOUT);
    while ship.lookout >= SHORTEST_LOOKOUT {
        ship.safe_until = board.time.saturating_add(ship.lookout);
        if is_clear(board, ship, ship.safe_until, 0) {
            return true;
        }
        ship.lookout /= 2;
    }
    false
}

/// Whether no cell on the board, but for those of one tile, can affect a ship up to a time.
fn is_clear(board: &mut Board, ship: &Ship, until: u64, except: TileId) -> bool {
    let path = ship.area(board.time).union(ship.area(until));
    board.work += LOOK_WORK;
    !board.has_cells_in(path.widened(until - board.time + 2), except)
}

/// Runs some cells alone, to see whether they come back somewhere else.
fn run_alone(board: &mut Board, shape: &CellSet) -> Result<Option<Flight>> {
    let mut alone = Board::new(board.kernel.clone(), None, false);
    alone.edit(shape.rows()?.strips().iter().copied());
    let (mut cells, mut phases, mut all) = (shape.clone(), Vec::new(), None);
    while let Some(bounds) = cells.bounds() {
        if let Some(all) = all.filter(|_| cells.at_origin().is_ok_and(|it| it == *shape)) {
            let shift = (bounds.x, bounds.y);
            return Ok((shift != (0, 0)).then_some(Flight { phases, shift, bounds: all }));
        } else if phases.len() == LONGEST_PERIOD || cells.population() > MOST_CELLS {
            break;
        }
        all = Some(bounds.union(all.unwrap_or(bounds)));
        phases.push(cells.rows()?.strips().to_vec());
        alone.whole_round(1);
        board.work += 1500 + std::mem::take(&mut alone.work);
        cells = alone.cells_of(&alone.map.in_use(|_| true))?.finish()?.into();
    }
    Ok(None)
}
