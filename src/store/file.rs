//! Where bytes go: a stream, or a file that is replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::ErrorKind::{InvalidInput, Unsupported};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::{NamedTempFile, TempPath};

use super::guard::Guard;
use super::options::StoreOptions;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::source::is_gzip;

const BUFFER: usize = 1 << 16;
const MOST_LINKS: usize = 40;

/// A buffered file that appears only on [`OutputFile::finish`]. Dropped before, it leaves no trace.
pub struct OutputFile {
    buffer: BufWriter<Sink>,
    replacement: Option<Replacement>,
    written: u64,
    cancel: Cancel,
}

/// A temporary file, and the one that it will replace or make.
pub(super) struct Replacement {
    pub temporary: TempPath,
    pub target: PathBuf,
    guard: Option<Guard>,
}

impl Replacement {
    /// The one place where a file is overwritten, so the guard is always asked.
    pub(super) fn put_in_place(self) -> Result<()> {
        if let Some(guard) = &self.guard {
            guard.check()?;
        }
        // Unlike `persist`, this can replace a file that is open on Windows.
        let temporary = self.temporary.keep().map_err(io::Error::from)?;
        Ok(fs::rename(&temporary, &self.target)
            .inspect_err(|_| drop(fs::remove_file(&temporary)))?)
    }
}

enum Sink {
    Stream(Box<dyn Write>),
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

impl OutputFile {
    fn new(sink: Sink, replacement: Option<Replacement>, options: &StoreOptions) -> OutputFile {
        let (buffer, cancel) =
            (BufWriter::with_capacity(BUFFER, sink), options.write.engine.cancel.clone());
        OutputFile { buffer, replacement, written: 0, cancel }
    }

    pub(super) fn of_stream(stream: Box<dyn Write>, options: &StoreOptions) -> OutputFile {
        OutputFile::new(Sink::Stream(stream), None, options)
    }

    /// A file, gzipped if its name says so. It keeps its mode and any symlink to it. A device or a
    /// named pipe is written directly.
    ///
    /// # Errors
    ///
    /// If it is protected, or no file can be made in its folder.
    pub fn create(path: &Path, options: &StoreOptions) -> io::Result<OutputFile> {
        OutputFile::starting_with(path, options, &mut io::empty())
    }

    /// As [`OutputFile::create`], with some bytes at the start that are packed already if need be.
    pub(super) fn starting_with(
        path: &Path,
        options: &StoreOptions,
        start: &mut dyn Read,
    ) -> io::Result<OutputFile> {
        let sink = |file| {
            if is_gzip(path) {
                Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
            } else {
                Sink::File(file)
            }
        };
        let Some(target) = replaceable(path)? else {
            return Ok(OutputFile::new(sink(open_stream(path)?), None, options));
        };
        // Renaming would get past a file's write protection, so opening it is tried first.
        let old =
            target.exists().then(|| OpenOptions::new().write(true).open(&target)).transpose()?;
        let (mut file, temporary) = temporary_in(folder_of(&target), options)?.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.metadata()?.permissions())?;
        }
        io::copy(start, &mut file)?;
        let guard = Guard::new(path, options);
        Ok(OutputFile::new(sink(file), Some(Replacement { temporary, target, guard }), options))
    }

    /// Tries whether a file could be written, and leaves nothing behind.
    ///
    /// # Errors
    ///
    /// As for [`OutputFile::create`].
    pub fn check(path: &Path, options: &StoreOptions) -> io::Result<()> {
        match replaceable(path)? {
            Some(_) => OutputFile::create(path, options).map(drop),
            None if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            None => Ok(()),
        }
    }

    /// What must be told of each pattern that is written, if anything could be lost.
    pub(super) fn guard(&mut self) -> Option<&mut Guard> {
        self.replacement.as_mut()?.guard.as_mut()
    }

    /// The number of bytes that it has been given.
    pub(super) fn written(&self) -> u64 {
        self.written
    }

    /// Lets a reader at the other end of a pipe see what there is so far.
    pub(super) fn show(&mut self) -> io::Result<()> {
        if self.replacement.is_none() { self.flush() } else { Ok(()) }
    }

    /// Puts the file in its place.
    ///
    /// # Errors
    ///
    /// If writing fails, or [`Error::WouldLose`](crate::Error::WouldLose). The old file is then as it was.
    pub fn finish(self) -> Result<()> {
        self.close()?.map_or(Ok(()), Replacement::put_in_place)
    }

    /// Writes the last bytes. It gives a replacement only once that is known to be whole.
    pub(super) fn close(self) -> Result<Option<Replacement>> {
        let file = match self.buffer.into_inner().map_err(io::IntoInnerError::into_error)? {
            Sink::Gzip(encoder) => encoder.finish()?,
            Sink::File(file) => file,
            Sink::Stream(mut stream) => return Ok(stream.flush().map(|()| None)?),
        };
        // A sync takes milliseconds, which a folder of thousands of new files is spared.
        if self.replacement.as_ref().is_some_and(|it| it.target.exists()) {
            match file.sync_all() {
                // Some file systems cannot sync at all.
                Err(error) if matches!(error.kind(), Unsupported | InvalidInput) => {}
                outcome => outcome?,
            }
        }
        // A network disk may report a failed write only now, and dropping the file would hide that.
        #[cfg(unix)]
        nix::unistd::close(file).map_err(io::Error::from)?;
        #[cfg(not(unix))]
        file.sync_all()?;
        self.cancel.check()?;
        Ok(self.replacement)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

pub(super) fn temporary_in(folder: &Path, options: &StoreOptions) -> io::Result<NamedTempFile> {
    let make = |path: &Path| {
        if let Some(on_temporary) = options.on_temporary {
            on_temporary(path);
        }
        File::create_new(path)
    };
    // The temporary name in the error would mean nothing to the user.
    tempfile::Builder::new().prefix(".lifekit-").make_in(folder, make).map_err(|error| match error
        .kind()
    {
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

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.buffer().len() + bytes.len() >= BUFFER {
            self.cancel.check_io()?;
        }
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
            Sink::Stream(stream) => stream.write(bytes),
            Sink::File(file) => file.write(bytes),
            Sink::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Sink::Stream(stream) => stream.flush(),
            Sink::File(_) | Sink::Gzip(_) => Ok(()),
        }
    }
}
