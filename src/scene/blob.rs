//! Bytes that have been found but perhaps not read, so that a huge file can be refused from its first few.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::limits;
use super::load_error::{Fault, Result, limit};

pub(super) enum Blob<'a> {
    InMemory(Cow<'a, [u8]>),
    InFile { path: PathBuf, start: usize, length: usize },
}

impl Blob<'_> {
    /// All of an ordinary file. A device or a pipe is not even opened, since that can block.
    pub fn file(path: &Path) -> Result<Self> {
        let metadata = path.metadata().map_err(Fault::unreadable)?;
        if !metadata.is_file() {
            return Err(Fault::unreadable("it is not an ordinary file"));
        }
        limit(metadata.len(), limits::FILE_BYTES, "bytes")?;
        Ok(Self::InFile { path: path.into(), start: 0, length: metadata.len() as usize })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::InMemory(bytes) => bytes.len(),
            Self::InFile { length, .. } => *length,
        }
    }

    pub fn is_in_file(&self) -> bool {
        matches!(self, Self::InFile { .. })
    }

    /// No more of a file than this will be read.
    pub fn cut_to(mut self, most: usize) -> Self {
        if let Self::InFile { length, .. } = &mut self {
            *length = most.min(*length);
        }
        self
    }

    /// As many of these bytes as it has.
    pub fn part(&self, offset: usize, most: usize) -> Blob<'_> {
        let offset = offset.min(self.len());
        let length = most.min(self.len() - offset);
        match self {
            Self::InMemory(bytes) => Blob::InMemory(bytes[offset..][..length].into()),
            Self::InFile { path, start, .. } => Blob::InFile { path: path.clone(), start: start + offset, length },
        }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        let read = |path, start, length| {
            let (mut file, mut bytes) = (File::open(path)?, vec![0; length]);
            file.seek(SeekFrom::Start(start as u64))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        match self {
            Self::InMemory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::InFile { path, start, length } => {
                read(path, *start, *length).map(Cow::Owned).map_err(Fault::unreadable)
            }
        }
    }
}
