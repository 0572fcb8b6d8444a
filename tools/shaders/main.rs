//! Compiles the shaders into `assets/spirv`: `cargo run --example build_shaders [-- --watch | --check]`.
//!
//! Plain, it rebuilds what is stale. `--watch` does so on every save. `--check` compiles everything, writes nothing,
//! and fails unless the result is what is committed.

mod compile;
mod sources;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, thread, time::Duration};

use rayon::prelude::*;
use sources::{Module, OUTPUT};

fn main() -> ExitCode {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).expect("the project's folder exists");
    let errors = match std::env::args().nth(1).as_deref() {
        None => build(),
        Some("--check") => check(),
        Some("--watch") => watch(),
        Some(other) => vec![format!("unknown option {other}; there are --watch and --check")],
    };
    errors.iter().for_each(|error| eprintln!("{error}"));
    if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Beside each SPIR-V file lies the fingerprint of what it was compiled from.
fn stamp_path(module: &Module) -> String {
    module.output() + ".source"
}

/// An FNV-1a hash of the flags, the source and all that it includes, whatever their line endings.
fn fingerprint(module: &Module) -> String {
    let mut text = compile::flags(module).join(" ");
    let (mut unread, mut seen) = (vec![module.source.clone()], BTreeSet::new());
    while let Some(path) = unread.pop() {
        for line in fs::read_to_string(path).unwrap_or_default().lines() {
            text.extend([line, "\n"]);
            let included = line.strip_prefix("#include \"").and_then(|rest| rest.split('"').next());
            unread.extend(
                included.map(|name| compile::include_root(module).join(name)).filter(|path| seen.insert(path.clone())),
            );
        }
    }
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

fn stale_modules() -> Vec<Module> {
    let is_current = |module: &Module| {
        Path::new(&module.output()).exists()
            && fs::read_to_string(stamp_path(module)).is_ok_and(|stamp| stamp == fingerprint(module))
    };
    sources::modules().into_iter().filter(|module| !is_current(module)).collect()
}

/// Output whose source is gone.
fn orphans() -> Vec<PathBuf> {
    let expected: Vec<_> = sources::modules().iter().flat_map(|module| [module.output(), stamp_path(module)]).collect();
    let present = fs::read_dir(OUTPUT).into_iter().flatten().flatten().map(|entry| entry.path());
    present.filter(|path| !expected.iter().any(|expected| path == Path::new(expected))).collect()
}

fn build() -> Vec<String> {
    let build_one = |module: &Module| {
        let stamp = fingerprint(module);
        let code = compile::compile(module)?;
        // A running renderer may reload the file at any moment, so it appears whole.
        let partial = module.output() + ".partial";
        let written = fs::write(&partial, code).and_then(|()| fs::rename(partial, module.output()));
        written
            .and_then(|()| fs::write(stamp_path(module), stamp))
            .map_err(|cause| format!("{}: {cause}", module.output()))?;
        println!("built {}", module.output());
        Ok(())
    };
    let mut errors: Vec<String> = stale_modules().par_iter().filter_map(|module| build_one(module).err()).collect();
    errors.extend(
        orphans().iter().filter_map(|path| Some(format!("{}: {}", path.display(), fs::remove_file(path).err()?))),
    );
    errors
}

fn check() -> Vec<String> {
    let difference = |module: &Module| match compile::compile(module) {
        Ok(code) if fs::read(module.output()).is_ok_and(|committed| committed == code) => None,
        Ok(_) => Some(format!("{} is not what its source compiles to", module.output())),
        Err(error) => Some(error),
    };
    sources::modules().par_iter().filter_map(difference).collect()
}

fn watch() -> ! {
    let mut built = Vec::new();
    loop {
        let sources: Vec<_> = sources::modules().iter().map(fingerprint).collect();
        if sources != built {
            build().iter().for_each(|error| eprintln!("{error}"));
            built = sources;
        }
        thread::sleep(Duration::from_millis(250));
    }
}

#[test]
fn the_committed_spirv_is_current() {
    assert!(!sources::modules().is_empty());
    let stale: Vec<_> = stale_modules().iter().map(|module| module.output().into()).chain(orphans()).collect();
    assert!(stale.is_empty(), "run `cargo run --example build_shaders`; these are stale: {stale:?}");
}
