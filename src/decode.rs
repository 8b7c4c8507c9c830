//! From a file's bytes to those of its text: gzip, UTF-16, Windows-1252, and what is no text at all.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::time::Duration;

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result};

pub(crate) type Input<'a> = Box<dyn BufRead + 'a>;

const BUFFER: usize = 1 << 16;
const GZIP: &[u8] = b"\x1f\x8b";
const MOST_GZIP_LAYERS: usize = 3;

/// An [`Archive`](crate::Archive) reads one that is a file of its own.
const ZIP: &str = "a zip archive in the place of a single pattern file";

const PICTURES: [(&[u8], &str); 2] = [(b"\x89PNG", "a PNG image"), (b"GIF8", "a GIF image")];

const FOREIGN: [(&[u8], &str); 11] = [
    (b"PK\x03\x04", ZIP),
    (b"PK\x05\x06", ZIP),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"BZh9", "a bzip2 archive"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"II*\0", "a TIFF image"),
    (b"RIFF", "a WebP image or other RIFF file"),
    (b"%PDF", "a PDF document"),
    (b"\xff\xfe\0\0", "UTF-32 text"),
];

/// Unpacks gzip, and turns text with a byte-order mark into UTF-8.
pub(crate) fn text_of(input: Input<'_>) -> Result<Input<'_>> {
    decoded(input, &PICTURES)
}

/// As [`text_of`], but a picture passes through as it is.
pub(crate) fn text_or_picture_of(input: Input<'_>) -> Result<Input<'_>> {
    decoded(input, &[])
}

fn decoded<'a>(mut input: Input<'a>, refused: &[(&[u8], &'static str)]) -> Result<Input<'a>> {
    for _ in 0..=MOST_GZIP_LAYERS {
        let start = first_bytes(&mut input)?;
        if let Some((_, name)) =
            FOREIGN.iter().chain(refused).find(|(magic, _)| start.starts_with(magic))
        {
            return Err(Error::ForeignFormat(name));
        }
        if let [b'B', b'M', _, _, _, _, 0, 0] = start[..] {
            return Err(Error::ForeignFormat("a BMP image"));
        }
        let is_packed = start.starts_with(GZIP);
        let whole = Cursor::new(start).chain(input);
        if !is_packed {
            let text =
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole);
            return Ok(Box::new(BufReader::with_capacity(BUFFER, text)));
        }
        input = Box::new(BufReader::with_capacity(BUFFER, Gunzip(MultiGzDecoder::new(whole))));
    }
    Err(Error::ForeignFormat("gzip packed many times over"))
}

/// A line that [`text_of`] gave. One that is no UTF-8 is taken as Windows-1252.
pub(crate) fn line_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned())
}

/// Takes enough to tell a file's kind, but does not wait for more than a line of a live stream.
pub(crate) fn first_bytes(input: &mut Input<'_>) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    while start.len() < 8 && (start.len() < 3 || !start.ends_with(b"\n")) {
        match input.fill_buf() {
            Ok([]) => break,
            Ok(&[byte, ..]) => {
                start.push(byte);
                input.consume(1);
            }
            Err(error) => wait_out(error)?,
        }
    }
    Ok(start)
}

/// Passes on any error but those that only ask for another try.
pub(crate) fn wait_out(error: io::Error) -> io::Result<()> {
    match error.kind() {
        ErrorKind::Interrupted => {}
        ErrorKind::WouldBlock => std::thread::sleep(Duration::from_millis(1)),
        _ => return Err(error),
    }
    Ok(())
}

/// Reads on through the pauses of a live stream.
pub(crate) struct Patient<R>(pub R);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) => wait_out(error)?,
                read => return read,
            }
        }
    }
}

/// The decoder's own errors, such as "unexpected end of file", do not mention gzip.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::InvalidData | ErrorKind::UnexpectedEof => {
                let cause = "the gzip data is damaged, cut short or followed by something else";
                io::Error::new(error.kind(), format!("{cause} ({error})"))
            }
            _ => error,
        })
    }
}
