//! Naming the growth that some populations show, if they show it clearly.
//!
//! Time is counted in doublings. The last of them are cut into five equal windows, and each window has
//! a mean population. If the population goes as a power of time, the gains from window to window give
//! that power, however many cells just stand by.

use super::growth::Growth;

/// How many doublings of time a word needs, past the time that light takes to cross the pattern. A
/// machine can take a long while to show what it does, but nothing outgrows a square.
const FOR_ANY: f64 = 3.0;
const FOR_LINEAR: f64 = 6.0;
const FOR_SUBTLE: f64 = 12.0;
/// The least time that is taken for light to cross a pattern.
const LEAST_CROSSING: u64 = 16;
/// How far from 1 the power of linear growth may be, by the doublings in a window. From far away,
/// even a factor of log t shows.
const LINEAR_TOLERANCE: [f64; 5] = [0.08, 0.06, 0.005, 0.005, 0.005];

/// A time and its population.
type Point = (f64, f64);

/// `crossing` is the time that light takes to cross the first generation, or `None` on a bounded grid.
pub(super) fn growth_of(populations: &[(u64, u128)], crossing: Option<u64>) -> Option<Growth> {
    let points: Vec<Point> =
        populations.iter().map(|&(time, cells)| (time as f64, cells as f64)).collect();
    let end = points.last()?.0;
    let doublings = (end / crossing.unwrap_or(0).max(LEAST_CROSSING) as f64).log2();
    if doublings < FOR_ANY {
        return None;
    } else if is_sawtooth(&points, end / (doublings / 2.0).exp2()) {
        return Some(Growth::Sawtooth);
    }
    let width = (doublings / 6.0).floor().clamp(1.0, 5.0);
    let edge = |windows_back: f64| end / (width * windows_back).exp2();
    // The latest comes first in each of these.
    let means = [0.0, 1.0, 2.0, 3.0, 4.0].map(|back| mean(&points, edge(back + 1.0), edge(back)));
    let gains = [0, 1, 2, 3].map(|window| means[window] - means[window + 1]);
    let powers = [0, 1, 2].map(|window| (gains[window] / gains[window + 1]).log2() / width);
    let all_within =
        |least: f64, most: f64| powers.iter().all(|power| (least..=most).contains(power));
    let (lately, change) = (since(&points, edge(1.0)), means[0] - means[4]);
    let is_rising = gains.iter().all(|&gain| gain > 0.0) && change > 8.0 * noise(lately);
    let tolerance = LINEAR_TOLERANCE[width as usize - 1];
    let is_settled_power = (powers[0] - powers[1]).abs() < 0.035 && powers[0] > 1.1;
    let is_square_since = |window: usize| {
        (1.8..2.4).contains(&((means[0] / means[window]).log2() / width / window as f64))
    };
    let is_subtle_seen = doublings >= FOR_SUBTLE;
    Some(match powers {
        [1.85..2.35, 1.75..2.35, _] if is_rising => Growth::Quadratic,
        // An explosion is too rough for the gains, above all under B0, but has few cells that stand by.
        _ if is_rising && is_square_since(2) && is_square_since(4) => Growth::Quadratic,
        _ if is_rising
            && all_within(1.0 - tolerance, 1.0 + tolerance)
            && doublings >= FOR_LINEAR =>
        {
            Growth::Linear
        }
        _ if is_rising
            && all_within(0.999, 1.85)
            && is_subtle_seen
            && (is_settled_power || width >= 4.0 && powers[0] < 1.1) =>
        {
            Growth::Superlinear
        }
        _ if is_rising && all_within(-0.5, 0.9) && is_subtle_seen => Growth::Sublinear,
        _ if gains.iter().all(|&gain| gain < 0.0) && means[0] < 0.95 * means[4] => {
            Growth::Shrinking
        }
        _ if change.abs() <= 4.0 * noise(lately) && (is_subtle_seen || crossing.is_none()) => {
            Growth::Steady
        }
        _ if is_subtle_seen && has_fallen_by_half(since(&points, edge(2.0))) => Growth::Irregular,
        _ => return None,
    })
}

fn since(points: &[Point], time: f64) -> &[Point] {
    &points[points.partition_point(|point| point.0 < time)..]
}

/// The mean population between two times, with straight lines between the points.
fn mean(points: &[Point], from: f64, to: f64) -> f64 {
    let area = |pair: &[Point]| {
        let [(before, first), (after, second)] = [pair[0], pair[1]];
        let (left, right) = (before.max(from), after.min(to));
        let middle = first + (second - first) * (left.midpoint(right) - before) / (after - before);
        (right - left).max(0.0) * middle
    };
    points.windows(2).map(area).sum::<f64>() / (to - from)
}

/// About how far two means of such points may differ by chance. A smooth rise adds little to it.
fn noise(points: &[Point]) -> f64 {
    let falls = points.windows(2).map(|pair| (pair[0].1 - pair[1].1).max(0.0).powi(2));
    // Points that are close in time are not independent, so no more than 32 are counted as such.
    let count = points.len() as f64;
    (2.0 * falls.sum::<f64>() / count / count.min(32.0)).sqrt().max(0.01)
}

fn has_fallen_by_half(points: &[Point]) -> bool {
    let mut peak = 0.0;
    points.iter().any(|&(_, cells)| {
        peak = cells.max(peak);
        cells < peak / 2.0
    })
}

/// Whether the population has climbed to a new height and lost three quarters of that, again and again
/// from a time on. Heights count from its lowest point.
fn is_sawtooth(points: &[Point], from: f64) -> bool {
    let (later, end) = (since(points, from), points[points.len() - 1].0);
    let floor = later.iter().map(|point| point.1).fold(f64::INFINITY, f64::min);
    let earlier = since(&points[..points.len() - later.len()], from / 4.0);
    let first_height = earlier.iter().map(|point| point.1 - floor).fold(1.0, f64::max);
    let (mut peak, mut last_height, mut falls) = (0.0, first_height, Vec::new());
    for &(time, cells) in later {
        peak = f64::max(peak, cells - floor);
        if peak > 1.25 * last_height && cells - floor <= peak / 4.0 {
            last_height = peak;
            falls.push(time);
        }
    }
    // The next fall must not be long overdue.
    let is_ongoing = |[before, last]: &[f64; 2]| end / last <= 4.0 * (last / before).powf(1.5);
    last_height >= 4.0 * first_height && falls.last_chunk().is_some_and(is_ongoing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::PopulationCurve;

    /// The word for a curve with some cells that stand by and some that flicker.
    fn word(doublings: u32, curve: impl Fn(f64) -> f64) -> Option<Growth> {
        let mut points = PopulationCurve::continuing(Vec::new(), 8, 1 << doublings);
        while let Some(time) = points.next_time() {
            points.note(1000 + u128::from(time % 61) + curve(time as f64 + 1.0) as u128);
        }
        growth_of(points.points(), Some(100))
    }

    #[test]
    fn each_curve_has_its_word() {
        let tooth = |t: f64| 7_f64.powf(t.log(7.0).floor());
        assert_eq!(word(40, |_| 0.0), Some(Growth::Steady));
        assert_eq!(word(20, |t| 1e6 / t.log2().max(1.0)), Some(Growth::Shrinking));
        assert_eq!(word(40, |t| 5.0 * t.log2()), Some(Growth::Sublinear));
        assert_eq!(word(30, f64::sqrt), Some(Growth::Sublinear));
        assert_eq!(word(20, |t| t / 6.0), Some(Growth::Linear));
        assert_eq!(word(40, |t| t * t.log2()), Some(Growth::Superlinear));
        assert_eq!(word(30, |t| t.powf(1.5)), Some(Growth::Superlinear));
        assert_eq!(word(12, |t| t * t / 4.0 + 9.0 * t), Some(Growth::Quadratic));
        assert_eq!(word(40, |t| (t - tooth(t)).min(7.0 * tooth(t) - t)), Some(Growth::Sawtooth));
        assert_eq!(word(40, |t| 1e5 * (2.0 + (t.log2() * 0.9).sin())), Some(Growth::Irregular));
    }

    #[test]
    fn too_little_gets_no_word() {
        assert_eq!(word(9, |t| t * t), None);
        assert_eq!(word(16, |_| 0.0), None);
        // The square is only beginning to overtake the rest.
        assert_eq!(word(24, |t| t + t * t / 4e6), None);
    }
}
