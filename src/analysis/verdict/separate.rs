//! Cutting a pattern into the parts that never affect each other.
//!
//! It starts from the groups of cells that touch, and only ever joins them. Each group is run alone
//! to find its courses. Groups whose courses come near each other are run together, generation by
//! generation, past their last encounter. Any that then affect each other are joined, and get new
//! courses. Groups that cannot be followed so far are joined too.

use foldhash::HashSet;

use super::future;
use crate::analysis::run::Frame;
use crate::analysis::run::arithmetic::lcm;
use crate::analysis::scene::{
    Course, ENDLESS, Encounter, Labelled, Lineage, Octagon, Piece, Shapes, encounters,
};
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::components::{Groups, Span, cells_of, spans, within_reach};

/// The work that a caller allows for each cell, besides its usual budget.
pub(crate) const WORK_A_CELL: u64 = 100_000;
/// What a span takes while it is followed.
const BYTES_A_SPAN: u64 = 400;
/// How far all groups are followed before any is run alone.
const FIRST_LOOK: u64 = 16;
/// How far groups are followed at most. Each round may go further than the one before.
const FURTHEST: u64 = 1 << 14;
/// The work allowed for finding a group's courses, for each generation that a round may follow.
const SEARCH_WORK: u64 = 500_000;

/// The spans of the first generation, and their parts. It spends no more than `budget`, and if that
/// is too little, there is only one part. `grid` is the area that nothing may leave.
pub(crate) fn separate(
    shapes: &Shapes,
    start: &Frame,
    grid: Option<Rect>,
    budget: u64,
) -> Result<(Vec<Span>, Groups)> {
    let (context, spans) = (shapes.runner.context, spans(&start.cells)?);
    context.check_memory(spans.len() as u64 * BYTES_A_SPAN)?;
    let mut separation = Separation {
        shapes,
        groups: within_reach(&spans, shapes.runner.range),
        spans,
        grid: grid.map(Octagon::of_area),
        pieces: Vec::new(),
        followed: HashSet::default(),
    };
    let halfway = context.work().saturating_add(budget / 2);
    let is_proved = context.attempt(budget, || separation.run(halfway).map(Some))?;
    let Separation { spans, mut groups, .. } = separation;
    if is_proved != Some(true) {
        for span in 1..spans.len() {
            groups.join(0, span);
        }
    }
    Ok((spans, groups))
}

struct Separation<'a> {
    shapes: &'a Shapes<'a>,
    spans: Vec<Span>,
    groups: Groups,
    grid: Option<Octagon>,
    /// Each group as it was at the start of the round.
    pieces: Vec<Piece>,
    /// The sets of groups that have been followed far enough, each group as its first span and size.
    followed: HashSet<Vec<(usize, usize)>>,
}

impl Separation<'_> {
    /// Whether the groups, as they then are, never affect each other. Once the count of work has
    /// passed `halfway`, it follows them no further than it has.
    fn run(&mut self, halfway: u64) -> Result<bool> {
        let runner = &self.shapes.runner;
        self.follow((0..self.spans.len()).collect(), FIRST_LOOK)?;
        let mut horizon = 4 * FIRST_LOOK;
        while self.groups.count > 1 {
            let count = self.groups.count;
            let is_last = horizon >= FURTHEST || runner.context.work() > halfway;
            let members = self.groups.gather(0..self.spans.len());
            let is_done = match self.courses(&members, horizon)? {
                Some((_, courses))
                    if self.leaves_the_grid(&courses) && (is_last || horizon > 1024) =>
                {
                    return Ok(false);
                }
                Some((owners, courses)) if !self.leaves_the_grid(&courses) => {
                    let mut found = encounters(runner, &courses, |a, b| owners[a] != owners[b])?;
                    for encounter in &mut found {
                        encounter.pair = encounter.pair.map(|course| owners[course]);
                    }
                    self.settle(&members, &found, horizon, is_last)?
                }
                None if is_last => return Ok(false),
                _ => self.follow((0..self.spans.len()).collect(), horizon).map(|()| false)?,
            };
            if is_done && self.groups.count == count {
                self.rejoin_sparks(&members);
                break;
            } else if !is_last {
                horizon *= if self.groups.count == count { 4 } else { 2 };
            }
        }
        Ok(true)
    }

    /// A spark may die without touching the oscillator that it comes from, but is a part of it.
    fn rejoin_sparks(&mut self, members: &[Vec<usize>]) {
        for (members, piece) in members.iter().zip(&self.pieces) {
            let whole = piece.shape.future.get().map_or(&[][..], |future| &future.whole);
            for span in piece.in_place(whole).flat_map(|span| self.spans.binary_search(&span)) {
                self.groups.join(members[0], span);
            }
        }
    }

    fn leaves_the_grid(&self, courses: &[Course]) -> bool {
        let reach = |course: &Course| course.extent().widened(self.shapes.runner.range);
        self.grid.is_some_and(|grid| !courses.iter().all(|course| grid.encloses(&reach(course))))
    }

    /// The courses of all groups, and the number of the group that each belongs to. It is `None` if
    /// those of one cannot be found yet.
    fn courses(
        &mut self,
        members: &[Vec<usize>],
        horizon: u64,
    ) -> Result<Option<(Vec<usize>, Vec<Course>)>> {
        let shapes = self.shapes;
        shapes.runner.context.spend(100 * members.len() as u64 + 20 * self.spans.len() as u64)?;
        let piece = |group: &Vec<usize>| shapes.piece(group.iter().map(|&it| self.spans[it]), 0);
        self.pieces = members.iter().map(piece).collect();
        let mut all = (Vec::new(), Vec::new());
        for (owner, Piece { shape, origin }) in self.pieces.iter().enumerate() {
            let Some(future) = future::of(shapes, shape, horizon * SEARCH_WORK)? else {
                return Ok(None);
            };
            all.extend(future.courses.iter().map(|course| (owner, course.moved(*origin))));
        }
        Ok(Some(all))
    }

    /// Follows each set of groups that may meet. Gives whether that was far enough for all.
    fn settle(
        &mut self,
        members: &[Vec<usize>],
        encounters: &[Encounter],
        horizon: u64,
        is_last: bool,
    ) -> Result<bool> {
        // Three groups can do what no two of them do, so each needs the period of all its neighbours.
        let mut periods = vec![1; members.len()];
        for Encounter { pair, common_period, .. } in encounters {
            for &owner in pair {
                periods[owner] = lcm(periods[owner], *common_period);
            }
        }
        let end = |&Encounter { pair: [a, b], last: time, common_period, .. }: &Encounter| {
            match common_period {
                1 => time.saturating_add(1),
                _ => time.saturating_add(periods[a].min(periods[b])),
            }
        };
        let mut crowds = Groups::new(members.len());
        for encounter @ Encounter { pair: [a, b], .. } in encounters {
            match end(encounter) {
                end if end == ENDLESS && horizon > 1024 || is_last && end > horizon => {
                    self.groups.join(members[*a][0], members[*b][0]);
                }
                _ => crowds.join(*a, *b),
            }
        }
        let mut ends = vec![0; members.len()];
        for encounter in encounters {
            let [a, b] = encounter.pair.map(|owner| crowds.leader(owner));
            ends[a] = ends[a].max(if a == b { end(encounter) } else { 0 });
        }
        let mut is_done = true;
        for crowd in crowds.gather(0..members.len()).into_iter().filter(|crowd| crowd.len() > 1) {
            let key: Vec<_> =
                crowd.iter().map(|&owner| (members[owner][0], members[owner].len())).collect();
            if !self.followed.contains(&key) {
                let end = ends[crowd[0]];
                self.follow(
                    crowd.iter().flat_map(|&owner| &members[owner]).copied().collect(),
                    end.min(horizon),
                )?;
                self.followed.extend((end <= horizon).then_some(key));
                is_done &= end <= horizon;
            }
        }
        Ok(is_done)
    }

    /// Runs some spans together until a time, and joins the groups that affect each other.
    fn follow(&mut self, mut members: Vec<usize>, end: u64) -> Result<()> {
        members.sort_unstable();
        let mut now: Labelled = members.iter().map(|&span| (self.spans[span], span)).collect();
        let start = Frame { cells: cells_of(now.iter().map(|&(span, _)| span))?, time: 0 };
        let mut run = self.shapes.runner.run(&start)?;
        for time in 0..end {
            let first = now.first().map(|&(_, label)| self.groups.leader(label));
            if now.iter().all(|&(_, label)| Some(self.groups.leader(label)) == first) {
                break;
            }
            now = Lineage::new(self.shapes).follow(
                &now,
                &run.frame_at(time + 1)?.cells,
                time,
                &mut self.groups,
            )?;
        }
        Ok(())
    }
}
