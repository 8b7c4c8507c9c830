//! From the bytes of a file to its lines of text.

mod decode;
mod lines;
pub(super) mod quoting;

pub(crate) use decode::text_of;
pub(super) use decode::wait_out;
pub(super) use lines::{Held, Line, Lines, Next, is_blank, is_invisible};
