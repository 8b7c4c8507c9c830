//! From the bytes of a file to its lines of text.

mod lines;
pub(super) mod quoting;

pub(super) use lines::{Held, Line, Lines, Next, is_blank, is_invisible};
