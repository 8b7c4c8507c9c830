//! Finding which of many courses come near each other, without trying every pair.
//!
//! Courses that move alike form a *class*, and two classes are compared at a time. Seen from one,
//! the other moves along a straight line. So each course has a fixed place *across* that line, and
//! can meet only those with much the same place that lie ahead *along* it:
//!
//! ```text
//!            along -->
//!   across   a  a  a  a -->        b   b   b      the a's meet these b's,
//!     |                         b      b          but not these,
//!     v         b     a -->                       and this one has passed already
//! ```
//!
//! Courses with the same place across share a *lane*. Lanes are sorted across, and the courses of a
//! lane along, so that finding a course's partners takes a binary search. Two classes of one
//! velocity are treated the same, with x and y for the two directions.

use std::ops::{ControlFlow, RangeInclusive};

use super::course::{Content, Course};
use super::octagon::{Octagon, float};
use crate::analysis::run::Runner;
use crate::analysis::run::arithmetic::lcm;
use crate::error::Result;

/// The work of sorting a course into its lane, of a search in a lane, and of solving for a meeting.
const WORK_A_COURSE: u64 = 100;
const WORK_A_SEARCH: u64 = 20;
const WORK_A_PAIR: u64 = 120;
/// Two lanes that both have more courses than this are too full to list all their pairs.
const FULL_LANE: usize = 16;
/// Among courses that keep their distance, places across are rounded to this, for fewer lanes.
const LANE_WIDTH: f64 = 32.0;

/// Two courses that may affect each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encounter {
    /// Their places in the list, the lesser first.
    pub pair: [usize; 2],
    /// Neither is affected before this.
    pub first: u64,
    /// After this, they do nothing that they have not done before.
    pub last: u64,
    /// Their common period if they stay near each other, and otherwise 1.
    pub common_period: u64,
}

/// The encounters of [`each_encounter`] as a list.
pub(crate) fn encounters(
    runner: &Runner,
    courses: &[Course],
    is_wanted: impl Fn(usize, usize) -> bool,
) -> Result<Vec<Encounter>> {
    let mut all = Vec::new();
    _ = each_encounter(runner, courses, is_wanted, |encounter| {
        all.push(encounter);
        ControlFlow::Continue(())
    })?;
    Ok(all)
}

/// The generations from `time` on in which courses of different velocities may affect each other,
/// and the one after, in which that shows. Each course is taken to have been there since then.
pub(crate) fn passing_times(
    runner: &Runner,
    time: u64,
    courses: impl IntoIterator<Item = Course>,
) -> Result<Vec<RangeInclusive<u64>>> {
    let courses: Vec<Course> = courses.into_iter().map(|course| course.since(time)).collect();
    let found = encounters(runner, &courses, |a, b| courses[a].velocity != courses[b].velocity)?;
    Ok(found.into_iter().map(|it| it.first..=it.last.saturating_add(1)).collect())
}

/// Shows `visit` the encounters of the pairs that are wanted, until it breaks.
///
/// Two streams of n ships that fly at each other have n² encounters. So where two full lanes of plain
/// cycles meet, each course gets only its first and its last, and the last one's times cover all between.
/// A pair may then come twice. That still connects the same courses, and gives the same first and last times.
pub(crate) fn each_encounter(
    runner: &Runner,
    courses: &[Course],
    is_wanted: impl Fn(usize, usize) -> bool,
    mut visit: impl FnMut(Encounter) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let earliest = courses.iter().map(|course| course.born).min().unwrap_or(0);
    let class_of = |&index: &usize| {
        let Course { velocity, born, copies, content, .. } = courses[index];
        let is_plain = born == earliest && copies.is_none() && matches!(content, Content::Cycle(_));
        (velocity, copies, is_plain)
    };
    let mut order: Vec<usize> = (0..courses.len()).collect();
    order.sort_by_key(class_of);
    let class = |members| Class::new(courses, members, class_of(&members[0]).2);
    let classes: Vec<Class> =
        order.chunk_by(|a, b| class_of(a) == class_of(b)).map(class).collect();
    let mut sweep =
        Sweep { runner, courses, is_wanted: &is_wanted, visit: &mut visit, is_over: false };
    for (index, ours) in classes.iter().enumerate() {
        for theirs in &classes[index..] {
            sweep.compare_classes(ours, theirs)?;
            if sweep.is_over {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Courses with one velocity, and with copies that are spaced alike.
struct Class<'a> {
    members: &'a [usize],
    /// The course of an octagon around them all.
    whole: Course,
    /// Whether all are cycles without copies, born at one time.
    is_plain: bool,
}

impl<'a> Class<'a> {
    fn new(courses: &[Course], members: &'a [usize], is_plain: bool) -> Class<'a> {
        let all = || members.iter().map(|&index| &courses[index]);
        let born = all().map(|course| course.born).min().unwrap_or(0);
        let octagon = all().map(|it| it.since(born).octagon).fold(Octagon::EMPTY, Octagon::union);
        Class { members, whole: Course { octagon, born, ..courses[members[0]] }, is_plain }
    }
}

/// A stretch of a line, with both its ends.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Stretch(f64, f64);

impl Stretch {
    fn overlaps(self, other: Stretch) -> bool {
        self.0 <= other.1 && other.0 <= self.1
    }
}

/// Where a course is, as seen in the comparison of two classes. It is rounded outward.
#[derive(Clone, Copy)]
struct Place {
    across: Stretch,
    along: Stretch,
    /// The greatest `along.1` in its lane, up to and including itself.
    furthest: f64,
    course: usize,
}

/// The directions in which two classes are compared.
struct View {
    /// How the first class moves as seen from the second, unless they keep their distance.
    motion: Option<(f64, f64)>,
    /// The time at which places are taken: no pair meets before it.
    time: u64,
    range: f64,
}

impl View {
    fn new(ours: &Course, theirs: &Course, range: u64) -> View {
        let scaled = |a: &Course, b: &Course| {
            let ((dx, dy), factor) = (a.velocity.shift, b.velocity.period as f64);
            (dx as f64 * factor, dy as f64 * factor)
        };
        let (a, b) = (scaled(ours, theirs), scaled(theirs, ours));
        let motion = (ours.velocity != theirs.velocity).then_some((a.0 - b.0, a.1 - b.1));
        View { motion, time: ours.born.max(theirs.born), range: range as f64 }
    }

    /// `is_moving` says that the course is of the first class, so its stretch along has no end.
    fn place(&self, course: &Course, index: usize, is_moving: bool) -> Place {
        let (x, y) = self.motion.unwrap_or((0.0, 1.0));
        let (mut across, mut along) = (self.shadow(course, (y, -x)), self.shadow(course, (x, y)));
        if self.motion.is_none() {
            let lane = |place: f64| (place / LANE_WIDTH).floor();
            across = Stretch(lane(across.0), lane(across.1));
        } else if is_moving {
            along.1 = f64::INFINITY;
        }
        Place { across, along, furthest: along.1, course: index }
    }

    /// What a course and its copies cover in one direction, with the cells that they can affect.
    fn shadow(&self, course: &Course, way: (f64, f64)) -> Stretch {
        let dot = |(dx, dy): (i64, i64)| dx as f64 * way.0 + dy as f64 * way.1;
        let (pace, period) = (dot(course.velocity.shift), course.velocity.period as f64);
        let travelled = pace * float(i128::from(self.time) - i128::from(course.born)) / period;
        let (low, high) = course.octagon.shadow(way);
        let margin = (self.range + 0.125) * (way.0.abs() + way.1.abs());
        // A whole number, so that rounding does not put the courses of one lane into several.
        let error = |end: f64| ((end.abs() + travelled.abs()) * 1e-11).floor();
        let spacing =
            course.copies.map_or(0.0, |it| dot(it.shift) * period - pace * it.period as f64);
        Stretch(
            if spacing < 0.0 { f64::NEG_INFINITY } else { low + travelled - margin - error(low) },
            if spacing > 0.0 { f64::INFINITY } else { high + travelled + margin + error(high) },
        )
    }
}

/// Sorts places into their lanes, in order across, each in order along.
fn lanes(places: &mut [Place]) -> Vec<&[Place]> {
    places.sort_unstable_by(|a, b| {
        (a.across.0.total_cmp(&b.across.0))
            .then_with(|| a.across.1.total_cmp(&b.across.1))
            .then_with(|| a.along.0.total_cmp(&b.along.0))
            .then_with(|| a.course.cmp(&b.course))
    });
    let mut lanes = Vec::new();
    for lane in places.chunk_by_mut(|a, b| a.across == b.across) {
        for index in 1..lane.len() {
            lane[index].furthest = lane[index].furthest.max(lane[index - 1].furthest);
        }
        lanes.push(&*lane);
    }
    lanes
}

/// The part of a lane outside which nothing overlaps a stretch along it.
fn near(lane: &[Place], along: Stretch) -> &[Place] {
    let lane = &lane[lane.partition_point(|it| it.furthest < along.0)..];
    &lane[..lane.partition_point(|it| it.along.0 <= along.1)]
}

struct Sweep<'a> {
    runner: &'a Runner<'a>,
    courses: &'a [Course],
    is_wanted: &'a dyn Fn(usize, usize) -> bool,
    visit: &'a mut dyn FnMut(Encounter) -> ControlFlow<()>,
    is_over: bool,
}

impl Sweep<'_> {
    fn compare_classes(&mut self, ours: &Class, theirs: &Class) -> Result<()> {
        let view = View::new(&ours.whole, &theirs.whole, self.runner.range);
        if std::ptr::eq(ours, theirs) {
            return self.compare_within(&mut self.places(&view, (ours, true), ours)?);
        }
        // The smaller class comes first. Mostly none of it is near the other, and that is the end.
        let mut sides = [(ours, true), (theirs, false)];
        sides.sort_by_key(|(class, _)| class.members.len());
        let mut few = self.places(&view, sides[0], sides[1].0)?;
        if few.is_empty() {
            return Ok(());
        }
        let mut many = self.places(&view, sides[1], sides[0].0)?;
        let may_skip = view.motion.is_some() && ours.is_plain && theirs.is_plain;
        let (mut left, mut right) = (&lanes(&mut few)[..], &lanes(&mut many)[..]);
        // The lane that starts first is compared with all on the other side that start within it.
        while let ([a, ..], [b, ..], false) = (left, right, self.is_over) {
            if b[0].across.0 < a[0].across.0 {
                (left, right) = (right, left);
            }
            let lane = left[0];
            for other in right.iter().take_while(|it| it[0].across.0 <= lane[0].across.1) {
                self.compare_lanes(lane, other, may_skip)?;
            }
            left = &left[1..];
        }
        Ok(())
    }

    /// The places of those in a class that come near the other class as a whole.
    fn places(
        &self,
        view: &View,
        (class, is_moving): (&Class, bool),
        other: &Class,
    ) -> Result<Vec<Place>> {
        self.runner.context.spend(class.members.len() as u64 * WORK_A_COURSE)?;
        let whole = view.place(&other.whole, 0, !is_moving);
        let places = class.members.iter().map(|&it| view.place(&self.courses[it], it, is_moving));
        Ok(places
            .filter(|it| it.across.overlaps(whole.across) && it.along.overlaps(whole.along))
            .collect())
    }

    fn compare_within(&mut self, places: &mut [Place]) -> Result<()> {
        let lanes = lanes(places);
        for (index, lane) in lanes.iter().enumerate() {
            for (position, place) in lane.iter().enumerate() {
                let later = &lane[position + 1..];
                self.compare_with_all(
                    place,
                    later.iter().take_while(|it| it.along.0 <= place.along.1),
                )?;
            }
            for other in
                lanes[index + 1..].iter().take_while(|it| it[0].across.0 <= lane[0].across.1)
            {
                self.compare_lanes(lane, other, false)?;
            }
        }
        Ok(())
    }

    /// With `may_skip`, two full lanes give only the first and last encounter of each course.
    fn compare_lanes(&mut self, a: &[Place], b: &[Place], may_skip: bool) -> Result<()> {
        let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        self.runner.context.spend(WORK_A_SEARCH * few.len() as u64)?;
        if !may_skip || few.len() <= FULL_LANE {
            for place in few {
                self.compare_with_all(place, near(many, place.along).iter())?;
            }
            return Ok(());
        }
        for (lane, other) in [(a, b), (b, a)] {
            for place in lane {
                let mut others = near(other, place.along).iter();
                let Some(one) = self.next_encounter(place, &mut others)? else { continue };
                let opposite = self.next_encounter(place, &mut others.rev())?.unwrap_or(one);
                let (early, late) =
                    if one.last <= opposite.last { (one, opposite) } else { (opposite, one) };
                self.report(early);
                self.report(Encounter { first: early.first.min(late.first), ..late });
            }
        }
        Ok(())
    }

    fn compare_with_all<'a>(
        &mut self,
        place: &Place,
        mut others: impl Iterator<Item = &'a Place>,
    ) -> Result<()> {
        while let Some(encounter) = self.next_encounter(place, &mut others)? {
            self.report(encounter);
        }
        Ok(())
    }

    fn next_encounter<'a>(
        &self,
        place: &Place,
        others: &mut impl Iterator<Item = &'a Place>,
    ) -> Result<Option<Encounter>> {
        for other in others.take_while(|_| !self.is_over) {
            let pair = [place.course.min(other.course), place.course.max(other.course)];
            let is_tried = place.along.overlaps(other.along) && (self.is_wanted)(pair[0], pair[1]);
            self.runner.context.spend(if is_tried { WORK_A_PAIR } else { WORK_A_SEARCH })?;
            let [a, b] = pair.map(|index| &self.courses[index]);
            if is_tried && let Some((first, last)) = a.meeting(b, self.runner.range) {
                let common_period = match (a.content, b.content) {
                    (Content::Cycle(ours), Content::Cycle(theirs)) if a.velocity == b.velocity => {
                        lcm(ours, theirs)
                    }
                    _ => 1,
                };
                return Ok(Some(Encounter { pair, first, last, common_period }));
            }
        }
        Ok(None)
    }

    fn report(&mut self, encounter: Encounter) {
        self.is_over = self.is_over || (self.visit)(encounter).is_break();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::analysis::run::Context;
    use crate::analysis::scene::Stream;
    use crate::analysis::scene::course::tests::dot;
    use crate::pattern::components::Groups;

    /// The encounters, and the work that it took to find them.
    fn found(courses: &[Course]) -> (Vec<Encounter>, u64) {
        let options = Default::default();
        let context = Context::new(&options);
        let (runner, _) = Runner::new(&Default::default(), &context).unwrap();
        (encounters(&runner, courses, |_, _| true).unwrap(), context.work())
    }

    fn course() -> impl Strategy<Value = Course> {
        let shifts = vec![(0, 0), (0, 0), (1, 1), (-1, -1), (1, -1), (2, 0), (0, -2), (2, 1)];
        let parts = ((-60..60_i64, -60..60_i64), prop::sample::select(shifts), 0..4_u64, 0..12_u8);
        parts.prop_map(|(place, shift, size, sort)| {
            let plain = dot(place, shift);
            let plain = Course { octagon: plain.octagon.widened(size), ..plain };
            match sort {
                0 => Course { copies: Some(Stream { period: 30, shift: (0, 0) }), ..plain },
                1 => {
                    Course { copies: Some(Stream { period: 20, shift: (10, 0) }), born: 9, ..plain }
                }
                2 => Course::active_until(plain.octagon, 40 * size),
                3 => Course { born: 50, ..plain },
                _ => plain,
            }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_sweep_finds_what_trying_every_pair_does(courses in prop::collection::vec(course(), 0..80)) {
            // Of two streams, a meeting is only a guess, which the sweep may know better than.
            let is_sure = |&[a, b]: &[usize; 2]| courses[a].copies.and(courses[b].copies).is_none();
            let meets = |&[a, b]: &[usize; 2]| courses[a].meeting(&courses[b], 1).is_some();
            let all = (0..courses.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
            let swept = found(&courses).0.into_iter().map(|it| it.pair).filter(is_sure);
            prop_assert_eq!(swept.collect::<BTreeSet<_>>(), all.filter(is_sure).filter(meets).collect());
        }
    }

    #[test]
    fn the_work_for_two_streams_is_linear_whether_or_not_they_meet() {
        const SHIPS: i64 = 5000;
        let stream = |from: i64, lane: i64, way: i64| {
            (from..from + SHIPS).map(move |at| dot((12 * at + lane, 12 * at), (way, way)))
        };
        for (lane, way, do_meet) in [(0, 1, true), (5, 1, false), (0, -1, false)] {
            let courses: Vec<Course> = stream(0, 0, way).chain(stream(SHIPS, lane, -way)).collect();
            let (found, work) = found(&courses);
            assert!(work < 1000 * courses.len() as u64, "{work}");
            let mut groups = Groups::new(courses.len());
            for encounter in &found {
                groups.join(encounter.pair[0], encounter.pair[1]);
            }
            assert_eq!(groups.count, if do_meet { 1 } else { courses.len() });
            let outermost = courses[0].meeting(&courses[courses.len() - 1], 1);
            assert_eq!(found.iter().map(|it| it.last).max(), outermost.map(|it| it.1));
        }
    }
}
