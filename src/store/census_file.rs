//! A census on disk, to which several searches may be adding at once.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::file::{OutputFile, replaceable};
use super::lock::Claim;
use super::options::StoreOptions;
use crate::error::{Error, Failure, Result};
use crate::opened::OpenedFiles;
use crate::soup::{Census, SoupRange};

/// A census on disk, to which several searches may be adding at once.
#[derive(Debug)]
pub struct CensusFile {
    path: PathBuf,
    /// What the path leads to, unless that is a pipe or a device.
    target: Option<PathBuf>,
    options: StoreOptions,
}

/// The soups that a search is to do. While it is held, no other search on the same file starts at the
/// same soup, or goes on from where the file stops under this root. Any other overlap is an error on saving.
#[derive(Debug)]
pub struct Plan {
    /// The soups.
    pub range: SoupRange,
    /// What the file held at the start.
    pub earlier: Option<Census>,
    /// Whether another search has the root that this one would have taken.
    pub is_beside_another: bool,
    _claims: Vec<Claim>,
}

impl Plan {
    /// So many soups from a start, or all. By default the root is random, and the start is 0. With a
    /// file, the defaults go on where that stops.
    ///
    /// # Errors
    ///
    /// If the file has some of the soups, or another search is adding them to it.
    pub fn new(
        file: Option<&CensusFile>,
        root: Option<&str>,
        start: Option<u64>,
        count: Option<u64>,
    ) -> Result<Plan, Failure> {
        let range = |root: String, done: &[SoupRange]| {
            let leads_here = |range: &&SoupRange| {
                range.root == root
                    && start.is_none_or(|at| (range.start..range.end()).contains(&at))
            };
            let first = done.iter().rfind(leads_here).map(SoupRange::end).or(start).unwrap_or(0);
            // A job that is run again with its own start must not spill into the soups of the next.
            let end = start.unwrap_or(first).saturating_add(count.unwrap_or(u64::MAX));
            SoupRange { root, start: first, count: end.saturating_sub(first) }
        };
        let own_root = root.map_or_else(SoupRange::random_root, str::to_owned);
        let Some((file, target)) = file.and_then(|file| Some((file, file.target.as_ref()?))) else {
            return Ok(Plan {
                range: range(own_root, &[]),
                earlier: None,
                is_beside_another: false,
                _claims: Vec::new(),
            });
        };
        let plan = || {
            let stored = file.read()?.filter(|_| root.is_none());
            let known = stored.iter().flat_map(Census::ranges).map(|range| range.root.clone());
            for (tried, root) in known.chain([own_root]).enumerate() {
                let Some(claim) = Claim::take(target, (&root, start))? else { continue };
                // Whoever had the claim may have saved more before giving it up.
                let earlier = file.read()?;
                let range = range(root, earlier.as_ref().map_or(&[], Census::ranges));
                let mut _claims = vec![claim];
                if start.is_none() {
                    let Some(claim) = Claim::take(target, (&range.root, Some(range.start)))? else {
                        continue;
                    };
                    _claims.push(claim);
                }
                if let Some(earlier) = &earlier {
                    earlier.check_new(&range)?;
                }
                return Ok(Plan { range, earlier, is_beside_another: tried > 0, _claims });
            }
            let advice = "to search beside it, give another root or start";
            Err(Error::Invalid(format!("another search is adding the same soups to it; {advice}")))
        };
        plan().map_err(|error| file.failure(error))
    }
}

impl CensusFile {
    /// The file need not exist yet.
    ///
    /// # Errors
    ///
    /// If it could not be written. That is tried now, so that no search is done in vain.
    pub fn new(path: &Path, options: &StoreOptions) -> Result<CensusFile, Failure> {
        let target = OutputFile::check(path, options).and_then(|()| replaceable(path));
        let target = target.map_err(|error| Failure::new(path.display(), error))?;
        Ok(CensusFile { path: path.to_owned(), target, options: options.forced() })
    }

    /// Whether it can be saved again and again, unlike a pipe.
    pub fn is_kept(&self) -> bool {
        self.target.is_some()
    }

    /// An error as one of this file.
    pub fn failure(&self, error: Error) -> Failure {
        Failure::new(self.path.display(), error)
    }

    /// Adds a census to what it holds by now, and gives the whole.
    ///
    /// # Errors
    ///
    /// As for [`Census::merge`], or if the file cannot be read or written. It is then as it was.
    pub fn add(&self, more: &Census) -> Result<Census, Failure> {
        self.update(|old| added(old, more))
    }

    /// Adds other census files to it, and gives the whole. It may be one of them. If it holds an
    /// earlier sum of the same searches, the new sum takes its place.
    ///
    /// # Errors
    ///
    /// As for [`CensusFile::add`] and [`sum_of_censuses`].
    pub fn merge(&self, paths: &[PathBuf]) -> Result<Census, Failure> {
        let is_other =
            |path: &&PathBuf| !same_file::is_same_file(path, &self.path).unwrap_or(false);
        let others: Vec<PathBuf> = paths.iter().filter(is_other).cloned().collect();
        let sum = sum_of_censuses(&others)?;
        self.update(|old| match (old, sum) {
            (Some(old), Some(sum)) if others.len() == paths.len() => {
                sum.in_place_of(&old).map_or_else(|| added(Some(old), &sum), Ok)
            }
            (old, Some(sum)) => added(old, &sum),
            (old, None) => old.ok_or_else(|| Error::Invalid("it holds no census".into())),
        })
    }

    /// What it holds now, unless it is missing or empty.
    fn read(&self) -> Result<Option<Census>> {
        let _claim = Claim::to_change(&self.path, &self.options)?;
        self.stored()
    }

    fn stored(&self) -> Result<Option<Census>> {
        let mut input = match self.target.as_deref().map(|it| OpenedFiles::default().open(it)) {
            None => return Ok(None),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Some(file) => BufReader::new(file?),
        };
        if input.fill_buf()?.is_empty() { Ok(None) } else { Census::read(input).map(Some) }
    }

    /// Replaces it by what `change` makes of what it holds, while no other process can. It gives that.
    fn update(
        &self,
        change: impl FnOnce(Option<Census>) -> Result<Census>,
    ) -> Result<Census, Failure> {
        let update = || {
            let _claim = Claim::to_change(&self.path, &self.options)?;
            let census = change(self.stored()?)?;
            let mut output = OutputFile::create(&self.path, &self.options)?;
            serde_json::to_writer(&mut output, &census).map_err(io::Error::from)?;
            writeln!(output)?;
            output.finish().map(|()| census)
        };
        update().map_err(|error| self.failure(error))
    }
}

/// The sum of some census files, if there are any. `-` is standard input.
///
/// # Errors
///
/// If one cannot be read, or as for [`Census::merge`].
pub fn sum_of_censuses(paths: &[PathBuf]) -> Result<Option<Census>, Failure> {
    let read = |path: &Path| match path == Path::new("-") {
        true => Census::read(io::stdin().lock()),
        false => Census::read(BufReader::new(OpenedFiles::default().open(path)?)),
    };
    paths.iter().try_fold(None, |sum, path| {
        let sum = read(path).and_then(|more| added(sum, &more));
        sum.map(Some).map_err(|error| Failure::new(path.display(), error))
    })
}

fn added(census: Option<Census>, more: &Census) -> Result<Census> {
    match census {
        Some(mut census) => census.merge(more).map(|()| census),
        None => Ok(more.clone()),
    }
}
