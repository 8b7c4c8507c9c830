//! Writing and reading a soup in each format, and again with ten times the cells.

use std::time::Instant;

use lifekit::{Format, Pattern, ReadOptions, Reader, WriteOptions, Writer};

const WIDTH: u64 = 2000;
const HEIGHTS: [u64; 2] = [2000, 20_000];

/// The result, and the least of three times in milliseconds.
fn timed<T>(work: impl Fn() -> lifekit::Result<T>) -> lifekit::Result<(T, f64)> {
    let once = || {
        let start = Instant::now();
        work().map(|result| (result, start.elapsed().as_secs_f64() * 1e3))
    };
    let least = once()?.1.min(once()?.1);
    once().map(|(result, time)| (result, time.min(least)))
}

fn main() -> lifekit::Result<()> {
    println!(
        "| format | MB | write ms | read ms | MB, ten times | write ms | read ms |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for &format in
        Format::ALL.iter().filter(|&&format| format.is_writable() && format != Format::Apgcode)
    {
        print!("| {format} |");
        for height in HEIGHTS {
            let soup = Pattern::soup(WIDTH, height, 0.5, 1)?;
            let (text, writing) = timed(|| {
                let mut writer = Writer::new(Vec::new(), format, &WriteOptions::default());
                writer.write(&soup).map(|_| writer.into_inner())
            })?;
            let (records, reading) = timed(|| {
                Reader::new(&text[..], &ReadOptions::default())?.collect::<Result<Vec<_>, _>>()
            })?;
            assert_eq!(records[0].pattern.cells.population(), soup.cells.population());
            print!(" {:.1} | {writing:.0} | {reading:.0} |", text.len() as f64 / 1e6);
        }
        println!();
    }
    Ok(())
}
