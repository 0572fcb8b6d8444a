//! Copies between the host, buffers and images.

use ash::vk;
use bytemuck::Pod;
use glam::UVec3;

use super::{Access, Buffer, Commands, Image, Memory, Tracker, work};
use crate::error::Result;

/// A load that has staged this much waits for the GPU, so that a large scene is never in memory twice.
const MOST_STAGED_BYTES: u64 = 128 << 20;

impl Commands {
    fn stage(&mut self, bytes: &[u8]) -> Result<(vk::Buffer, u64)> {
        self.make_room(bytes.len() as u64 / work::COPIED_BYTES_A_THREAD)?;
        self.slots[0].staging.stage(&self.gpu, bytes)
    }

    /// Call between the items of a load: it waits for the GPU when much is staged.
    pub fn limit_staging(&mut self) -> Result<()> {
        if self.slots[0].staging.bytes > MOST_STAGED_BYTES { self.finish() } else { Ok(()) }
    }

    /// Writes values to a buffer, from a byte offset.
    pub fn upload<T: Pod>(&mut self, buffer: &Buffer, offset: u64, values: &[T]) -> Result<()> {
        let size = size_of_val(values) as u64;
        assert!(offset + size <= buffer.size(), "an upload must fit its buffer");
        if size == 0 {
            // The barriers of one call do not chain, so a use that was declared for this copy cannot join the next.
            self.flush_barriers();
            return Ok(());
        }
        let (source, src_offset) = self.stage(bytemuck::cast_slice(values))?;
        self.use_buffer(buffer, Access::COPY_TO);
        let commands = self.flush_barriers();
        let region = vk::BufferCopy { src_offset, dst_offset: offset, size };
        // SAFETY: both ranges lie inside their buffers.
        unsafe { self.gpu.device.cmd_copy_buffer(commands, source, buffer.raw, &[region]) };
        Ok(())
    }

    /// Makes a device buffer that holds the values.
    pub fn buffer_with<T: Pod>(&mut self, name: &str, values: &[T]) -> Result<Buffer> {
        let buffer = Buffer::array::<T>(&self.gpu, name, values.len())?;
        self.upload(&buffer, 0, values)?;
        Ok(buffer)
    }

    /// Makes a device buffer that shaders will reach by address, as part of the memory that `memory` stands for.
    pub fn addressed_buffer_with<T: Pod>(&mut self, name: &str, values: &[T], memory: &Tracker) -> Result<Buffer> {
        self.use_memory(memory, Access::COPY_TO);
        self.buffer_with(name, values)
    }

    /// Writes values to the start of a buffer, replacing it first if it is too small.
    pub fn upload_growing<T: Pod>(&mut self, buffer: &mut Buffer, name: &str, values: &[T]) -> Result<()> {
        if size_of_val(values) as u64 > buffer.size() {
            *buffer = Buffer::array::<T>(&self.gpu, name, values.len().next_power_of_two())?;
        }
        self.upload(buffer, 0, values)
    }

    pub fn clear_buffer(&mut self, buffer: &Buffer) {
        self.use_buffer(buffer, Access::COPY_TO);
        let commands = self.flush_barriers();
        // SAFETY: the whole buffer is a valid range.
        unsafe { self.gpu.device.cmd_fill_buffer(commands, buffer.raw, 0, vk::WHOLE_SIZE, 0) };
    }

    /// Sets a colour image to zero.
    pub fn clear_image(&mut self, image: &Image) {
        if !image.is_placed() {
            return;
        }
        self.use_image(image, Access::COPY_TO);
        let commands = self.flush_barriers();
        let (layout, zero) = (Access::COPY_TO.layout, vk::ClearColorValue::default());
        // SAFETY: the barrier has put the image in that layout.
        unsafe { self.gpu.device.cmd_clear_color_image(commands, image.raw, layout, &zero, &[image.range()]) };
    }

    /// Fills an image with tightly packed texels, and makes its mip levels.
    pub fn upload_image(&mut self, image: &Image, texels: &[u8]) -> Result<()> {
        assert_eq!(texels.len() as u64, byte_size(image), "texels must fill their image");
        let (source, offset) = self.stage(texels)?;
        self.use_image(image, Access::COPY_TO);
        let commands = self.flush_barriers();
        let (layout, region) = (Access::COPY_TO.layout, whole_image(image).buffer_offset(offset));
        // SAFETY: the staged bytes cover the image, which is in that layout.
        unsafe { self.gpu.device.cmd_copy_buffer_to_image(commands, source, image.raw, layout, &[region]) };
        for level in 1..image.levels {
            self.use_image(image, Access::COPY_FROM);
            self.flush_barriers();
            self.use_image(image, Access::COPY_TO);
            let [from, to] = [level - 1, level].map(|level| (image.raw, level, (image.size >> level).max(UVec3::ONE)));
            self.blit(from, to);
        }
        Ok(())
    }

    /// Scales one level, given as its image, index and size, onto another. The caller declares both uses.
    pub(super) fn blit(&mut self, from: (vk::Image, u32, UVec3), to: (vk::Image, u32, UVec3)) {
        let corners =
            |size: UVec3| [vk::Offset3D::default(), vk::Offset3D { x: size.x as i32, y: size.y as i32, z: 1 }];
        let region = vk::ImageBlit {
            src_subresource: color_level(from.1),
            src_offsets: corners(from.2),
            dst_subresource: color_level(to.1),
            dst_offsets: corners(to.2),
        };
        let filter = if from.2 == to.2 { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let (commands, layout) = (self.flush_barriers(), Access::COPY_TO.layout);
        // SAFETY: both regions are whole levels of colour images in that layout.
        unsafe { self.gpu.device.cmd_blit_image(commands, from.0, layout, to.0, layout, &[region], filter) };
    }

    /// Waits for everything recorded so far, and returns an image's texels.
    pub fn download_image<T: Pod>(&mut self, image: &Image) -> Result<Vec<T>> {
        self.use_image(image, Access::COPY_FROM);
        self.download(byte_size(image), |device, commands, target| {
            let (layout, region) = (Access::COPY_FROM.layout, whole_image(image));
            // SAFETY: the target has the image's size.
            unsafe { device.cmd_copy_image_to_buffer(commands, image.raw, layout, target, &[region]) }
        })
    }

    /// Waits for everything recorded so far, and returns a buffer's values.
    #[cfg(test)]
    pub fn download_buffer<T: Pod>(&mut self, buffer: &Buffer) -> Result<Vec<T>> {
        self.use_buffer(buffer, Access::COPY_FROM);
        self.download(buffer.size(), |device, commands, target| {
            // SAFETY: the target has the buffer's size.
            unsafe {
                device.cmd_copy_buffer(commands, buffer.raw, target, &[vk::BufferCopy::default().size(buffer.size())])
            }
        })
    }

    fn download<T: Pod>(
        &mut self,
        size: u64,
        copy: impl FnOnce(&ash::Device, vk::CommandBuffer, vk::Buffer),
    ) -> Result<Vec<T>> {
        let mut target = Buffer::new(&self.gpu, "a capture", size, Memory::Host)?;
        self.use_buffer(&target, Access::COPY_TO);
        let commands = self.flush_barriers();
        copy(&self.gpu.device, commands, target.raw);
        self.use_buffer(&target, Access::HOST_READ);
        self.finish()?;
        let values = bytemuck::pod_collect_to_vec(&target.mapped()[..size as usize]);
        // Or its memory would be held until another frame had finished.
        drop(target);
        self.finish().map(|()| values)
    }
}

fn byte_size(image: &Image) -> u64 {
    image.size.as_u64vec3().element_product() * image.format().texel_bytes()
}

fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

fn whole_image(image: &Image) -> vk::BufferImageCopy {
    let extent = vk::Extent3D { width: image.size.x, height: image.size.y, depth: image.size.z };
    vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(extent)
}
