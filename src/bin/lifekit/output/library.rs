//! A library on disk, which several processes may want to change at once.
//!
//! Whoever replaces one holds a claim on it from reading it until the new file is in its place.
//! The claim is taken only when all that is to be written is at hand.

use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use lifekit::{
    Error, Format, Limits, OpenedFiles, Pattern, ReadOptions, Reader, WriteOptions, Writer,
};

use super::file::{Output, Replacement, replaceable};
use super::guard::Overwrite;
use super::lock::Claim;
use crate::args::target::is_gzip;

/// A library of fewer bytes cannot pass any of the limits on reading one.
const SURELY_READABLE: u64 = 4 << 20;

fn options(format: Option<Format>, limits: Limits) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.format, options.limits) = (format, limits);
    options
}

/// Whether there is a file at `path` that holds TOML, whatever it is called.
pub(super) fn is_one(path: &Path, limits: Limits) -> bool {
    path.is_file()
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

/// Keeps other processes from changing the library at `path`, unless that is a stream.
fn claim(path: &Path) -> std::io::Result<Option<Claim>> {
    replaceable(path)?.as_deref().map(Claim::to_change).transpose()
}

/// Puts a library in the place of whatever is there by then.
pub(super) fn replace(output: Output, limits: Limits) -> anyhow::Result<()> {
    let Some(replacement) = checked(output, limits)? else { return Ok(()) };
    let _claim = claim(&replacement.target)?;
    Ok(replacement.put_in_place()?)
}

/// Closes a library, and makes sure that it can be read again.
fn checked(output: Output, limits: Limits) -> anyhow::Result<Option<Replacement>> {
    let written = output.written();
    let Some(replacement) = output.close()? else { return Ok(None) };
    let Replacement { temporary, target, .. } = &replacement;
    let old_size = target.metadata().map_or(0, |old| old.len());
    if written + old_size > SURELY_READABLE || is_gzip(target) {
        let mut generous = Limits::default();
        generous.max_input = generous.max_input.max(limits.max_input);
        generous.max_cells = generous.max_cells.max(limits.max_cells);
        read(temporary, generous, drop)
            .context("it was not written, as it could not be read again")?;
    }
    Ok(Some(replacement))
}

/// Fails if there is a file that cannot be appended to.
pub(super) fn check_appendable(path: &Path, limits: Limits) -> anyhow::Result<()> {
    // On some systems a file cannot be replaced while another process is reading it.
    let _claim = claim(path)?;
    patterns_to_keep(path, limits).map(drop)
}

fn patterns_to_keep(path: &Path, limits: Limits) -> anyhow::Result<Vec<Pattern>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mut start = Vec::new();
    OpenedFiles::default().open(path)?.take(2).read_to_end(&mut start)?;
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
    choose: impl FnOnce(&[Pattern]) -> anyhow::Result<Vec<&'a Pattern>>,
) -> anyhow::Result<bool> {
    let _claim = claim(path)?;
    let old = patterns_to_keep(path, options.limits)?;
    let new = choose(&old)?;
    if new.is_empty() {
        return Ok(false);
    }
    let mut output = if path.exists() {
        let mut file = OpenedFiles::default().open(path)?;
        let mut output = Output::starting_with(path, Overwrite::Always, &mut file)?;
        // The writer starts on a new line only if it knows of earlier entries.
        if old.is_empty() && file.stream_position()? > 0 {
            writeln!(output)?;
        }
        output
    } else {
        Output::create(path, Overwrite::Always)?
    };
    let mut options = options.clone();
    options.taken_names = old.into_iter().filter_map(|pattern| pattern.metadata.name).collect();
    let mut writer = Writer::new(&mut output, Format::Toml, &options);
    for pattern in new {
        writer.write(pattern)?;
    }
    checked(output, options.limits)?.map_or(Ok(()), Replacement::put_in_place)?;
    Ok(true)
}
