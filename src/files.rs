//! Reading and writing users' files safely.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

const MAX_TEXT_MIB: u64 = 1;
/// The room that is asked for a file whose size is not known yet.
const SMALL_FILE_BYTES: u64 = 64 << 10;

/// A file's bytes, refused beyond a size.
pub fn read_limited(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let (file, most, mut bytes) = (File::open(path)?, mebibytes << 20, Vec::new());
    // A pipe gives no length in advance.
    let fits = file.metadata()?.len() <= most && file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most;
    ensure!(fits, "it is larger than the limit of {mebibytes} MiB");
    Ok(bytes)
}

/// A small text file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_limited(path, MAX_TEXT_MIB)?).0.into_owned())
}

/// Replaces a file whole or not at all, whenever the program or the machine stops. A pipe is simply written to.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match is_stream(path) {
        true => std::fs::write(path, bytes).map_err(Into::into),
        false => replace(path, |draft| Ok(draft.as_file().write_all(bytes)?)),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Has `fill` write a draft of the same extension, which takes the file's place only if all goes well.
pub fn replace<T>(path: &Path, fill: impl FnOnce(&NamedTempFile) -> Result<T>) -> Result<T> {
    let (draft, target) = draft_for(path)?;
    let filled = fill(&draft)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(|failure| failure.error)?;
    Ok(filled)
}

/// Fails if a small file could not be written here, so that long work is not done in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    check_room(path, SMALL_FILE_BYTES)
}

/// The same for a file of this many bytes.
pub fn check_room(path: &Path, bytes: u64) -> Result<()> {
    let check = || {
        // It has no name, so a kill leaves nothing behind.
        let mut trial = draft_for(path)?.0.into_file();
        let filled = std::io::copy(&mut std::io::repeat(0).take(bytes), &mut trial);
        filled.with_context(|| format!("there is no room for {} KiB", bytes.div_ceil(1024))).map(drop)
    };
    if is_stream(path) { Ok(()) } else { check().with_context(|| format!("cannot write {}", path.display())) }
}

pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Whether it is a folder, or is written as one.
pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// An empty file with the old one's permissions, and the path that it is to replace, which lies behind any link.
///
/// A kill leaves it there, and it may be a long video, so its name is in plain sight and says what it is.
fn draft_for(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    ensure!(!names_folder(path), "it is a folder");
    let (target, permissions) = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => (path.to_owned(), None),
        found => {
            let found = found?;
            ensure!(found.is_file(), "it is not an ordinary file");
            ensure!(!found.permissions().readonly(), "it is read-only");
            (path.canonicalize()?, Some(found.permissions()))
        }
    };
    let suffix = Path::new("-unfinished").with_extension(path.extension().unwrap_or_default());
    let folder = target.parent().unwrap_or(&target);
    // Opened by hand, since a temporary file's own permissions would hide the result from other users.
    let draft =
        tempfile::Builder::new().prefix("alizarin-").suffix(&suffix).make_in(folder, |path| File::create_new(path))?;
    // Some file systems have no permissions to set.
    let _ = permissions.map(|permissions| draft.as_file().set_permissions(permissions));
    Ok((draft, target))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn replacing_a_file_keeps_its_link_and_its_permissions_and_respects_read_only() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["real.toml", "link.toml"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
        symlink("real.toml", &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

        let failure = replace::<()>(&link, |draft| anyhow::bail!("{}", draft.path().file_name().unwrap().display()));
        let draft = failure.unwrap_err().to_string();
        assert!(draft.starts_with("alizarin-") && draft.ends_with("-unfinished.toml"), "{draft}");
        fs::set_permissions(&file, Permissions::from_mode(0o400)).unwrap();
        for refusal in [check_writable(&link), write_atomically(&link, b"newer")] {
            assert!(format!("{:#}", refusal.unwrap_err()).ends_with("link.toml: it is read-only"));
        }
        assert_eq!((fs::read(&file).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"new".into(), 2));
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("stats.json");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        check_writable(&pipe).unwrap();
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            || fs::read(pipe).unwrap()
        });
        write_atomically(&pipe, b"{}").unwrap();
        assert!(is_stream(&pipe));
        assert_eq!(reader.join().unwrap(), b"{}");
    }
}
