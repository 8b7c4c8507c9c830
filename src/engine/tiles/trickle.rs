//! Stepping single cells, under a rule table in which very few change.
//!
//! A turmite or a worm changes two or three cells in a generation, and a visit to its tile steps
//! thousands. So while that is the cheaper, only the cells around the last changes are stepped, in
//! place. The other frame then goes stale, and the next rounds work everything out afresh.

use std::sync::Arc;

use super::board::Board;
use super::map::{TileId, TileMap};
use super::sheet::{HALO, SIDE, Sheet};
use crate::engine::kernel::memo::Memo;
use crate::pattern::strip::ones;

/// The work of stepping a cell.
const CELL_WORK: u64 = 12;
/// The work after which it gives the engine a chance to stop.
const BURST: u64 = 20_000;

#[derive(Clone, Copy)]
struct Cell {
    tile: TileId,
    x: u8,
    y: u8,
}

pub(super) struct Trickle {
    memo: Arc<Memo>,
    /// From a cell to each cell that sees it, itself included.
    watchers: Vec<(i32, i32)>,
    /// The cells that the last generation changed, and the most that are worth following.
    changed: Vec<Cell>,
    most: usize,
    /// Scratch space for the next states that differ.
    changes: Vec<(Cell, u8)>,
}

impl Trickle {
    /// Advances the board by one generation, to see what changes. It is to replace rounds that take
    /// `pace` work a generation.
    pub(super) fn start(board: &mut Board, memo: Arc<Memo>, pace: u64) -> Trickle {
        let before = &board.map.now.sheets.clone();
        // A round of no generations brings the cells back to the frame that they were in.
        for generations in [1, 0] {
            board.whole_round(generations);
        }
        board.forget_rounds();
        let back = |cell: usize| (1 - cell as i32 % 3, 1 - cell as i32 / 3);
        let watchers: Vec<_> = memo.ring().iter().copied().chain([4]).map(back).collect();
        let (map, most) = (&board.map, (pace / CELL_WORK) as usize / watchers.len());
        let changed = map.ids().flat_map(|tile| {
            let old = move |plane| {
                before.get(tile as usize * map.planes + plane).unwrap_or(&Sheet::BLANK)
            };
            let differences = move |y: usize| {
                let planes = map.sheets(tile).iter().enumerate();
                planes.fold(0, |all, (plane, new)| all | (new.0[y] ^ old(plane).0[y])) >> HALO
            };
            (0..SIDE).flat_map(move |y| {
                ones(differences(y)).map(move |x| Cell { tile, x: x as u8, y: y as u8 })
            })
        });
        Trickle {
            memo,
            watchers,
            changed: changed.take(most + 1).collect(),
            most,
            changes: Vec::new(),
        }
    }

    pub(super) fn is_worth_it(&self) -> bool {
        self.changed.len() <= self.most
    }

    /// The work of the next generation.
    pub(super) fn pace(&self) -> u64 {
        CELL_WORK * (self.changed.len() * self.watchers.len()) as u64
    }

    /// Advances by up to so many generations while that is worth it, and gives how many it did.
    pub(super) fn advance(&mut self, board: &mut Board, generations: u64) -> u64 {
        let (mut done, max_work) = (0, board.work + BURST);
        while done < generations && board.work < max_work && self.is_worth_it() {
            board.work += self.pace();
            self.step(&mut board.map);
            done = if self.changed.is_empty() { generations } else { done + 1 };
        }
        board.time += done;
        done
    }

    fn step(&mut self, map: &mut TileMap) {
        for changed in self.changed.drain(..) {
            let around = around(map, changed);
            for &(dx, dy) in &self.watchers {
                let nine = &around.as_flattened()[(8 * (dy + 1) + dx + 1) as usize..];
                let state = self.memo.next_state::<8>(nine);
                if state != nine[9] {
                    let (x, y) = (cross(changed.x, dx), cross(changed.y, dy));
                    let tile = map.neighbour(changed.tile, 3 * y.0 + x.0);
                    self.changes.push((Cell { tile, x: x.1, y: y.1 }, state));
                }
            }
        }
        // A cell that sees several changes comes several times, and is changed only by the first.
        for (cell, state) in self.changes.drain(..) {
            let (column, mut flips) = (usize::from(cell.x) + HALO, 0);
            for (plane, Sheet(rows)) in map.sheets_mut(cell.tile).iter_mut().enumerate() {
                let row = &mut rows[usize::from(cell.y)];
                let flip = (*row >> column ^ u64::from(state >> plane)) & 1;
                (*row, flips) = (*row ^ flip << column, flips | flip);
            }
            self.changed.extend((flips != 0).then_some(cell));
        }
    }
}

/// Where a step from a row or column of a tile leads: to the tile before, the same or the next, as
/// 0, 1 or 2, and to which row or column of that.
#[inline(always)]
fn cross(from: u8, step: i32) -> (usize, u8) {
    let (to, side) = (i32::from(from) + step, SIDE as i32);
    let tile = usize::from(to >= 0) + usize::from(to >= side);
    (tile, (to + side - side * tile as i32) as u8)
}

/// The states of the 5 x 5 cells around one, in rows of eight bytes.
#[inline(always)]
fn around(map: &TileMap, Cell { tile, x, y }: Cell) -> [[u8; 8]; 5] {
    let (links, first, mut rows) =
        (&map.links[tile as usize], usize::from(x) + HALO - 2, [0_u64; 5]);
    for (states, dy) in rows.iter_mut().zip(-2..) {
        let (band, y) = cross(y, dy);
        let mut add = |place: usize, line_up: fn(u64) -> u64| {
            for (plane, Sheet(rows)) in map.sheets(links[3 * band + place]).iter().enumerate() {
                // The multiplication moves each of the five bits into a byte of its own.
                let bits = line_up(rows[usize::from(y)]) >> first & 31;
                *states |= ((bits * 0x1020_4081) & 0x01_0101_0101) << plane;
            }
        };
        add(1, |row| row);
        if x < 2 {
            add(0, |row| row >> SIDE);
        } else if usize::from(x) >= SIDE - 2 {
            add(2, |row| row << SIDE);
        }
    }
    rows.map(u64::to_le_bytes)
}
