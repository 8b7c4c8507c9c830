//! Files that several processes may want to change at once.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;
use tempfile::TempPath;

use crate::process::interrupt;

/// Waits until no other process is changing the file at `path`. It is `None` if there is no file.
pub(super) fn lock(path: &Path) -> io::Result<Option<Handle>> {
    loop {
        let file = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        // Unlike `lock`, this leaves a moment to notice Ctrl-C. Some file systems have no locks.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(5));
        }
        if let Some(locked) = still_at(file, path)? {
            return Ok(Some(locked));
        }
    }
}

/// Whoever had the lock before may have put another file in the place of this one.
fn still_at(file: File, path: &Path) -> io::Result<Option<Handle>> {
    let locked = Handle::from_file(file)?;
    Ok(Handle::from_path(path).is_ok_and(|current| current == locked).then_some(locked))
}

/// Renames a finished file. If it `is_new`, it gives `false` instead of replacing one that another
/// process has made meanwhile.
pub(super) fn rename(temporary: TempPath, target: PathBuf, is_new: bool) -> io::Result<bool> {
    match if is_new { temporary.persist_noclobber(target) } else { temporary.persist(target) } {
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        result => result.map(|()| true).map_err(|failure| failure.error),
    }
}

/// An empty file, whose lock tells other processes that this one has taken on a job. One that a
/// crash leaves behind has no lock, and so means nothing.
pub struct Claim {
    path: PathBuf,
    _locked: Handle,
}

impl Claim {
    /// It is `None` if another process has the claim.
    pub(super) fn take(path: PathBuf) -> io::Result<Option<Claim>> {
        loop {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            } else if let Some(_locked) = still_at(file, &path)? {
                return Ok(Some(Claim { path, _locked }));
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
