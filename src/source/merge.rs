//! Several sources on one plane, each perhaps with its place: `glider block@6,8`.

use std::ffi::OsStr;
use std::path::Path;

use super::item::Item;
use super::sources::Sources;
use crate::error::Failure;
use crate::geometry::Rect;
use crate::pattern::Merge;

/// The source and the place in `SOURCE@X,Y`, unless a file has that very name.
pub fn placement(word: &OsStr) -> Option<(&OsStr, (i64, i64))> {
    let (source, place) = word.to_str()?.rsplit_once('@')?;
    let (x, y) = place.split_once(',').filter(|_| !Path::new(word).exists())?;
    Some((OsStr::new(source), (x.trim().parse().ok()?, y.trim().parse().ok()?)))
}

impl Sources {
    /// One pattern of all those in the sources. A source with a [`placement`] has its top left corner
    /// put there: that of its frames if it `keeps_frames`, and otherwise that of its cells.
    ///
    /// # Errors
    ///
    /// If a source cannot be read, or is under another rule than the first.
    pub fn merged(&self, words: &[impl AsRef<OsStr>], keeps_frames: bool) -> Result<Item, Failure> {
        const LABEL: &str = "the merged pattern";
        let warn = self.options.on_warning.unwrap_or(|_, _| {});
        let (mut merge, mut origins) = (Merge::default(), Vec::new());
        for word in words.iter().map(AsRef::as_ref) {
            let (source, corner) = placement(word).unzip();
            let mut parts = Vec::new();
            for part in self.open(source.unwrap_or(word)) {
                let mut part = part?.named();
                part.warn(warn);
                part.pattern.frame = part.pattern.frame.filter(|_| keeps_frames);
                parts.push(part);
            }
            // The patterns of one source keep their places among each other.
            let has_extent =
                |part: &&Item| !part.pattern.cells.is_empty() || part.pattern.frame.is_some();
            let extents = parts.iter().filter(has_extent).map(|part| Some(part.pattern.extent()));
            let whole = Rect::around(extents).unwrap_or_default();
            for mut part in parts {
                let own = part.pattern.extent();
                let moved =
                    |to: i64, own: i64, first: i64| to.saturating_add(own.saturating_sub(first));
                let corner =
                    corner.map(|(x, y)| (moved(x, own.x, whole.x), moved(y, own.y, whole.y)));
                for warning in merge.add(&part.pattern, corner).map_err(|it| part.failure(it))? {
                    warn(&part.label(), &warning);
                }
                origins.append(&mut part.origins);
            }
        }
        let merged = merge.finish().map_err(|error| Failure::new(LABEL, error))?;
        Ok(Item { stem: Some("Merged".into()), origins, ..Item::new(LABEL.into(), None, merged) })
    }
}
