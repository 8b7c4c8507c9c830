//! A census on disk, to which several searches may be adding at once.

use std::hash::Hash;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use lifekit::{Census, OpenedFiles};

use super::file::{Output, replaceable};
use super::guard::Overwrite;
use super::lock::Claim;
use super::records::write_json;
use crate::process::message::Failure;

pub struct CensusFile {
    path: PathBuf,
    /// What the path leads to, unless that is a pipe or a device.
    target: Option<PathBuf>,
}

impl CensusFile {
    /// Fails now if the file could not be written, so that no search is done in vain.
    pub fn new(path: &Path) -> Result<CensusFile, Failure> {
        let target = Output::check(path).and_then(|()| replaceable(path));
        let target = target.map_err(|error| Failure::new(path.display(), error))?;
        Ok(CensusFile { path: path.to_owned(), target })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it can be saved again and again, unlike a pipe.
    pub fn is_kept(&self) -> bool {
        self.target.is_some()
    }

    pub fn failure(&self, error: impl Into<anyhow::Error>) -> Failure {
        Failure::new(self.path.display(), error)
    }

    /// What it holds now, unless it is missing or empty.
    pub fn read(&self) -> Result<Option<Census>, Failure> {
        let read = || self.lock().map_err(Into::into).and_then(|_claim| self.stored());
        read().map_err(|error| self.failure(error))
    }

    fn lock(&self) -> io::Result<Option<Claim>> {
        self.target.as_deref().map(Claim::to_change).transpose()
    }

    fn stored(&self) -> lifekit::Result<Option<Census>> {
        let mut input = match self.target.as_deref().map(|it| OpenedFiles::default().open(it)) {
            None => return Ok(None),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Some(file) => BufReader::new(file?),
        };
        if input.fill_buf()?.is_empty() { Ok(None) } else { Census::read(input).map(Some) }
    }

    /// Replaces it by what `change` makes of what it holds, while no other process can. It gives that.
    pub fn update(
        &self,
        change: impl Fn(Option<Census>) -> anyhow::Result<Census>,
    ) -> Result<Census, Failure> {
        let update = || {
            let _claim = self.lock()?;
            let census = change(self.stored()?)?;
            let mut output = Output::create(&self.path, Overwrite::Always)?;
            write_json(&mut output, &census)?;
            output.finish()?;
            anyhow::Ok(census)
        };
        update().map_err(|error| self.failure(error))
    }

    /// Takes on a job for this file. It is `None` if another process is doing the same one.
    pub fn claim(&self, job: impl Hash) -> io::Result<Option<Claim>> {
        Claim::take(self.target.as_ref().unwrap_or(&self.path), job)
    }
}
