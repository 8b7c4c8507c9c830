//! The time that a cell takes under ever wider range rules, on one thread.
//!
//! `cargo bench --bench ranges`. The rules are majority votes, which keep all of a soup changing for
//! the few generations that are timed.

use std::num::NonZeroUsize;
use std::time::Instant;

use lifekit::{EngineOptions, Pattern, Result, Rule, Universe};

const SIDE: u64 = 4096;
const GENERATIONS: u64 = 8;
const RANGES: [u64; 7] = [2, 5, 20, 50, 120, 250, 500];

/// The least of five tries, in nanoseconds for one cell and generation.
fn time_a_cell(soup: &Pattern, range: u64, shape: char) -> Result<f64> {
    let neighbours = range * (range + 1) * if shape == 'M' { 4 } else { 2 };
    let (births, survivals) = (neighbours / 2 + 1, neighbours / 2);
    let rule = format!("R{range},C0,S{survivals}-{neighbours},B{births}-{neighbours},N{shape}");
    let mut pattern = soup.clone();
    pattern.rule = Rule::new(&format!("{rule}:T{SIDE},{SIDE}"));
    let mut options = EngineOptions::default();
    options.threads = Some(NonZeroUsize::MIN);
    let mut least = f64::INFINITY;
    for _ in 0..5 {
        let mut universe = Universe::with_options(&pattern, &options)?;
        // The first generation also pays for the memory that the others use again.
        universe.advance(1)?;
        let start = Instant::now();
        universe.advance(GENERATIONS)?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    Ok(least * 1e9 / (SIDE * SIDE * GENERATIONS) as f64)
}

fn main() -> Result<()> {
    let mut soup = Pattern::soup(SIDE, SIDE, 0.5, 1)?;
    let half = (SIDE / 2) as i64;
    soup.cells = soup.cells.translated(-half, -half)?;
    println!("| range | square ns | diamond ns |\n|--:|--:|--:|");
    for range in RANGES {
        let (square, diamond) = (time_a_cell(&soup, range, 'M')?, time_a_cell(&soup, range, 'N')?);
        println!("| {range} | {square:.2} | {diamond:.2} |");
    }
    Ok(())
}
