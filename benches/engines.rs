//! How the default engine compares with the better of the two that it chooses between.
//!
//! `cargo bench --bench engines -- PATH...` runs the patterns in and below those paths, or else the
//! catalogue's, to ever greater distances. It prints the worst ratios, and the longest time that
//! passed without a chance to stop. Reading the files is not timed.

use std::time::{Duration, Instant};

use lifekit::{Catalog, EngineKind, EngineOptions, Pattern, ReadOptions, Reader, Universe};
use walkdir::WalkDir;

const DISTANCES: [u64; 9] =
    [1000, 1 << 13, 60_000, 1 << 19, 4_000_000, 1 << 25, 300_000_000, 1 << 32, 1 << 36];
/// No run takes longer than this.
const CUT_OFF: Duration = Duration::from_secs(10);
/// A pattern is taken no further once the default engine has needed this long.
const LONG: Duration = Duration::from_secs(1);
/// Shorter runs are not compared.
const SHORT: Duration = Duration::from_millis(100);

fn patterns(paths: &[String]) -> Box<dyn Iterator<Item = (String, Pattern)> + '_> {
    if paths.is_empty() {
        let named = |pattern: &Pattern| Some((pattern.metadata.name.clone()?, pattern.clone()));
        return Box::new(Catalog::builtin().patterns().iter().filter_map(named));
    }
    let first_pattern = |entry: walkdir::DirEntry| {
        let record = Reader::open(entry.path(), &ReadOptions::default()).ok()?.next()?.ok()?;
        Some((entry.file_name().display().to_string(), record.pattern))
    };
    let entries = paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name());
    Box::new(entries.map(|entry| entry.expect("the paths can be read")).filter_map(first_pattern))
}

struct Run {
    time: Duration,
    longest_slice: Duration,
    /// `None` if it was cut off.
    population: Option<u128>,
}

fn run(pattern: &Pattern, engine: EngineKind, distance: u64, cut_off: Duration) -> Option<Run> {
    let (mut options, start) = (EngineOptions::default(), Instant::now());
    options.engine = engine;
    let mut universe = Universe::with_options(pattern, &options).ok()?;
    let (mut left, mut longest_slice) = (distance, Duration::ZERO);
    while left > 0 && start.elapsed() < cut_off {
        let slice = Instant::now();
        left -= universe.advance_slice(left).ok()?;
        longest_slice = longest_slice.max(slice.elapsed());
    }
    let time = start.elapsed();
    Some(Run { time, longest_slice, population: (left == 0).then(|| universe.population()) })
}

fn main() {
    let paths: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let (mut rows, mut slices, mut count) = (Vec::new(), Vec::new(), 0);
    for (name, pattern) in patterns(&paths) {
        count += 1;
        for distance in DISTANCES {
            let Some(auto) = run(&pattern, EngineKind::Auto, distance, CUT_OFF) else { break };
            slices.push((auto.longest_slice, format!("{name} to {distance}")));
            if auto.time < SHORT {
                continue;
            }
            // An engine that is slower than the best so far need not finish.
            let mut best = (auto.time, EngineKind::Auto);
            for engine in [EngineKind::HashLife, EngineKind::Tiles] {
                let Some(other) = run(&pattern, engine, distance, best.0) else { continue };
                if let Some(population) = other.population {
                    assert!(auto.population.is_none_or(|it| it == population), "{name} differs");
                    best = if other.time < best.0 { (other.time, engine) } else { best };
                }
            }
            let ratio = auto.time.div_duration_f64(best.0);
            let times = [auto.time, best.0].map(|time| time.as_secs_f64());
            let mark = if auto.population.is_some() { ' ' } else { '+' };
            let row = format!(
                "{ratio:6.2}{mark}{:9.2}{:9.2}  {:9}{distance:>12}  {name}",
                times[0], times[1], best.1
            );
            eprintln!("{row}");
            if auto.population.is_some() || best.1 != EngineKind::Auto {
                rows.push((auto.time >= LONG, ratio, row));
            }
            if auto.time >= LONG {
                break;
            }
        }
    }
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (is_long, title) in [(true, "over a second"), (false, "a tenth of a second to a second")] {
        let rows: Vec<_> = rows.iter().filter(|row| row.0 == is_long).collect();
        let within = |most: f64| rows.iter().filter(|row| row.1 <= most).count();
        let (all, near, bounded) = (rows.len(), within(1.25), within(3.0));
        println!("\n{all} runs of {title}: {near} within a quarter, {bounded} within three times");
        println!(" ratio    auto s   best s  best      generations  pattern");
        rows.iter().take(10).for_each(|row| println!("{}", row.2));
    }
    if let Some((slice, run)) = slices.into_iter().max() {
        println!(
            "\n{count} patterns; the default engine's longest slice took {slice:.0?}, in {run}"
        );
    }
}
