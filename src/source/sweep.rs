//! Several sources on one plane, in every combination of their placements: `gosper 'block@40..50,20'`.

use std::ffi::OsStr;
use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::item::{Item, Items, padded};
use super::placement::{self, Choices, Placement, shell_word};
use super::sources::Sources;
use crate::engine::EngineOptions;
use crate::error::{Error, Failure, Result, Warning};
use crate::geometry::Orientation;
use crate::pattern::{Merge, Pattern};

const LABEL: &str = "the merged pattern";
/// Judging so many small patterns would take a core about a day.
const MOST_COMBINATIONS: u64 = 100_000_000;

/// One pattern for each way to place some sources, made as it is asked for. The last source
/// changes fastest. [`Sources::merged`] gives it.
#[derive(Debug)]
pub struct Sweep {
    parts: Vec<Part>,
    next: u64,
    total: u64,
    /// The warnings that have been given, as each would come again in most combinations.
    given: HashSet<String>,
}

/// One source, with the ways to place it.
#[derive(Debug)]
struct Part {
    source: String,
    items: Vec<Item>,
    /// `None` if it stays where it lies.
    choices: Option<Choices>,
    orientations: Vec<Orientation>,
    /// The patterns as they were last placed. The next placement is most often just beside that.
    latest: Option<(Placement, Vec<Pattern>)>,
    engine: EngineOptions,
}

impl Sources {
    /// Puts the patterns of all the sources on one plane. One that is followed by `@X,Y` has its top left
    /// corner put there: that of its frames if it `keeps_frames`, and otherwise that of its cells.
    ///
    /// ```
    /// let sweep = lifekit::source::Sources::default().merged(&["block", "glider@10..12,0,any"], false)?;
    /// assert_eq!(sweep.total(), 3 * 8);
    /// let last = sweep.last().unwrap()?.pattern;
    /// assert_eq!(last.metadata.comments[0], "block glider@12,0,r90,fy");
    /// # Ok::<(), lifekit::Failure>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a source cannot be read or is under another rule than the first, or there are more than 100
    /// million combinations.
    pub fn merged(
        &self,
        words: &[impl AsRef<OsStr>],
        keeps_frames: bool,
    ) -> Result<Sweep, Failure> {
        let parts = words.iter().map(|word| self.part(word.as_ref(), keeps_frames));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let mut items = parts.iter().flat_map(|part| &part.items);
        let rule = &items.next().ok_or_else(|| Failure::new(LABEL, Error::Empty))?.pattern.rule;
        if let Some(other) = items.find(|item| item.pattern.rule != *rule) {
            let (rule, expected) = (other.pattern.rule.to_string(), rule.to_string());
            return Err(other.failure(Error::DifferentRules { rule, expected }));
        }
        let total = checked_total(&parts).map_err(|error| Failure::new(LABEL, error))?;
        Ok(Sweep { parts, next: 0, total, given: HashSet::default() })
    }

    /// Each pattern of a word such as `glider@0,0,any`, in each of its placements.
    pub(super) fn placed(&self, word: &OsStr) -> Result<Items, Failure> {
        let mut part = self.part(word, false)?;
        let total = checked_total([&part]).map_err(|error| Failure::new(word.display(), error))?;
        Ok(Box::new((0..total).flat_map(move |number| {
            let (source, place) = (part.word(number), part.placement(number).unwrap_or_default());
            let (patterns, mut warnings) = match part.patterns(number) {
                Ok(placed) => placed,
                Err(error) => return vec![Err(Failure::new(source, error))],
            };
            let item = |(mut pattern, item): (Pattern, &Item)| {
                if total > 1 {
                    pattern.metadata.name = Some(format!("{}{place}", item.name()));
                }
                let (index, warnings) = (
                    item.index.or((total > 1).then_some(number + 1)),
                    std::mem::take(&mut warnings),
                );
                let origins = if total == 1 { item.origins.clone() } else { Vec::new() };
                let placed = Item::new(source.clone(), item.format, pattern);
                Ok(Item { index, warnings, origins, stem: item.stem.clone(), ..placed })
            };
            patterns.into_iter().zip(&part.items).map(item).collect()
        })))
    }

    fn part(&self, word: &OsStr, keeps_frames: bool) -> Result<Part, Failure> {
        let (source, place) = placement::split(word).unzip();
        let failure = |error| Failure::new(word.display(), error);
        let (source, choices) = (source.map_or(word, OsStr::new), place.map(Choices::parse));
        let (choices, mut items) = (choices.transpose().map_err(failure)?, Vec::new());
        for item in self.read(source) {
            let mut item = item?.named();
            item.warn(self.options.on_warning.unwrap_or(|_, _| {}));
            item.pattern.frame = item.pattern.frame.filter(|_| keeps_frames);
            items.push(item);
        }
        let orientations = match choices.as_ref().map(|choices| choices.orientation) {
            Some(None) => different_orientations(&items).map_err(failure)?,
            turn => vec![turn.flatten().unwrap_or_default()],
        };
        let (source, engine) = (source.display().to_string(), self.options.read.engine.clone());
        Ok(Part { source, items, choices, orientations, latest: None, engine })
    }
}

fn checked_total<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Result<u64> {
    let total: f64 = parts.into_iter().flat_map(Part::counts).map(|count| count as f64).product();
    if total > MOST_COMBINATIONS as f64 {
        return Err(Error::Invalid(format!(
            "the ranges make {total:.1e} combinations, and the limit is 100 million"
        )));
    }
    Ok(total as u64)
}

/// The turns that the rule allows, without those that give the same cells as an earlier one.
fn different_orientations(items: &[Item]) -> Result<Vec<Orientation>> {
    let (mut seen, mut different) = (Vec::new(), Vec::new());
    for orientation in Orientation::ALL {
        let on_plane =
            |item: &Item| Pattern { rule: item.pattern.rule.unbounded(), ..item.pattern.clone() };
        let mut patterns: Vec<Pattern> = items.iter().map(on_plane).collect();
        if patterns.iter().all(|pattern| orientation.is_symmetry_of(&pattern.rule)) {
            Placement { orientation, ..Placement::default() }.put(&mut patterns)?;
            let mut merge = Merge::default();
            patterns.iter().try_for_each(|pattern| merge.add(pattern, None).map(drop))?;
            let Pattern { cells, frame, .. } = merge.finish()?;
            if !seen.contains(&(cells.clone(), frame)) {
                seen.push((cells, frame));
                different.push(orientation);
            }
        }
    }
    Ok(different)
}

impl Part {
    /// How many places across, places down, generations and orientations it has.
    fn counts(&self) -> [u64; 4] {
        let Some(Choices { x, y, generations, .. }) = &self.choices else { return [1; 4] };
        let count =
            |range: &RangeInclusive<i64>| range.end().abs_diff(*range.start()).saturating_add(1);
        [count(x), count(y), count(generations), self.orientations.len() as u64]
    }

    fn ways(&self) -> u64 {
        self.counts().iter().product()
    }

    fn placement(&self, mut number: u64) -> Option<Placement> {
        let [x, y, generations, turn] = self.counts().map(|count| {
            let digit = number % count;
            number /= count;
            digit as i64
        });
        self.choices.as_ref().map(|choices| Placement {
            corner: (choices.x.start() + x, choices.y.start() + y),
            orientation: self.orientations[turn as usize],
            generations: choices.generations.start() + generations,
        })
    }

    /// The source with one of its placements, as it would be typed.
    fn word(&self, number: u64) -> String {
        format!(
            "{}{}",
            self.source,
            self.placement(number).map(|it| it.to_string()).unwrap_or_default()
        )
    }

    /// Its patterns in one of its placements. Several that run together become one.
    fn patterns(&mut self, number: u64) -> Result<(Vec<Pattern>, Vec<Warning>)> {
        let originals = || self.items.iter().map(|item| item.pattern.clone()).collect::<Vec<_>>();
        let Some(wanted) = self.placement(number) else { return Ok((originals(), Vec::new())) };
        // On the plane, what a source does is the same in every place.
        let is_free = |item: &Item| item.pattern.rule.grid().is_none();
        let (x, y) = wanted.corner;
        let rule = self.items.first().filter(|item| is_free(item)).map(|item| &item.pattern.rule);
        let (dx, dy) = rule.map_or((0, 0), |rule| rule.anchor((x, y)));
        let (base, mut warnings) = (Placement { corner: (x - dx, y - dy), ..wanted }, Vec::new());
        let leads_there = |(from, _): &(Placement, _)| {
            *from == base
                || (1..base.generations).contains(&from.generations)
                    && Placement { generations: base.generations, ..*from } == base
        };
        let (done, mut patterns) = match self.latest.take().filter(leads_there) {
            Some((from, patterns)) => (from.generations, patterns),
            None => {
                let mut patterns = originals();
                warnings = base.put(&mut patterns)?;
                (0, patterns)
            }
        };
        if base.generations != done {
            if patterns.len() > 1 {
                let mut merge = Merge::default();
                patterns.iter().try_for_each(|pattern| merge.add(pattern, None).map(drop))?;
                patterns = vec![merge.finish()?];
                patterns[0].metadata.name = Some(self.source.clone());
            }
            for pattern in &mut patterns {
                warnings.extend(placement::run(pattern, base.generations - done, &self.engine)?);
            }
        }
        self.latest = Some((base, patterns.clone()));
        patterns.iter_mut().try_for_each(|pattern| pattern.translate((dx, dy)))?;
        Ok((patterns, warnings))
    }
}

impl Sweep {
    /// How many patterns it gives in all.
    pub fn total(&self) -> u64 {
        self.total
    }

    fn combination(&mut self, number: u64) -> Result<Item, Failure> {
        let (mut merge, mut origins, mut warnings) = (Merge::default(), Vec::new(), Vec::new());
        let mut later_ways = self.total;
        let own_number = |part: &Part| {
            later_ways /= part.ways();
            number / later_ways
        };
        let numbers: Vec<u64> = self.parts.iter().map(own_number).collect();
        let words: Vec<String> =
            self.parts.iter().zip(&numbers).map(|(part, &it)| part.word(it)).collect();
        let varying = self.parts.iter().zip(&words).filter(|(part, _)| part.ways() > 1);
        let name = varying.map(|(_, word)| word.as_str()).collect::<Vec<_>>().join(" ");
        for ((part, number), word) in self.parts.iter_mut().zip(numbers).zip(&words) {
            let mut add = || {
                let (patterns, mut warnings) = part.patterns(number)?;
                for pattern in &patterns {
                    warnings.extend(merge.add(pattern, None)?);
                }
                Ok::<_, Error>(warnings)
            };
            let own = add()
                .map_err(|error| Failure::new(if self.total > 1 { &name } else { word }, error))?;
            let kind = |warning: &Warning| warning.to_string().replace(char::is_numeric, "");
            let new = own.into_iter().filter(|it| self.total == 1 || self.given.insert(kind(it)));
            warnings.extend(new.map(|warning| Warning::new(format!("{word}: {warning}"))));
            origins.extend(part.items.iter().flat_map(|item| item.origins.clone()));
        }
        let mut pattern = merge.finish().map_err(|error| Failure::new(LABEL, error))?;
        let has_steps = |part: &Part| {
            part.placement(0)
                .is_some_and(|it| it != Placement { corner: it.corner, ..Placement::default() })
        };
        if self.total > 1 || self.parts.iter().any(has_steps) {
            pattern
                .metadata
                .comments
                .insert(0, words.iter().map(|it| shell_word(it)).collect::<Vec<_>>().join(" "));
        }
        let item = Item { warnings, ..Item::new(LABEL.into(), None, pattern) };
        Ok(match self.total {
            1 => Item { stem: Some("Merged".into()), origins, ..item },
            _ => Item {
                index: Some(number + 1),
                stem: Some(name),
                numbered_stem: Some(format!("merged-{}", padded(number + 1, self.total))),
                ..item
            },
        })
    }
}

impl Iterator for Sweep {
    type Item = Result<Item, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let number = Some(self.next).filter(|&number| number < self.total)?;
        self.next += 1;
        Some(self.combination(number))
    }
}
