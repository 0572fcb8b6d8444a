//! An engine lends its Vulkan device, and has the frame drawn into its own image:
//! `cargo run --release --example own_device -- own-device.png`.

use std::error::Error;

use alizarin::ash::{self, vk};
use alizarin::glam::UVec2;
use alizarin::image::{Rgba, RgbaImage};
use alizarin::scene::Showcase;
use alizarin::{ExternalDevice, ExternalImage, Options, Renderer};

const SIDE: u32 = 128;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("own-device.png".into());
    let (scene, _) = Showcase::build("cornell").ok_or("no such scene")?;
    // SAFETY: the device has the features that a renderer needs, and the image and the device outlive the renderer.
    let picture = unsafe {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
        let device = create_device(&instance, physical)?;
        let (image, memory) = create_image(&instance, physical, &device)?;

        let lent = ExternalDevice::new(&entry, &instance, physical, &device, (device.get_device_queue(0, 0), 0));
        // This engine has enabled no ray-tracing extension.
        let options = Options { fallback_bvh: true, ..Options::default() };
        let mut renderer = Renderer::on_device(lent, UVec2::splat(SIDE), &options)?;
        for _ in 0..16 {
            renderer.render_into(&scene, ExternalImage::new(image, UVec2::splat(SIDE)))?;
        }
        device.device_wait_idle()?;
        let picture = read_image(&device, image, memory)?;
        assert!(picture == renderer.capture()?, "the engine's image holds the frame");

        drop(renderer);
        device.destroy_image(image, None);
        device.free_memory(memory, None);
        device.destroy_device(None);
        instance.destroy_instance(None);
        picture
    };
    Ok(picture.save(path)?)
}

/// With every Vulkan 1.2 and 1.3 feature that it offers, and one queue of its first family.
unsafe fn create_device(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<ash::Device, vk::Result> {
    let (mut v12, mut v13) =
        (vk::PhysicalDeviceVulkan12Features::default(), vk::PhysicalDeviceVulkan13Features::default());
    let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut v12).push_next(&mut v13);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    // SAFETY: the device is this instance's.
    unsafe {
        instance.get_physical_device_features2(physical, &mut features);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        instance.create_device(physical, &info, None)
    }
}

/// One that the host can read, which keeps this example short. An engine would use its own colour target.
unsafe fn create_image(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    device: &ash::Device,
) -> Result<(vk::Image, vk::DeviceMemory), Box<dyn Error>> {
    let (format, readable) =
        (vk::Format::R8G8B8A8_UNORM, vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT);
    let info = vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format)
        .extent(vk::Extent3D { width: SIDE, height: SIDE, depth: 1 })
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .tiling(vk::ImageTiling::LINEAR)
        .usage(vk::ImageUsageFlags::TRANSFER_DST);
    // SAFETY: the memory is allocated to the image's own requirements.
    unsafe {
        let features = instance.get_physical_device_format_properties(physical, format).linear_tiling_features;
        if !features.contains(vk::FormatFeatureFlags::BLIT_DST) {
            return Err("this device cannot blit to a linear image".into());
        }
        let image = device.create_image(&info, None)?;
        let needs = device.get_image_memory_requirements(image);
        let kinds = instance.get_physical_device_memory_properties(physical).memory_types;
        let fits = |&kind: &u32| {
            needs.memory_type_bits >> kind & 1 == 1 && kinds[kind as usize].property_flags.contains(readable)
        };
        let kind = (0..32).find(fits).ok_or("no memory that the host can read")?;
        let allocation = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
        let memory = device.allocate_memory(&allocation, None)?;
        device.bind_image_memory(image, memory, 0)?;
        Ok((image, memory))
    }
}

unsafe fn read_image(
    device: &ash::Device,
    image: vk::Image,
    memory: vk::DeviceMemory,
) -> Result<RgbaImage, vk::Result> {
    // SAFETY: the device is idle, and each texel lies where the layout says.
    unsafe {
        let color = vk::ImageSubresource::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let layout = device.get_image_subresource_layout(image, color);
        let texels = device.map_memory(memory, layout.offset, layout.size, Default::default())?.cast::<[u8; 4]>();
        let texel = |x, y| Rgba(*texels.byte_add(y as usize * layout.row_pitch as usize).add(x as usize));
        Ok(RgbaImage::from_fn(SIDE, SIDE, texel))
    }
}
