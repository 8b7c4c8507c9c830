//! Streams of spaceships, whose future is known without running them.
//!
//! A square in which everything flies the same way just moves. Its result is a piece cut out of it,
//! at the cost of a few nodes, however large it is.
//!
//! Self-constructing patterns have two such streams that pass each other, and plain HashLife must
//! learn every offset between them. So for these the cells are kept in two layers, an idea from Adam
//! P. Goucher's StreamLife. The second layer has the ships that fly backward, which means up or to
//! the left, and the first has all the rest. Where the two fly along lanes that never come near each
//! other, each moves by itself. Anywhere else they are run together, and then parted again.
//!
//! ```text
//!     both layers         first          second
//!     ↘   ↖   ↘           ↘       ↘          ↖
//!       ↘   ↖   ↘    =      ↘       ↘   +      ↖
//!         ↘   ↖   ↘           ↘       ↘          ↖
//! ```
//!
//! How the cells are parted decides only the speed. Whether a square may be moved is always checked
//! on the cells themselves.

mod lanes;
mod layering;
mod ships;

pub(super) use layering::Layering;
use ships::{ANY, BACKWARD, BOTH_WAYS, FORWARD, MOVES};
pub(super) use ships::{Directions, directions_of, split_off_backward};

use super::step::{Halt, Lists, Step, between};
use super::store::{Layers, Maker};
use super::table::{EMPTY, Full, Id};

/// In a full step a glider moves by a sixteenth of the square's side. From this level up, that is a
/// whole number of leaves.
const LEAST_LEVEL: u8 = 9;

/// The level given to a node that is no square, but remembers the result of a pair of layers.
const PAIR: u8 = 254;

/// In a node's notes: its [`Directions`] are known, and are in the bits below.
const HAS_DIRECTIONS: u64 = 1 << 12;

/// The work of looking at a node's parts, and of cutting a square out of another.
const LOOK_WORK: u64 = 150;
const CUT_WORK: u64 = 500;

impl Step<'_> {
    /// Replaces each first layer that has a second by the node for the two.
    #[inline]
    pub(super) fn pair_up(
        &mut self,
        ids: &mut [Id],
        seconds: &[Id],
        lists: &mut Lists,
    ) -> Result<(), Full> {
        if seconds.is_empty() {
            return Ok(());
        }
        let places = || (0..seconds.len()).filter(|&at| seconds[at] != EMPTY);
        lists.quarters.clear();
        lists.quarters.extend(places().map(|at| [ids[at], seconds[at], EMPTY, EMPTY]));
        self.maker.join_all(PAIR, &lists.quarters, &mut lists.joined)?;
        places().zip(&lists.joined).for_each(|(at, &pair)| ids[at] = pair);
        Ok(())
    }

    /// Undoes [`Step::pair_up`].
    #[inline]
    pub(super) fn layers_of(&self, id: Id) -> Layers {
        let node = self.maker.node(id);
        if node.level() == PAIR { [node.quarters()[0], node.quarters()[1]] } else { [id, EMPTY] }
    }

    #[inline]
    pub(super) fn may_glide(&self, level: u8) -> bool {
        (LEAST_LEVEL..=self.order.exponent + 2).contains(&level) && self.leaves.may_have_streams()
    }

    /// The result of a square after a full step, if each of its layers only moves.
    pub(super) fn glide(&mut self, layers: Layers, level: u8) -> Result<Option<Layers>, Halt> {
        let mut ways = self.directions(layers[0], level)?;
        if self.order.is_layered {
            // Ships in the wrong layer must be run, so that they get into the right one.
            ways &= FORWARD;
            if ways != 0 {
                ways &= (self.directions(layers[1], level)? & BACKWARD) >> 4;
            }
        } else if ways & !BOTH_WAYS == 0 {
            self.tally.large += 1;
            self.tally.passing += u64::from(ways != 0);
        }
        let way = ways.trailing_zeros() as usize;
        let Some(&(dx, dy)) = MOVES.get(way) else { return Ok(None) };
        if !layers.contains(&EMPTY) && self.may_meet(layers, level, way)? {
            return Ok(None);
        }
        let mut result = layers;
        for (id, sign) in result.iter_mut().zip([1, -1]) {
            let corner = [4 - sign * dx, 4 - sign * dy].map(|it| it as usize);
            let quarters = self.maker.quarters(*id);
            *id = cut(&mut self.maker, level - 1, quarters, corner)?;
        }
        self.tally.work += CUT_WORK;
        Ok(Some(result))
    }

    /// The directions in which a square moves as a whole in four generations, and so for as long as
    /// it decides anything. It moves so if each of its nine overlapping parts does.
    fn directions(&mut self, id: Id, level: u8) -> Result<Directions, Halt> {
        let (store, node) = (self.maker.store, self.maker.store.node(id));
        let notes = node.notes();
        if id == EMPTY {
            return Ok(ANY);
        } else if notes & HAS_DIRECTIONS != 0 {
            return Ok(notes as Directions & ANY);
        }
        let (mut ways, mut work, quarters) = (ANY, LOOK_WORK, node.quarters());
        if level == store.leaf_level + 1 {
            (ways, work) = self.leaves.directions(store, quarters);
        } else {
            quarters.into_iter().for_each(|quarter| store.fetch_node(quarter));
            // Threads that come here together start at different quarters.
            for at in self.thread..self.thread + 4 {
                if ways != 0 {
                    ways &= self.directions(quarters[at % 4], level - 1)?;
                }
            }
            for part in between(quarters.map(|quarter| store.quarters(quarter))) {
                if ways != 0 {
                    let part = self.maker.join(level - 1, part)?;
                    ways &= self.directions(part, level - 1)?;
                }
            }
        }
        node.set_notes(HAS_DIRECTIONS | u64::from(ways));
        self.spend(work).map(|()| ways)
    }
}

/// The square of this level that lies across four others, with its corner so many eighths of its
/// side to the right of the first one's and below it.
fn cut(maker: &mut Maker, level: u8, four: [Id; 4], corner: [usize; 2]) -> Result<Id, Full> {
    if corner == [0, 0] || four == [EMPTY; 4] {
        return Ok(four[0]);
    }
    let (sixteen, mut quarters) = (four.map(|id| maker.quarters(id)), [EMPTY; 4]);
    for (quarter, id) in quarters.iter_mut().enumerate() {
        let four = std::array::from_fn(|part| {
            let (x, y) =
                (corner[0] / 4 + quarter % 2 + part % 2, corner[1] / 4 + quarter / 2 + part / 2);
            sixteen[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]
        });
        *id = cut(maker, level - 1, four, corner.map(|eighths| eighths % 4 * 2))?;
    }
    maker.join(level, quarters)
}
