//! Runs random soups until they settle, and reports the longest-lived and the rarest objects.
//!
//! `cargo run --release --example soup_search`

use std::collections::BTreeMap;

use lifekit::{IdentifyOptions, Pattern, identify};

const SOUPS: u64 = 500;

fn main() -> lifekit::Result<()> {
    let mut longest = (0, 0);
    // For each apgcode: how often it was seen, and in which soup first.
    let mut census: BTreeMap<String, (u64, u64)> = BTreeMap::new();
    for seed in 1..=SOUPS {
        let identity = identify(&Pattern::soup(16, 16, 0.5, seed)?, &IdentifyOptions::default())?;
        longest = longest.max((identity.settles_at.unwrap_or(0), seed));
        for (object, count) in identity.census {
            if let Some(apgcode) = object.apgcode {
                census.entry(apgcode).or_insert((0, seed)).0 += count;
            }
        }
    }
    println!("soup:16x16:{} lives longest: {} generations", longest.1, longest.0);
    for (apgcode, (_, seed)) in census.iter().filter(|(_, (count, _))| *count == 1) {
        println!("only soup:16x16:{seed} leaves {apgcode}");
    }
    Ok(())
}
