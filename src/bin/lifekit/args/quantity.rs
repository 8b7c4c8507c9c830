//! Numbers as people type them.

use std::num::NonZeroU64;
use std::time::Duration;

/// Parses a count such as `5206`, `1_000`, `1e6`, `2.5e9` or `2^40`.
pub fn count(text: &str) -> Result<u64, String> {
    let plain = text.replace('_', "");
    let value = if let Some((base, power)) = plain.split_once('^') {
        base.parse::<u64>()
            .ok()
            .zip(power.parse().ok())
            .and_then(|(base, power)| base.checked_pow(power))
    } else {
        let (digits, power) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
        let unit = power.parse().ok().and_then(|power| 10_u128.checked_pow(power));
        // `1.000` is a thousand to some people and one to others.
        let is_clear = digits != plain || !digits.contains('.');
        unit.and_then(|unit| scaled(digits, unit))
            .filter(|&(_, exact)| exact && is_clear)
            .map(|(value, _)| value)
    };
    value.ok_or_else(|| {
        "expected a whole number below 2^64, such as 5206, 1_000, 1e6 or 2^40".into()
    })
}

pub fn positive_count(text: &str) -> Result<NonZeroU64, String> {
    NonZeroU64::new(count(text)?).ok_or_else(|| "expected at least 1".into())
}

/// Parses a number of bytes such as `4096`, `500M` or `1.5GiB`. Every unit is a power of 1024.
pub fn size(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let number = upper.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = upper[number.len()..].trim_end_matches('B').trim_end_matches('I');
    match ["", "K", "M", "G", "T"].iter().position(|known| *known == unit) {
        Some(0) => count(number.trim()).ok(),
        Some(power) => scaled(number.trim(), 1 << (10 * power)).map(|(value, _)| value),
        None => None,
    }
    .ok_or_else(|| "expected a size such as 500M or 2G".into())
}

/// Parses a time such as `90s`, `10m` or `1h 30m`. A bare number could be any of these.
pub fn duration(text: &str) -> Result<Duration, String> {
    // To humantime, `10M` is ten months.
    humantime::parse_duration(&text.to_lowercase())
        .map_err(|_| "expected a time with its unit, such as 90s, 10m, 2h or 7d".into())
}

/// A decimal times `unit`, rounded down, and whether that was exact.
fn scaled(decimal: &str, unit: u128) -> Option<(u64, bool)> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let product = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(unit)?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    Some(((product / divisor).try_into().ok()?, product % divisor == 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact() {
        let good = ["0", "1_000", "1e6", "2.5E3", "2^40", "1e19", "18446744073709551615"];
        let values = [0, 1000, 1_000_000, 2500, 1 << 40, 10_u64.pow(19), u64::MAX];
        assert_eq!(good.map(|text| count(text).unwrap()), values);
        for bad in ["", "-1", "1.5", "1.000", "1,000", "1e-3", "1.25e1", "2^64", "1e20", "ten"] {
            assert!(count(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_in_powers_of_1024() {
        let sizes = ["512", "4k", "1.5GiB", "2 MB", "1e6"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [512, 4096, 3 << 29, 2 << 20, 1_000_000]);
        assert!(size("5X").is_err() && size("G").is_err());
    }
}
