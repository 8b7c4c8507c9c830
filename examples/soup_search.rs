//! Searches Catagolue's soups on every core, and reports the longest-lived and the rarest objects.
//!
//! `cargo run --release --example soup_search`

use std::ops::ControlFlow;

use lifekit::{Census, EngineOptions, Rule, SoupRange, SoupSearch, SoupSymmetry};

fn main() -> lifekit::Result<()> {
    let (rule, symmetry) = (Rule::default(), SoupSymmetry::default());
    let soups = SoupRange { root: "example".into(), start: 0, count: 5000 };
    let mut census = Census::new(&rule, symmetry);
    SoupSearch::new(&rule, symmetry)?.run(&soups, &EngineOptions::default(), |more| {
        census.merge(more).map(ControlFlow::Continue)
    })?;

    for soup in census.longest().iter().take(1) {
        println!("hashsoup:{symmetry}:{} lives for {} generations", soup.id, soup.settles_at);
    }
    for (code, find) in census.finds().iter().filter(|(_, find)| find.count == 1) {
        println!("only hashsoup:{symmetry}:{} leaves {code}", find.samples[0]);
    }
    Ok(())
}
