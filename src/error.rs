//! What can go wrong while rendering.

/// Why a renderer could not be made, or a frame could not be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Vulkan is missing, or no device can run the renderer. The text says what to do.
    #[error("{0}")]
    NoDevice(String),
    /// The device or the host ran out of memory. A frame that fails so frees all that it can, and the next starts over.
    #[error("out of GPU memory while making {0}; try a smaller picture or scene")]
    OutOfMemory(String),
    /// The driver gave up on the device. Once a frame has failed so, the next one makes a new device.
    #[error("the GPU was lost; the last pass that it began was `{last_pass}`")]
    DeviceLost {
        /// The last pass that it began.
        last_pass: String,
    },
    /// Any other failure of the driver.
    #[error("Vulkan failed while making {what}: {cause}")]
    Vulkan {
        /// What was being made or done.
        what: String,
        /// The driver's result.
        cause: String,
    },
    /// A shader does not fit what its pass gives it.
    #[error("shader `{shader}`: {cause}")]
    Shader {
        /// The shader's name.
        shader: String,
        /// What does not fit.
        cause: String,
    },
    /// Something in the scene cannot be drawn. Nothing of that frame was drawn.
    #[error("{object}: {cause}")]
    InvalidScene {
        /// What it is.
        object: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A setting or a size is unknown or out of range.
    #[error("{0}")]
    InvalidSetting(String),
    /// A capture was asked for before a frame was drawn at the present size.
    #[error("there is no frame to capture yet")]
    NothingRendered,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
