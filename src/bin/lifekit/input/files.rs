//! Files, folders, zip archives and standard input as sources.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use lifekit::{Archive, Catalog, Format, Names, Pattern, ReadOptions, Reader};

use super::folder::{Found, Search, archive_around};
use super::item::{Item, Items, Origin, single};
use super::stdin::LiveStdin;
use crate::args::target::unpacked;
use crate::process::message::Failure;

/// Leads to the file that the shell has put on standard input, if it has.
const STDIN: &str = "/dev/stdin";

/// Whether a source is a folder, or an archive or a part of one.
pub(super) fn is_folder(path: &Path) -> bool {
    path.is_dir() || archive_around(path).is_some()
}

pub(super) fn read_path<'a>(path: &Path, options: ReadOptions) -> Items<'a> {
    if let Some(file) = archive_around(path) {
        let within = path.strip_prefix(file).unwrap_or(path);
        let problem =
            if path == file { NONE_IN_ARCHIVE } else { "the archive has no such pattern file" };
        return or_else_fail(read_zip(file, within, options), path, problem);
    }
    if !path.is_dir() {
        return items_of(
            path.display().to_string(),
            Some(path.into()),
            Reader::open(path, &options),
        );
    }
    let found = Search::of_folder(path, &options).finish(path);
    let items =
        read_all(found, options).map(|item| item.map(|item| Item { is_found: true, ..item }));
    or_else_fail(Box::new(items), path, "the folder holds no pattern files")
}

const NONE_IN_ARCHIVE: &str = "the archive holds no pattern files, and lifekit runs no scripts";

/// The items, or a failure if there turn out to be none.
fn or_else_fail<'a>(mut items: Items<'a>, path: &Path, problem: &'static str) -> Items<'a> {
    let mut failure = Some(Failure::new(path.display(), anyhow!(problem)));
    Box::new(std::iter::from_fn(move || {
        let failure = failure.take();
        items.next().or(failure.map(Err))
    }))
}

/// It reads nothing until the first item is asked for.
pub(super) fn read_stdin<'a>(options: ReadOptions) -> Items<'a> {
    options.opened.add(STDIN.as_ref());
    Box::new(std::iter::once_with(|| open_stdin(options)).flatten())
}

fn open_stdin<'a>(options: ReadOptions) -> Items<'a> {
    let (mut stdin, source) = (LiveStdin::new(), Path::new("-"));
    let is_archive = loop {
        match stdin.fill_buf() {
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
            start => break start.is_ok_and(Archive::has_signature),
        }
    };
    if is_archive {
        let items = read_archive(Ok(stdin.without_pauses()), source, "".as_ref(), options);
        return or_else_fail(items, source, NONE_IN_ARCHIVE);
    }
    items_of("-".into(), None, Reader::new(stdin, &options))
}

fn read_zip<'a>(path: &Path, within: &Path, mut options: ReadOptions) -> Items<'a> {
    options.folder = path.parent().map(Path::to_owned);
    read_archive(options.opened.open(path), path, within, options)
}

fn read_archive<'a>(
    input: std::io::Result<impl Read>,
    path: &Path,
    within: &Path,
    options: ReadOptions,
) -> Items<'a> {
    let archive = match input.map_err(Into::into).and_then(|input| Archive::new(input, &options)) {
        Ok(archive) => archive,
        Err(error) => return single(Err(Failure::new(path.display(), error))),
    };
    let found = Search::of_archive(&archive, path, within, &options).finish(path);
    // An archive holds more than its patterns, so no output carries all of it over.
    let origin = Origin {
        file: if path == "-" { Path::new(STDIN) } else { path }.into(),
        number: 1,
        is_last: false,
    };
    let from_archive = move |item| Item { origins: vec![origin.clone()], ..item };
    Box::new(read_all(found, options).map(move |item| item.map(&from_archive)))
}

fn read_all<'a>(found: Vec<Found>, options: ReadOptions) -> Items<'a> {
    Box::new(found.into_iter().flat_map(move |found| match found {
        Found::File(file) => {
            items_of(file.path.display().to_string(), Some(file.path.clone()), file.open(&options))
        }
        Found::Archive(path) => read_zip(&path, "".as_ref(), options.clone()),
        Found::Failure(failure) => single(Err(failure)),
    }))
}

pub(super) fn items_of<'a>(
    source: String,
    path: Option<PathBuf>,
    reader: lifekit::Result<Reader<'a>>,
) -> Items<'a> {
    let reader = match reader {
        Ok(reader) => reader,
        Err(error) => return single(Err(Failure::new(source, error))),
    };
    let (format, stem) = (Some(reader.format()), path.as_deref().and_then(stem_of));
    let file = path.as_deref().or((source == "-").then_some(STDIN.as_ref())).map(Arc::<Path>::from);
    Box::new(reader.zip(1..).map(move |(record, index)| {
        let mut record = record.map_err(|error| Failure::new(&source, error))?;
        if format == Some(Format::Json) {
            name_from_the_catalogue(&mut record.pattern);
        }
        let origin = |file| Origin { file, number: index, is_last: record.is_last };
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

fn stem_of(path: &Path) -> Option<String> {
    Some(unpacked(path).file_stem()?.to_string_lossy().into_owned())
}

/// An object of a census has its code as an alias, and gets a better name if there is one.
fn name_from_the_catalogue(Pattern { metadata, rule, .. }: &mut Pattern) {
    let known = |code: &String| Names::new(Catalog::builtin().patterns()).of_code(code, rule);
    match metadata.aliases.first().map(known) {
        Some(Some(name)) => metadata.name = Some(name.to_owned()),
        _ => metadata.aliases.clear(),
    }
}
