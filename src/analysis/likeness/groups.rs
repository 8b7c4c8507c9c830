//! Familiar groups among the objects of a census, such as the four blinkers of a traffic light.

use std::cmp::Reverse;

use super::find::Needle;
use super::names::{Entry, Names, in_life};
use crate::analysis::cycle::{Kind, Object};
use crate::analysis::run::Context;
use crate::analysis::verdict::Identity;
use crate::pattern::{CellSet, Pattern};

/// The tag of the named patterns that are such groups.
const TAG: &str = "constellation";

/// Objects of a census that stand together in a way that has a name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group<'a> {
    /// Its name, such as `Honey farm`.
    pub name: &'a str,
    /// How many times it is there.
    pub count: u64,
    /// The objects of one such group, with their numbers. They are among those of the census.
    pub objects: Vec<(Object, u64)>,
}

impl<'a> Names<'a> {
    /// The groups in a census: those of the named patterns that have the tag `constellation`. An
    /// object is counted in only one, and larger groups take theirs first.
    ///
    /// ```
    /// use lifekit::{Catalog, Names, identify};
    ///
    /// let t_tetromino = identify(&"3o$bo!".parse()?, &Default::default())?;
    /// let groups = Names::new(Catalog::builtin().patterns()).groups(&t_tetromino);
    /// assert_eq!((groups[0].name, groups[0].count), ("Traffic light", 1));
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    pub fn groups(&self, identity: &Identity) -> Vec<Group<'a>> {
        let has_several = identity.census.iter().map(|(_, count)| count).sum::<u64>() > 1;
        let Some(remains) = identity.remains.as_ref().filter(|_| has_several) else {
            return Vec::new();
        };
        let is_group = |entry: &&Entry| entry.pattern.metadata.tags.iter().any(|tag| tag == TAG);
        let mut entries: Vec<&Entry> = self.entries.iter().filter(is_group).collect();
        entries.sort_by_key(|entry| Reverse(entry.size));
        let mut left =
            Ungrouped { census: identity.census.clone(), cells: remains.0.cells.clone() };
        let context = self.context();
        entries.into_iter().filter_map(|entry| left.take(entry, &context)).collect()
    }

    /// What a pattern becomes, in a few names: `nothing`, `Honey farm` or `2 x Block + Glider`.
    pub fn outcome(&self, identity: &Identity) -> String {
        if identity.kind == Kind::Empty {
            return "nothing".into();
        } else if identity.census.is_empty() {
            return self
                .of_identity(identity)
                .map_or_else(|| identity.kind.to_string(), str::to_owned);
        }
        let groups = self.groups(identity);
        let single = identity.census.iter().map(|(object, count)| {
            let members =
                groups.iter().flat_map(|it| it.objects.iter().map(|member| (it.count, member)));
            let grouped = members
                .filter(|(_, member)| member.0 == *object)
                .map(|(count, member)| count * member.1);
            (count - grouped.sum::<u64>(), self.title(object))
        });
        let all = groups.iter().map(|group| (group.count, group.name.to_owned())).chain(single);
        let words = all.filter_map(|(count, name)| match count {
            0 => None,
            1 => Some(name),
            _ => Some(format!("{count} x {name}")),
        });
        words.collect::<Vec<_>>().join(" + ")
    }
}

/// What is not yet part of a group.
struct Ungrouped {
    census: Vec<(Object, u64)>,
    cells: CellSet,
}

impl Ungrouped {
    /// Takes out each group of one kind, if there are any.
    fn take<'a>(&mut self, entry: &Entry<'a>, context: &Context) -> Option<Group<'a>> {
        let (identity, mut members) = (entry.identity(context)?, Vec::new());
        for (wanted, count) in &identity.census {
            let is_it = |(object, _): &(Object, u64)| {
                object == wanted
                    || object.apgcode == wanted.apgcode
                        && in_life(object, context).as_ref() == Some(wanted)
            };
            members.push((self.census.iter().position(is_it)?, *count));
        }
        // Cells that only look like the group may be parts of larger objects.
        let room = members.iter().map(|&(place, count)| self.census[place].1 / count).min();
        let room = room.filter(|&room| room > 0)?;
        let make = || Needle::with_options(entry.pattern, Some(identity), context.options).ok();
        let needle = entry.needle.get_or_init(make).as_ref()?;
        let all = Pattern { rule: entry.pattern.rule.clone(), ..Pattern::new(self.cells.clone()) };
        let matches = needle.matches(&all).ok()?.collect::<Result<Vec<_>, _>>().ok()?;
        let mut chosen = needle.apart(&all, &matches).ok()?;
        chosen.truncate(usize::try_from(room).unwrap_or(usize::MAX));
        let count = Some(chosen.len() as u64).filter(|&count| count > 0)?;
        self.cells = self.cells.difference(&needle.cells_of(&all, &chosen).ok()?).ok()?;
        let objects = members.into_iter().map(|(place, each)| {
            self.census[place].1 -= count * each;
            (self.census[place].0.clone(), each)
        });
        Some(Group { name: entry.name, count, objects: objects.collect() })
    }
}
