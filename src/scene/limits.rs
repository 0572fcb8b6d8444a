//! The most that a scene or a file may hold. A file past a limit is refused before it is decoded.

/// The size of a coordinate or a transform's element. The squares of larger ones would overflow on the GPU.
pub const COORDINATE: f32 = 1e15;
/// Pixels along one side of a texture or a panorama.
pub const IMAGE_SIDE: u32 = 16_384;
/// Texels along one side of an [`AlbedoVolume`](super::AlbedoVolume).
pub const VOLUME_SIDE: u32 = 2048;
/// Bytes in one file.
pub const FILE_BYTES: u64 = 4 << 30;
/// Bytes of a model's geometry and animation once decoded, and likewise of its textures.
pub const DECODED_BYTES: u64 = 8 << 30;
/// Triangles in a model's meshes, counting a mesh once however many instances it has.
pub const TRIANGLES: u64 = 100_000_000;
/// Instances in a model.
pub const INSTANCES: u64 = 1_000_000;
/// Lights in a model.
pub const LIGHTS: u64 = 65_536;
/// Items in any one of a glTF file's lists, such as its nodes, which may be nested to any depth.
pub const LIST_ITEMS: u64 = 1_000_000;
/// Objects in a glTF file's JSON, at any depth.
pub const JSON_OBJECTS: u64 = 10_000_000;
