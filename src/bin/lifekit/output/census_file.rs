//! A census on disk, to which several searches may be adding at once.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use lifekit::Census;

use super::file::{Output, replaceable};
use super::lock::{Claim, lock, rename};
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
        match self.target.as_ref().map(File::open).transpose() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            file => file.map_err(Into::into).and_then(|file| census_in(file.as_ref())),
        }
        .map_err(|error| self.failure(error))
    }

    /// Replaces it by what `change` makes of what it holds, while no other process can. It gives that.
    pub fn update(
        &self,
        change: impl Fn(Option<Census>) -> anyhow::Result<Census>,
    ) -> Result<Census, Failure> {
        let update = || loop {
            let locked = self.target.as_deref().map(lock).transpose()?.flatten();
            let census = change(census_in(locked.as_ref().map(|it| it.as_file()))?)?;
            let mut output = Output::create(&self.path)?;
            write_json(&mut output, &census)?;
            let Some((temporary, target)) = output.close()? else { return Ok(census) };
            // Weeks of work must not hang on the power staying on.
            File::options().write(true).open(&temporary)?.sync_all()?;
            if rename(temporary, target, locked.is_none())? {
                return anyhow::Ok(census);
            }
        };
        update().map_err(|error| self.failure(error))
    }

    /// Takes on a job for this file. It is `None` if another process is doing the same one.
    pub fn claim(&self, job: impl Hash) -> io::Result<Option<Claim>> {
        let (mut hasher, target) =
            (DefaultHasher::new(), self.target.as_ref().unwrap_or(&self.path));
        (target.file_name(), job).hash(&mut hasher);
        Claim::take(target.with_file_name(format!(".lifekit-{:016x}.lock", hasher.finish())))
    }
}

fn census_in(file: Option<&File>) -> lifekit::Result<Option<Census>> {
    let Some(mut input) = file.map(BufReader::new) else { return Ok(None) };
    if input.fill_buf()?.is_empty() { Ok(None) } else { Census::read(input).map(Some) }
}
