//! What a pattern is, from what its independent parts are.

use super::describe::describe;
use super::identity::Identity;
use super::mechanism::Snapshot;
use super::search::Search;
use super::separate::separate;
use crate::analysis::cycle::{Kind, Velocity};
use crate::analysis::run::Frame;
use crate::analysis::run::arithmetic::lcm;
use crate::analysis::scene::census::merged;
use crate::analysis::scene::{Shapes, WORK_A_SPAN};
use crate::error::Result;

/// `None` if the pattern does not come apart within the budget, or its parts have no one kind.
/// Each part is searched as far as the whole was.
pub(super) fn identity_by_parts(
    shapes: &Shapes,
    start: &Frame,
    budget: u64,
    max_generations: Option<u64>,
) -> Result<Option<Identity>> {
    let start = &Frame { cells: shapes.runner.listed(start.cells.clone())?, ..*start };
    shapes.runner.context.spend_on(&start.cells, WORK_A_SPAN)?;
    let (spans, mut groups) = separate(shapes, start, None, budget)?;
    if groups.count < 2 {
        return Ok(None);
    }
    let (runner, mut parts) = (&shapes.runner, Vec::new());
    for (shape, count) in shapes.tally(groups.gather(spans), 0) {
        let mut search = Search::new(shapes, shape.frame()?);
        let Some(verdict) = search.run(max_generations)? else { return Ok(None) };
        let mut part = Identity::new(Kind::Unknown);
        describe(shapes, &search.milestones, verdict, &mut part)?;
        parts.push((part, count));
    }
    let settles_at = parts.iter().filter_map(|(part, _)| part.settles_at).max();
    parts.retain(|(part, _)| part.kind != Kind::Empty);
    let Some(mut whole) = combined(&parts) else { return Ok(None) };
    whole.settles_at = settles_at;
    if !whole.kind.grows() {
        let settled = runner.evolve(start, settles_at.unwrap_or(0))?;
        whole.final_population = Some(runner.population(&settled.cells)?);
        whole.remains = Some(Snapshot(runner.pattern(&settled)));
    }
    Ok(Some(whole))
}

/// What parts that have these identities, each so many times, are together.
fn combined(parts: &[(Identity, u64)]) -> Option<Identity> {
    let grows = parts.iter().any(|(part, _)| part.kind.grows());
    // Beside something that grows, a cycle or ash merely stands by.
    let leading: Vec<_> = parts.iter().filter(|(part, _)| part.kind.grows() == grows).collect();
    let velocity = |part: &Identity| Some(Velocity::new(part.displacement?, part.period?));
    let Some((first, _)) = leading.first() else { return Some(Identity::new(Kind::Empty)) };
    let shared =
        velocity(first).filter(|&it| leading.iter().all(|(part, _)| velocity(part) == Some(it)));
    let period = leading.iter().filter_map(|(part, _)| part.period).fold(1, lcm);
    let period = Some(period).filter(|&period| period < 1 << 62 && shared.is_some());
    let kind = match (grows, shared, period) {
        (true, _, Some(_)) if leading.iter().all(|(part, _)| part.kind == first.kind) => first.kind,
        (true, ..) => return None,
        (_, None, _) => Kind::Ash,
        (.., Some(1)) if first.kind == Kind::StillLife => Kind::StillLife,
        (_, Some(Velocity { shift: (0, 0), .. }), _) => Kind::Oscillator,
        _ => Kind::Spaceship,
    };
    let mut whole = Identity { period, ..Identity::new(kind) };
    if let Some((Velocity { shift: (dx, dy), period: step }, period)) = shared.zip(period) {
        let laps = (period / step) as i64;
        whole.displacement = Some((dx.checked_mul(laps)?, dy.checked_mul(laps)?));
    }
    for (part, count) in &leading {
        let laps = period.zip(part.period).map_or(1, |(whole, own)| whole / own);
        whole.census.extend(part.census.iter().map(|(object, own)| (object.clone(), own * count)));
        for (object, own) in &part.emits {
            whole
                .emits
                .push((object.clone(), laps.checked_mul(own * count).filter(|&it| it < 1 << 48)?));
        }
    }
    let is_counted = leading.iter().all(|(part, _)| !part.census.is_empty());
    whole.census = if is_counted { merged(whole.census) } else { Vec::new() };
    whole.emits = merged(whole.emits);
    if let [(only, 1)] = leading[..] {
        (whole.stream_period, whole.mechanism) = (only.stream_period, only.mechanism.clone());
    }
    Some(whole)
}
