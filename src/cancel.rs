//! The way to stop long work from outside.

use std::sync::Arc;
use std::{fmt, io};

use crate::error::{Error, Result};

/// A question that long work asks some dozens of times a second, perhaps from several threads.
/// Once the answer is yes, the work ends with [`Error::Cancelled`]. By default it never is.
///
/// ```
/// use lifekit::{Cancel, Error, IdentifyOptions, Pattern, identify};
///
/// let mut options = IdentifyOptions::default();
/// options.engine.cancel = Cancel::when(|| true);
/// let soup = Pattern::soup(500, 500, 0.5, 1)?;
/// assert!(matches!(identify(&soup, &options), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Cancel(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Cancel {
    /// Cancels once `is_asked` gives `true`.
    pub fn when(is_asked: impl Fn() -> bool + Send + Sync + 'static) -> Cancel {
        Cancel(Some(Arc::new(is_asked)))
    }

    /// Cancels when this one does, and also once `is_asked` gives `true`.
    #[must_use]
    pub fn or(&self, is_asked: impl Fn() -> bool + Send + Sync + 'static) -> Cancel {
        let first = self.clone();
        Cancel::when(move || is_asked() || first.check().is_err())
    }

    /// As [`Cancel::check`], for a reader or a writer.
    pub(crate) fn check_io(&self) -> io::Result<()> {
        self.check().map_err(io::Error::other)
    }

    /// Asks the question.
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] if the answer is yes.
    pub fn check(&self) -> Result<()> {
        match &self.0 {
            Some(is_asked) if is_asked() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

/// An input that fails once the work is cancelled.
pub(crate) struct Cancellable<R>(pub R, pub Cancel);

impl<R: io::Read> io::Read for Cancellable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check_io().and_then(|()| self.0.read(buffer))
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancel").finish_non_exhaustive()
    }
}
