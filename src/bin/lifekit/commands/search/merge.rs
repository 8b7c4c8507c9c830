//! `--merge`: adding up census files.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Context;
use lifekit::{Census, OpenedFiles};

use crate::output::CensusFile;
use crate::process::message::Failure;

/// The sum of the files, which is added to what `output` holds, unless that is one of them.
pub fn merge(paths: &[PathBuf], output: Option<&CensusFile>) -> anyhow::Result<Census> {
    let is_output = |path: &&PathBuf| {
        output.is_some_and(|file| same_file::is_same_file(path, file.path()).unwrap_or(false))
    };
    let mut sum = None;
    for path in paths.iter().filter(|path| !is_output(path)) {
        let add = |sum| added(sum, &read(path)?);
        sum = Some(add(sum).map_err(|error| Failure::new(path.display(), error))?);
    }
    let Some(file) = output else { return sum.context("there is no census to merge") };
    Ok(file.update(|old| match (old, &sum) {
        // It may be the same merge again, perhaps of searches that have gone on since.
        (Some(old), Some(sum)) if !paths.iter().any(|it| is_output(&it)) => {
            sum.in_place_of(&old).map_or_else(|| Ok(added(Some(old), sum)?), Ok)
        }
        (old, Some(sum)) => Ok(added(old, sum)?),
        (old, None) => old.context("it holds no census"),
    })?)
}

pub fn added(census: Option<Census>, more: &Census) -> lifekit::Result<Census> {
    match census {
        Some(mut census) => census.merge(more).map(|()| census),
        None => Ok(more.clone()),
    }
}

fn read(path: &Path) -> lifekit::Result<Census> {
    match path == Path::new("-") {
        true => Census::read(io::stdin().lock()),
        false => Census::read(BufReader::new(OpenedFiles::default().open(path)?)),
    }
}
