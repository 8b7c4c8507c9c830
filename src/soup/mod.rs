//! Random soups and scatters, searching them, and what many patterns add up to.

mod census;
mod ecosystem;
mod hashsoup;
mod random;
mod ranges;
mod rare;
mod search;
mod total;

pub use census::{Census, CensusEntry, Lifespan};
pub use ecosystem::Ecosystem;
pub use hashsoup::SoupSymmetry;
pub use ranges::SoupRange;
pub use rare::RareFinds;
pub use search::SoupSearch;
pub use total::{Tally, Total};
