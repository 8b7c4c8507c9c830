//! Where bytes go: a stream, or a file that is replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::ErrorKind::{InvalidInput, Unsupported};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::{NamedTempFile, TempPath};

use super::guard::{Guard, Overwrite};
use crate::args::target::is_gzip;
use crate::process::words::is_unsafe;
use crate::process::{emergency, interrupt, progress, system};

const BUFFER: usize = 1 << 16;
const MOST_LINKS: usize = 40;

/// Buffered output. A file appears only on [`Output::finish`]; dropped before, it leaves no trace.
pub struct Output {
    buffer: BufWriter<Sink>,
    replacement: Option<Replacement>,
    written: u64,
}

/// A temporary file, and the one that it will replace or make.
pub(super) struct Replacement {
    pub temporary: TempPath,
    pub target: PathBuf,
    guard: Option<Guard>,
}

impl Replacement {
    /// The one place where a file is overwritten, so the guard is always asked.
    pub(super) fn put_in_place(self) -> io::Result<()> {
        if let Some(guard) = &self.guard {
            guard.check().map_err(io::Error::other)?;
        }
        // Unlike `persist`, this can replace a file that is open on Windows.
        let temporary = self.temporary.keep()?;
        fs::rename(&temporary, &self.target).inspect_err(|_| drop(fs::remove_file(&temporary)))
    }
}

enum Sink {
    Stdout,
    Terminal,
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Output {
    fn new(sink: Sink, replacement: Option<Replacement>) -> Output {
        Output { buffer: BufWriter::with_capacity(BUFFER, sink), replacement, written: 0 }
    }

    /// Standard output, for text that is safe for a terminal already.
    pub fn stdout() -> Output {
        Output::new(Sink::Stdout, None)
    }

    /// Standard output, for text from files: a terminal gets none of its control characters.
    pub fn stdout_for_data() -> Output {
        Output::new(if io::stdout().is_terminal() { Sink::Terminal } else { Sink::Stdout }, None)
    }

    /// A file, gzipped if its name says so. It keeps its mode and any symlink to it.
    pub fn create(path: &Path, overwrite: Overwrite) -> io::Result<Output> {
        Output::starting_with(path, overwrite, &mut io::empty())
    }

    /// As [`Output::create`], with some bytes at the start that are packed already if need be.
    pub(super) fn starting_with(
        path: &Path,
        overwrite: Overwrite,
        start: &mut dyn Read,
    ) -> io::Result<Output> {
        let sink = |file| {
            if is_gzip(path) {
                Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
            } else {
                Sink::File(file)
            }
        };
        let Some(target) = replaceable(path)? else {
            return Ok(Output::new(sink(open_stream(path)?), None));
        };
        interrupt::catch();
        // Renaming would get past a file's write protection, so opening it is tried first.
        let old =
            target.exists().then(|| OpenOptions::new().write(true).open(&target)).transpose()?;
        let (mut file, temporary) = temporary_in(folder_of(&target))?.into_parts();
        emergency::remove_first(&temporary);
        if let Some(old) = old {
            file.set_permissions(old.metadata()?.permissions())?;
        }
        io::copy(start, &mut file)?;
        let guard = overwrite.guard(path);
        Ok(Output::new(sink(file), Some(Replacement { temporary, target, guard })))
    }

    /// Fails as [`Output::create`] would, but leaves nothing behind and opens no stream.
    pub fn check(path: &Path) -> io::Result<()> {
        match replaceable(path)? {
            Some(_) => Output::create(path, Overwrite::Always).map(drop),
            None if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            None => Ok(()),
        }
    }

    /// What must be told of each pattern that is written, if anything could be lost.
    pub(super) fn guard(&mut self) -> Option<&mut Guard> {
        self.replacement.as_mut()?.guard.as_mut()
    }

    /// The number of bytes that it has been given.
    pub fn written(&self) -> u64 {
        self.written
    }

    /// Lets a reader at the other end of a pipe see what there is so far.
    pub fn show(&mut self) -> io::Result<()> {
        if self.replacement.is_none() { self.flush() } else { Ok(()) }
    }

    pub fn finish(self) -> io::Result<()> {
        self.close()?.map_or(Ok(()), Replacement::put_in_place)
    }

    /// Writes the last bytes. It gives a replacement only once that is known to be whole.
    pub(super) fn close(self) -> io::Result<Option<Replacement>> {
        let file = match self.buffer.into_inner().map_err(io::IntoInnerError::into_error)? {
            Sink::Gzip(encoder) => encoder.finish()?,
            Sink::File(file) => file,
            mut sink => return sink.flush().and_then(|()| interrupt::check()).map(|()| None),
        };
        // A sync takes milliseconds, which a folder of thousands of new files is spared.
        if self.replacement.as_ref().is_some_and(|it| it.target.exists()) {
            match file.sync_all() {
                // Some file systems cannot sync at all.
                Err(error) if matches!(error.kind(), Unsupported | InvalidInput) => {}
                outcome => outcome?,
            }
        }
        system::close(file)?;
        interrupt::check()?;
        Ok(self.replacement)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

pub(super) fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    // The temporary name in the error would mean nothing to the user.
    builder.prefix(".lifekit-").tempfile_in(folder).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
        kind => io::Error::new(kind, format!("cannot make a file in its folder: {kind}")),
    })
}

/// A path, and each path that its chain of symlinks leads to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1)
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let is_there =
        |path: &PathBuf| folder_of(path).canonicalize().is_ok_and(|real| real == descriptors);
    links(path).find(is_there)?.file_name()?.to_str()?.parse().ok()
}

/// The file that writing to `path` replaces or makes, or `None` for a device, a pipe or a file that
/// the shell has opened, all of which are written straight.
pub(super) fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let chain: Vec<PathBuf> = links(path).collect();
    if chain.len() > MOST_LINKS {
        return Err(io::Error::other("too many levels of symbolic links"));
    }
    let is_stream =
        fs::metadata(path).is_ok_and(|old| !old.is_file() || descriptor(path).is_some());
    Ok(chain.into_iter().last().filter(|_| !is_stream))
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, a redirected file would have a position of its own, and be written over.
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        match descriptor(path) {
            Some(1) => return Ok(io::stdout().as_fd().try_clone_to_owned()?.into()),
            Some(2) => return Ok(io::stderr().as_fd().try_clone_to_owned()?.into()),
            _ => {}
        }
    }
    OpenOptions::new().append(true).open(path)
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u64;
        self.buffer.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Sink::File(file) => return interrupt::check().and_then(|()| file.write(bytes)),
            Sink::Gzip(encoder) => return interrupt::check().and_then(|()| encoder.write(bytes)),
            Sink::Stdout => progress::suspended(|| io::stdout().write_all(bytes))?,
            Sink::Terminal => {
                let obeyed = |c| is_unsafe(c) && c != '\n' && c != '\t';
                let text = String::from_utf8_lossy(bytes).replace(obeyed, "\u{fffd}");
                progress::suspended(|| io::stdout().write_all(text.as_bytes()))?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Sink::Stdout | Sink::Terminal => io::stdout().flush(),
            Sink::File(_) | Sink::Gzip(_) => Ok(()),
        }
    }
}
