//! Lists the committed SPIR-V for embedding, and mirrors the shaders' shared declarations in Rust:
//! every struct and `static const` of a `.h` file, and every struct whose name ends in `Constants`.

#[path = "tools/shaders/sources.rs"]
mod sources;

use std::collections::BTreeMap;
use std::path::Path;

fn main() -> std::io::Result<()> {
    for folder in sources::FOLDERS.iter().chain([&sources::OUTPUT]) {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = std::env::var_os("OUT_DIR").expect("Cargo sets it");
    std::fs::write(Path::new(&out).join("shaders.rs"), shader_list())?;
    std::fs::write(Path::new(&out).join("shared.rs"), shared_declarations()?)
}

fn shader_list() -> String {
    let mut shaders = BTreeMap::<String, String>::new();
    // The examples load their own.
    for module in sources::modules().iter().filter(|module| !module.shader().starts_with("example_")) {
        // A new shader has no SPIR-V yet, and the tool that makes it needs this crate to build.
        let code = match Path::new(&module.output()).exists() {
            true => format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{}\"))", module.output()),
            false => "&[]".into(),
        };
        *shaders.entry(module.shader()).or_default() += &format!("({:?}, {code}),", module.kind);
    }
    let declare = |(name, modules): (&String, &String)| {
        // Only tests run these.
        let condition = if name.starts_with("test_") { "#[cfg(test)]" } else { "" };
        format!(
            "{condition} pub static {}: Shader = Shader {{ name: {name:?}, is_built_in: true, modules: &[{modules}] }};\n",
            name.to_uppercase()
        )
    };
    shaders.iter().map(declare).collect()
}

fn shared_declarations() -> std::io::Result<String> {
    let (mut rust, mut layouts) = (String::new(), String::new());
    for path in sources::files() {
        let is_shared = path.extension().is_some_and(|extension| extension == "h");
        let text = std::fs::read_to_string(&path)?;
        let mut lines = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim_end());
        while let Some(line) = lines.next() {
            if let Some(constant) = line.strip_prefix("static const ").filter(|_| is_shared) {
                let (declaration, value) = constant.split_once('=').expect("a constant has a value");
                rust += &format!("pub const {} = {value}\n", member(declaration).1);
            } else if let Some(name) = line.strip_prefix("struct ").and_then(|line| line.strip_suffix(" {"))
                && (is_shared || name.ends_with("Constants"))
            {
                let body = lines.by_ref().take_while(|line| *line != "};");
                rust += &mirror(name, body.filter(|line| !line.is_empty()).map(member).collect());
                layouts += &format!("({name:?}, <{name} as super::ShaderStruct>::MEMBERS),");
            }
        }
    }
    Ok(rust + &format!("pub const LAYOUTS: &[(&str, super::Members)] = &[{layouts}];\n"))
}

fn mirror(name: &str, members: Vec<(&str, String)>) -> String {
    let fields: String = members.iter().map(|(_, field)| format!("pub {field},")).collect();
    let offsets: String =
        members.iter().map(|(field, _)| format!("({field:?}, std::mem::offset_of!(Self, {field})),")).collect();
    format!(
        "#[repr(C)] #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct {name} {{ {fields} }}
        impl Default for {name} {{ fn default() -> Self {{ bytemuck::Zeroable::zeroed() }} }}
        impl super::ShaderStruct for {name} {{ const MEMBERS: super::Members = &[{offsets}]; }}\n"
    )
}

/// Turns `float3 corners[2];` into its name and `corners: [glam::Vec3; 2]`.
fn member(declaration: &str) -> (&str, String) {
    let (kind, name) =
        declaration.trim().trim_end_matches(';').split_once(' ').expect("a member has a type and a name");
    let kind = match kind {
        "float" => "f32",
        "uint" => "u32",
        "int" => "i32",
        "uint64_t" => "u64",
        "float2" | "vec2" => "glam::Vec2",
        "float3" | "vec3" => "glam::Vec3",
        "float4" | "vec4" => "[f32; 4]", // glam's is aligned more strictly than the scalar layout
        "uint2" | "uvec2" => "glam::UVec2",
        "uint3" | "uvec3" => "glam::UVec3",
        "uint4" | "uvec4" => "glam::UVec4",
        "int2" | "ivec2" => "glam::IVec2",
        shared_struct => shared_struct,
    };
    match name.trim_end_matches(']').split_once('[') {
        Some((name, length)) if length.parse::<u32>().is_ok() => (name, format!("{name}: [{kind}; {length}]")),
        Some((name, length)) => (name, format!("{name}: [{kind}; {length} as usize]")),
        None => (name, format!("{name}: {kind}")),
    }
}
