//! `--duplicates`: the groups of patterns that are one object.

use std::collections::HashMap;
use std::io::Write;

use super::card::counted;
use super::json::Fields;
use super::rows::{csv_text, write_csv};
use super::{Entry, Report, Style};
use crate::cli::selection::Likeness;
use crate::cli::summary;
use crate::host::message::safe;
use crate::host::output::Output;

struct Member {
    source: String,
    index: Option<u64>,
    name: Option<String>,
    label: String,
}

struct Group {
    kind: &'static str,
    description: String,
    apgcode: Option<String>,
    known_as: Option<String>,
    members: Vec<Member>,
}

pub struct Duplicates {
    style: Style,
    /// In the order of their first members.
    groups: Vec<Group>,
    places: HashMap<Likeness, usize>,
}

impl Duplicates {
    pub fn new(style: Style) -> Duplicates {
        Duplicates { style, groups: Vec::new(), places: HashMap::new() }
    }
}

impl Report for Duplicates {
    fn add(&mut self, _: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        let (item, Some(identity)) = (entry.item, entry.identity) else { return Ok(()) };
        let Some(likeness) = Likeness::of(&item.pattern, identity) else { return Ok(()) };
        let place = *self.places.entry(likeness).or_insert_with(|| {
            self.groups.push(Group {
                kind: identity.kind.key(),
                description: identity.to_string(),
                apgcode: identity.apgcode().map(str::to_owned),
                known_as: entry.known_as().map(str::to_owned),
                members: Vec::new(),
            });
            self.groups.len() - 1
        });
        self.groups[place].members.push(Member {
            source: item.source.clone(),
            index: item.index,
            name: item.pattern.metadata.name.clone(),
            label: item.label(),
        });
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> anyhow::Result<()> {
        let patterns = self.groups.iter().map(|group| group.members.len() as u128).sum();
        self.groups.retain(|group| group.members.len() > 1);
        match self.style {
            Style::Csv => writeln!(out, "group,source,index,name,kind,apgcode,known_as")?,
            Style::Text if self.groups.is_empty() => {
                writeln!(out, "no duplicates among {}", counted(patterns, "pattern"))?;
            }
            _ => {}
        }
        for (number, group) in (1..).zip(&self.groups) {
            match self.style {
                Style::Text => group.write_text(out, number)?,
                Style::Json => summary::write_line(out, &group.json())?,
                Style::Csv => group.write_rows(out, number)?,
            }
        }
        Ok(())
    }
}

impl Group {
    fn write_text(&self, out: &mut Output, number: u64) -> std::io::Result<()> {
        let name = self.known_as.as_ref().map(|name| format!(" ({})", safe(name)));
        let gap = if number > 1 { "\n" } else { "" };
        writeln!(out, "{gap}{}{}", self.description, name.unwrap_or_default())?;
        self.members.iter().try_for_each(|member| writeln!(out, "  {}", safe(&member.label)))
    }

    fn json(&self) -> Fields {
        let member = |member: &Member| {
            Fields::default()
                .with("source", &member.source)
                .with("index", member.index)
                .with("name", &member.name)
        };
        Fields::default()
            .with("kind", self.kind)
            .with("apgcode", &self.apgcode)
            .with("known_as", &self.known_as)
            .with("duplicates", self.members.iter().map(member).collect::<Vec<_>>())
    }

    fn write_rows(&self, out: &mut Output, number: u64) -> anyhow::Result<()> {
        let text = |text: &Option<String>| text.as_deref().map(csv_text).unwrap_or_default();
        for member in &self.members {
            let index = member.index.map(|index| index.to_string()).unwrap_or_default();
            let own = [number.to_string(), csv_text(&member.source), index, text(&member.name)];
            let shared = [self.kind.to_owned(), text(&self.apgcode), text(&self.known_as)];
            write_csv(out, own.into_iter().chain(shared).collect())?;
        }
        Ok(())
    }
}
