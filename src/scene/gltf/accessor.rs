//! Typed views of a buffer: interleaved, quantized or sparse.

use std::borrow::Cow;

use super::schema::{Accessor, Sparse, SparsePart, Whole};
use super::source::Source;
use crate::scene::load_error::{Fault, Result, ensure};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: Whole) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(Fault::invalid(format_args!("{code} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What stands for 1 when it is normalized.
    fn unit(self) -> Option<f32> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX as f32),
            Self::F32 => None,
        }
    }

    /// The value at the start of `bytes`, which a double holds exactly.
    #[inline]
    fn read(self, bytes: &[u8]) -> f64 {
        let word = || [bytes[0], bytes[1], bytes[2], bytes[3]];
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes(word()).into(),
            Self::F32 => f32::from_le_bytes(word()).into(),
        }
    }
}

/// An accessor's elements, all of which are known to lie within its bytes.
pub struct Elements<'a> {
    pub count: usize,
    /// The components in each.
    pub width: usize,
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: Component,
    unit: Option<f32>,
}

impl<'a> Elements<'a> {
    pub fn new(source: &'a Source, index: Whole) -> Result<Self> {
        source.document.accessors.with(index, |accessor| {
            let mut elements = Self::zeros(accessor)?;
            if let Some(view) = accessor.buffer_view {
                let stride = source.document.buffer_views.at(view)?.byte_stride.0;
                elements = elements.stored_in(source.view(view)?, accessor.byte_offset, stride)?;
            }
            match &accessor.sparse {
                Some(sparse) => elements.patched(source, sparse),
                None => Ok(elements),
            }
        })
    }

    /// Values that a decompressor gave, to be scaled as the accessor says.
    pub fn decompressed(accessor: &Accessor, values: &[f32]) -> Result<Self> {
        let layout = Self::zeros(accessor)?;
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let (count, stride) = (values.len() / layout.width, 4 * layout.width);
        Ok(Self { count, bytes, stride, component: Component::F32, ..layout })
    }

    /// Colours and weights are fractions even where an exporter forgot to say so.
    pub fn normalized(self) -> Self {
        Self { unit: self.unit.or(self.component.unit()), ..self }
    }

    /// The chosen elements, or all. Components that they lack are 1, as a colour's alpha is.
    pub fn vectors<const N: usize, T: From<[f32; N]>>(&self, chosen: Option<&[u32]>) -> Vec<T> {
        let vector =
            |element| T::from(std::array::from_fn(|i| if i < self.width { self.float(element, i) } else { 1.0 }));
        match chosen {
            Some(chosen) => chosen.iter().map(|&element| vector(element as usize)).collect(),
            None => (0..self.count).map(vector).collect(),
        }
    }

    /// Every component of every element.
    pub fn floats(&self) -> Vec<f32> {
        (0..self.count).flat_map(|element| (0..self.width).map(move |i| self.float(element, i))).collect()
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        let is_unsigned = matches!(self.component, Component::U8 | Component::U16 | Component::U32);
        ensure!(is_unsigned && self.width == 1, "its indices are not unsigned integers");
        let bytes = &*self.bytes;
        Ok((0..self.count).map(|element| self.component.read(&bytes[element * self.stride..]) as u32).collect())
    }

    #[inline]
    fn float(&self, element: usize, i: usize) -> f32 {
        let value = self.component.read(&self.bytes[element * self.stride + i * self.component.size()..]) as f32;
        self.unit.map_or(value, |unit| (value / unit).max(-1.0))
    }

    fn element_size(&self) -> usize {
        self.width * self.component.size()
    }

    fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.element_size()]
    }

    fn zeros(accessor: &Accessor) -> Result<Self> {
        let component = Component::new(accessor.component_type)?;
        let (count, width) = (accessor.count.0, accessor.shape as usize);
        let unit = component.unit().filter(|_| accessor.normalized);
        Ok(Self { count, width, bytes: Cow::Borrowed(&[0; 64]), stride: 0, component, unit })
    }

    /// A `stride` of 0 means tightly packed.
    fn stored_in(&self, view: &'a [u8], offset: Whole, stride: usize) -> Result<Self> {
        let size = self.element_size();
        let stride = if stride == 0 { size } else { stride };
        ensure!(stride >= size, "its elements take {size} bytes, but lie {stride} apart");
        let end = offset.0 + self.count.checked_sub(1).map_or(0, |last| last * stride + size);
        ensure!(end <= view.len(), "it needs {end} bytes, but its buffer view has {}", view.len());
        Ok(Self { bytes: Cow::Borrowed(&view[offset.0..end]), stride, ..*self })
    }

    fn patched(self, source: &'a Source, sparse: &Sparse) -> Result<Self> {
        let part =
            |layout: Self, part: &SparsePart| layout.stored_in(source.view(part.buffer_view)?, part.byte_offset, 0);
        let layout = || Self { count: sparse.count.0, bytes: Cow::default(), ..self };
        let component = Component::new(sparse.indices.component_type)?;
        let indices = part(Self { width: 1, component, ..layout() }, &sparse.indices)?.indices()?;
        let values = part(layout(), &sparse.values)?;

        let size = self.element_size();
        let mut bytes = Vec::with_capacity(self.count * size);
        (0..self.count).for_each(|index| bytes.extend_from_slice(self.element(index)));
        for (patch, index) in indices.into_iter().map(|index| index as usize).enumerate() {
            ensure!(index < self.count, "it replaces element {index}, but has only {}", self.count);
            bytes[index * size..][..size].copy_from_slice(values.element(patch));
        }
        Ok(Self { bytes: bytes.into(), stride: size, ..self })
    }
}
