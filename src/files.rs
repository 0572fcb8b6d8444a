//! Reading and writing users' files safely.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_TEXT_MIB: u64 = 1;

/// A file's bytes, refused beyond a size.
pub fn read_limited(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take((mebibytes << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= mebibytes << 20, "it is larger than the limit of {mebibytes} MiB");
    Ok(bytes)
}

/// A small text file in any of the Unicode encodings that Notepad offers.
pub fn read_text(path: &Path) -> Result<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    Ok(match read_limited(path, MAX_TEXT_MIB)?.as_slice() {
        [0xff, 0xfe, text @ ..] => utf16(text, u16::from_le_bytes)?,
        [0xfe, 0xff, text @ ..] => utf16(text, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, text @ ..] | text => str::from_utf8(text).context("it is not Unicode text")?.to_owned(),
    })
}

/// Replaces a file whole or not at all, whenever the program or the machine stops.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        // Opened by hand, since a temporary file's own permissions would hide the result from other users.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails if `write_atomically` could not even start, so that long work is not done in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        ensure!(!path.is_dir(), "it is a folder");
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        Ok(tempfile::tempfile_in(folder)?.write_all(&[0])?)
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}
