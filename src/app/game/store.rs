//! The player's files: where they live, and how they are read and replaced without ever losing one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use directories::ProjectDirs;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::{create_folder, read_text, write_atomically};
use crate::spelling::suggest;

/// Names one folder to hold everything, in place of the platform's.
const HOME_VARIABLE: &str = "ALIZARIN_HOME";

pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    pub fn find() -> Result<Self> {
        if let Some(home) = std::env::var_os(HOME_VARIABLE).filter(|home| !home.is_empty()) {
            return Ok(Self { config: home.clone().into(), data: home.into() });
        }
        let platform = ProjectDirs::from("", "", "alizarin");
        let platform = platform.with_context(|| format!("there is no home folder; name one in {HOME_VARIABLE}"))?;
        Ok(Self { config: platform.config_dir().into(), data: platform.data_dir().into() })
    }

    /// An unused path in a subfolder of the data, named after the present time in UTC.
    pub fn new_file(&self, subfolder: &str, extension: &str) -> Result<PathBuf> {
        let folder = self.data.join(subfolder);
        create_folder(&folder)?;
        Ok(unused(|number| folder.join(format!("{}-{number}.{extension}", now().replace(':', "")))))
    }
}

/// The present time in UTC, such as `2027-01-02T13:10:00Z`.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

fn unused(path: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(path).find(|path| !path.exists()).expect("some number is free")
}

/// A value kept in a TOML file that starts with its format's version.
pub trait Stored: Serialize + DeserializeOwned + Default {
    const VERSION: u32;

    /// Refuses a value that parses but cannot be used.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The file's value. A missing file gives the default, and so does a damaged one, with a warning.
    fn load(path: &Path) -> Self {
        read(path).unwrap_or_else(|error| {
            log::warn!("{} cannot be read, and is kept as it is: {error:#}", path.display());
            Self::default()
        })
    }

    /// Changes the file's value. A damaged file is first set aside under another name.
    fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<Self> {
        create_folder(path.parent().unwrap_or(path))?;
        let mut value = read(path).or_else(|_| set_aside(path).map(|()| Self::default()))?;
        change(&mut value);
        let text = format!("version = {}\n{}", Self::VERSION, toml::to_string(&value)?);
        write_atomically(path, text.as_bytes())?;
        Ok(value)
    }
}

fn read<T: Stored>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
        #[serde(flatten)]
        rest: toml::Table,
    }
    if !path.exists() {
        return Ok(T::default());
    }
    let Versioned { version, rest } = toml::from_str(&read_text(path)?)?;
    ensure!(version <= Some(T::VERSION), "a newer release of Alizarin wrote it");
    let value: T = rest.try_into().map_err(suggest)?;
    value.check()?;
    Ok(value)
}

fn set_aside(path: &Path) -> Result<()> {
    let kept = unused(|number| path.with_extension(format!("kept-{number}.toml")));
    std::fs::rename(path, &kept).with_context(|| format!("cannot set {} aside", path.display()))?;
    log::warn!("the unreadable {} is now {}", path.display(), kept.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::game::options::Options;

    #[test]
    fn changes_come_back_and_a_missing_file_is_the_default() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("новая папка/settings.toml");
        assert_eq!(Options::load(&path), Options::default());
        let saved = Options::update(&path, |options| (options.volume, options.vsync) = (0.3, false)).unwrap();
        assert_ne!(saved, Options::default());
        assert_eq!(Options::load(&path), saved);
    }

    #[test]
    fn a_file_saved_by_notepad_reads_like_a_clean_one() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) = (folder.path().join("settings.toml"), "\u{feff}version = 1\r\nvolume = 0.25\r\n");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            std::fs::write(&path, bytes).unwrap();
            assert_eq!(Options::load(&path), Options { volume: 0.25, ..Options::default() });
        }
    }

    #[test]
    fn a_damaged_or_newer_file_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        for (text, number) in
            ["volume = ", "volme = 0.5", "players = 9", "version = 2\nvolume = 0.5"].into_iter().zip(1..)
        {
            std::fs::write(&path, text).unwrap();
            assert_eq!(Options::load(&path), Options::default());
            assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
            Options::update(&path, |options| options.shake = 0.0).unwrap();
            assert_eq!(Options::load(&path).shake, 0.0);
            let kept = folder.path().join(format!("settings.kept-{number}.toml"));
            assert_eq!(std::fs::read_to_string(kept).unwrap(), text);
        }
    }
}
