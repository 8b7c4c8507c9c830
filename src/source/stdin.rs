//! Standard input that says when it has gone quiet, so that a stream's latest pattern is not held
//! back while the reader waits to see whether comments follow it.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::cancel::Cancel;

const QUIET: Duration = Duration::from_millis(250);

pub(super) struct LiveStdin {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// What a read fails with when nothing has come for a while.
    pause: ErrorKind,
    cancel: Cancel,
}

impl LiveStdin {
    pub(super) fn new(cancel: &Cancel) -> LiveStdin {
        let (sender, chunks) = mpsc::sync_channel(4);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = io::stdin().read(&mut buffer).map(|length| buffer[..length].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        LiveStdin {
            chunks,
            chunk: Cursor::default(),
            pause: ErrorKind::WouldBlock,
            cancel: cancel.clone(),
        }
    }

    /// For reading to the end, which simply tries again after each pause.
    pub(super) fn without_pauses(self) -> LiveStdin {
        LiveStdin { pause: ErrorKind::Interrupted, ..self }
    }
}

impl BufRead for LiveStdin {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.fill_buf()?.is_empty() {
            self.cancel.check_io()?;
            match self.chunks.recv_timeout(QUIET) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(self.pause.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.chunk.consume(amount);
    }
}

impl Read for LiveStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}
