//! Saving a pattern, and rescuing one that was not saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use lifekit::store::{Destination, OutputFile, StoreOptions, Target, is_folder};
use lifekit::{Error, Format, Limits, Pattern, ReadOptions, Reader, Warning, Writer};

use super::edit_limit::check_size;

/// The format that a file's extension asks for.
pub fn format_for(path: &Path) -> Result<Format> {
    match Target::of(path) {
        Ok(Target::Text(format)) if !format.needs_cycle() => Ok(format),
        _ => bail!(
            "{}: the viewer saves .rle, .cells, .toml, .mc, .json and .lif files",
            path.display()
        ),
    }
}

/// A typed path with its leading `~` spelt out, as a shell would.
pub fn expanded(path: PathBuf) -> PathBuf {
    let below_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    below_home.map(|(rest, home)| home.join(rest)).unwrap_or(path)
}

/// The file that a typed path means: in a folder it has the name that was `offered`, and without an
/// extension it is RLE.
pub fn meant(typed: PathBuf, offered: &Path) -> PathBuf {
    let is_folder = is_folder(&typed);
    match expanded(typed) {
        path if is_folder || path.is_dir() => path.join(offered.file_name().unwrap_or_default()),
        path if path.extension().is_none() && !path.exists() => path.with_extension("rle"),
        path => path,
    }
}

/// The pattern with the name that a library needs.
pub fn named_for(mut pattern: Pattern, path: &Path) -> Pattern {
    let stem = path.file_stem().filter(|_| Format::from_path(path) == Some(Format::Toml));
    pattern.metadata.name =
        pattern.metadata.name.or(stem.map(|it| it.to_string_lossy().into_owned()));
    pattern
}

/// Fails if the viewer does not write such a file, or if that would lose other patterns.
pub fn check(pattern: &Pattern, path: &Path, limits: Limits) -> Result<()> {
    // The viewer asks before it overwrites a file of one pattern, so it names no sources here.
    let mut options = StoreOptions::default();
    options.write.limits = limits;
    let destination = Destination::new(path, Target::Text(format_for(path)?), &options);
    let refusal = destination.check(Some(&pattern.clone().into())).err();
    let would_lose =
        refusal.is_some_and(|failure| matches!(failure.error, Error::WouldLose { .. }));
    let records =
        path.is_file().then(|| Reader::open(path, &ReadOptions::default()).ok()).flatten();
    if would_lose || records.is_some_and(|mut all| all.nth(1).is_some()) {
        bail!("{} holds other patterns, so it was left as it is", path.display());
    }
    Ok(())
}

/// Writes a file whole or not at all, and says what its format could not hold.
pub fn save(pattern: &Pattern, path: &Path, limits: Limits) -> Result<Vec<Warning>> {
    let (format, mut options) = (format_for(path)?, StoreOptions::default());
    (options.write.limits, options.force) = (limits, true);
    let write = || {
        let mut writer = Writer::new(OutputFile::create(path, &options)?, format, &options.write);
        let warnings = writer.write(pattern)?;
        writer.into_inner().finish()?;
        anyhow::Ok(warnings)
    };
    write().with_context(|| format!("cannot save {}", path.display()))
}

/// Saves under a name that is not taken: in the working folder, or else with the temporary files.
pub fn rescue(pattern: &Pattern) -> Result<PathBuf> {
    let format = check_size(pattern.cells.population()).map_or(Format::Macrocell, |()| Format::Rle);
    let rescue_in = |folder: &Path| {
        let (_, path) = tempfile::Builder::new()
            .prefix("lifekit-recovery-")
            .suffix(&format!(".{}", format.extension()))
            .tempfile_in(folder)?
            .into_parts();
        save(pattern, &path, Limits::default())?;
        anyhow::Ok(path.keep()?)
    };
    rescue_in(Path::new("")).or_else(|_| rescue_in(&std::env::temp_dir()))
}
