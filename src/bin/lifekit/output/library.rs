//! A library on disk, which several processes may want to change at once.
//!
//! Whoever replaces one holds a lock on it from reading it until the new file is in its place.
//! The lock is taken only when all that is to be written is at hand.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use lifekit::{Error, Format, Limits, Pattern, ReadOptions, Reader, WriteOptions, Writer};
use same_file::Handle;

use super::file::Output;
use super::lock::{lock, rename};
use crate::args::target::is_gzip;

/// A library of fewer bytes cannot pass any of the limits on reading one.
const SURELY_READABLE: u64 = 4 << 20;

fn options(format: Option<Format>, limits: Limits) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.format, options.limits) = (format, limits);
    options
}

/// Whether there is a file at `path` that holds TOML.
pub(super) fn is_one(path: &Path, limits: Limits) -> bool {
    path.is_file()
        && Format::from_path(path).is_none_or(|format| format == Format::Toml)
        && Reader::open(path, &options(None, limits))
            .is_ok_and(|reader| reader.format() == Format::Toml)
}

/// What `take` makes of each pattern of a library, all of which must be sound.
fn read<T>(path: &Path, limits: Limits, take: impl Fn(Pattern) -> T) -> lifekit::Result<Vec<T>> {
    let records = Reader::open(path, &options(Some(Format::Toml), limits))?;
    match records.map(|record| Ok(take(record?.pattern))).collect() {
        Err(Error::Empty) => Ok(Vec::new()),
        patterns => patterns,
    }
}

fn unsound(error: Error) -> anyhow::Error {
    anyhow!("it holds TOML that is no sound library ({error}); --force overwrites it")
}

pub(super) fn names(path: &Path, limits: Limits) -> anyhow::Result<Vec<String>> {
    read(path, limits, |pattern| pattern.metadata.name.unwrap_or_default()).map_err(unsound)
}

/// Puts a library in its place once it is known to be readable. If it `is_new`, it gives `false`
/// instead of replacing one that another process has made meanwhile.
pub(super) fn put_in_place(output: Output, limits: Limits, is_new: bool) -> anyhow::Result<bool> {
    let written = output.written();
    let Some((temporary, target)) = output.close()? else { return Ok(true) };
    let old_size = target.metadata().map_or(0, |old| old.len());
    if written + old_size > SURELY_READABLE || is_gzip(&target) {
        let mut generous = Limits::default();
        generous.max_input = generous.max_input.max(limits.max_input);
        generous.max_cells = generous.max_cells.max(limits.max_cells);
        read(&temporary, generous, drop)
            .context("it was not written, as it could not be read again")?;
    }
    Ok(rename(temporary, target, is_new)?)
}

/// Fails if there is a file that cannot be appended to. Otherwise it gives the file's patterns.
pub(super) fn appendable(path: &Path, limits: Limits) -> anyhow::Result<Vec<Pattern>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mut start = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut start)?;
    if matches!(start[..], [0xff | 0xfe | 0, _] | [_, 0])
        || (start == [0x1f, 0x8b]) != is_gzip(path) && !start.is_empty()
    {
        bail!("it is UTF-16, or not packed as its name says; convert it onto itself first");
    }
    read(path, limits, |pattern| pattern).map_err(unsound)
}

/// Adds the patterns that `choose` gives, when it is shown those that the library holds now. It
/// says whether there were any.
pub(super) fn append<'a>(
    path: &Path,
    options: &WriteOptions,
    mut choose: impl FnMut(&[Pattern]) -> anyhow::Result<Vec<&'a Pattern>>,
) -> anyhow::Result<bool> {
    loop {
        let mut locked = lock(path)?;
        let old = if locked.is_some() { appendable(path, options.limits)? } else { Vec::new() };
        let new = choose(&old)?;
        if new.is_empty() {
            return Ok(false);
        }
        let mut output = match locked.as_mut().map(Handle::as_file_mut) {
            None => Output::create(path)?,
            Some(file) => {
                let mut output = Output::starting_with(path, file)?;
                // The writer starts on a new line only if it knows of earlier entries.
                if old.is_empty() && file.stream_position()? > 0 {
                    writeln!(output)?;
                }
                output
            }
        };
        let mut options = options.clone();
        options.taken_names = old.into_iter().filter_map(|pattern| pattern.metadata.name).collect();
        let mut writer = Writer::new(&mut output, Format::Toml, &options);
        new.into_iter().try_for_each(|pattern| writer.write(pattern).map(drop))?;
        if put_in_place(output, options.limits, locked.is_none())? {
            return Ok(true);
        }
    }
}
