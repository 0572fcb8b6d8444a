//! The Vulkan instance, and the validation layer's messages.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};
use raw_window_handle::RawDisplayHandle;

use super::{Making, loader};
use crate::error::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub(super) const INSTALL_ADVICE: &str =
    "install or update your GPU's driver (on Linux, the Vulkan loader and Mesa 25 or your vendor's driver)";

/// Collects the Khronos validation layer's messages. Keep a clone to read those of a renderer's teardown too.
#[derive(Clone, Debug, Default)]
pub struct Validation(Arc<Mutex<Vec<String>>>);

impl Validation {
    const MOST_MESSAGES: usize = 1000;

    /// The warnings and errors so far, up to a thousand. Each was also logged.
    pub fn messages(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub struct Instance {
    pub(super) entry: ash::Entry,
    pub(super) raw: ash::Instance,
    pub(super) has_debug_utils: bool,
    /// Whether it and its device are the caller's to destroy.
    pub(super) is_borrowed: bool,
    messenger: Option<(vk::DebugUtilsMessengerEXT, Validation)>,
}

impl Instance {
    pub fn new(display: Option<RawDisplayHandle>, validation: Option<&Validation>) -> Result<Arc<Self>> {
        let (entry, turn) = (loader::entry()?.clone(), loader::take_turn());
        // SAFETY: no argument to get wrong.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.making("the instance")?;
        let offers = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));

        let mut extensions: Vec<*const c_char> = Vec::new();
        if let Some(display) = display {
            extensions.extend(ash_window::enumerate_required_extensions(display).making("the window's surface")?);
            extensions.extend(Some(ext::swapchain_colorspace::NAME).filter(|name| offers(name)).map(CStr::as_ptr));
        }
        let has_debug_utils = offers(ext::debug_utils::NAME);
        if has_debug_utils {
            extensions.push(ext::debug_utils::NAME.as_ptr());
        }
        let mut flags = vk::InstanceCreateFlags::empty();
        if offers(khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let application = vk::ApplicationInfo::default().engine_name(c"Alizarin").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_extension_names(&extensions);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(switch_on);
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        // Chained here too, it hears of objects still alive when the instance is destroyed.
        let mut lifetime_messenger = validation.map(messenger_info);
        if let Some(messenger) = &mut lifetime_messenger {
            info = info.enabled_layer_names(&layers).push_next(&mut settings).push_next(messenger);
        }
        // SAFETY: everything that `info` points at lives until the call returns.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| {
            Error::NoDevice(match result {
                vk::Result::ERROR_LAYER_NOT_PRESENT => {
                    "validation needs the Khronos validation layer; install the Vulkan SDK or your system's package"
                        .into()
                }
                _ => format!("no Vulkan driver could be started ({result:?}); {INSTALL_ADVICE}"),
            })
        })?;

        drop(turn);
        let mut instance = Self { entry, raw, has_debug_utils, is_borrowed: false, messenger: None };
        if let Some(validation) = validation {
            // SAFETY: the callback's pointer is into an `Arc`, of which the instance keeps a clone.
            let messenger =
                unsafe { instance.debug_utils().create_debug_utils_messenger(&messenger_info(validation), None) };
            instance.messenger = Some((messenger.making("the validation messenger")?, validation.clone()));
        }
        Ok(Arc::new(instance))
    }

    pub(super) fn borrowed(entry: ash::Entry, raw: ash::Instance) -> Arc<Self> {
        Arc::new(Self { entry, raw, has_debug_utils: false, is_borrowed: true, messenger: None })
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let _turn = loader::take_turn();
        // SAFETY: devices and surfaces hold the instance alive, so none is left.
        unsafe {
            if let Some((messenger, _)) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            if !self.is_borrowed {
                loader::keep_drivers_loaded(&self.entry);
                self.raw.destroy_instance(None);
            }
        }
    }
}

fn switch_on(setting: &'static CStr) -> vk::LayerSettingEXT<'static> {
    let mut setting = vk::LayerSettingEXT::default()
        .layer_name(VALIDATION_LAYER)
        .setting_name(setting)
        .ty(vk::LayerSettingTypeEXT::BOOL32)
        .values(bytemuck::bytes_of(&vk::TRUE));
    setting.value_count = 1; // ash counts bytes, and Vulkan values
    setting
}

fn messenger_info(validation: &Validation) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use {vk::DebugUtilsMessageSeverityFlagsEXT as Severity, vk::DebugUtilsMessageTypeFlagsEXT as Type};
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Type::VALIDATION | Type::PERFORMANCE)
        .pfn_user_callback(Some(collect_message))
        .user_data(Arc::as_ptr(&validation.0).cast_mut().cast())
}

unsafe extern "system" fn collect_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `messages` is the pointer from `messenger_info`.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    let text = text.unwrap_or_default().to_string_lossy();
    let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
    if messages.len() < Validation::MOST_MESSAGES {
        log::error!("validation: {text}");
        messages.push(text.into_owned());
    }
    vk::FALSE
}
