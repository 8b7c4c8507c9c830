//! What the two tile engines share: they advance in rounds, and share a large round among threads.

use super::interface::Engine;
use super::threads::{Threads, parts};
use crate::error::Result;

/// A round of more work than this is done in slices.
pub(super) const ROUND_SLICE: u64 = 10_000_000;

pub(super) trait Rounds: Engine + Sized {
    /// Does one round of up to `generations` in so many parts, or skips many if nothing changes.
    /// Gives how many it did, which is none if it did only a slice of the round. An error changes nothing.
    fn round(&mut self, generations: u64, parts: usize) -> Result<u64>;

    /// The work of the last round.
    fn round_work(&self) -> u64;

    /// The time that a generation takes at the moment, in units of work.
    fn pace(&self) -> f64;

    /// About the work of listing the cells.
    fn listing_work(&self) -> f64;

    fn threads(&mut self) -> &mut Threads;

    /// [`Engine::advance`], round by round.
    fn advance_in_rounds(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let limit = self.work().saturating_add(budget);
        let may_share = self.threads().may_share();
        let is_small = |engine: &Self| !may_share || parts(engine.round_work(), 2) == 1;
        // Both paths stop at the same amount of work. Otherwise `auto` would review its choice of
        // engine at times that depend on the number of threads.
        let mut done = 0;
        if is_small(self) {
            done =
                rounds(self, generations, 1, |engine| engine.work() < limit && is_small(engine))?;
            if done == generations || self.work() >= limit || is_small(self) {
                return Ok(done);
            }
        }
        let pool = self.threads().pool();
        let more =
            pool.run(|threads| rounds(self, generations - done, threads, |it| it.work() < limit));
        more.map(|more| done + more).or_else(|error| if done == 0 { Err(error) } else { Ok(done) })
    }
}

/// Does rounds while `go_on`, and until `generations` are done. An error counts only if none were.
fn rounds<E: Rounds>(
    engine: &mut E,
    generations: u64,
    threads: usize,
    go_on: impl Fn(&E) -> bool,
) -> Result<u64> {
    let mut done = 0;
    loop {
        match engine.round(generations - done, parts(engine.round_work(), threads)) {
            Ok(generations) => done += generations,
            Err(error) => return if done == 0 { Err(error) } else { Ok(done) },
        }
        if done == generations || !go_on(engine) {
            return Ok(done);
        }
    }
}
