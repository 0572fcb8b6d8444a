//! Splits a `.gltf` or `.glb` file into its JSON document and its binary chunk.

use super::schema::{Document, Header};
use crate::scene::blob::Blob;
use crate::scene::limits;
use crate::scene::load_error::{Fault, Result, ensure, limit};

/// The extensions that a file may require.
const EXTENSIONS: [&str; 24] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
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

/// Enough to tell what kind of file it is.
const OPENING_BYTES: usize = 4096;

/// Reads only the JSON.
pub fn parse<'a>(file: &'a Blob, warnings: &mut Vec<String>) -> Result<(Document, Option<Blob<'a>>)> {
    let opening = file.part(0, OPENING_BYTES).read()?.into_owned();
    ensure!(!opening.is_empty(), "the file is empty");
    ensure!(!opening.starts_with(b"version https://git-lfs"), "it is a Git LFS pointer; fetch it with `git lfs pull`");
    ensure!(!opening.starts_with(b"PK\x03\x04"), "it is a ZIP archive; unpack it, and open the .gltf or .glb inside");
    let (json, binary) = if opening.starts_with(b"glTF") { split_glb(file)? } else { (file.part(0, file.len()), None) };
    let may_be_json = text_of(&json.part(0, OPENING_BYTES).read()?, |text| text.is_empty() || text.starts_with('{'));
    ensure!(may_be_json, "it is not a glTF file: neither GLB nor JSON in UTF-8");
    let document = text_of(&json.read()?, parse_json)?;
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str()) && !METADATA.contains(&name.as_str());
    if let Some(name) = document.extensions_required.iter().find(is_unknown) {
        return Err(Fault::unsupported(format_args!("it requires the extension {name:?}, which is not supported")));
    }
    let ignored = document.extensions_used.iter().filter(is_unknown);
    warnings.extend(ignored.map(|name| format!("the extension {name:?} is not supported, and is ignored")));
    Ok((document, binary))
}

fn text_of<T>(json: &[u8], read: impl FnOnce(&str) -> T) -> T {
    // Editors add a byte order mark, and some exporters pad the chunk with zeros.
    read(String::from_utf8_lossy(json).trim_start_matches('\u{feff}').trim_end_matches('\0').trim_start())
}

fn parse_json(text: &str) -> Result<Document> {
    limit(text.matches('{').count() as u64, limits::JSON_OBJECTS, "JSON objects")?;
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

fn split_glb<'a>(file: &'a Blob) -> Result<(Blob<'a>, Option<Blob<'a>>)> {
    let part = |at: usize, length: usize| {
        ensure!(at + length <= file.len(), "it is cut short after {} bytes", file.len());
        Ok(file.part(at, length))
    };
    let word = |at: usize| -> Result<[u8; 4]> { Ok(bytemuck::pod_read_unaligned(&part(at, 4)?.read()?)) };
    let number = |at| word(at).map(|bytes| u32::from_le_bytes(bytes) as usize);
    let chunk = |at: usize| part(at + 8, number(at)?);

    check_version(&format!("{}.0", number(4)?))?;
    ensure!(word(16)? == *b"JSON", "its first chunk is not JSON");
    let json = chunk(12)?;
    let next = 20 + json.len();
    let has_binary = next < number(8)? && word(next + 4)? == *b"BIN\0";
    Ok((json, has_binary.then(|| chunk(next)).transpose()?))
}
