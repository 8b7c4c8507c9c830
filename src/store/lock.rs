//! Files that several processes may want to change at once.
//!
//! The lock is never on the file itself, but on an empty one beside it. On Windows and SMB a locked
//! file can be neither read nor replaced.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::file::replaceable;
use super::options::StoreOptions;
use crate::error::Result;

const PAUSE: Duration = Duration::from_millis(5);
const MOST_DENIALS: u32 = 200;

/// Tells other processes that this one has taken on a job. A lock file that a crash leaves behind
/// is no longer locked, and so means nothing.
#[derive(Debug)]
pub(super) struct Claim {
    path: PathBuf,
    _locked: Handle,
}

impl Claim {
    /// Waits until no other process is changing the file at `path`, which need not exist. A stream
    /// needs no claim.
    pub(super) fn to_change(path: &Path, options: &StoreOptions) -> Result<Option<Claim>> {
        let Some(target) = replaceable(path)? else { return Ok(None) };
        loop {
            if let Some(claim) = Claim::take(&target, ())? {
                return Ok(Some(claim));
            }
            // Unlike waiting for the lock, this leaves a moment to be cancelled.
            options.write.engine.cancel.check()?;
            std::thread::sleep(PAUSE);
        }
    }

    /// Takes on a job for the file at `target`. It is `None` if another process is doing the same one.
    pub(super) fn take(target: &Path, job: impl Hash) -> io::Result<Option<Claim>> {
        let mut hasher = DefaultHasher::new();
        // Many file systems ignore the case of a name.
        (target.file_name().map(|name| name.to_ascii_lowercase()), job).hash(&mut hasher);
        let path = target.with_file_name(format!(".lifekit-{:016x}.lock", hasher.finish()));
        loop {
            let file = open_for_anyone(&path)?;
            // Any other error means that this file system has no locks.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // Whoever had the lock before may have removed the file since it was opened.
            let _locked = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|current| current == _locked) {
                return Ok(Some(Claim { path, _locked }));
            }
        }
    }
}

fn open_for_anyone(path: &Path) -> io::Result<File> {
    let open = || File::options().read(true).write(true).create(true).truncate(false).open(path);
    let is_denied = |error: &io::Error| error.kind() == ErrorKind::PermissionDenied;
    let mut file = open();
    for _ in 0..MOST_DENIALS {
        // Windows denies access to a file for a moment while another process removes it.
        if cfg!(windows) && file.as_ref().is_err_and(is_denied) {
            std::thread::sleep(PAUSE);
            file = open();
        }
    }
    match file {
        // Another user has made it. That it can only be read does not keep it from being locked.
        Err(error) if is_denied(&error) => File::options().read(true).open(path).map_err(|_| error),
        file => file,
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
