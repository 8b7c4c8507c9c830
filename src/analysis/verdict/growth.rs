//! How the population of a pattern was changing when the search for its fate gave up.

/// How a population was seen to change. It proves nothing about later generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// It stays within the range that it had before.
    Steady,
    /// It falls.
    Shrinking,
    /// It rises in proportion to time.
    Linear,
    /// It rises with the square of time.
    Quadratic,
    /// It rises in some other way.
    Irregular,
}

impl Growth {
    pub(crate) const ALL: [Growth; 5] =
        [Growth::Steady, Growth::Shrinking, Growth::Linear, Growth::Quadratic, Growth::Irregular];

    /// Classifies by the peak populations in the last three doublings of time. From one doubling to
    /// the next, the gain doubles under linear growth and quadruples under quadratic growth.
    pub(super) fn of(populations: &[(u64, u128)]) -> Option<Growth> {
        let end = populations.last()?.0;
        let peak = |until: u64| {
            let within = populations.iter().filter(|(time, _)| (until / 2..=until).contains(time));
            within.map(|&(_, population)| population as f64).reduce(f64::max)
        };
        let [early, middle, late] = [peak(end / 4)?, peak(end / 2)?, peak(end)?];
        (end >= 16).then(|| match (late - middle) / (middle - early) {
            _ if late < 0.95 * middle => Growth::Shrinking,
            1.8..2.2 if late > middle => Growth::Linear,
            _ if late <= 1.02 * middle => Growth::Steady,
            1.6..2.5 => Growth::Linear,
            3.3..4.8 => Growth::Quadratic,
            _ => Growth::Irregular,
        })
    }

    /// Its name in JSON, such as `linear`.
    pub fn key(self) -> &'static str {
        match self {
            Growth::Steady => "steady",
            Growth::Shrinking => "shrinking",
            Growth::Linear => "linear",
            Growth::Quadratic => "quadratic",
            Growth::Irregular => "irregular",
        }
    }
}
