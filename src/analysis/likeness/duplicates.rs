//! Telling which of many patterns are one object.

use foldhash::HashMap;

use crate::analysis::cycle::{Object, ObjectId};
use crate::analysis::verdict::{BatchEvent, IdentifyOptions, Identity, identify_all};
use crate::error::Result;
use crate::pattern::Pattern;

/// Sorts patterns into groups that are one object. A `T` stands for each pattern.
///
/// ```
/// use lifekit::{Duplicates, IdentifyOptions, Pattern, identify};
///
/// let mut duplicates = Duplicates::default();
/// for rle in ["3o!", "2o$2o!", "o$o$o!"] {
///     let pattern: Pattern = rle.parse()?;
///     duplicates.add(&pattern, &identify(&pattern, &IdentifyOptions::default())?, rle);
/// }
/// assert_eq!(duplicates.groups(), [vec!["3o!", "o$o$o!"], vec!["2o$2o!"]]);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Duplicates<T> {
    groups: Vec<Vec<T>>,
    places: HashMap<ObjectId, usize>,
}

impl<T> Default for Duplicates<T> {
    fn default() -> Self {
        Duplicates { groups: Vec::new(), places: HashMap::default() }
    }
}

impl<T> Duplicates<T> {
    /// Puts `member` into the group of the pattern. One that is too large to have an
    /// [id](Identity::id_of) gets a group of its own.
    pub fn add(&mut self, pattern: &Pattern, identity: &Identity, member: T) {
        let next = self.groups.len();
        match identity.id_of(pattern).map_or(next, |id| *self.places.entry(id).or_insert(next)) {
            place if place == next => self.groups.push(vec![member]),
            place => self.groups[place].push(member),
        }
    }

    /// All the groups, those of one member too, in the order of their first members.
    pub fn groups(&self) -> &[Vec<T>] {
        &self.groups
    }
}

/// Keeps the first of the patterns that are or become the same object. A predecessor never
/// displaces the object itself, so that is kept too if it comes later.
///
/// ```
/// use lifekit::{IdentifyOptions, Pattern, Unique, identify};
///
/// let mut unique = Unique::default();
/// let mut is_new = |rle: &str| {
///     let pattern: Pattern = rle.parse()?;
///     Ok::<_, lifekit::Error>(unique.is_new(&pattern, &identify(&pattern, &IdentifyOptions::default())?))
/// };
/// // A predecessor of the block, another one, the block, and the block again.
/// assert!(is_new("2o$o!")? && !is_new("2o$bo!")?);
/// assert!(is_new("2o$2o!")? && !is_new("2o$2o!")?);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Unique {
    /// For each outcome, whether the object itself has been seen.
    seen: HashMap<ObjectId, bool>,
}

impl Unique {
    /// Notes a pattern, and says whether to keep it.
    pub fn is_new(&mut self, pattern: &Pattern, identity: &Identity) -> bool {
        let outcome = identity.object.as_ref().map(Object::id).or_else(|| identity.id_of(pattern));
        let Some(outcome) = outcome else { return true };
        let is_itself = identity.object.is_none() || identity.settles_at == Some(0);
        let was_itself = self.seen.get(&outcome).copied();
        let is_new = was_itself.is_none_or(|was_itself| is_itself && !was_itself);
        if is_new {
            self.seen.insert(outcome, is_itself);
        }
        is_new
    }

    /// Those of the `new` patterns that would be kept after the `old` ones. It identifies all of
    /// them, and keeps any that cannot be run.
    pub(crate) fn additions<'a>(
        old: &[Pattern],
        new: &'a [Pattern],
        options: &IdentifyOptions,
    ) -> Result<Vec<&'a Pattern>> {
        let (mut unique, mut is_kept) = (Unique::default(), Vec::new());
        identify_all(
            || old.iter().chain(new),
            |pattern| Some(pattern),
            options,
            |event| {
                match event {
                    BatchEvent::Done(pattern, Some(Ok(found))) => {
                        is_kept.push(unique.is_new(pattern, &found))
                    }
                    BatchEvent::Done(..) => is_kept.push(true),
                    BatchEvent::Tick(_) => {}
                }
                options.engine.cancel.check()
            },
        )?;
        let verdicts = new.iter().zip(&is_kept[old.len()..]);
        Ok(verdicts.filter_map(|(pattern, &is_kept)| is_kept.then_some(pattern)).collect())
    }
}
