//! A library on disk, which several processes may want to change at once.
//!
//! Whoever replaces one holds a claim on it from reading it until the new file is in its place.
//! The claim is taken only when all that is to be written is at hand.

use std::io::{Read, Seek, Write};
use std::path::Path;

use super::file::{OutputFile, Replacement};
use super::lock::Claim;
use super::options::StoreOptions;
use crate::analysis::Unique;
use crate::error::{Error, Result};
use crate::format::{Format, Limits, ReadOptions, Reader, WriteOptions};
use crate::opened::OpenedFiles;
use crate::pattern::Pattern;
use crate::source::is_gzip;
use crate::writer::Writer;

/// A library of fewer bytes cannot pass any of the limits on reading one.
const SURELY_READABLE: u64 = 4 << 20;

fn options(format: Option<Format>, limits: Limits) -> ReadOptions {
    ReadOptions { format, limits, ..ReadOptions::default() }
}

/// Whether there is a file at `path` that holds TOML, whatever it is called.
pub(super) fn is_one(path: &Path, limits: Limits) -> bool {
    path.is_file()
        && Reader::open(path, &options(None, limits))
            .is_ok_and(|reader| reader.format() == Format::Toml)
}

/// What `take` makes of each pattern of a library, all of which must be sound.
fn read<T>(path: &Path, limits: Limits, take: impl Fn(Pattern) -> T) -> Result<Vec<T>> {
    let records = Reader::open(path, &options(Some(Format::Toml), limits))?;
    match records.map(|record| Ok(take(record?.pattern))).collect() {
        Err(Error::Empty) => Ok(Vec::new()),
        patterns => patterns,
    }
}

fn unsound(error: Error) -> Error {
    Error::WouldLose {
        reason: format!("it holds TOML that is no sound library ({error})"),
        can_append: false,
    }
}

pub(super) fn names(path: &Path, limits: Limits) -> Result<Vec<String>> {
    read(path, limits, |pattern| pattern.metadata.name.unwrap_or_default()).map_err(unsound)
}

/// Puts a library in the place of whatever is there by then.
pub(super) fn replace(output: OutputFile, options: &StoreOptions) -> Result<()> {
    let Some(replacement) = checked(output, options.write.limits)? else { return Ok(()) };
    let _claim = Claim::to_change(&replacement.target, options)?;
    replacement.put_in_place()
}

/// Closes a library, and makes sure that it can be read again.
fn checked(output: OutputFile, limits: Limits) -> Result<Option<Replacement>> {
    let written = output.written();
    let Some(replacement) = output.close()? else { return Ok(None) };
    let Replacement { temporary, target, .. } = &replacement;
    let old_size = target.metadata().map_or(0, |old| old.len());
    if written + old_size > SURELY_READABLE || is_gzip(target) {
        let usual = Limits::default();
        let (max_input, max_cells) =
            (usual.max_input.max(limits.max_input), usual.max_cells.max(limits.max_cells));
        read(temporary, Limits { max_input, max_cells, ..usual }, drop).map_err(|error| {
            Error::Invalid(format!("it was not written, as it could not be read again: {error}"))
        })?;
    }
    Ok(Some(replacement))
}

/// Fails if there is a file that cannot be appended to.
pub(super) fn check_appendable(path: &Path, options: &StoreOptions) -> Result<()> {
    // On some systems a file cannot be replaced while another process is reading it.
    let _claim = Claim::to_change(path, options)?;
    patterns_to_keep(path, options.write.limits).map(drop)
}

fn patterns_to_keep(path: &Path, limits: Limits) -> Result<Vec<Pattern>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mut start = Vec::new();
    OpenedFiles::default().open(path)?.take(2).read_to_end(&mut start)?;
    if matches!(start[..], [0xff | 0xfe | 0, _] | [_, 0])
        || (start == [0x1f, 0x8b]) != is_gzip(path) && !start.is_empty()
    {
        let reason = "it is UTF-16, or not packed as its name says; convert it onto itself first";
        return Err(Error::Invalid(reason.into()));
    }
    read(path, limits, |pattern| pattern).map_err(unsound)
}

/// Adds patterns, or with [`StoreOptions::unique`] those that it lacks now. It says whether there
/// were any.
pub(super) fn append(path: &Path, new: &[Pattern], options: &StoreOptions) -> Result<bool> {
    let (options, _claim) = (&options.forced(), Claim::to_change(path, options)?);
    let old = patterns_to_keep(path, options.write.limits)?;
    let new = match &options.unique {
        Some(identify) => Unique::additions(&old, new, identify)?,
        None => new.iter().collect(),
    };
    if new.is_empty() {
        return Ok(false);
    }
    let mut output = if path.exists() {
        let mut file = OpenedFiles::default().open(path)?;
        let mut output = OutputFile::starting_with(path, options, &mut file)?;
        // The writer starts on a new line only if it knows of earlier entries.
        if old.is_empty() && file.stream_position()? > 0 {
            writeln!(output)?;
        }
        output
    } else {
        OutputFile::create(path, options)?
    };
    let taken_names = old.into_iter().filter_map(|pattern| pattern.metadata.name).collect();
    let options = WriteOptions { taken_names, ..options.write.clone() };
    let mut writer = Writer::new(&mut output, Format::Toml, &options);
    for pattern in new {
        writer.write(pattern)?;
    }
    checked(output, options.limits)?.map_or(Ok(()), Replacement::put_in_place)?;
    Ok(true)
}
