//! Runs DXC, through hassle-rs, and glslc.

use std::path::{Path, PathBuf};
use std::process::Command;

use hassle_rs::{Dxc, DxcIncludeHandler};

use crate::sources::{FOLDERS, Module};

fn is_hlsl(module: &Module) -> bool {
    module.source.starts_with(FOLDERS[0])
}

/// An `#include` names a file from the top of its language's folder.
pub fn include_root(module: &Module) -> &'static Path {
    Path::new(FOLDERS[usize::from(!is_hlsl(module))])
}

/// The compiler's flags, which count as part of the source.
pub fn flags(module: &Module) -> Vec<&'static str> {
    if !is_hlsl(module) {
        // Unoptimised, since optimising drops the names that passes bind by. Drivers optimise anyway.
        return vec!["--target-env=vulkan1.3", "-fauto-bind-uniforms", "-Werror"];
    }
    let mut flags = vec!["-spirv", "-fspv-target-env=vulkan1.3", "-fvk-use-scalar-layout", "-HV", "2021", "-O3", "-WX"];
    if module.kind == "rays" {
        // Unless each extension is named, DXC also declares ray queries, which some GPUs lack.
        flags.extend([
            "-DPIPELINE_TRACER",
            "-fspv-extension=SPV_KHR_ray_tracing",
            "-fspv-extension=SPV_KHR_physical_storage_buffer",
            "-fspv-extension=SPV_EXT_descriptor_indexing",
        ]);
    }
    flags
}

pub fn compile(module: &Module) -> Result<Vec<u8>, String> {
    let result = if is_hlsl(module) { dxc(module) } else { glslc(module) };
    result.map_err(|cause| format!("{} ({}):\n{cause}", module.source.display(), module.kind))
}

struct Includes;

impl DxcIncludeHandler for Includes {
    fn load_source(&mut self, path: String) -> Option<String> {
        std::fs::read_to_string(path).ok()
    }
}

fn dxc(module: &Module) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let dxc = Dxc::new(std::env::var_os("ALIZARIN_DXC").map(PathBuf::from))
        .map_err(|cause| format!("{cause}; install the Vulkan SDK, or set ALIZARIN_DXC to DXC's library"))?;
    let (compiler, library) = (dxc.create_compiler()?, dxc.create_library()?);
    let text = std::fs::read_to_string(&module.source)?;
    let blob = library.create_blob_with_encoding_from_str(&text)?;
    let profile = match module.kind {
        "rays" => "lib_6_3",
        "vert" => "vs_6_3",
        "frag" => "ps_6_3",
        _ => "cs_6_3",
    };
    let flags = [flags(module), vec!["-I", FOLDERS[0]]].concat();
    match compiler.compile(&blob, &module.source.to_string_lossy(), "main", profile, &flags, Some(&mut Includes), &[]) {
        Ok(result) => Ok(result.get_result()?.to_vec()),
        Err((result, _)) => Err(library.get_blob_as_string(&result.get_error_buffer()?.into())?.into()),
    }
}

fn glslc(module: &Module) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let output = Command::new(std::env::var_os("ALIZARIN_GLSLC").unwrap_or("glslc".into()))
        .args(flags(module))
        .args([&format!("-fshader-stage={}", module.kind), "-I", FOLDERS[1], "-o", "-"])
        .arg(&module.source)
        .output()
        .map_err(|cause| format!("glslc: {cause}; install the Vulkan SDK, or set ALIZARIN_GLSLC to its path"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
