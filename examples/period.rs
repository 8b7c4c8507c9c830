//! Finds the period of a pattern, given by its name or as RLE.
//!
//! `cargo run --example period -- pulsar`

use lifekit::{Catalog, IdentifyOptions, identify};

fn main() -> lifekit::Result<()> {
    let source = std::env::args().nth(1).unwrap_or_else(|| "10o!".into());
    let pattern = if source.contains('!') {
        source.parse()?
    } else {
        Catalog::builtin().find(&source)?.clone()
    };
    let identity = identify(&pattern, &IdentifyOptions::default())?;
    match (identity.period, identity.settles_at) {
        (Some(period), Some(start)) => println!("period {period}, from generation {start}"),
        _ => println!("no period: {identity}"),
    }
    Ok(())
}
