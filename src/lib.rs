//! Real-time ray-traced lighting on Vulkan.

pub mod scene;

pub use glam;
