//! The loader's side of a layer: joining the chain of layers, and calling the next one.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::RwLock;

use ash::vk::{self, Handle};

/// The next layer, by the dispatch table that an instance or a device shares with its children.
static NEXT: RwLock<BTreeMap<usize, Next>> = RwLock::new(BTreeMap::new());

#[derive(Clone, Copy)]
enum Next {
    Instance(vk::Instance, vk::PFN_vkGetInstanceProcAddr),
    Device(vk::Device, vk::PFN_vkGetDeviceProcAddr),
}

/// `VkNegotiateLayerInterface`.
#[repr(C)]
struct Interface {
    header: vk::BaseOutStructure<'static>,
    version: u32,
    instance_function: vk::PFN_vkGetInstanceProcAddr,
    device_function: vk::PFN_vkGetDeviceProcAddr,
}

/// `VkLayerInstanceCreateInfo` and `VkLayerDeviceCreateInfo`, whose `function` is 0 if they hold a link.
#[repr(C)]
struct LoaderInfo {
    header: vk::BaseOutStructure<'static>,
    function: u32,
    link: *mut Link,
}

#[repr(C)]
struct Link {
    next: *mut Link,
    instance_function: vk::PFN_vkGetInstanceProcAddr,
    /// Only in a device's link.
    device_function: Option<vk::PFN_vkGetDeviceProcAddr>,
}

/// Defines the functions that the layer takes over, and `hook`, which finds them by name. In each, `next` is the next
/// layer's function, and `call` passes the arguments on to that unchanged.
macro_rules! hooks {
    ($next:ident, $call:ident; $(fn $name:ident($first:ident: $First:ty $(, $rest:ident: $Rest:ty)*) $(-> $Output:ty)? $body:block)*) => {
        pub fn hook(name: &std::ffi::CStr) -> Option<*const ()> {
            $(
                #[allow(non_snake_case, unused_variables)]
                unsafe extern "system" fn $name($first: $First $(, $rest: $Rest)*) $(-> $Output)? {
                    let name = std::ffi::CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes());
                    // SAFETY: each hook has the signature of the Vulkan function of its name, and its caller keeps
                    // that function's rules for every handle and pointer.
                    unsafe {
                        let $next: unsafe extern "system" fn($First $(, $Rest)*) $(-> $Output)? =
                            std::mem::transmute($crate::chain::next($first, name.unwrap()).unwrap());
                        let $call = || $next($first $(, $rest)*);
                        $body
                    }
                }
                if name.to_bytes() == stringify!($name).as_bytes() {
                    return Some($name as *const ());
                }
            )*
            None
        }
    };
}
pub(crate) use hooks;

/// The structures that are chained from `first` on.
pub unsafe fn chained(first: *const c_void) -> impl Iterator<Item = *mut vk::BaseOutStructure<'static>> {
    let present = |structure: *mut vk::BaseOutStructure<'static>| (!structure.is_null()).then_some(structure);
    // SAFETY: every structure of a chain starts with this header.
    std::iter::successors(present(first.cast_mut().cast()), move |&structure| present(unsafe { (*structure).p_next }))
}

pub unsafe fn table(handle: impl Handle) -> usize {
    // SAFETY: a dispatchable handle points at its table's address.
    unsafe { *(handle.as_raw() as *const usize) }
}

pub unsafe fn next(handle: impl Handle, name: &CStr) -> vk::PFN_vkVoidFunction {
    // SAFETY: the handle is alive, so its instance or device is.
    unsafe {
        let next = NEXT.read().unwrap().get(&table(handle)).copied();
        match next? {
            Next::Instance(instance, function) => function(instance, name.as_ptr()),
            Next::Device(device, function) => function(device, name.as_ptr()),
        }
    }
}

#[unsafe(export_name = "vkNegotiateLoaderLayerInterfaceVersion")]
extern "system" fn negotiate(interface: &mut std::mem::MaybeUninit<Interface>) -> vk::Result {
    let interface = interface.as_mut_ptr();
    // SAFETY: the loader passes a whole structure, to be filled in.
    unsafe {
        (*interface).version = 2;
        (&raw mut (*interface).instance_function).write(instance_function);
        (&raw mut (*interface).device_function).write(device_function);
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn instance_function(instance: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the loader passes a name, and a live instance or none.
    unsafe { find(instance, CStr::from_ptr(name)) }
}

unsafe extern "system" fn device_function(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the loader passes a name and a live device.
    unsafe { find(device, CStr::from_ptr(name)) }
}

unsafe fn find(handle: impl Handle + Copy, name: &CStr) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller casts the function back to the type that its name stands for.
    unsafe {
        let own = match name.to_bytes() {
            b"vkGetInstanceProcAddr" => instance_function as *const (),
            b"vkGetDeviceProcAddr" => device_function as *const (),
            b"vkCreateInstance" => create_instance as *const (),
            b"vkCreateDevice" => create_device as *const (),
            _ if handle.is_null() => return None,
            _ => {
                let next = next(handle, name)?;
                let query = crate::devices::imitated().and(crate::queries::hook(name));
                let fault = crate::faults::hook(name).filter(|_| std::env::var_os(crate::FAULTS).is_some());
                query.or(fault).unwrap_or(next as *const ())
            }
        };
        std::mem::transmute::<*const (), vk::PFN_vkVoidFunction>(own)
    }
}

/// Takes this layer's link off the loader's list.
unsafe fn take_link<'a>(chain: *const c_void, kind: vk::StructureType) -> &'a Link {
    // SAFETY: the loader chains one such structure to whatever is being created, for layers to change.
    unsafe {
        let infos = chained(chain).filter(|&structure| (*structure).s_type == kind);
        let info = infos.map(|info| info.cast::<LoaderInfo>()).find(|&info| (*info).function == 0).unwrap();
        let link = &*(*info).link;
        (*info).link = link.next;
        link
    }
}

unsafe extern "system" fn create_instance(
    info: &vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    instance: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: the arguments are those of `vkCreateInstance`.
    unsafe {
        let function = take_link(info.p_next, vk::StructureType::LOADER_INSTANCE_CREATE_INFO).instance_function;
        let create: vk::PFN_vkCreateInstance =
            std::mem::transmute(function(vk::Instance::null(), c"vkCreateInstance".as_ptr()));
        let result = create(info, allocator, instance);
        if result == vk::Result::SUCCESS {
            NEXT.write().unwrap().insert(table(*instance), Next::Instance(*instance, function));
        }
        result
    }
}

unsafe extern "system" fn create_device(
    physical: vk::PhysicalDevice,
    info: &vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    device: *mut vk::Device,
) -> vk::Result {
    // SAFETY: the arguments are those of `vkCreateDevice`.
    unsafe {
        let function = take_link(info.p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO).device_function.unwrap();
        let create: vk::PFN_vkCreateDevice = std::mem::transmute(next(physical, c"vkCreateDevice"));
        let result = create(physical, info, allocator, device);
        if result == vk::Result::SUCCESS {
            NEXT.write().unwrap().insert(table(*device), Next::Device(*device, function));
            crate::script::state().forget_loss(table(*device));
        }
        result
    }
}
