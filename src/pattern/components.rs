//! Cutting cells into pieces by how close they lie.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::cells::CellSet;
use super::storage::rows::RowsBuilder;
use super::strip::ones;
use crate::error::Result;
use crate::geometry::{Rect, Shift};

impl CellSet {
    /// The groups of cells that lie close together, in the reading order of their first cells.
    ///
    /// Two cells are in one group if at most `gap` dead cells lie between them along both axes.
    /// With a gap of 0, the groups are the cells that touch at a side or a corner.
    ///
    /// ```
    /// let blocks: lifekit::Pattern = "2o3b2o$2o3b2o!".parse()?;
    /// assert_eq!(blocks.cells.components(2)?.len(), 2);
    /// assert_eq!(blocks.cells.components(3)?, [blocks.cells]);
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    pub fn components(&self, gap: u64) -> Result<Vec<CellSet>> {
        let spans = spans(self)?;
        within_reach(&spans, gap.saturating_add(1))
            .gather(spans)
            .into_iter()
            .map(cells_of)
            .collect()
    }
}

/// An unbroken run of cells of one state in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub y: i64,
    pub left: i64,
    pub right: i64,
    pub state: u8,
}

impl Span {
    pub(crate) fn relative_to(self, (x, y): Shift) -> Span {
        let (left, right) = (self.left.wrapping_sub(x), self.right.wrapping_sub(x));
        Span { y: self.y.wrapping_sub(y), left, right, ..self }
    }

    pub(crate) fn bounds(self) -> Rect {
        Rect::spanning((self.left, self.y), (self.right, self.y))
    }
}

/// The cells as spans, in row order.
pub(crate) fn spans(cells: &CellSet) -> Result<Vec<Span>> {
    let strips = cells.rows()?.strips();
    let mut spans = Vec::with_capacity(2 * strips.len());
    for strip in strips {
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

pub(crate) fn cells_of(spans: impl IntoIterator<Item = Span>) -> Result<CellSet> {
    let mut rows = RowsBuilder::unlimited();
    for Span { y, left, right, state } in spans {
        rows.push_run(left, y, right.abs_diff(left) + 1, state)?;
    }
    Ok(rows.finish()?.into())
}

/// Calls `visit(i, j)` whenever `a[i]` would overlap `b[j]` if moved down by `dy` and right by some
/// amount in `dx`. Both lists must be in row order.
pub(crate) fn near_pairs(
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

/// Groups spans so that cells at most `reach` apart along both axes are together.
pub(crate) fn within_reach(spans: &[Span], reach: u64) -> Groups {
    /// Up to here, a pass for each row within reach is faster than keeping a map of the columns.
    const SHORT: u64 = 32;
    let mut groups = Groups::new(spans.len());
    if reach > SHORT {
        join_by_shadows(spans, reach, &mut groups);
        return groups;
    }
    let reach = reach as i64;
    for dy in 0..=reach {
        near_pairs((spans, spans), -reach..=reach, dy, |a, b| groups.join(a, b));
    }
    groups
}

/// Joins the spans within reach of each other, in a time that does not depend on the reach.
///
/// A span's shadow is its own columns and `reach` more to the right. Only the latest shadow on each
/// column is kept. That is enough: a span within reach of an earlier one is also within reach of
/// the span whose shadow replaced it, and those two have already been joined.
fn join_by_shadows(spans: &[Span], reach: u64, groups: &mut Groups) {
    // Maps each shadow's last column to its first column and the index of its span.
    let mut shadows: BTreeMap<i64, (i64, usize)> = BTreeMap::new();
    for (index, span) in spans.iter().enumerate() {
        let (left, right) = (span.left, span.right.saturating_add_unsigned(reach));
        while let Some((&last, &(first, earlier))) = shadows.range(left..).next()
            && first <= right
        {
            if spans[earlier].y.abs_diff(span.y) <= reach {
                groups.join(earlier, index);
            }
            shadows.remove(&last);
            shadows.extend((first < left).then(|| (left - 1, (first, earlier))));
            shadows.extend((last > right).then(|| (last, (right + 1, earlier))));
        }
        shadows.insert(right, (left, index));
    }
}

/// A partition of the numbers below some count, as a disjoint-set forest.
pub(crate) struct Groups {
    parents: Vec<usize>,
    pub count: usize,
}

impl Groups {
    pub(crate) fn new(count: usize) -> Groups {
        Groups { parents: (0..count).collect(), count }
    }

    /// The least member of this one's group.
    pub(crate) fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
    }

    /// Splits `items`, one for each member, into their groups. Groups are in order of their first
    /// members, and items keep their order within a group.
    pub(crate) fn gather<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        // For each leader, first the size of its group and then its place in the list.
        let (mut groups, mut places) =
            (Vec::with_capacity(self.count), vec![0; self.parents.len()]);
        (0..places.len()).for_each(|member| places[self.leader(member)] += 1);
        for (member, item) in items.into_iter().enumerate() {
            let leader = self.leader(member);
            if leader == member {
                let size = std::mem::replace(&mut places[leader], groups.len());
                groups.push(Vec::with_capacity(size));
            }
            groups[places[leader]].push(item);
        }
        groups
    }
}
