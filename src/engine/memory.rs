//! How much memory an engine may use.

use std::sync::LazyLock;

use super::system_memory;
use crate::error::{Error, Limit, Result};

/// The default cap is never less. Asking the system takes longer than a small run does.
const ALWAYS_THERE: u64 = 32 << 20;

/// What a machine that will not say is taken to have.
const USUAL_MACHINE: u64 = 8 << 30;

static HALF_OF_MACHINE: LazyLock<u64> =
    LazyLock::new(|| (system_memory::memory().unwrap_or(USUAL_MACHINE) / 2).max(ALWAYS_THERE));

/// So little that no part of it need be kept back.
const SMALL: u64 = 1 << 20;

/// The memory for one engine.
#[derive(Clone, Copy)]
pub(super) struct MemoryCap {
    /// What the user allows, or `None` for the default.
    stated: Option<u64>,
    /// The engine's own part of that.
    own: Option<u64>,
}

impl MemoryCap {
    /// A stated limit must also leave room for the cells on their way into and out of the engine.
    /// Under the default, the other half of the machine is there for that.
    pub(super) fn new(stated: Option<u64>) -> MemoryCap {
        MemoryCap { stated, own: stated.map(|bytes| (bytes / 3 * 2).max(bytes.min(SMALL))) }
    }

    /// The whole limit, of which the engine has a part.
    pub(super) fn stated(self) -> u64 {
        self.stated.unwrap_or_else(|| *HALF_OF_MACHINE)
    }

    pub(super) fn bytes(self) -> u64 {
        self.own.unwrap_or_else(|| *HALF_OF_MACHINE)
    }

    /// The cap for what must fit beside an engine that holds so many bytes.
    pub(super) fn beside(self, held: u64) -> MemoryCap {
        MemoryCap { own: self.stated.map(|stated| stated.saturating_sub(held)), ..self }
    }

    #[inline]
    pub(super) fn allows(self, bytes: u64) -> bool {
        self.own.is_none() && bytes <= ALWAYS_THERE || bytes <= self.bytes()
    }

    pub(super) fn check(self, bytes: u64) -> Result<()> {
        if self.allows(bytes) { Ok(()) } else { Err(self.error()) }
    }

    pub(super) fn error(self) -> Error {
        Limit::Memory(self.stated()).into()
    }
}
