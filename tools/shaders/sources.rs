//! Finds the shaders. A file's name says what it is: `NAME.KIND.hlsl` or `NAME.KIND.glsl`.

use std::path::{Path, PathBuf};

pub const FOLDERS: [&str; 2] = ["shaders-hlsl", "shaders-glsl"];
pub const OUTPUT: &str = "assets/spirv";

/// One SPIR-V file and its source.
pub struct Module {
    pub source: PathBuf,
    /// `comp`, `rays`, `vert` or `frag`.
    pub kind: &'static str,
}

impl Module {
    /// Its file's name, up to the first dot.
    pub fn shader(&self) -> String {
        self.source.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn output(&self) -> String {
        format!("{OUTPUT}/{}.{}.spv", self.shader(), self.kind)
    }
}

/// Every shader and header, relative to the project's root, which is the working folder.
pub fn files() -> Vec<PathBuf> {
    fn walk(path: &Path) -> Vec<PathBuf> {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.flatten().flat_map(|entry| walk(&entry.path())).collect(),
            Err(_) => vec![path.to_owned()],
        }
    }
    let mut files: Vec<_> = FOLDERS.iter().flat_map(|folder| walk(Path::new(folder))).collect();
    files.retain(|path| {
        path.extension().is_some_and(|end| ["h", "hlsl", "hlsli", "glsl"].iter().any(|known| end == *known))
    });
    files.sort();
    files
}

pub fn modules() -> Vec<Module> {
    let mut modules = Vec::new();
    for source in files() {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let [_, kind, _] = name.split('.').collect::<Vec<_>>()[..] else { continue };
        let kinds: &[_] = match kind {
            "trace" => &["comp", "rays"],
            "comp" => &["comp"],
            "vert" => &["vert"],
            "frag" => &["frag"],
            _ => panic!("{}: the kind must be trace, comp, vert or frag", source.display()),
        };
        modules.extend(kinds.iter().map(|kind| Module { source: source.clone(), kind }));
    }
    modules
}
