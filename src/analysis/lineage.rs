//! Following groups of cells through the generations, and joining those that affect each other.
//!
//! Cells belong together if they are within the rule's range of each other, in one generation or
//! from one to the next. A group that comes within twice the range of others is stepped alone. If
//! it then differs, it needs them, and joins them. A dying cell is within range of nothing: it
//! belongs with the live cell that it was.

use foldhash::HashMap;

use super::runner::{Frame, Runner};
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::CellSet;
use crate::pattern::components::{Groups, Span, cells_of, spans, within_reach};

/// Spans in row order, each with a member of its group.
pub(super) type Labelled = Vec<(Span, usize)>;

/// Steps groups alone, and remembers what each shape becomes at each parity.
pub(super) struct Lineage<'a> {
    runner: &'a Runner<'a>,
    known: HashMap<(Vec<Span>, u64), Vec<Span>>,
}

/// The most shapes that it remembers.
const MOST_SHAPES: usize = 1 << 14;

impl<'a> Lineage<'a> {
    pub(super) fn new(runner: &'a Runner<'a>) -> Lineage<'a> {
        Lineage { runner, known: HashMap::default() }
    }

    /// Labels `next`, which is what the spans `now` become after `time`.
    pub(super) fn follow(
        &mut self,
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
    pub(super) fn trace(
        &self,
        now: &Labelled,
        next: &CellSet,
        groups: &mut Groups,
    ) -> Result<Labelled> {
        self.runner.spend_on(next, 200)?;
        let is_dying = |span: &Span| self.runner.rule.is_dying(span.state);
        let (dying, live): (Vec<Span>, Vec<Span>) = spans(next)?.into_iter().partition(is_dying);
        let parents = now.iter().copied().filter(|(span, _)| !is_dying(span));
        let mut children = descendants(parents, live, self.runner.range, groups);
        children.extend(dying.into_iter().filter_map(|span| {
            let earlier = now.partition_point(|(it, _)| (it.y, it.right) < (span.y, span.left));
            Some((span, now.get(earlier)?.1))
        }));
        children.sort_unstable();
        Ok(children)
    }

    fn join_the_needy(
        &mut self,
        now: &Labelled,
        next: &Labelled,
        time: u64,
        groups: &mut Groups,
    ) -> Result<()> {
        let reach = 2 * self.runner.range;
        let (members, children) = (by_group(now, groups), by_group(next, groups));
        let all: Vec<Span> = now.iter().map(|&(span, _)| span).collect();
        let labels: Vec<usize> = now.iter().map(|&(_, label)| groups.leader(label)).collect();
        for mut crowd in within_reach(&all, reach).gather(labels) {
            crowd.sort_unstable();
            crowd.dedup();
            for label in crowd.iter().filter(|_| crowd.len() > 1) {
                let own = &members[label];
                if !self.gives(own, children.get(label).map_or(&[], Vec::as_slice), time)? {
                    let near = crowd.iter().filter(|other| are_within(own, &members[other], reach));
                    near.for_each(|&other| groups.join(*label, other));
                }
            }
        }
        Ok(())
    }

    /// Whether the group alone becomes just these children.
    fn gives(&mut self, group: &[Span], children: &[Span], time: u64) -> Result<bool> {
        let (origin, shape) = self.runner.shape_of(group);
        let key = (shape, self.runner.parity(time));
        if !self.known.contains_key(&key) {
            if self.known.len() == MOST_SHAPES {
                self.known.clear();
            }
            let alone = Frame { cells: cells_of(key.0.iter().copied())?, time };
            self.known.insert(key.clone(), spans(&self.runner.evolve(&alone, time + 1)?.cells)?);
        }
        Ok(self.known[&key]
            .iter()
            .copied()
            .eq(children.iter().map(|span| span.relative_to(origin))))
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
