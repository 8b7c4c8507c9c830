//! Divisors and multiples of periods.

/// The divisors of a number, ascending.
pub(crate) fn divisors(number: u64) -> Vec<u64> {
    let small: Vec<u64> = (1..=number.isqrt()).filter(|&n| number.is_multiple_of(n)).collect();
    let mut all = small.clone();
    all.extend(small.iter().rev().map(|divisor| number / divisor));
    all.dedup();
    all
}

/// The primes that divide a number, ascending.
pub(crate) fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut primes = Vec::new();
    for candidate in std::iter::once(2).chain((3..).step_by(2)) {
        if candidate > number / candidate {
            break;
        }
        primes.extend(number.is_multiple_of(candidate).then_some(candidate));
        while number.is_multiple_of(candidate) {
            number /= candidate;
        }
    }
    primes.extend((number > 1).then_some(number));
    primes
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple, or `u64::MAX` if that is less.
pub(crate) fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}
