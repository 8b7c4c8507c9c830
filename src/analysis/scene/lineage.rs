//! Following groups of cells through the generations, and joining those that affect each other.
//!
//! Cells belong together if they are within the rule's range of each other, in one generation or
//! from one to the next. A group that comes within twice the range of others is stepped alone. If
//! it then differs, it needs them, and joins them. A dying cell is within range of nothing: it
//! belongs with the live cell that it was.

use foldhash::HashMap;

use super::shapes::Shapes;
use crate::analysis::cycle::Phases;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::CellSet;
use crate::pattern::components::{Groups, Span, spans, within_reach};

/// Spans in row order, each with a member of its group.
pub(crate) type Labelled = Vec<(Span, usize)>;

/// Follows groups of cells, with the help of what is known of their shapes.
pub(crate) struct Lineage<'a> {
    shapes: &'a Shapes<'a>,
}

impl<'a> Lineage<'a> {
    pub(crate) fn new(shapes: &'a Shapes<'a>) -> Lineage<'a> {
        Lineage { shapes }
    }

    /// The first phase of a cycle, cut into objects. It works under any rule.
    pub(super) fn objects(&self, phases: &Phases) -> Result<Vec<Vec<Span>>> {
        let (cycle, first) = (phases.cycle, spans(&phases.cycle.start.cells)?);
        let mut groups = Groups::new(first.len());
        // The first lap only gathers what touches, or a mere piece of an object would seem to need all
        // around it. Groups that have been joined may need yet others, so it goes round until none does.
        let mut is_first_lap = true;
        loop {
            let before = groups.count;
            let mut now: Labelled = first.iter().copied().zip(0..).collect();
            for (time, next) in (cycle.start.time..).zip(phases.from(1).take(cycle.period as usize))
            {
                if groups.count <= 1 {
                    return Ok(vec![first]);
                }
                now = match is_first_lap {
                    true => self.trace(&now, &next?, &mut groups)?,
                    false => self.follow(&now, &next?, time, &mut groups)?,
                };
            }
            // The last phase is the first again, span for span.
            for (span, &(_, label)) in now.iter().enumerate() {
                groups.join(span, label);
            }
            if !std::mem::take(&mut is_first_lap) && groups.count == before {
                return Ok(groups.gather(first));
            }
        }
    }

    /// Labels `next`, which is what the spans `now` become after `time`.
    pub(crate) fn follow(
        &self,
        now: &Labelled,
        next: &CellSet,
        time: u64,
        groups: &mut Groups,
    ) -> Result<Labelled> {
        let next = self.trace(now, next, groups)?;
        self.join_the_needy(now, &next, time, groups)?;
        Ok(next)
    }

    /// As [`Lineage::follow`], but it joins only what is within range, and steps no group alone.
    fn trace(&self, now: &Labelled, next: &CellSet, groups: &mut Groups) -> Result<Labelled> {
        self.shapes.runner.context.spend_on(next, 300)?;
        let is_dying = |span: &Span| self.shapes.runner.rule.is_dying(span.state);
        let (dying, live): (Vec<Span>, Vec<Span>) = spans(next)?.into_iter().partition(is_dying);
        let parents = now.iter().copied().filter(|(span, _)| !is_dying(span));
        let mut children = descendants(parents, live, self.shapes.runner.range, groups);
        children.extend(dying.into_iter().filter_map(|span| {
            let earlier = now.partition_point(|(it, _)| (it.y, it.right) < (span.y, span.left));
            Some((span, now.get(earlier)?.1))
        }));
        children.sort_unstable();
        Ok(children)
    }

    fn join_the_needy(
        &self,
        now: &Labelled,
        next: &Labelled,
        time: u64,
        groups: &mut Groups,
    ) -> Result<()> {
        let reach = 2 * self.shapes.runner.range;
        let (members, children) = (by_group(now, groups), by_group(next, groups));
        let all: Vec<Span> = now.iter().map(|&(span, _)| span).collect();
        let labels: Vec<usize> = now.iter().map(|&(_, label)| groups.leader(label)).collect();
        for mut crowd in within_reach(&all, reach).gather(labels) {
            crowd.sort_unstable();
            crowd.dedup();
            for label in crowd.iter().filter(|_| crowd.len() > 1) {
                let own = &members[label];
                if !self.gives(own, children.get(label).map_or(&[], Vec::as_slice), time)? {
                    let spans: usize =
                        crowd.iter().map(|other| members[other].len() + own.len()).sum();
                    self.shapes.runner.context.spend(4 * spans as u64)?;
                    let near = crowd.iter().filter(|other| are_within(own, &members[other], reach));
                    near.for_each(|&other| groups.join(*label, other));
                }
            }
        }
        Ok(())
    }

    /// Whether the group alone becomes just these children.
    fn gives(&self, group: &[Span], children: &[Span], time: u64) -> Result<bool> {
        let piece = self.shapes.piece(group.iter().copied(), time);
        let alone = self.shapes.later(&piece.shape, 1)?;
        Ok(piece.in_place(&alone).eq(children.iter().copied()))
    }
}

/// Labels the spans of the next phase after their parents, and joins all that are within range.
fn descendants(
    now: impl Iterator<Item = (Span, usize)>,
    next: Vec<Span>,
    range: u64,
    groups: &mut Groups,
) -> Labelled {
    let parents = now.map(|(span, label)| (span, Some(label)));
    let mut both: Vec<_> = parents.chain(next.into_iter().map(|span| (span, None))).collect();
    both.sort_unstable();
    let all: Vec<Span> = both.iter().map(|&(span, _)| span).collect();
    let mut children = Vec::new();
    for family in within_reach(&all, range).gather(both) {
        let mut labels = family.iter().filter_map(|&(_, label)| label);
        let Some(label) = labels.next() else { continue };
        labels.for_each(|other| groups.join(label, other));
        children
            .extend(family.iter().filter(|(_, own)| own.is_none()).map(|&(span, _)| (span, label)));
    }
    children
}

fn by_group(spans: &[(Span, usize)], groups: &mut Groups) -> HashMap<usize, Vec<Span>> {
    let mut members = HashMap::<usize, Vec<Span>>::default();
    spans
        .iter()
        .for_each(|&(span, label)| members.entry(groups.leader(label)).or_default().push(span));
    members
}

fn are_within(a: &[Span], b: &[Span], reach: u64) -> bool {
    let around = |spans: &[Span]| Rect::around(spans.iter().map(|span| Some(span.bounds())));
    let meets = |area: Rect, other: Rect| area.widened(reach).intersection(other).is_some();
    around(a).zip(around(b)).is_some_and(|(a, b)| meets(a, b))
        && a.iter().any(|ours| b.iter().any(|theirs| meets(ours.bounds(), theirs.bounds())))
}
