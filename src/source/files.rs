//! Files, folders, zip archives and standard input as sources.

use std::cell::LazyCell;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{Found, Search, archive_around};
use super::item::{Item, Items, Origin, single};
use super::stdin::LiveStdin;
use crate::analysis::Names;
use crate::catalog::Catalog;
use crate::error::{Failure, OnWarning, Result};
use crate::format::{Archive, Format, ReadOptions, Reader};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Leads to the file that the shell has put on standard input, if it has.
const STDIN: &str = "/dev/stdin";

/// Whether a source is a folder, or an archive or a part of one.
pub(super) fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || archive_around(path).is_some()
}

pub(super) fn read_path(path: &Path, options: ReadOptions, warn: Option<OnWarning>) -> Items {
    if let Some(file) = archive_around(path) {
        let within = path.strip_prefix(file).unwrap_or(path);
        let problem =
            if path == file { NONE_IN_ARCHIVE } else { "the archive has no such pattern file" };
        return or_else_fail(read_zip(file, within, options, warn), path, problem);
    }
    if !path.is_dir() {
        return items_of(
            path.display().to_string(),
            Some(path.into()),
            Reader::open(path, &options),
        );
    }
    let found = Search::of_folder(path, &options).finish(path, warn);
    let items = read_all(found, options, warn)
        .map(|item| item.map(|item| Item { is_from_folder: true, ..item }));
    or_else_fail(Box::new(items), path, "the folder holds no pattern files")
}

const NONE_IN_ARCHIVE: &str = "the archive holds no pattern files, and lifekit runs no scripts";

/// The items, or a failure if there turn out to be none.
fn or_else_fail(mut items: Items, path: &Path, problem: &'static str) -> Items {
    let mut failure = Some(Failure::because(path.display(), problem));
    Box::new(std::iter::from_fn(move || {
        let failure = failure.take();
        items.next().or(failure.map(Err))
    }))
}

/// It reads nothing until the first item is asked for.
pub(super) fn read_stdin(options: ReadOptions, warn: Option<OnWarning>) -> Items {
    options.opened.add(STDIN.as_ref());
    Box::new(std::iter::once_with(move || open_stdin(options, warn)).flatten())
}

fn open_stdin(options: ReadOptions, warn: Option<OnWarning>) -> Items {
    let (mut stdin, source) = (LiveStdin::new(&options.engine.cancel), Path::new("-"));
    let is_archive = loop {
        match stdin.fill_buf() {
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
            start => break start.is_ok_and(Archive::has_signature),
        }
    };
    if is_archive {
        let items = read_archive(Ok(stdin.without_pauses()), source, "".as_ref(), options, warn);
        return or_else_fail(items, source, NONE_IN_ARCHIVE);
    }
    items_of("-".into(), None, Reader::new(stdin, &options))
}

fn read_zip(
    path: &Path,
    within: &Path,
    mut options: ReadOptions,
    warn: Option<OnWarning>,
) -> Items {
    options.folder = path.parent().map(Path::to_owned);
    read_archive(options.opened.open(path), path, within, options, warn)
}

fn read_archive(
    input: std::io::Result<impl Read>,
    path: &Path,
    within: &Path,
    options: ReadOptions,
    warn: Option<OnWarning>,
) -> Items {
    let archive = match input.map_err(Into::into).and_then(|input| Archive::new(input, &options)) {
        Ok(archive) => archive,
        Err(error) => return single(Err(Failure::new(path.display(), error))),
    };
    let found = Search::of_archive(&archive, path, within, &options).finish(path, warn);
    // An archive holds more than its patterns, so no output carries all of it over.
    let origin = Origin {
        file: if path == "-" { Path::new(STDIN) } else { path }.into(),
        number: 1,
        is_last: false,
    };
    let from_archive = move |item| Item { origins: vec![origin.clone()], ..item };
    Box::new(read_all(found, options, warn).map(move |item| item.map(&from_archive)))
}

fn read_all(found: Vec<Found>, options: ReadOptions, warn: Option<OnWarning>) -> Items {
    Box::new(found.into_iter().flat_map(move |found| match found {
        Found::File(file) => {
            items_of(file.path.display().to_string(), Some(file.path.clone()), file.open(&options))
        }
        Found::Archive(path) => read_zip(&path, "".as_ref(), options.clone(), warn),
        Found::Failure(failure) => single(Err(failure)),
    }))
}

pub(super) fn items_of(
    source: String,
    path: Option<PathBuf>,
    reader: Result<Reader<'static>>,
) -> Items {
    let reader = match reader {
        Ok(reader) => reader,
        Err(error) => return single(Err(Failure::new(source, error))),
    };
    let (format, stem) = (Some(reader.format()), path.as_deref().and_then(stem_of));
    let engine = reader.options.engine.clone();
    let names = LazyCell::new(move || Names::with_options(Catalog::builtin().patterns(), &engine));
    let file = path.as_deref().or((source == "-").then_some(STDIN.as_ref())).map(Arc::<Path>::from);
    Box::new(reader.zip(1..).map(move |(record, index)| {
        let mut record = record.map_err(|error| Failure::new(&source, error))?;
        if matches!(format, Some(Format::Json | Format::Apgsearch)) {
            name_by_code(&mut record.pattern, |code, rule| names.of_code(code, rule));
        }
        let origin =
            |file| Origin { file, number: index, is_last: record.is_last && !record.is_excerpt };
        Ok(Item {
            origins: Vec::from_iter(file.clone().map(origin)),
            index: (index > 1 || !record.is_last).then_some(index),
            path: path.clone(),
            stem: stem.clone(),
            warnings: record.warnings,
            ..Item::new(source.clone(), format, record.pattern)
        })
    }))
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The path without a final `.gz`.
pub(crate) fn unpacked(path: &Path) -> PathBuf {
    if is_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

fn stem_of(path: &Path) -> Option<String> {
    Some(unpacked(path).file_stem()?.to_string_lossy().into_owned())
}

/// An object of a census has its code as an alias, and gets a better name if there is one.
fn name_by_code(
    Pattern { metadata, rule, .. }: &mut Pattern,
    name_of: impl Fn(&str, &Rule) -> Option<&'static str>,
) {
    match metadata.aliases.first().map(|code| name_of(code, rule)) {
        Some(Some(name)) => metadata.name = Some(name.to_owned()),
        _ => metadata.aliases.clear(),
    }
}
