//! A run's population, noted at times that suit a plot of it.

/// An evenly spaced curve has up to so many steps: a few for each column of a plot's pixels.
const MOST_STEPS: u64 = 2048;
/// The bits after the point of the golden ratio. Its multiples are spread evenly between 0 and 1.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The populations of a run. It says when it wants the next, and the caller runs the pattern.
///
/// ```
/// use lifekit::{Catalog, PopulationCurve, Universe};
///
/// let mut gun = Universe::new(Catalog::builtin().find("gosper")?)?;
/// let mut curve = PopulationCurve::logarithmic(1 << 30);
/// while let Some(time) = curve.next_time() {
///     gun.advance(time - gun.generation())?;
///     curve.note(gun.population());
/// }
/// assert_eq!(curve.points().last(), Some(&(1 << 30, 178_957_021)));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PopulationCurve {
    spacing: Spacing,
    end: u64,
    points: Vec<(u64, u128)>,
}

/// Steps are powers of two, with which HashLife is at its best.
#[derive(Clone, Copy, Debug)]
enum Spacing {
    Even { stride: u64 },
    Logarithmic { steps_a_doubling: u64 },
}

impl PopulationCurve {
    /// From 0 to `end`: every generation if there are at most 2,048, and otherwise from 1,024 to
    /// 2,048 evenly spaced ones.
    pub fn even(end: u64) -> PopulationCurve {
        let stride = end.div_ceil(MOST_STEPS).next_power_of_two();
        PopulationCurve { spacing: Spacing::Even { stride }, end, points: Vec::new() }
    }

    /// From 0 to `end`, with 32 times in each doubling. Where the population falls fast it takes
    /// more, so that it comes near the foot of each tooth of a sawtooth.
    pub fn logarithmic(end: u64) -> PopulationCurve {
        PopulationCurve::continuing(Vec::new(), 32, end)
    }

    /// A logarithmic curve that goes on from some points. `steps_a_doubling` must be a power of two.
    pub(crate) fn continuing(
        points: Vec<(u64, u128)>,
        steps_a_doubling: u64,
        end: u64,
    ) -> PopulationCurve {
        PopulationCurve { spacing: Spacing::Logarithmic { steps_a_doubling }, end, points }
    }

    /// The time, counted from the start of the run, whose population it wants next. It is `None` at
    /// the end.
    pub fn next_time(&self) -> Option<u64> {
        let Some(&(now, _)) = self.points.last() else { return Some(0) };
        let step = match self.spacing {
            Spacing::Even { stride } => stride,
            Spacing::Logarithmic { steps_a_doubling } => self
                .logarithmic_step(now, steps_a_doubling)
                .min(self.step_down().unwrap_or(u64::MAX)),
        };
        (now < self.end).then(|| now.saturating_add(step).min(self.end))
    }

    /// Takes the population at [the next time](PopulationCurve::next_time).
    pub fn note(&mut self, population: u128) {
        self.points.extend(self.next_time().map(|time| (time, population)));
    }

    /// Each time that has been noted, with its population.
    pub fn points(&self) -> &[(u64, u128)] {
        &self.points
    }

    /// A part of the doubling that `now` is in.
    ///
    /// At times that are round in binary a replicator has only a few cells, and would seem not to grow.
    /// So if the population has lately fallen, a doubling starts with a step of an odd length.
    fn logarithmic_step(&self, now: u64, steps_a_doubling: u64) -> u64 {
        let doubling = now.max(1).ilog2();
        let stride = ((1 << doubling) / steps_a_doubling).max(1);
        let mut lately = self.points.windows(2).rev().take_while(|pair| pair[0].0 >= now / 2);
        let is_first =
            self.points.last_chunk().is_some_and(|[before, _]| before.0 >> doubling == 0);
        if is_first && lately.any(|pair| pair[1].1 < pair[0].1) {
            let share = GOLDEN.wrapping_mul(doubling.into());
            return ((u128::from(share) * u128::from(stride)) >> 64) as u64 | 1;
        }
        stride
    }

    /// If the population is falling, a step in which it would lose no more than a third at that rate.
    fn step_down(&self) -> Option<u64> {
        let &[(before, more), (now, fewer)] = self.points.last_chunk()?;
        let rate = more.checked_sub(fewer)? as f64 / (now - before) as f64;
        // A step is at least a quarter of the last, so that one sudden drop does not stall the run.
        let step = ((fewer as f64 / 3.0 / rate) as u64).max((now - before) / 4);
        (rate > 0.0).then(|| 1 << step.max(1).ilog2())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(mut curve: PopulationCurve, population: impl Fn(u64) -> u64) -> Vec<(u64, u128)> {
        while let Some(time) = curve.next_time() {
            curve.note(population(time).into());
        }
        curve.points
    }

    #[test]
    fn times_rise_from_the_start_to_the_end() {
        for end in [0, 1, 100, 2049, 1 << 30, u64::MAX] {
            for curve in [PopulationCurve::even(end), PopulationCurve::logarithmic(end)] {
                let points = traced(curve, |time| time.wrapping_mul(GOLDEN) >> 50);
                assert_eq!((points[0].0, points[points.len() - 1].0), (0, end));
                assert!(points.is_sorted_by(|a, b| a.0 < b.0) && points.len() < 8000, "{end}");
            }
        }
    }

    #[test]
    fn a_logarithmic_curve_comes_down_to_the_foot_of_a_tooth() {
        let points = traced(PopulationCurve::logarithmic(1 << 30), |it| 200 + it.abs_diff(1 << 29));
        assert!(points.iter().any(|&(_, population)| population < 300));
    }
}
