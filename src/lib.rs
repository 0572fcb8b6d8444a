//! Real-time ray-traced lighting on Vulkan.
//!
//! Describe a [`Scene`](scene::Scene), make a [`Renderer`] for a window or offscreen, and call
//! [`render`](Renderer::render) on each frame. Change anything in between; the next frame shows it.
//!
//! ```
//! use alizarin::glam::{Affine3A, UVec2, Vec3};
//! use alizarin::scene::{Material, Mesh, Scene};
//! use alizarin::{Options, Renderer};
//!
//! let mut scene = Scene::default();
//! scene.add_object(Mesh::sphere(1.0), Material::metal(Vec3::new(1.0, 0.77, 0.34), 0.2), Affine3A::IDENTITY);
//!
//! let mut renderer = Renderer::offscreen(UVec2::new(64, 36), &Options::default())?;
//! renderer.render(&scene)?;
//! let picture = renderer.capture()?;
//! assert_eq!(picture.dimensions(), (64, 36));
//! # Ok::<(), alizarin::Error>(())
//! ```

// Each module imports only from those above it.
mod error;

mod profile;

mod gpu;

mod graph;

pub mod scene;

mod trace;

mod resident;

mod lighting;

mod effects;

mod display;

pub mod plugin;

mod renderer;

pub use display::{Hdr, Signal, ToneMap, Ui, UiMesh, UiVertex};
pub use error::Error;
pub use gpu::{DeviceInfo, DeviceKind, Encoding, ExternalDevice, ExternalImage, Made, Validation, Window};
pub use lighting::DebugView;
pub use profile::PassTiming;
pub use renderer::{Mode, Options, Preset, Renderer, Settings, Status, TracerKind, Warning, WarningCode, devices};
pub use {ash, glam, image};
