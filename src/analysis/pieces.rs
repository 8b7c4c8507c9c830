//! Cutting cells into pieces by how close they lie.

use std::ops::RangeInclusive;

use super::shape::Shift;
use crate::error::Result;
use crate::pattern::rows::{RowsBuilder, ones};
use crate::pattern::{CellSet, Rect};

/// Cells of one state side by side, as many as there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Span {
    pub y: i64,
    pub left: i64,
    pub right: i64,
    pub state: u8,
}

impl Span {
    pub(super) fn relative_to(self, (x, y): Shift) -> Span {
        let (left, right) = (self.left.wrapping_sub(x), self.right.wrapping_sub(x));
        Span { y: self.y.wrapping_sub(y), left, right, ..self }
    }

    pub(super) fn bounds(self) -> Rect {
        Rect::spanning((self.left, self.y), (self.right, self.y))
    }
}

/// The cells as spans, in row order.
pub(super) fn spans(cells: &CellSet) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    for strip in cells.rows()?.strips() {
        let (x, y, bits, state) = (strip.x, strip.y, strip.bits, strip.state);
        let ends = ones(bits & !(bits << 1)).zip(ones(bits & !(bits >> 1)));
        spans.extend(ends.map(|(first, last)| Span {
            y,
            left: x + i64::from(first),
            right: x + i64::from(last),
            state,
        }));
    }
    if cells.max_state() > 1 {
        spans.sort_unstable();
    }
    spans.dedup_by(|next, kept| {
        let continues = (next.y, next.left, next.state) == (kept.y, kept.right + 1, kept.state);
        if continues {
            kept.right = next.right;
        }
        continues
    });
    Ok(spans)
}

pub(super) fn cells_of(spans: impl IntoIterator<Item = Span>) -> Result<CellSet> {
    let mut rows = RowsBuilder::unlimited();
    for Span { y, left, right, state } in spans {
        rows.push_run(left, y, right.abs_diff(left) + 1, state)?;
    }
    Ok(rows.finish()?.into())
}

/// Where the first cell of a piece lies, and the piece as seen from there.
pub(super) fn shape_of(piece: &[Span]) -> (Shift, Vec<Span>) {
    let origin = piece.first().map_or((0, 0), |first| (first.left, first.y));
    (origin, piece.iter().map(|span| span.relative_to(origin)).collect())
}

/// Visits each pair of a span in `a` and one in `b` that has a cell `dy` rows below one of the
/// first, and a number of columns within `dx` to its right.
pub(super) fn near_pairs(
    (a, b): (&[Span], &[Span]),
    dx: RangeInclusive<i64>,
    dy: i64,
    mut visit: impl FnMut(usize, usize),
) {
    let mut first = 0;
    for (index, span) in a.iter().enumerate() {
        let (y, left, right) = (span.y + dy, span.left + dx.start(), span.right + dx.end());
        while b.get(first).is_some_and(|other| (other.y, other.right) < (y, left)) {
            first += 1;
        }
        let mut next = first;
        while b.get(next).is_some_and(|other| other.y == y && other.left <= right) {
            visit(index, next);
            next += 1;
        }
    }
}

/// Groups spans so that cells at most `reach` apart in both directions are together.
pub(super) fn within_reach(spans: &[Span], reach: i64) -> Groups {
    let mut groups = Groups::new(spans.len());
    for dy in 0..=reach {
        near_pairs((spans, spans), -reach..=reach, dy, |a, b| groups.join(a, b));
    }
    groups
}

/// A partition of the numbers below some count, as a disjoint-set forest.
pub(super) struct Groups {
    parents: Vec<usize>,
    pub count: usize,
}

impl Groups {
    pub(super) fn new(count: usize) -> Groups {
        Groups { parents: (0..count).collect(), count }
    }

    /// The least member of this one's group.
    pub(super) fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
    }

    /// Sorts one item for each member into its group. Both keep their order.
    pub(super) fn gather<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let (mut groups, mut places) = (Vec::<Vec<T>>::new(), vec![0; self.parents.len()]);
        for (member, item) in items.into_iter().enumerate() {
            let leader = self.leader(member);
            if leader == member {
                places[leader] = groups.len();
                groups.push(Vec::new());
            }
            groups[places[leader]].push(item);
        }
        groups
    }
}
