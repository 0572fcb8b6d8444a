//! Opens a `.puffin` file. puffin trusts every length and id in one, so they are checked before it sees them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bincode::Options;
use puffin::FrameView;

use crate::files::read_limited;

/// Of the file, and of its frames once unpacked.
const MOST_MIB: u64 = 256;

/// The layout of `puffin::ScopeDetails`: an id, a name, a function, a file and a line.
type ScopeDetails<'a> = (Option<u32>, Option<&'a str>, &'a str, &'a str, u32);

pub fn open(path: &Path) -> Result<FrameView> {
    parse(&read_limited(path, MOST_MIB)?)
}

pub fn parse(bytes: &[u8]) -> Result<FrameView> {
    let mut rest = bytes.strip_prefix(b"PUF0").context("it is not a puffin profile")?;
    let mut unpacked = 0;
    // Four zeros may mark the end.
    while !rest.is_empty() && !rest.starts_with(&[0; 4]) {
        unpacked += check_frame(&mut rest)?;
        ensure!(unpacked <= MOST_MIB << 20, "it unpacks to more than the limit of {MOST_MIB} MiB");
    }
    FrameView::read(&mut &*bytes)
}

/// Steps over a frame, and gives its size once unpacked.
fn check_frame(rest: &mut &[u8]) -> Result<u64> {
    const LZ4: u8 = 1;
    ensure!(take(rest, 4)? == b"PFD4", "a frame is damaged, or comes from another version of puffin");
    let meta: puffin::FrameMeta = bincode::options().deserialize(counted(rest, 0)?).context("a frame is damaged")?;
    let (start, end) = meta.range_ns;
    ensure!(end.checked_sub(start).is_some() && meta.num_bytes <= u32::MAX as usize, "a frame is damaged");
    let unpacked = match counted(rest, 1)? {
        [LZ4, packed @ ..] => number(&mut &*packed)?,
        other => other.len(),
    };
    let scopes: Vec<ScopeDetails> =
        bincode::options().deserialize(counted(rest, 0)?).context("its names are damaged")?;
    ensure!(scopes.iter().all(|(id, ..)| id.is_some()), "its names are damaged");
    Ok(unpacked as u64)
}

/// The bytes that a length counts, and `extra` more.
fn counted<'a>(rest: &mut &'a [u8], extra: usize) -> Result<&'a [u8]> {
    let length = number(rest)?;
    take(rest, length + extra)
}

fn number(rest: &mut &[u8]) -> Result<usize> {
    Ok(u32::from_le_bytes(take(rest, 4)?.try_into()?) as usize)
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    rest.split_off(..length).context("it is cut short")
}
