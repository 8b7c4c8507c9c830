//! How long `identify` takes on one thread, with all statistics, by kind of pattern.
//!
//! `cargo bench --bench identify` times the catalogue, and `cargo bench --bench identify -- PATH...`
//! the files in and below those paths. Reading them is not timed.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use lifekit::{Catalog, IdentifyOptions, Kind, Pattern, ReadOptions, Reader, identify};
use walkdir::WalkDir;

/// Ash that takes this long to settle is also listed by name.
const METHUSELAH: u64 = 25_000;

fn patterns(paths: &[String]) -> Vec<(String, Pattern)> {
    if paths.is_empty() {
        let named = |pattern: &Pattern| Some((pattern.metadata.name.clone()?, pattern.clone()));
        return Catalog::builtin().patterns().iter().filter_map(named).collect();
    }
    let first_pattern = |entry: walkdir::DirEntry| {
        let record = Reader::open(entry.path(), &ReadOptions::default()).ok()?.next()?.ok()?;
        Some((entry.file_name().display().to_string(), record.pattern))
    };
    let entries = paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name());
    entries.map(|entry| entry.expect("the paths can be read")).filter_map(first_pattern).collect()
}

fn main() {
    let paths: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let mut options = IdentifyOptions::default();
    options.engine.threads = Some(NonZeroUsize::MIN);
    let mut groups: BTreeMap<String, Vec<(Duration, String)>> = BTreeMap::new();
    for (name, pattern) in patterns(&paths) {
        let start = Instant::now();
        let Ok(identity) = identify(&pattern, &options) else { continue };
        let time = start.elapsed();
        let group = match (identity.kind, identity.settles_at) {
            (Kind::Oscillator | Kind::Spaceship, Some(0)) => "oscillator or spaceship".to_owned(),
            (Kind::Ash, Some(lifespan @ METHUSELAH..)) => format!("ash after {lifespan}"),
            (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(1..)) => {
                "cycle after a lead-in".to_owned()
            }
            (kind, _) => kind.to_string(),
        };
        groups.entry(group).or_default().push((time, name));
    }
    println!(
        "{:24}{:>7}{:>12}{:>12}{:>12}  slowest",
        "", "count", "mean ms", "median ms", "most ms"
    );
    for (group, mut times) in groups {
        times.sort();
        let (count, (most, slowest)) = (times.len(), &times[times.len() - 1]);
        let mean = times.iter().map(|(time, _)| *time).sum::<Duration>() / count as u32;
        let [mean, median, most] =
            [mean, times[count / 2].0, *most].map(|time| time.as_secs_f64() * 1e3);
        println!("{group:24}{count:7}{mean:12.3}{median:12.3}{most:12.3}  {slowest}");
    }
}
