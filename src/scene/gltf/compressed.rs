//! Compressed geometry: meshopt's buffer views and Draco's meshes.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

use super::schema::Meshopt;
use crate::scene::load_error::{Fault, Result, ensure};

/// Meshopt spends at least two bits on 256 equal bytes.
const BEST_MESHOPT_RATIO: usize = 1024;

pub fn decode_meshopt(encoded: &[u8], view: &Meshopt) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    ensure!(count * stride / BEST_MESHOPT_RATIO <= encoded.len(), "its meshopt data is too short for {count} items");
    // The decoders abort on any other stride or count.
    let decoded = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = VERTEX_DECODERS[stride / 4 - 1](encoded, count).map_err(corrupt)?;
            unfilter(&mut words, view)?;
            Ok(bytes(words))
        }
        ("TRIANGLES", 2) if count % 3 == 0 => meshopt::decode_index_buffer::<u16>(encoded, count).map(bytes),
        ("TRIANGLES", 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(encoded, count).map(bytes),
        ("INDICES", 2) => meshopt::decode_index_sequence::<u16>(encoded, count).map(bytes),
        ("INDICES", 4) => meshopt::decode_index_sequence::<u32>(encoded, count).map(bytes),
        (mode, _) => return Err(Fault::invalid(format_args!("meshopt has no {mode:?} of {count} x {stride} bytes"))),
    };
    decoded.map_err(corrupt)
}

fn corrupt(_: meshopt::Error) -> Fault {
    Fault::invalid("its meshopt data is corrupt")
}

fn bytes<T: Pod>(values: Vec<T>) -> Vec<u8> {
    cast_slice(&values).to_vec()
}

fn unfilter(words: &mut [u32], view: &Meshopt) -> Result<()> {
    match (view.filter.as_deref().unwrap_or("NONE"), view.byte_stride.0) {
        ("NONE", _) => {}
        (_, _) if words.is_empty() => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        (filter, stride) => return Err(Fault::invalid(format_args!("meshopt has no {filter:?} of {stride} bytes"))),
    }
    Ok(())
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

/// The safe decoder takes the stride from a type, so there is one for each number of words.
const VERTEX_DECODERS: [VertexDecoder; 64] = {
    macro_rules! decoders {
        ($($words:literal)*) => { [$(decode_vertices::<$words>),*] };
    }
    decoders!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40
        41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
};

fn decode_vertices<const WORDS: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    #[derive(Clone)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(encoded, count)?;
    Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
}

/// `corners` is the number of indices that the document promises, which keeps a corrupt stream small.
pub fn decode_draco(encoded: &[u8], corners: usize) -> Result<draco_core::Mesh> {
    // Encoders drop degenerate triangles and split vertices, so the promise is only a guide.
    let most = 2 * corners as u64 + 1024;
    let limits = DecodeLimits::default().with_max_faces(most).with_max_points(most).with_max_decoded_bytes(most * 256);
    let mut mesh = draco_core::Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(encoded).with_limits(limits), &mut mesh);
    decoded.map_err(|error| Fault::invalid(error).within("its Draco data is corrupt"))?;
    ensure!(mesh.num_points() as u64 <= most, "its Draco data has more vertices than the file says");
    Ok(mesh)
}
