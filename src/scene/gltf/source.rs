//! Finds the bytes behind a document's URIs, buffers and buffer views. Each is read once, when first needed.

use std::path::{Component, Path};
use std::sync::OnceLock;

use super::compressed;
use super::schema::{Document, Whole};
use crate::scene::files;
use crate::scene::load_error::{Fault, Result, ensure};

type Cache = Vec<OnceLock<Result<Vec<u8>>>>;

pub struct Source<'a> {
    pub document: &'a Document,
    folder: &'a Path,
    binary_chunk: Option<&'a [u8]>,
    buffers: Cache,
    decompressed_views: Cache,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, folder: &'a Path, binary_chunk: Option<&'a [u8]>) -> Self {
        let buffers = vec![OnceLock::new(); document.buffers.len()];
        let decompressed_views = vec![OnceLock::new(); document.buffer_views.len()];
        Self { document, folder, binary_chunk, buffers, decompressed_views }
    }

    /// Embedded data, or the first `most` bytes of a file that is named relative to the model.
    pub fn fetch(&self, uri: &str, most: u64) -> Result<Vec<u8>> {
        if let Ok(data) = data_url::DataUrl::process(uri) {
            let decoded = data.decode_to_vec().map_err(|error| Fault::invalid(error).within("its data URI"))?;
            return Ok(decoded.0);
        }
        // Exporters on Windows write its separator.
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let has_scheme = name.split('/').next().is_some_and(|first| first.contains(':'));
        let is_rooted = matches!(Path::new(&name).components().next(), Some(Component::RootDir | Component::Prefix(_)));
        let bytes = match has_scheme || is_rooted {
            true => Err(Fault::unsupported("a model may only name files by a path relative to itself")),
            false => files::read(&self.folder.join(&name), most),
        };
        bytes.map_err(|fault| fault.within(format!("{name:.200}").escape_debug()))
    }

    pub fn view(&self, index: Whole) -> Result<&[u8]> {
        self.document.buffer_views.with(index, |view| match &view.extensions.meshopt {
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => cached(&self.decompressed_views[index.0], || {
                compressed::decode_meshopt(self.range(packed.buffer, packed.byte_offset, packed.byte_length)?, packed)
            }),
        })
    }

    fn range(&self, index: Whole, offset: Whole, length: Whole) -> Result<&[u8]> {
        self.document.buffers.with(index, |buffer| {
            let bytes = match &buffer.uri {
                Some(uri) => cached(&self.buffers[index.0], || self.fetch(uri, buffer.byte_length.0 as u64))?,
                None => self.binary_chunk.filter(|_| index.0 == 0).ok_or_else(|| Fault::invalid("it has no data"))?,
            };
            let end = offset.0 + length.0;
            ensure!(end <= bytes.len(), "it ends after {} bytes, but {end} are needed", bytes.len());
            Ok(&bytes[offset.0..end])
        })
    }
}

fn cached(cell: &OnceLock<Result<Vec<u8>>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    cell.get_or_init(make).as_deref().map_err(Fault::clone)
}
