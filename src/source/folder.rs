//! Searching folders and zip archives for pattern files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{Failure, OnWarning, Result, Warning};
use crate::format::{Archive, Format, ReadOptions, Reader};

/// The extensions of what is plainly no pattern: pictures, scripts, documents and build output.
const NO_PATTERN: &str = "png gif pbm jpg jpeg svg bmp webp ico pdf mp4 webm md rst html htm css py pyc lua \
    pl rb sh bat ps1 js ts rs c h cc cpp hpp cs go java class hs o exe dll so lock rule table tree colors icons";

/// A file on disk or in an archive.
pub(super) struct PatternFile {
    /// For one in an archive, the archive's path and then its own.
    pub path: PathBuf,
    /// The archive, and the file's path within it.
    pub packed: Option<Box<(Archive, String)>>,
}

impl PatternFile {
    pub(super) fn open(&self, options: &ReadOptions) -> Result<Reader<'static>> {
        match self.packed.as_deref() {
            Some((archive, path)) => archive.open(path),
            None => Reader::open(&self.path, options),
        }
    }

    /// A file with the extension of a pattern format is one. Any other, JSON included, has to prove
    /// it by giving a pattern with cells and no warning, and must be no picture.
    fn is_pattern(&self, options: &ReadOptions) -> bool {
        let first = || self.open(options).ok().filter(|it| !it.format().is_picture())?.next()?.ok();
        Format::from_path(&self.path).is_some_and(|format| format != Format::Json)
            || first().is_some_and(|record| {
                record.warnings.is_empty() && !record.pattern.cells.is_empty()
            })
    }
}

/// What a search has found, in order. An archive is opened only when its turn comes.
pub(super) enum Found {
    File(PatternFile),
    Archive(PathBuf),
    Failure(Failure),
}

/// What has been found in one folder or archive.
pub(super) struct Search<'a> {
    options: &'a ReadOptions,
    pub found: Vec<Found>,
    /// Files that might have been patterns, and did not read as one.
    passed_over: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    /// The pattern files and archives in and below a folder, sorted.
    pub(super) fn of_folder(folder: &Path, options: &'a ReadOptions) -> Search<'a> {
        let mut search = Search { options, found: Vec::new(), passed_over: Vec::new() };
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() || is_plainly_no_pattern(entry.path()) => {}
                Ok(entry) if !entry.file_type().is_file() => {
                    search.passed_over.push(entry.into_path())
                }
                Ok(entry)
                    if entry
                        .path()
                        .extension()
                        .is_some_and(|it| it.eq_ignore_ascii_case("zip")) =>
                {
                    options.opened.add(entry.path());
                    search.found.push(Found::Archive(entry.into_path()));
                }
                Ok(entry) => {
                    // It is read later, but must be safe from the files that are written before.
                    options.opened.add(entry.path());
                    search.consider(PatternFile { path: entry.into_path(), packed: None });
                }
                Err(error) if error.path().is_some_and(is_plainly_no_pattern) => {}
                Err(error) => search.found.push(Found::Failure(failure_of(&error, folder))),
            }
        }
        search
    }

    /// The pattern files of the archive at `path` that are `within` or below that path in it.
    pub(super) fn of_archive(
        archive: &Archive,
        path: &Path,
        within: &Path,
        options: &'a ReadOptions,
    ) -> Search<'a> {
        let mut search = Search { options, found: Vec::new(), passed_over: Vec::new() };
        for name in archive.files().filter(|name| Path::new(name).starts_with(within)) {
            let packed = Some(Box::new((archive.clone(), name.to_owned())));
            let file = PatternFile { path: path.join(name.trim_start_matches('/')), packed };
            if Path::new(name) == within {
                search.found.push(Found::File(file));
            } else if !is_plainly_no_pattern(&file.path) {
                search.consider(file);
            }
        }
        search
    }

    fn consider(&mut self, file: PatternFile) {
        match file.is_pattern(self.options) {
            true => self.found.push(Found::File(file)),
            false => self.passed_over.push(file.path),
        }
    }

    /// Warns of the files that were passed over, and gives the others.
    pub(super) fn finish(self, folder: &Path, warn: Option<OnWarning>) -> Vec<Found> {
        if let Some(warn) = warn.filter(|_| !self.passed_over.is_empty()) {
            warn(&folder.display().to_string(), &passed_over(folder, &self.passed_over));
        }
        self.found
    }
}

/// The zip archive that a path is or leads into.
#[expect(clippy::disallowed_methods, reason = "it only looks at what kind of file it is")]
pub(super) fn archive_around(path: &Path) -> Option<&Path> {
    let file = path.ancestors().find(|path| path.exists())?;
    // Reading from what has no extension, such as /dev/stdin, might take its first bytes away.
    file.extension().filter(|_| file.is_file())?;
    let mut start = [0; 4];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    Archive::has_signature(&start).then_some(file)
}

fn failure_of(error: &walkdir::Error, folder: &Path) -> Failure {
    let path = error.path().unwrap_or(folder);
    let cause = match (error.io_error(), path.read_link()) {
        (None, _) => "it is a link to a folder that it is in".into(),
        (Some(_), Ok(target)) if !path.exists() => {
            format!("it is a link to {}, which is not there", target.display())
        }
        (Some(cause), _) => cause.to_string(),
    };
    Failure::because(path.display(), cause)
}

fn is_plainly_no_pattern(path: &Path) -> bool {
    let is_one_of = |word: Option<&OsStr>, words: &str| {
        word.is_some_and(|word| words.split(' ').any(|known| word.eq_ignore_ascii_case(known)))
    };
    Format::from_path(path).is_none()
        && (is_one_of(path.extension(), NO_PATTERN)
            || is_one_of(path.file_stem(), "readme license licence copying makefile"))
}

fn passed_over(folder: &Path, files: &[PathBuf]) -> Warning {
    const MOST_NAMED: usize = 3;
    let name = |file: &PathBuf| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    let more = (files.len() > MOST_NAMED).then(|| "…".to_owned());
    let names: Vec<String> = files.iter().take(MOST_NAMED).map(name).chain(more).collect();
    Warning::new(format!(
        "passed over {} {} that did not read cleanly as a pattern ({}); give one as the source to see why",
        files.len(),
        if files.len() == 1 { "file" } else { "files" },
        names.join(", ")
    ))
}
