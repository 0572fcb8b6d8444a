//! Why a file could not be loaded.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A model or a panorama could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot load {}: {cause}", path.display())]
#[non_exhaustive]
pub struct LoadError {
    /// The file that was asked for.
    pub path: PathBuf,
    /// The kind of fault.
    pub kind: LoadErrorKind,
    /// The object at fault and what is wrong with it.
    pub cause: String,
}

/// The kinds of [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The file, or one that it names, is missing or cannot be read.
    Unreadable,
    /// It is corrupt, or breaks its format's rules.
    Invalid,
    /// It needs something that Alizarin does not have.
    Unsupported,
    /// It is past one of the [`limits`](super::limits).
    TooLarge,
}

/// A [`LoadError`] that does not know its file yet.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    kind: LoadErrorKind,
    cause: String,
}

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn unreadable(cause: impl Display) -> Self {
        Self { kind: LoadErrorKind::Unreadable, cause: cause.to_string() }
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self { kind: LoadErrorKind::Invalid, cause: cause.to_string() }
    }

    pub fn unsupported(cause: impl Display) -> Self {
        Self { kind: LoadErrorKind::Unsupported, cause: cause.to_string() }
    }

    /// Says which object it is about.
    pub fn within(self, object: impl Display) -> Self {
        Self { cause: format!("{object}: {}", self.cause), ..self }
    }

    pub fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: path.into(), kind: self.kind, cause: self.cause }
    }
}

/// Refuses an `amount` of `what` that is above the limit.
pub(super) fn limit(amount: u64, most: u64, what: &str) -> Result<()> {
    if amount <= most {
        return Ok(());
    }
    Err(Fault { kind: LoadErrorKind::TooLarge, cause: format!("{amount} {what} is past the limit of {most}") })
}

/// Returns the formatted cause as an invalid file's fault unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::scene::load_error::Fault::invalid(format_args!($($cause)+))),
        }
    };
}
pub(super) use ensure;
