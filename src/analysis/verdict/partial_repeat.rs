//! Watching for a part of the pattern that comes back while the whole does not.

use foldhash::{HashMap, HashSet};

use crate::analysis::run::sets::{fingerprint, hash, islands};
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::WORK_A_SPAN;
use crate::error::Result;
use crate::geometry::{Rect, Shift};

/// The margin around the unfamiliar islands that must repeat along with them. It keeps the same
/// reaction at two places in a mechanism from being mistaken for a repeat.
const CONTEXT: u64 = 16;

/// The part of each generation that is checked for a repeat.
pub(super) enum Focus {
    /// A fixed box. This finds guns, which repeat inside it because their ships leave it.
    Window(Rect),
    /// The area around the islands (groups of touching cells) whose hashes are not in this set.
    /// This finds puffers: their debris is made of known objects, so only the engine is watched.
    Unfamiliar(HashSet<u64>),
}

/// A hint that something returns after `period` generations or a divisor of it, moved by `shift`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hint {
    pub period: u64,
    pub shift: Shift,
}

/// Fingerprints one [`Focus`] in each generation it is given, and gives a hint when one recurs.
pub(super) struct PartialRepeat {
    focus: Focus,
    /// When each fingerprint was first seen, and where.
    seen: HashMap<u128, (u64, Shift)>,
    /// The next hint must have a longer period than this. Checking one is costly, so the bound
    /// doubles each time.
    failed: u64,
}

impl PartialRepeat {
    pub(super) fn new(focus: Focus) -> PartialRepeat {
        PartialRepeat { focus, seen: HashMap::default(), failed: 0 }
    }

    pub(super) fn observe(&mut self, runner: &Runner, frame: &Frame) -> Result<Option<Hint>> {
        let (print, place) = match &self.focus {
            Focus::Window(window) => {
                let strips = frame.cells.rows()?.between(window.y, window.bottom());
                (fingerprint(strips.iter().map(|strip| strip.within(*window)), (0, 0)), (0, 0))
            }
            Focus::Unfamiliar(familiar) => {
                runner.context.spend_on(&frame.cells, WORK_A_SPAN)?;
                let mut islands = islands(&frame.cells)?;
                let unfamiliar = islands.iter().filter(|island| !familiar.contains(&hash(island)));
                let heart = unfamiliar.flatten().map(|span| span.bounds()).reduce(Rect::union);
                let Some(area) = heart.map(|heart| heart.widened(CONTEXT * runner.range)) else {
                    return Ok(None);
                };
                islands.retain(|island| area.contains(island[0].left, island[0].y));
                (hash(&islands.concat()).into(), (area.x, area.y))
            }
        };
        let print = print ^ u128::from(runner.parity(frame.time));
        let (time, origin) = *self.seen.entry(print).or_insert((frame.time, place));
        let period = frame.time - time;
        let shift = (place.0.saturating_sub(origin.0), place.1.saturating_sub(origin.1));
        let is_no_move = runner.rule.anchor(shift) != shift;
        let outruns_light = shift.0.unsigned_abs().max(shift.1.unsigned_abs())
            > period.saturating_mul(runner.range);
        if period <= self.failed || outruns_light || is_no_move {
            return Ok(None);
        }
        self.failed = period.saturating_mul(2);
        Ok(Some(Hint { period, shift }))
    }
}
