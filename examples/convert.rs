//! Reads every pattern of a file in any format, and prints them as a TOML library.
//!
//! `cargo run --example convert -- fixtures/glider.rle`

use std::error::Error;
use std::io::stdout;

use lifekit::{Format, ReadOptions, Reader, WriteOptions, Writer};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a pattern file")?;
    let mut writer = Writer::new(stdout().lock(), Format::Toml, &WriteOptions::default());
    for record in Reader::open(path, &ReadOptions::default())? {
        let record = record?;
        let losses = writer.write(&record.pattern)?;
        for warning in record.warnings.iter().chain(&losses) {
            eprintln!("warning: {warning}");
        }
    }
    Ok(())
}
