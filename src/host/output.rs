//! Where bytes go: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use lifekit::Format;
use tempfile::TempPath;

use super::message::{Usage, is_unsafe};
use super::{interrupt, progress};

const BUFFER: usize = 1 << 16;

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The path without a final `.gz`.
pub fn unpacked(path: &Path) -> PathBuf {
    if is_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

/// The text format that a file of this name gets when none is asked for.
pub fn format_for(path: &Path) -> Result<Format, Usage> {
    match (Format::from_path(path), unpacked(path).extension()) {
        (Some(format), _) => Ok(format),
        (None, Some(extension)) if !extension.eq_ignore_ascii_case("txt") => Err(Usage(format!(
            "no format has the extension .{}; choose one with --to",
            extension.display()
        ))),
        (None, _) => Ok(Format::Rle),
    }
}

/// Buffered output. A file appears only on [`Output::finish`]; dropped before, it leaves no trace.
pub struct Output {
    buffer: BufWriter<Sink>,
    /// The temporary file, and the one that it will replace.
    replacement: Option<(TempPath, PathBuf)>,
    written: u64,
}

enum Sink {
    Stdout,
    Terminal,
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Output {
    fn new(sink: Sink, replacement: Option<(TempPath, PathBuf)>) -> Output {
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
    pub fn create(path: &Path) -> io::Result<Output> {
        Output::open(path, false)
    }

    /// As [`Output::create`], starting with what the file holds now.
    pub fn extend(path: &Path) -> io::Result<Output> {
        Output::open(path, true)
    }

    fn open(path: &Path, keep_content: bool) -> io::Result<Output> {
        let sink = |file| {
            if is_gzip(path) {
                Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
            } else {
                Sink::File(file)
            }
        };
        let old = fs::metadata(path).ok();
        if let Some(old) = &old {
            // Renaming would get past a file's write protection, and would replace a device.
            let file = OpenOptions::new().write(true).open(path)?;
            if !old.is_file() {
                return Ok(Output::new(sink(file), None));
            }
        }
        let target = link_target(path)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary =
            builder.prefix(".lifekit-").tempfile_in(target.parent().unwrap_or(Path::new("")));
        // The temporary name in the error would mean nothing to the user.
        let unwritable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
            kind => io::Error::new(kind, format!("cannot make a file in its folder: {kind}")),
        };
        let (mut file, temporary) = temporary.map_err(unwritable)?.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
            if keep_content {
                io::copy(&mut File::open(path)?, &mut file)?;
            }
        }
        Ok(Output::new(sink(file), Some((temporary, target))))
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
        match self.buffer.into_inner().map_err(io::IntoInnerError::into_error)? {
            Sink::Gzip(encoder) => drop(encoder.finish()?),
            mut sink => sink.flush()?,
        }
        interrupt::check()?;
        self.replacement.map_or(Ok(()), |(temporary, target)| Ok(temporary.persist(target)?))
    }
}

/// Where a chain of symlinks ends, whether or not there is a file yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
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
