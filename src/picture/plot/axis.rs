//! The range of an axis, and round numbers to mark on it.

const MOST_STEPS: u128 = 8;
/// The least gap between neighbouring labels, in characters.
const LABEL_GAP: usize = 3;

pub(super) struct Axis {
    first: u128,
    last: u128,
    is_logarithmic: bool,
    pub ticks: Vec<(u128, String)>,
}

impl Axis {
    /// An axis from `first` to `last`, whose labels fit side by side in `letters` characters.
    pub(super) fn new(first: u128, last: u128, letters: usize) -> Axis {
        let last = last.max(first + 1);
        let mut choices = steps(last - first).map(|step| ticks(first, last, step));
        let ticks = choices.find(|ticks| fit(ticks, letters)).unwrap_or_default();
        Axis { first, last, is_logarithmic: false, ticks }
    }

    /// As [`Axis::new`], with the same distance for each power of ten. It starts no lower than 1.
    pub(super) fn logarithmic(first: u128, last: u128, letters: usize) -> Axis {
        let (first, last) = (first.max(1), last.max(first.max(1) + 1));
        let mut choices = (1..=38).map(|step| powers_of_ten(first, last, step));
        let ticks = choices.find(|ticks| fit(ticks, letters)).filter(|ticks| ticks.len() > 1);
        // So short a range has too few powers of ten, but is nearly a plain one.
        let ticks = ticks.unwrap_or_else(|| Axis::new(first, last, letters / 2).ticks);
        Axis { first, last, is_logarithmic: true, ticks }
    }

    /// A logarithmic axis between the powers of ten around two values.
    pub(super) fn between_powers(least: u128, most: u128) -> Axis {
        let low = least.max(1).ilog10();
        let high = (most.saturating_sub(1).max(1).ilog10() + 1).max(low + 1);
        let [first, last] = [low, high].map(|power| 10_u128.saturating_pow(power));
        let step = (high - low).div_ceil(MOST_STEPS as u32 + 2);
        Axis { first, last, is_logarithmic: true, ticks: powers_of_ten(first, last, step) }
    }

    /// From 0 to a round number that is at least `most`.
    pub(super) fn from_zero(most: u128) -> Axis {
        let step = steps(most).next().unwrap_or(1);
        let last = most.max(1).div_ceil(step).saturating_mul(step);
        Axis { first: 0, last, is_logarithmic: false, ticks: ticks(0, last, step) }
    }

    /// How far along a value lies, from 0 to 1.
    pub(super) fn share(&self, value: u128) -> f64 {
        let distance = |value: u128| match (value - self.first) as f64 {
            distance if self.is_logarithmic => (distance / self.first as f64).ln_1p(),
            distance => distance,
        };
        distance(value.clamp(self.first, self.last)) / distance(self.last)
    }
}

/// Whether the labels fit side by side in so many characters.
fn fit(ticks: &[(u128, String)], letters: usize) -> bool {
    let longest = ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
    ticks.len() * (longest + LABEL_GAP) <= letters
}

/// Labelled ticks at the powers of ten whose exponents are multiples of `step`.
fn powers_of_ten(first: u128, last: u128, step: u32) -> Vec<(u128, String)> {
    let values = (0..=38).step_by(step as usize).map(|power| 10_u128.pow(power));
    let label = |value: u128| if value > 1000 { format!("{value:e}") } else { value.to_string() };
    values.filter(|value| (first..=last).contains(value)).map(|it| (it, label(it))).collect()
}

/// The round steps (1, 2, 5, 10, 20 and so on) that cut `length` into at most `MOST_STEPS` parts.
fn steps(length: u128) -> impl Iterator<Item = u128> {
    let round = (0..38).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u128.pow(power)));
    round.filter(move |&step| length.div_ceil(step) <= MOST_STEPS)
}

/// Labelled ticks at the multiples of `step`. On an axis that reaches ten million, a label is
/// written like `2.5e9` if that is shorter.
fn ticks(first: u128, last: u128, step: u128) -> Vec<(u128, String)> {
    let label = |value: u128| {
        let (plain, short) = (value.to_string(), format!("{value:e}"));
        if last >= 10_000_000 && short.len() < plain.len() { short } else { plain }
    };
    let values = (first.div_ceil(step)..=last / step).map(|count| count * step);
    values.map(|value| (value, label(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_round_exact_and_apart() {
        let labels = |axis: Axis| {
            axis.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(labels(Axis::from_zero(0)), "0 1");
        assert_eq!(labels(Axis::from_zero(319)), "0 50 100 150 200 250 300 350");
        assert_eq!(labels(Axis::from_zero(21_000_000)), "0 5e6 1e7 1.5e7 2e7 2.5e7");
        assert_eq!(labels(Axis::new(0, 1103, 90)), "0 200 400 600 800 1000");
        assert_eq!(labels(Axis::new(7, 7, 90)), "7 8");
        let late = 10_u128.pow(18);
        assert_eq!(
            labels(Axis::new(late - 1, late + 130, 90)),
            "1e18 1000000000000000050 1000000000000000100"
        );
        assert_eq!(labels(Axis::logarithmic(0, 1 << 20, 90)), "1 10 100 1000 1e4 1e5 1e6");
        assert_eq!(labels(Axis::logarithmic(1, 1 << 60, 60)), "1 1000 1e6 1e9 1e12 1e15 1e18");
        assert_eq!(labels(Axis::logarithmic(500, 900, 90)), "500 600 700 800 900");
        assert_eq!(labels(Axis::between_powers(177, 10_000)), "100 1000 1e4");
        assert_eq!(labels(Axis::between_powers(0, 0)), "1 10");
        assert!((Axis::between_powers(10, 1000).share(100) - 0.5).abs() < 1e-9);
        assert_eq!(Axis::from_zero(u128::MAX).share(u128::MAX), 1.0);
    }
}
