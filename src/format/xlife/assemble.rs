//! Placing the blocks that an Xlife file includes, each at its time.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Component, Path};
use std::rc::Rc;

use foldhash::HashMap;

use super::parse::{self, File, Include};
use crate::decode::text_of;
use crate::engine::Universe;
use crate::error::{Error, Limit, Result};
use crate::format::ReadOptions;
use crate::format::text::Lines;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

const DEEPEST: usize = 64;
/// The most work for running the delays: some seconds.
const MOST_WORK: u64 = 3_000_000_000;
/// Placing a block costs as much of the cell limit as this many strips would, besides its own.
const STRIPS_A_PLACING: u64 = 16;

/// The cells of a block, by the generation at which they are added.
type Timeline = BTreeMap<u64, CellSet>;

struct Assembly<'a> {
    options: &'a ReadOptions,
    /// By name. The file that was opened has the empty one.
    files: HashMap<String, File>,
    /// By the names of the file and the block. It is `None` while that block is being worked out.
    timelines: HashMap<(String, String), Option<Rc<Timeline>>>,
    /// All the strips that have been placed. Blocks within blocks can multiply without end.
    strips: u64,
}

/// The cells once the last of the blocks has been added.
pub(super) fn cells(file: File, rule: Rule, options: &ReadOptions) -> Result<CellSet> {
    let files = HashMap::from_iter([(String::new(), file)]);
    let mut assembly = Assembly { options, files, timelines: HashMap::default(), strips: 0 };
    let (mut pattern, mut work) = (Pattern { rule, ..Pattern::default() }, 0);
    for (time, cells) in assembly.timeline("", "", 0)? {
        if time > pattern.generation {
            let mut universe = Universe::repeatable(&pattern, &options.engine)?;
            while universe.generation() < time {
                universe.advance_slice(time - universe.generation())?;
                if work + universe.work() > MOST_WORK {
                    return Err(Error::Invalid("its delays take too long to run".into()));
                }
            }
            work += universe.work();
            pattern = universe.pattern()?;
        }
        pattern.cells.rows_within(options.limits.max_cells)?;
        pattern.cells = pattern.cells.union(&cells)?;
    }
    Ok(pattern.cells)
}

impl Assembly<'_> {
    /// Works out a block that is known to be there.
    fn timeline(&mut self, file: &str, block: &str, depth: usize) -> Result<Timeline> {
        let block = self.files[file][block].clone();
        let mut parts = BTreeMap::new();
        self.place(&mut parts, 0, &block.cells)?;
        for include in &block.includes {
            for (time, cells) in self.included(file, include, depth)?.iter() {
                let (dx, dy) = include.shift;
                let placed = cells.oriented(include.orientation)?.translated(dx, dy)?;
                let time = time.checked_add(include.delay).ok_or(Limit::Generations)?;
                self.place(&mut parts, time, &placed)?;
            }
        }
        parts.into_iter().map(|(time, rows)| Ok((time, rows.finish()?.into()))).collect()
    }

    fn place(
        &mut self,
        parts: &mut BTreeMap<u64, RowsBuilder>,
        time: u64,
        cells: &CellSet,
    ) -> Result<()> {
        let (strips, limit) = (cells.rows()?.strips(), self.options.limits.max_cells);
        self.strips += STRIPS_A_PLACING + strips.len() as u64;
        if self.strips > limit / 64 {
            return Err(Limit::Cells(limit).into());
        }
        let rows = parts.entry(time).or_insert_with(RowsBuilder::unlimited);
        strips.iter().try_for_each(|&strip| rows.push(strip))
    }

    fn included(
        &mut self,
        own_file: &str,
        include: &Include,
        depth: usize,
    ) -> Result<Rc<Timeline>> {
        let (file, block) =
            (if include.file.is_empty() { own_file } else { &include.file }, &include.block);
        let key = (file.to_owned(), block.clone());
        let fail = |message: String| Err(include.error(message));
        match self.timelines.get(&key) {
            Some(Some(timeline)) => return Ok(Rc::clone(timeline)),
            Some(None) => return fail("this includes itself".into()),
            None if depth == DEEPEST => {
                return fail(format!("blocks are nested more than {DEEPEST} deep"));
            }
            None => {}
        }
        if !self.files.contains_key(file) {
            match self.open(file) {
                Ok(Some(blocks)) => self.files.insert(file.into(), blocks),
                Ok(None) => {
                    return fail(format!(
                        "it includes the file {file}, which is not in its folder"
                    ));
                }
                Err(error) => return fail(format!("in the file {file}: {error}")),
            };
        }
        if !self.files[file].contains_key(block) {
            return fail(format!("there is no block named {block}"));
        }
        self.timelines.insert(key.clone(), None);
        let timeline =
            Rc::new(self.timeline(file, block, depth + 1).map_err(|error| match error {
                Error::Syntax(_) if file != own_file => {
                    include.error(format!("in the file {file}: {error}"))
                }
                other => other,
            })?);
        self.timelines.insert(key, Some(Rc::clone(&timeline)));
        Ok(timeline)
    }

    /// Reads a file from the folder of the one that was opened. No name leads out of that folder.
    fn open(&self, name: &str) -> Result<Option<File>> {
        let stays_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let Some(folder) = self.options.folder.as_ref().filter(|_| stays_inside) else {
            return Ok(None);
        };
        let paths =
            ["", ".life", ".l", ".lif"].map(|extension| folder.join(format!("{name}{extension}")));
        let Some(path) = paths.into_iter().find(|path| path.is_file()) else { return Ok(None) };
        let text = text_of(Box::new(BufReader::new(self.options.opened.open(&path)?)))?;
        Ok(Some(parse::file(&mut Lines::new(text, self.options.limits.max_input), self.options)?.0))
    }
}
