//! Finds the bytes behind a document's URIs, buffers and buffer views. Each is read once, when first needed.

use std::path::{Component, Path};
use std::sync::OnceLock;

use super::compressed;
use super::schema::{Document, Whole};
use crate::scene::blob::Blob;
use crate::scene::load_error::{Fault, Result, ensure};

type Cache<T> = Vec<OnceLock<Result<T>>>;

pub struct Source<'a> {
    pub document: &'a Document,
    folder: &'a Path,
    binary_chunk: Option<&'a Blob<'a>>,
    found_buffers: Cache<Blob<'static>>,
    read_buffers: Cache<Vec<u8>>,
    decompressed_views: Cache<Vec<u8>>,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, folder: &'a Path, binary_chunk: Option<&'a Blob<'a>>) -> Self {
        fn cache<T>(length: usize) -> Cache<T> {
            (0..length).map(|_| OnceLock::new()).collect()
        }
        let (buffers, views) = (document.buffers.len(), document.buffer_views.len());
        let (found_buffers, read_buffers, decompressed_views) = (cache(buffers), cache(buffers), cache(views));
        Self { document, folder, binary_chunk, found_buffers, read_buffers, decompressed_views }
    }

    /// Embedded data, or a file that is named relative to the model.
    pub fn locate(&self, uri: &str) -> Result<Blob<'static>> {
        if let Ok(data) = data_url::DataUrl::process(uri) {
            let decoded = data.decode_to_vec().map_err(|error| Fault::invalid(error).within("its data URI"))?;
            return Ok(Blob::InMemory(decoded.0.into()));
        }
        // Exporters on Windows write its separator.
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let has_scheme = name.split('/').next().is_some_and(|first| first.contains(':'));
        let is_rooted = matches!(Path::new(&name).components().next(), Some(Component::RootDir | Component::Prefix(_)));
        let file = match has_scheme || is_rooted {
            true => Err(Fault::unsupported("a model may only name files by a path relative to itself")),
            false => Blob::file(&self.folder.join(&name)),
        };
        file.map_err(|fault| fault.within(format!("{name:.200}").escape_debug()))
    }

    /// Finds a view without reading its buffer. A compressed one is left as it is stored.
    pub fn locate_view(&self, index: Whole) -> Result<Blob<'_>> {
        self.document.buffer_views.with(index, |view| {
            let (buffer, offset, length) = match &view.extensions.meshopt {
                None => (view.buffer, view.byte_offset, view.byte_length),
                Some(packed) => (packed.buffer, packed.byte_offset, packed.byte_length),
            };
            Ok(self.buffer_holding(buffer, offset, length)?.part(offset.0, length.0))
        })
    }

    pub fn view(&self, index: Whole) -> Result<&[u8]> {
        self.document.buffer_views.with(index, |view| match &view.extensions.meshopt {
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => {
                let encoded = self.range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                Ok(cached(&self.decompressed_views[index.0], || compressed::decode_meshopt(encoded, packed))?)
            }
        })
    }

    fn range(&self, index: Whole, offset: Whole, length: Whole) -> Result<&[u8]> {
        let bytes: &[u8] = match self.buffer_holding(index, offset, length)? {
            Blob::InMemory(bytes) => bytes,
            file => self
                .document
                .buffers
                .with(index, |_| cached(&self.read_buffers[index.0], || Ok(file.read()?.into())))?,
        };
        Ok(&bytes[offset.0..][..length.0])
    }

    fn buffer_holding(&self, index: Whole, offset: Whole, length: Whole) -> Result<&Blob<'_>> {
        self.document.buffers.with(index, |buffer| {
            let blob = match &buffer.uri {
                Some(uri) => {
                    cached(&self.found_buffers[index.0], || Ok(self.locate(uri)?.cut_to(buffer.byte_length.0)))?
                }
                None => self.binary_chunk.filter(|_| index.0 == 0).ok_or_else(|| Fault::invalid("it has no data"))?,
            };
            let (end, file) = (offset.0 + length.0, buffer.uri.as_deref().filter(|_| blob.is_in_file()));
            ensure!(
                end <= blob.len(),
                "{} ends after {} bytes, but {end} are needed",
                file.unwrap_or("it"),
                blob.len()
            );
            Ok(blob)
        })
    }
}

fn cached<T>(cell: &OnceLock<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Fault::clone)
}
