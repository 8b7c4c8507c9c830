//! Finding the first generation from which something holds for good.
//!
//! Bisection finds a generation at which it holds, and did not one before. That is the answer if
//! it can never stop holding, as with a cycle. But objects can disturb each other and recover. So
//! the generations in which that may happen are looked at one by one.

use std::ops::RangeInclusive;

use super::runner::{Frame, Run, Runner};
use crate::error::Result;

/// Bisects for a frame at which `holds` turns true. It must be true at the time `known`.
/// `milestones` are frames of the run in order, from time 0.
pub(crate) fn first_frame(
    runner: &Runner,
    milestones: &[Frame],
    known: u64,
    mut holds: impl FnMut(&Frame) -> Result<bool>,
) -> Result<Frame> {
    let mut before = milestones[0].clone();
    if holds(&before)? {
        return Ok(before);
    }
    let mut after = known;
    for milestone in milestones[1..].iter().rev().filter(|milestone| milestone.time < known) {
        if !holds(milestone)? {
            before = milestone.clone();
            break;
        }
        after = milestone.time;
    }
    while after - before.time > 1 {
        let middle = runner.evolve(&before, before.time.midpoint(after))?;
        if holds(&middle)? { after = middle.time } else { before = middle }
    }
    runner.evolve(&before, after)
}

/// The frame at a time, from the last milestone before it.
pub(crate) fn frame_at(runner: &Runner, milestones: &[Frame], time: u64) -> Result<Frame> {
    runner.evolve(&milestones[milestones.partition_point(|it| it.time <= time) - 1], time)
}

/// When something holds again for the last time, if it stops holding after `start`. It can stop
/// only at the `doubtful` times, and must be known to hold again later. `holds` is given the run and
/// a time to take it to.
pub(crate) fn last_recovery(
    runner: &Runner,
    start: &Frame,
    mut doubtful: Vec<RangeInclusive<u64>>,
    mut holds: impl FnMut(&mut Run, u64) -> Result<bool>,
) -> Result<Option<u64>> {
    if doubtful.is_empty() {
        return Ok(None);
    }
    doubtful.sort_unstable_by_key(|times| *times.start());
    let (mut run, mut time, mut recovery) = (runner.run(start)?, start.time, None);
    for times in doubtful {
        time = time.max(*times.start());
        while times.contains(&time) || recovery == Some(time) {
            if !holds(&mut run, time)? {
                recovery = Some(time + 1);
            }
            time += 1;
        }
    }
    Ok(recovery)
}

/// Since when something has held without a break, given that it holds at the time `known`. It looks
/// back in stretches that double, as the answer is mostly near.
pub(crate) fn unbroken_since(
    runner: &Runner,
    milestones: &[Frame],
    known: u64,
    mut holds: impl FnMut(&mut Run, u64) -> Result<bool>,
) -> Result<u64> {
    let mut end = known;
    while end > 0 {
        let start = frame_at(runner, milestones, end.saturating_sub((known - end).max(1)))?;
        if let Some(time) = last_recovery(runner, &start, vec![start.time..=end - 1], &mut holds)? {
            return Ok(time);
        }
        end = start.time;
    }
    Ok(0)
}
