//! A Linux build without the `devices` feature has no speaker and no gamepads.

use rodio::mixer::Mixer;

use super::hands::Hands;

pub struct Devices;

impl Devices {
    pub fn open() -> Self {
        log::info!("no sound or gamepads: on Linux they need a build with `--features devices`");
        Self
    }

    pub fn mixer(&self) -> Option<Mixer> {
        None
    }

    pub fn poll(&mut self, _: &mut Hands) {}
}
