//! Cutting a cycle into objects, under a rule with a table of nine cells.
//!
//! Cells belong together if they are neighbours, or if one is a parent of the other. Groups that
//! only border the same dead cell stay apart, unless one of them alone would cause a birth there.
//!
//! A dying cell under Generations is nobody's neighbour or parent. It belongs with the live cell that
//! it was, and with any group whose birth in its place it prevents.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::analysis::cycle::Phases;
use crate::error::Result;
use crate::pattern::components::{Groups, Span, near_pairs, spans};
use crate::rule::table::{CENTRE, Table, bit_at};
use crate::rule::{Bits, Rule};

/// A group, and a mask of the cells that it contributes to some 3 x 3 neighbourhood. The centre
/// is in the mask if the group has a dying cell there.
type Share = (usize, u16);

/// A dead cell that borders three or more groups: the generation's parity, and each group's share.
type Contact = (u64, Vec<Share>);

/// One phase. Each span is labelled with its group, as the index of a span in the first phase.
struct GroupedPhase<'a> {
    rule: &'a Rule,
    spans: Vec<Span>,
    labels: Vec<usize>,
}

impl GroupedPhase<'_> {
    fn is_dying(&self, span: usize) -> bool {
        self.rule.is_dying(self.spans[span].state)
    }

    /// Fills `shares` with the live neighbours of `(x, y)` by label. Returns false, leaving it
    /// incomplete, if that cell is neither dead nor dying.
    fn neighbours(
        &self,
        x: i64,
        y: i64,
        neighbourhood: Neighbourhood,
        shares: &mut Vec<Share>,
    ) -> bool {
        shares.clear();
        for dy in [0, -1, 1] {
            let (row, columns) = (y + dy, neighbourhood.columns(dy));
            let (left, right) = (x + columns.start(), x + columns.end());
            let first = self.spans.partition_point(|span| (span.y, span.right) < (row, left));
            let near =
                self.spans[first..].iter().take_while(|span| span.y == row && span.left <= right);
            for (span, &label) in near.zip(&self.labels[first..]) {
                let seen = span.left.max(left)..=span.right.min(right);
                let cells = seen.fold(0, |cells, column| cells | bit_at(column - x, dy));
                if cells & CENTRE == 0 {
                    shares.extend((span.state == 1).then_some((label, cells)));
                } else if self.rule.is_dying(span.state) {
                    shares.push((label, CENTRE));
                } else {
                    return false;
                }
            }
        }
        true
    }

    fn join_neighbours(&mut self, neighbourhood: Neighbourhood, groups: &mut Groups) {
        for dy in 0..=1 {
            let join = |a: usize, b: usize| {
                if !self.is_dying(a) && !self.is_dying(b) {
                    groups.join(self.labels[a], self.labels[b]);
                }
            };
            near_pairs((&self.spans, &self.spans), neighbourhood.columns(dy), dy, join);
        }
        self.labels.iter_mut().for_each(|label| *label = groups.leader(*label));
    }

    /// The places that are next to cells of two groups. Groups that touch are joined instead.
    fn places_between_groups(
        &self,
        neighbourhood: Neighbourhood,
        groups: &mut Groups,
    ) -> Vec<(i64, i64)> {
        let mut places = Vec::new();
        let mut visit = |a: usize, b: usize| {
            if self.labels[a] == self.labels[b] {
                return;
            }
            let are_alive = !self.is_dying(a) && !self.is_dying(b);
            let (labels, a, b) = ((self.labels[a], self.labels[b]), self.spans[a], self.spans[b]);
            let columns = (are_alive && b.y - a.y < 2).then(|| neighbourhood.columns(b.y - a.y));
            if columns
                .is_some_and(|dx| b.right >= a.left + dx.start() && b.left <= a.right + dx.end())
            {
                return groups.join(labels.0, labels.1);
            }
            for x in a.left.max(b.left) - 1..=a.right.min(b.right) + 1 {
                places.extend((b.y - 1..=a.y + 1).map(|y| (x, y)));
            }
        };
        for dy in 0..=2 {
            near_pairs((&self.spans, &self.spans), -2..=2, dy, &mut visit);
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Labels the next phase's spans after their parents, and joins groups that share a child.
    fn label_next_phase(
        &self,
        spans: Vec<Span>,
        neighbourhood: Neighbourhood,
        groups: &mut Groups,
    ) -> Self {
        let mut inherited = vec![None; spans.len()];
        for dy in -1..=1 {
            near_pairs((&spans, &self.spans), neighbourhood.columns(dy), dy, |child, parent| {
                let (new, old) = (spans[child], self.spans[parent]);
                let is_parent = match self.rule.is_dying(new.state) {
                    true => dy == 0 && (old.left..=old.right).contains(&new.left),
                    false => !self.is_dying(parent),
                };
                if !is_parent {
                    return;
                }
                let label = self.labels[parent];
                let earlier = inherited[child].replace(label).unwrap_or(label);
                if earlier != label {
                    groups.join(earlier, label);
                }
            });
        }
        let labels = inherited.into_iter().flatten().map(|label| groups.leader(label)).collect();
        GroupedPhase { rule: self.rule, spans, labels }
    }
}

/// A mask of the cells in a 3 x 3 square that affect the centre's next state.
#[derive(Clone, Copy)]
struct Neighbourhood(u16);

impl Neighbourhood {
    fn reaches(self, dx: i64, dy: i64) -> bool {
        self.0 & bit_at(dx, dy) != 0
    }

    fn columns(self, dy: i64) -> RangeInclusive<i64> {
        -i64::from(self.reaches(-1, dy))..=i64::from(self.reaches(1, dy))
    }
}

/// The first phase, cut into objects.
pub(super) fn objects(phases: &Phases, bits: &Bits) -> Result<Vec<Vec<Span>>> {
    let (runner, cycle) = (phases.runner, phases.cycle);
    let neighbourhood = Neighbourhood(bits.neighbours.mask() | CENTRE);
    let first = spans(&cycle.start.cells)?;
    let (mut groups, mut contacts) = (Groups::new(first.len()), BTreeSet::new());
    let mut now = GroupedPhase {
        rule: &runner.rule,
        spans: first.clone(),
        labels: (0..first.len()).collect(),
    };
    now.join_neighbours(neighbourhood, &mut groups);
    let mut shares = Vec::new();
    for (time, next) in (cycle.start.time..).zip(phases.from(1).take(cycle.period as usize)) {
        if groups.count == 1 {
            return Ok(vec![first]);
        }
        let next = next?;
        runner.context.spend_on(&next, 30)?;
        for (x, y) in now.places_between_groups(neighbourhood, &mut groups) {
            if !now.neighbours(x, y, neighbourhood, &mut shares) {
                continue;
            }
            add_up(&mut shares, &mut groups);
            let gives_birth =
                |cells| gives_birth(&bits.phases[runner.parity(time) as usize], cells);
            match shares[..] {
                [(a, ours), (b, theirs)] if gives_birth(ours) || gives_birth(theirs) => {
                    groups.join(a, b);
                }
                [_, _, _, ..] => drop(contacts.insert((runner.parity(time), shares.clone()))),
                _ => {}
            }
        }
        now = now.label_next_phase(spans(&next)?, neighbourhood, &mut groups);
    }
    // The last phase is the first again, span for span.
    now.labels.iter().enumerate().for_each(|(span, &label)| groups.join(span, label));
    join_inhibitors(&contacts, &bits.phases, &mut groups);
    Ok(groups.gather(first))
}

/// Whether a cell is born among these shares.
fn gives_birth(table: &Table, cells: u16) -> bool {
    cells & CENTRE == 0 && table.contains(cells)
}

/// Merges the shares that belong to the same group.
fn add_up(shares: &mut Vec<Share>, groups: &mut Groups) {
    shares.iter_mut().for_each(|share| share.0 = groups.leader(share.0));
    shares.sort_unstable();
    shares.dedup_by(|next, kept| {
        kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
}

/// Joins each group that would cause a birth on its own to a group that suppresses that birth.
fn join_inhibitors(contacts: &BTreeSet<Contact>, tables: &[Table; 2], groups: &mut Groups) {
    // Make the forced joins first. Choose among several partners only when no forced one is left.
    let mut may_choose = false;
    loop {
        let before = groups.count;
        for (parity, seen) in contacts {
            let gives_birth = |cells| gives_birth(&tables[*parity as usize], cells);
            let mut shares = seen.clone();
            add_up(&mut shares, groups);
            let Some(index) = shares.iter().position(|share| gives_birth(share.1)) else {
                continue;
            };
            let (group, cells) = shares.remove(index);
            let enough = shares.iter().find(|other| !gives_birth(cells | other.1));
            if let Some(partner) = enough.or(shares.first())
                && (may_choose || shares.len() == 1)
            {
                groups.join(group, partner.0);
            }
        }
        match (groups.count == before, may_choose) {
            (true, true) => return,
            (is_stuck, _) => may_choose = is_stuck,
        }
    }
}
