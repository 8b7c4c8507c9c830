//! Standard output, with the progress bar kept out of its way.

use std::io::{self, BufWriter, IsTerminal, Write};

use crate::process::progress;
use crate::process::words::is_unsafe;

pub type Output = BufWriter<Console>;

/// Standard output, for text that is safe for a terminal already.
pub fn stdout() -> Output {
    BufWriter::with_capacity(1 << 16, Console { is_filtered: false })
}

pub struct Console {
    is_filtered: bool,
}

impl Console {
    /// For text from files: a terminal gets none of its control characters.
    pub fn for_data() -> Console {
        Console { is_filtered: io::stdout().is_terminal() }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_obeyed = |c| is_unsafe(c) && c != '\n' && c != '\t';
        let safe =
            self.is_filtered.then(|| String::from_utf8_lossy(bytes).replace(is_obeyed, "\u{fffd}"));
        progress::suspended(|| {
            io::stdout().write_all(safe.as_ref().map_or(bytes, String::as_bytes))
        })?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
