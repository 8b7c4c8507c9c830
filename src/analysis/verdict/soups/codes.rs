//! Catagolue's codes for what has no apgcode: growth, and objects that are too large.

use md5::{Digest, Md5};

use crate::analysis::cycle::Kind;

/// The generations whose populations decide on linear growth. A period is less than a third of them.
pub(super) const WINDOW: usize = 14_400;

/// The `yl` code of populations, one for each generation, if they rise alike in every period.
pub(super) fn linear_growth(populations: &[u64]) -> Option<String> {
    let gain = |from: usize, lag: usize| populations[from + lag] as i64 - populations[from] as i64;
    let repeats = |lag: usize, period: usize| {
        (0..populations.len() - lag - period).all(|at| gain(at, lag) == gain(at + period, lag))
    };
    let period = (1..populations.len() / 3).find(|&period| repeats(period, period))?;
    let step = (1..=period).find(|&step| repeats(period, step))?;
    // Catagolue's sums have 32 bits, and wrap around.
    let [first, second, third] = [1, 2, 3].map(|power| {
        let terms = (0..period).map(|at| (gain(at, step) as i32).wrapping_pow(power));
        terms.fold(0, i32::wrapping_add)
    });
    let hash = u128::from_be_bytes(Md5::digest(format!("{second}#{third}")).into());
    (first != 0).then(|| format!("yl{period}_{step}_{first}_{hash:032x}"))
}

/// The `zz` code for the populations of a run, by the power of time with which their sum rises.
pub(super) fn other_growth(populations: &[u64]) -> &'static str {
    let sum = |count: usize| populations[..count].iter().sum::<u64>().max(1) as f64;
    let (early, all) = (populations.len().div_ceil(4), populations.len());
    match (sum(all) / sum(early)).log(all as f64 / early as f64) {
        ..1.15 => "zz_PATHOLOGICAL",
        ..1.65 => "zz_REPLICATOR",
        ..2.1 => "zz_LINEAR",
        ..2.9 => "zz_EXPLOSIVE",
        _ => "zz_QUADRATIC",
    }
}

/// The `ov` code of something that repeats, but is too large for an apgcode.
pub(super) fn oversized(kind: Kind, population: u128, period: u64) -> String {
    match kind {
        Kind::StillLife => format!("ov_s{population}"),
        Kind::Spaceship => format!("ov_q{period}"),
        _ => format!("ov_p{period}"),
    }
}
