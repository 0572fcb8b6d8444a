//! Splits a `.gltf` or `.glb` file into its JSON document and its binary chunk.

use super::schema::{Document, Header};
use crate::scene::load_error::{Fault, Result, ensure};

/// The extensions that a file may require.
const EXTENSIONS: [&str; 23] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Extensions that hold only metadata, so that ignoring them loses nothing.
const METADATA: [&str; 2] = ["KHR_xmp", "KHR_xmp_json_ld"];

pub fn parse<'a>(file: &'a [u8], warnings: &mut Vec<String>) -> Result<(Document, Option<&'a [u8]>)> {
    ensure!(!file.is_empty(), "the file is empty");
    ensure!(!file.starts_with(b"version https://git-lfs"), "it is a Git LFS pointer; fetch it with `git lfs pull`");
    let (json, binary) = if file.starts_with(b"glTF") { split_glb(file)? } else { (file, None) };
    let document = parse_json(json)?;
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str()) && !METADATA.contains(&name.as_str());
    if let Some(name) = document.extensions_required.iter().find(is_unknown) {
        return Err(Fault::unsupported(format_args!("it requires the extension {name:?}, which is not supported")));
    }
    let ignored = document.extensions_used.iter().filter(is_unknown);
    warnings.extend(ignored.map(|name| format!("the extension {name:?} is not supported, and is ignored")));
    Ok((document, binary))
}

fn parse_json(json: &[u8]) -> Result<Document> {
    let text = String::from_utf8_lossy(json);
    // Editors add a byte order mark, and some exporters pad the chunk with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0').trim_start();
    ensure!(text.starts_with('{'), "it is not a glTF file: neither GLB nor JSON in UTF-8");
    match serde_path_to_error::deserialize::<_, Document>(&mut serde_json::Deserializer::from_str(text)) {
        Ok(document) => check_version(&document.asset.version).map(|()| document),
        Err(error) => {
            // Another version's layout differs everywhere, so the version is the better message.
            serde_json::from_str::<Header>(text).map_or(Ok(()), |header| check_version(&header.asset.version))?;
            Err(Fault::invalid(format_args!("its JSON is wrong at {error}")))
        }
    }
}

fn check_version(version: &str) -> Result<()> {
    ensure!(!version.is_empty(), "it is not a glTF file: it has no asset.version");
    match version.split('.').next() {
        Some("2") => Ok(()),
        _ => Err(Fault::unsupported(format_args!("it is glTF {}, and only 2.0 is supported", version.escape_debug()))),
    }
}

fn split_glb(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_short = || Fault::invalid(format_args!("it is cut short after {} bytes", file.len()));
    let word = |at: usize| file.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or_else(cut_short);
    let number = |at| word(at).map(|bytes| u32::from_le_bytes(bytes) as usize);
    let chunk = |at: usize| file.get(at + 8..at + 8 + number(at)?).ok_or_else(cut_short);

    check_version(&format!("{}.0", number(4)?))?;
    ensure!(word(16)? == *b"JSON", "its first chunk is not JSON");
    let json = chunk(12)?;
    let next = 20 + json.len();
    let has_binary = next < number(8)? && word(next + 4)? == *b"BIN\0";
    Ok((json, has_binary.then(|| chunk(next)).transpose()?))
}
