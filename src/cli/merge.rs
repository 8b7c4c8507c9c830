//! Several sources on one plane: `convert A B@X,Y --merge`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::anyhow;
use lifekit::Pattern;

use super::geometry;
use super::source::{Item, Sources};
use crate::host::message;
use crate::host::quantity::grouped;

/// The source and the place in `SOURCE@X,Y`, unless a file has that very name.
pub fn placed(word: &OsStr) -> Option<(&OsStr, (i64, i64))> {
    let (source, place) = word.to_str()?.rsplit_once('@')?;
    let place = geometry::point(place).ok().filter(|_| !Path::new(word).exists())?;
    Some((OsStr::new(source), place))
}

/// One pattern of all the sources, with a comment that credits each.
pub fn merge(sources: &Sources, words: &[OsString], keeps_frames: bool) -> anyhow::Result<Item> {
    let mut merged: Option<Pattern> = None;
    for word in words {
        let (source, place) = placed(word).unzip();
        let mut part = sources.one(Some(source.unwrap_or(word)))?;
        part.pattern.frame = part.pattern.frame.filter(|_| keeps_frames);
        let whole = merged.get_or_insert_with(|| blank_like(&part.pattern));
        add(whole, &mut part, place).map_err(|error| part.failure(error))?;
    }
    Ok(Item {
        is_excerpt: false,
        source: "the merged pattern".into(),
        index: None,
        format: None,
        path: None,
        stem: Some("Merged".into()),
        pattern: merged.unwrap_or_default(),
        warnings: Vec::new(),
    })
}

fn blank_like(pattern: &Pattern) -> Pattern {
    let mut blank = Pattern::default();
    (blank.rule, blank.generation) = (pattern.rule.clone(), pattern.generation);
    blank
}

fn add(whole: &mut Pattern, item: &mut Item, place: Option<(i64, i64)>) -> anyhow::Result<()> {
    let (label, name) = (item.label(), item.name());
    let (part, rule) = (&mut item.pattern, &whole.rule);
    if part.rule != *rule {
        return Err(anyhow!(
            "its rule is {}, but that of the first source is {rule}; choose one with --rule",
            part.rule
        ));
    }
    if rule.alternates() && part.generation % 2 != whole.generation % 2 {
        return Err(anyhow!(
            "under {rule} even and odd generations cannot share a plane; advance one source by 1"
        ));
    }
    if let Some(place) = place {
        geometry::place(part, place)?;
    }
    let corner = geometry::extent(part);
    if rule.grid_size().is_some() {
        message::warn_all(&label, &part.change_rule(rule.clone())?);
    }
    let cells = whole.cells.union(&part.cells)?;
    let shared = whole.cells.population() + part.cells.population() - cells.population();
    if shared > 0 {
        message::warn(&label, format!("{} of its cells fall on earlier ones", grouped(shared)));
    }
    let credit = part.metadata.author.as_ref().map(|author| format!(" ({author})"));
    let comment = format!("{name}{} at {},{}", credit.unwrap_or_default(), corner.x, corner.y);
    whole.metadata.comments.push(comment);
    (whole.cells, whole.frame) = (cells, geometry::around([whole.frame, part.frame]));
    Ok(())
}
