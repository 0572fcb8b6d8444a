//! Writes small glTF files.

use std::io::{Cursor, Write};

use alizarin::scene::{LoadError, Mesh, Model, Scene};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with one triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"name": "sail", "primitives": [{"attributes": {"POSITION": 0}}]}],
            "buffers": [{"byteLength": 0}],
        });
        let mut gltf = Self { json, binary: Vec::new() };
        gltf.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        gltf
    }

    pub fn from_glb(glb: &[u8]) -> Self {
        let (json, rest) = glb[20..].split_at(u32::from_le_bytes(*glb[12..].first_chunk().unwrap()) as usize);
        Self { json: serde_json::from_slice(json).unwrap(), binary: rest[8..].to_vec() }
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Appends to one of the document's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, component: u32, shape: &str, elements: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements));
        let accessor = json!({"bufferView": view, "componentType": component, "type": shape, "count": elements.len()});
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, shape: &str, elements: &[[f32; N]]) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        self.accessor(F32, shape, elements)
    }

    pub fn set_attribute(&mut self, name: &str, accessor: usize) {
        self.primitive()["attributes"][name] = accessor.into();
    }

    /// Adds an image and a texture, and gives a material's reference to it.
    pub fn texture(&mut self, image: &[u8]) -> Value {
        let view = self.view(image);
        let source = self.push("images", json!({"bufferView": view}));
        json!({"index": self.push("textures", json!({"source": source}))})
    }

    pub fn set_material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    /// Adds an animation that takes one property of a node from one value at 0 s to another at 2 s.
    pub fn animate(&mut self, node: usize, path: &str, values: &[f32]) {
        let input = self.floats("SCALAR", &[[0.0], [2.0]]);
        let output = self.accessor(F32, "SCALAR", values);
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"channels": [channel], "samplers": [{"input": input, "output": output}]}));
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.binary.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    pub fn load(&self) -> (Scene, Model) {
        load(&self.glb()).unwrap()
    }

    pub fn mesh(&self) -> Mesh {
        only(&self.load().0.meshes).clone()
    }
}

/// Loads a file's bytes, and checks that a failure names the file and leaves the scene empty.
pub fn load(bytes: &[u8]) -> Result<(Scene, Model), LoadError> {
    let mut file = tempfile::NamedTempFile::with_suffix("model.glb").unwrap();
    file.write_all(bytes).unwrap();
    let mut scene = Scene::default();
    let model = Model::load(&file, &mut scene).inspect_err(|error| {
        assert!(error.to_string().contains("model.glb"));
        let Scene { meshes, materials, textures, instances, lights, .. } = &scene;
        assert_eq!(meshes.len() + materials.len() + textures.len() + instances.len() + lights.len(), 0);
    })?;
    Ok((scene, model))
}

#[track_caller]
pub fn only<T>(store: &alizarin::scene::Store<T>) -> &T {
    assert_eq!(store.len(), 1);
    store.iter().next().unwrap().1
}

/// A 4x4 image of one colour.
pub fn image(format: image::ImageFormat, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    // Converts to what the format can hold.
    image::DynamicImage::from(image::RgbaImage::from_pixel(4, 4, color.into())).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The same in KTX2, as one solid UASTC block.
pub fn ktx2(color: [u8; 4]) -> Vec<u8> {
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 16, 0, 16, 0];
    let format_and_padding = [44, 0, 40 << 16 | 2, 0x0002_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX, 0, 0, 0];
    let words = header.into_iter().chain(level).chain(format_and_padding).flat_map(u32::to_le_bytes);
    let block = 0x17 | u128::from(u32::from_le_bytes(color)) << 5;
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(block.to_le_bytes()).collect()
}

/// The saddle y = xz over the unit square, coloured (x, z, 0), as Draco and gltfpack compressed it.
pub const SADDLES: [&[u8]; 3] = [
    include_bytes!("files/saddle-draco.glb"),
    include_bytes!("files/saddle-meshopt.glb"),
    include_bytes!("files/saddle-meshopt-khr.glb"),
];
