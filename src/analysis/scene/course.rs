//! Where a thing can ever be, and when two things can meet.
//!
//! A thing stays inside an octagon that moves at its mean velocity. Whether two octagons come close
//! is then a set of linear inequalities in time. If the second stands for a whole stream of copies,
//! the number of the copy is a second unknown.

use super::octagon::{AXES, Octagon, along, float, stride};
use crate::analysis::cycle::{Cycle, Velocity};
use crate::analysis::run::Runner;
use crate::error::Result;
use crate::geometry::Shift;
use crate::pattern::CellSet;

/// The time of something that never ends.
pub(crate) const ENDLESS: u64 = u64::MAX;

/// An octagon that appears at the time `born` and then moves at `velocity`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub octagon: Octagon,
    pub velocity: Velocity,
    pub born: u64,
    pub content: Content,
    pub copies: Option<Stream>,
}

/// What is known of the cells in a course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    /// They repeat for ever, with this period.
    Cycle(u64),
    /// They may do anything, and are gone after this time.
    ActiveUntil(u64),
}

/// Endless copies of a course, such as a gun's gliders. Each appears `period` generations after the
/// one before, offset by `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stream {
    pub period: u64,
    pub shift: Shift,
}

impl Course {
    /// Measures at most so many of a cycle's phases, evenly spaced, and shows each to `visit`. The
    /// octagon is widened to cover those that were skipped.
    pub(crate) fn of(
        runner: &Runner,
        cycle: &Cycle,
        most_phases: u64,
        mut visit: impl FnMut(&CellSet) -> Result<()>,
    ) -> Result<Course> {
        let velocity = Velocity::new(cycle.shift, cycle.period);
        let stride = cycle.period.div_ceil(most_phases);
        let (mut run, mut octagon) = (runner.run(&cycle.start)?, Octagon::EMPTY);
        for elapsed in (0..cycle.period).step_by(stride as usize) {
            let phase = run.frame_at(cycle.start.time + elapsed)?.cells;
            octagon = octagon.union(Octagon::around(&phase)?.moved_back(velocity, elapsed));
            visit(&phase)?;
        }
        let octagon = octagon.widened(2 * runner.range * (stride - 1));
        let (born, content) = (cycle.start.time, Content::Cycle(cycle.period));
        Ok(Course { octagon, velocity, born, content, copies: None })
    }

    /// The course of whatever happens in one place, from time 0 to `end`.
    pub(crate) fn active_until(octagon: Octagon, end: u64) -> Course {
        let content = Content::ActiveUntil(end);
        Course { octagon, velocity: Velocity::STILL, born: 0, content, copies: None }
    }

    pub(crate) fn moved(self, shift: Shift) -> Course {
        Course { octagon: self.octagon.moved(shift), ..self }
    }

    /// The same course, as if it had been there since an earlier time.
    pub(super) fn since(self, born: u64) -> Course {
        match self.born - born {
            0 => self,
            earlier => {
                Course { octagon: self.octagon.moved_back(self.velocity, earlier), born, ..self }
            }
        }
    }

    /// The course that it takes if time runs backward.
    pub(crate) fn reversed(self) -> Course {
        let Velocity { shift: (dx, dy), period } = self.velocity;
        Course { velocity: Velocity { shift: (-dx, -dy), period }, ..self }
    }

    /// The course that it takes backward from where it is so many generations after time 0.
    pub(crate) fn back_from(self, elapsed: u64) -> Course {
        Course { born: elapsed, ..self.reversed() }.since(0)
    }

    /// All that it has ever covered, as something that stays there.
    pub(crate) fn track_behind(self) -> Course {
        Course::active_until(self.reversed().extent(), ENDLESS)
    }

    /// All that it ever covers.
    pub(crate) fn extent(&self) -> Octagon {
        self.octagon.swept(self.velocity.shift).swept(self.copies.map_or((0, 0), |it| it.shift))
    }

    /// If the two may affect each other: the first time at which they can, and the time after which
    /// nothing new happens between them. Two cycles of one velocity do the same from their start on.
    pub(crate) fn meeting(&self, other: &Course, range: u64) -> Option<(u64, u64)> {
        let born = self.born.max(other.born);
        let (first, last) = match (self.copies, other.copies) {
            (Some(_), None) => return other.meeting(self, range),
            // That would take three unknowns, so two streams that cross are taken to meet.
            (Some(_), Some(_)) => self
                .extent()
                .widened(2 * range)
                .overlaps(&other.extent())
                .then_some((born, ENDLESS))?,
            (None, None) if (self.velocity, self.born) == (other.velocity, other.born) => {
                self.octagon.widened(2 * range).overlaps(&other.octagon).then_some((born, born))?
            }
            (None, _) => {
                let (first, last) = solve(self, other, range)?;
                (first as u64, last.ceil() as u64)
            }
        };
        let end_of = |course: &Course| match course.content {
            Content::ActiveUntil(end) => Some(end),
            Content::Cycle(_) => None,
        };
        match end_of(self).into_iter().chain(end_of(other)).min() {
            None => Some((first, last)),
            Some(end) if first > end => None,
            Some(end) if self.velocity == other.velocity => Some((first, end)),
            Some(end) => Some((first, last.min(end))),
        }
    }
}

/// `(a, b, c)` stands for `a * first + b * second <= c`. Both `a` and `b` are whole numbers, so
/// rounding cannot make parallel lines cross.
type Inequality = (f64, f64, f64);

/// The first and the last time at which `a` is close to `b` or a copy of it. At one velocity they
/// stay close for ever, and these are the times at which the first and last close copy is born.
fn solve(a: &Course, b: &Course, range: u64) -> Option<(f64, f64)> {
    // Cells this far apart share a neighbour.
    let reach = 2 * i128::from(range);
    let Stream { period, shift } = b.copies.unwrap_or(Stream { period: 0, shift: (0, 0) });
    // The unknowns are the time since `b` was born and the number of its copy.
    let head_start = float(i128::from(b.born) - i128::from(a.born));
    let mut system = [(0.0, 0.0, 0.0); 12];
    system[8] = (-1.0, period as f64, 0.0);
    system[9] = (-1.0, 0.0, head_start);
    system[10] = (0.0, -1.0, 0.0);
    system[11] = (0.0, if b.copies.is_some() { 0.0 } else { 1.0 }, 0.0);
    let [period_a, period_b] = [a, b].map(|course| course.velocity.period as f64);
    let scale = period_a * period_b;
    for (index, axis) in AXES.into_iter().enumerate() {
        let speed_a = float(along(axis, a.velocity.shift)) * period_b;
        let speed_b = float(along(axis, b.velocity.shift)) * period_a;
        let spacing = float(along(axis, shift)) * scale - speed_b * period as f64;
        let (ours, theirs) = (a.octagon.0[index], b.octagon.0[index]);
        let room = |gap: i128| {
            let room = float(reach * stride(axis) - gap);
            // Rounding must only ever bring courses closer.
            (room + 0.25 + room.abs() * 1e-12) * scale
        };
        let lead = speed_a * head_start;
        system[2 * index] = (speed_b - speed_a, spacing, room(theirs.0 - ours.1) + lead);
        system[2 * index + 1] = (speed_a - speed_b, -spacing, room(ours.0 - theirs.1) - lead);
    }
    let (first, last) = if a.velocity == b.velocity {
        let (first, last) = extremes(&system.map(|(time, copy, bound)| (copy, time, bound)))?;
        (first * period as f64, last * period as f64)
    } else {
        extremes(&system)?
    };
    let time = |since_born: f64| (b.born as f64 + since_born).max(a.born as f64);
    Some((time(first), time(last)))
}

/// The least and the greatest value of the first unknown, or `None` if there is no solution. The
/// second unknown is removed by Fourier-Motzkin elimination.
fn extremes(system: &[Inequality]) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut require = |a: f64, c: f64| match a {
        0.0 if c < 0.0 => high = f64::NEG_INFINITY,
        0.0 => {}
        ..0.0 => low = low.max(c / a),
        _ => high = high.min(c / a),
    };
    for &(a, b, c) in system {
        if b == 0.0 {
            require(a, c);
        } else if b > 0.0 {
            for &(other_a, other_b, other_c) in system.iter().filter(|other| other.1 < 0.0) {
                require(other_a * b - a * other_b, other_c * b - c * other_b);
            }
        }
    }
    (low <= high && high > f64::NEG_INFINITY).then_some((low, high))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::geometry::Rect;

    /// One cell that moves by `shift` every four generations.
    pub(crate) fn dot(place: Shift, shift: Shift) -> Course {
        let (octagon, velocity) =
            (Octagon::of_area(Rect::spanning(place, place)), Velocity::new(shift, 4));
        Course { octagon, velocity, born: 0, content: Content::Cycle(4), copies: None }
    }

    #[test]
    fn a_course_meets_only_what_lies_ahead_on_its_lane() {
        let meeting = |place| dot((0, 0), (1, 1)).meeting(&dot(place, (0, 0)), 1);
        assert_eq!(meeting((1000, 1000)), Some((3991, 4009)));
        assert!(meeting((1004, 1000)).is_some());
        assert_eq!(meeting((1005, 1000)), None);
        assert_eq!(meeting((-1000, -1000)), None);
    }

    #[test]
    fn a_stream_meets_what_its_first_copy_misses() {
        let (glider, block) = (dot((0, 0), (1, 1)), dot((500, 100), (0, 0)));
        let rake = Course { copies: Some(Stream { period: 20, shift: (10, 0) }), ..glider };
        assert_eq!(block.meeting(&glider, 1), None);
        assert!(block.meeting(&rake, 1).is_some_and(|(_, last)| last < ENDLESS));
        assert_eq!(dot((500, -100), (0, 0)).meeting(&rake, 1), None);
    }

    #[test]
    fn a_block_in_a_guns_stream_is_never_left_alone() {
        let gun =
            Course { copies: Some(Stream { period: 30, shift: (0, 0) }), ..dot((0, 0), (1, 1)) };
        assert_eq!(dot((900, 900), (0, 0)).meeting(&gun, 1).map(|it| it.1), Some(ENDLESS));
    }

    #[test]
    fn what_is_gone_by_then_is_not_met() {
        let fire = |end| Course::active_until(dot((100, 100), (0, 0)).octagon, end);
        let meeting = |end| dot((0, 0), (1, 1)).meeting(&fire(end), 1);
        assert_eq!((meeting(300), meeting(400)), (None, Some((391, 400))));
    }
}
