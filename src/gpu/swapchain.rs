//! A window's surface, and presenting to it.

use std::sync::Arc;

use ash::{ext, khr, vk};
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::device::lock;
use super::{Access, Commands, Encoding, Gpu, Image, Instance, Making, Presentation, Tracker, Validation};
use crate::error::{Error, Result};

const WHAT: &str = "the swapchain";
/// A hidden window may never give an image; the frame is then dropped.
const ACQUIRE_TIMEOUT_NS: u64 = 250_000_000;

/// A window that a renderer can present to, such as winit's.
pub trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for T {}

pub struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    pub instance: Arc<Instance>,
    pub window: Arc<dyn Window>,
}

fn no_handle(cause: raw_window_handle::HandleError) -> Error {
    Error::Vulkan { what: "the window's surface".into(), cause: cause.to_string() }
}

impl Surface {
    /// Also makes the instance, whose extensions depend on the window system.
    pub fn new(window: Arc<dyn Window>, validation: Option<&Validation>) -> Result<Self> {
        let instance = Instance::new(Some(window.display_handle().map_err(no_handle)?.as_raw()), validation)?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        let mut surface = Self { raw: vk::SurfaceKHR::null(), functions, instance, window };
        surface.recreate()?;
        Ok(surface)
    }

    /// No swapchain may be using it.
    fn recreate(&mut self) -> Result<()> {
        let display = self.window.display_handle().map_err(no_handle)?.as_raw();
        let window = self.window.window_handle().map_err(no_handle)?.as_raw();
        // SAFETY: the surface holds the window alive.
        unsafe {
            self.functions.destroy_surface(std::mem::take(&mut self.raw), None);
            self.raw = ash_window::create_surface(&self.instance.entry, &self.instance.raw, display, window, None)
                .making("the window's surface")?;
        }
        Ok(())
    }

    pub(super) fn is_presentable(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the device and the surface are of the same instance.
        unsafe { self.functions.get_physical_device_surface_support(device, queue_family, self.raw) }.unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain owns it, and has been destroyed.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

pub struct Swapchain {
    gpu: Arc<Gpu>,
    surface: Surface,
    functions: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    extent: UVec2,
    /// The picture size, vsync and encoding that it was made for; `None` once it is out of date.
    made_for: Option<(UVec2, bool, Encoding)>,
    /// Those of the surface's that a picture can be copied to. Asking may take a round trip to the compositor.
    formats: Vec<vk::SurfaceFormatKHR>,
    metadata: Option<ext::hdr_metadata::Device>,
    /// What the display was last told of the pictures.
    described: Option<Presentation>,
    /// Each with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// Used in turn. There are more than frames in flight, so the next is always free.
    acquired: Vec<vk::Semaphore>,
}

impl Swapchain {
    pub fn new(gpu: &Arc<Gpu>, surface: Surface) -> Self {
        let functions = khr::swapchain::Device::new(&gpu.instance.raw, &gpu.device);
        let has_metadata = gpu.adapter.offers(ext::hdr_metadata::NAME);
        let metadata = has_metadata.then(|| ext::hdr_metadata::Device::new(&gpu.instance.raw, &gpu.device));
        let (raw, extent, made_for, formats, described, images, acquired) = Default::default();
        let gpu = gpu.clone();
        let mut swapchain =
            Self { gpu, surface, functions, raw, extent, made_for, formats, metadata, described, images, acquired };
        swapchain.refresh_formats();
        swapchain
    }

    pub fn offers(&self, encoding: Encoding) -> bool {
        encoding.format_among(&self.formats).is_some()
    }

    /// Call when the display has changed.
    pub fn refresh_formats(&mut self) {
        let (Surface { raw, functions, instance, .. }, device) = (&self.surface, self.gpu.adapter.raw);
        // SAFETY: the device can present to this surface. If that has been lost, presenting will find out.
        unsafe {
            self.formats = functions.get_physical_device_surface_formats(device, *raw).unwrap_or_default();
            self.formats.retain(|offer| {
                let properties = instance.raw.get_physical_device_format_properties(device, offer.format);
                properties.optimal_tiling_features.contains(vk::FormatFeatureFlags::BLIT_DST)
            });
        }
    }

    /// Submits the frame and shows `picture`, if the window can take it now. [`Commands::next_frame`] must follow.
    pub fn present(&mut self, commands: &mut Commands, picture: &Image, how: Presentation) -> Result<()> {
        // Only the copy waits for the display, so no pass's time holds a wait for vsync.
        commands.submit_part()?;
        let index = match self.acquire(picture.extent(), how) {
            Ok(index) => index,
            Err(result) => return commands.submit_frame().and_then(|()| self.recover(result)),
        };
        let (image, drawn) = self.images[index as usize];
        commands.copy_to_foreign(picture, (image, self.extent), &Tracker::acquired(), Access::PRESENT);
        commands.submit(Some([self.acquired[0], drawn]))?;
        self.acquired.rotate_left(1);

        let (waits, swapchains, indices) = ([drawn], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the queue is locked, and the image was acquired and is in the presentation layout.
        let presented = unsafe { self.functions.queue_present(*lock(&self.gpu.queue), &info) };
        match presented {
            Ok(false) => Ok(()),
            Ok(true) => self.recover(vk::Result::SUBOPTIMAL_KHR),
            Err(result) => self.recover(result),
        }
    }

    fn acquire(&mut self, size: UVec2, how: Presentation) -> Result<u32, vk::Result> {
        if self.made_for != Some((size, how.vsync, how.encoding)) {
            self.recreate(size, how)?;
        }
        if self.described.replace(how) != Some(how)
            && let Some((functions, metadata)) = self.metadata.as_ref().zip(how.metadata())
        {
            // SAFETY: the extension is enabled wherever it is offered, and the swapchain exists.
            unsafe { functions.set_hdr_metadata(&[self.raw], &[metadata]) };
        }
        // SAFETY: the semaphore's last wait has finished.
        let acquired = unsafe {
            self.functions.acquire_next_image(self.raw, ACQUIRE_TIMEOUT_NS, self.acquired[0], vk::Fence::null())
        };
        acquired.map(|(index, _)| index)
    }

    /// Most failures to present cost one frame and no more.
    fn recover(&mut self, result: vk::Result) -> Result<()> {
        match result {
            vk::Result::TIMEOUT | vk::Result::NOT_READY => {}
            vk::Result::SUBOPTIMAL_KHR | vk::Result::ERROR_OUT_OF_DATE_KHR => self.made_for = None,
            vk::Result::ERROR_SURFACE_LOST_KHR => {
                self.destroy();
                self.surface.recreate()?;
            }
            _ => return Err(result).making(WHAT),
        }
        Ok(())
    }

    fn recreate(&mut self, size: UVec2, Presentation { vsync, encoding, .. }: Presentation) -> Result<(), vk::Result> {
        self.destroy();
        self.refresh_formats();
        let (Surface { raw: surface, functions, .. }, device) = (&self.surface, self.gpu.adapter.raw);
        // SAFETY: the device can present to this surface.
        let (limits, modes) = unsafe {
            (
                functions.get_physical_device_surface_capabilities(device, *surface)?,
                functions.get_physical_device_surface_present_modes(device, *surface)?,
            )
        };
        let [least, most] = [limits.min_image_extent, limits.max_image_extent].map(|e| UVec2::new(e.width, e.height));
        self.extent = size.max(least).min(most);
        if self.extent.min_element() == 0 {
            return Err(vk::Result::NOT_READY);
        }
        let format = encoding.format_among(&self.formats).ok_or(match encoding {
            Encoding::Sdr => vk::Result::ERROR_FORMAT_NOT_SUPPORTED,
            // The display has just left HDR mode, and the next frame will choose again.
            _ => vk::Result::ERROR_OUT_OF_DATE_KHR,
        })?;
        let unsynced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX].into_iter();
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(*surface)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(vk::Extent2D { width: self.extent.x, height: self.extent.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST | vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            // The lowest supported bit, which is opaque where that is offered.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(
                1 << limits.supported_composite_alpha.as_raw().trailing_zeros(),
            ))
            .present_mode(
                unsynced.filter(|_| !vsync).find(|mode| modes.contains(mode)).unwrap_or(vk::PresentModeKHR::FIFO),
            )
            .clipped(true);
        // SAFETY: the description stays within the surface's limits, and the surface has no other swapchain.
        unsafe {
            let semaphore = || self.gpu.device.create_semaphore(&vk::SemaphoreCreateInfo::default(), None);
            self.raw = self.functions.create_swapchain(&info, None)?;
            for image in self.functions.get_swapchain_images(self.raw)? {
                self.images.push((image, semaphore()?));
            }
            for _ in 0..=super::commands::FRAMES_IN_FLIGHT {
                self.acquired.push(semaphore()?);
            }
        }
        self.made_for = Some((size, vsync, encoding));
        Ok(())
    }

    fn destroy(&mut self) {
        // A lost device fails to wait, and is idle all the same.
        let _ = self.gpu.wait_idle();
        (self.made_for, self.described) = (None, None);
        // SAFETY: the queue is idle.
        unsafe {
            self.functions.destroy_swapchain(std::mem::take(&mut self.raw), None);
            for semaphore in self.images.drain(..).map(|(_, drawn)| drawn).chain(self.acquired.drain(..)) {
                self.gpu.device.destroy_semaphore(semaphore, None);
            }
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy();
    }
}
