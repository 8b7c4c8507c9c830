//! Which soups to search: from the flags, and from where a census file stops.

use anyhow::anyhow;
use lifekit::{Census, SoupRange};

use super::args::Args;
use crate::output::{CensusFile, Claim};
use crate::process::message;

pub struct Plan {
    pub range: SoupRange,
    /// What the file held at the start.
    pub earlier: Option<Census>,
    /// Keeps another search on the same file from doing the same soups.
    _claim: Option<Claim>,
}

impl Plan {
    pub fn new(args: &Args, file: Option<&CensusFile>) -> anyhow::Result<Plan> {
        let Some(file) = file.filter(|file| file.is_kept()) else {
            let root = args.root.clone().unwrap_or_else(SoupRange::random_root);
            return Ok(Plan { range: range(args, root, &[]), earlier: None, _claim: None });
        };
        let stored = file.read()?;
        let known = stored.iter().flat_map(Census::ranges).map(|range| range.root.clone());
        let roots = match &args.root {
            Some(root) => vec![root.clone()],
            None => known.chain([SoupRange::random_root()]).collect(),
        };
        for (tried, root) in roots.into_iter().enumerate() {
            let Some(claim) = file.claim((&root, args.start)).map_err(|it| file.failure(it))?
            else {
                continue;
            };
            if tried > 0 {
                let file = file.path().display();
                message::note(format!(
                    "another search is adding to {file}, so this one takes the root {root}"
                ));
            }
            // Whoever had the claim may have saved more before giving it up.
            let earlier = file.read()?;
            let range = range(args, root, earlier.as_ref().map_or(&[], Census::ranges));
            if let Some(earlier) = &earlier {
                earlier.check_new(&range).map_err(|error| file.failure(error))?;
            }
            return Ok(Plan { range, earlier, _claim: Some(claim) });
        }
        let advice = "to search beside it, give another --root or --start";
        Err(file.failure(anyhow!("another search is adding the same soups to it; {advice}")).into())
    }
}

/// It starts after the soups that are `done`, or after those of them that `--start` is among.
fn range(args: &Args, root: String, done: &[SoupRange]) -> SoupRange {
    let leads_here = |range: &&SoupRange| {
        range.root == root && args.start.is_none_or(|at| (range.start..range.end()).contains(&at))
    };
    let start = done.iter().rfind(leads_here).map(SoupRange::end).or(args.start).unwrap_or(0);
    // A job that is run again with its own start must not spill into the soups of the next.
    let end = args.start.unwrap_or(start).saturating_add(args.count.unwrap_or(u64::MAX));
    SoupRange { root, start, count: end.saturating_sub(start) }
}
