//! DXGI says whether HDR is on and how bright the monitor goes; the display configuration has its SDR white.

use std::time::{Duration, Instant};

use raw_window_handle::RawWindowHandle;
use windows::Win32::Devices::Display::*;
use windows::Win32::Foundation::HWND;
use windows::Win32::Graphics::Dxgi::Common::DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020;
use windows::Win32::Graphics::Dxgi::{CreateDXGIFactory1, DXGI_OUTPUT_DESC1, IDXGIFactory1, IDXGIOutput6};
use windows::Win32::Graphics::Gdi::{HMONITOR, MONITOR_DEFAULTTONEAREST, MonitorFromWindow};
use windows::core::Interface;

use super::Levels;
use crate::gpu::Window;

/// Nothing announces a change of SDR white, and asking is too slow for every frame.
const INTERVAL: Duration = Duration::from_secs(1);

pub struct Probe {
    window: isize,
    /// With when it was asked for.
    answer: Option<(Option<Levels>, Instant)>,
}

impl Probe {
    pub fn new(window: &dyn Window) -> Option<Self> {
        let RawWindowHandle::Win32(window) = window.window_handle().ok()?.as_raw() else { return None };
        Some(Self { window: window.hwnd.get(), answer: None })
    }

    pub fn levels(&mut self) -> Option<Levels> {
        let (window, fresh) = (HWND(self.window as _), self.answer.filter(|(_, asked)| asked.elapsed() < INTERVAL));
        self.answer.insert(fresh.unwrap_or_else(|| (ask(window), Instant::now()))).0
    }
}

fn ask(window: HWND) -> Option<Levels> {
    // SAFETY: it accepts any handle.
    let output = describe(unsafe { MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST) })?;
    let is_hdr = output.ColorSpace == DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020;
    let white_nits = sdr_white_nits(&output.DeviceName).unwrap_or(Levels::UNKNOWN.white_nits);
    let peak_nits = if is_hdr { output.MaxLuminance } else { white_nits };
    Some(Levels { white_nits, peak_nits, is_hdr, is_absolute: true })
}

/// The factory is new each time, since an old one keeps describing the displays as they were.
fn describe(monitor: HMONITOR) -> Option<DXGI_OUTPUT_DESC1> {
    // SAFETY: these take no pointers, and fail past the ends of their lists.
    unsafe {
        let factory: IDXGIFactory1 = CreateDXGIFactory1().ok()?;
        let adapters = (0..).map_while(|index| factory.EnumAdapters1(index).ok());
        let outputs = adapters.flat_map(|adapter| (0..).map_while(move |index| adapter.EnumOutputs(index).ok()));
        let mut descriptions = outputs.filter_map(|output| output.cast::<IDXGIOutput6>().ok()?.GetDesc1().ok());
        descriptions.find(|description| description.Monitor == monitor)
    }
}

fn sdr_white_nits(device_name: &[u16; 32]) -> Option<f32> {
    let text = |name: &[u16; 32]| Vec::from_iter(name.iter().copied().take_while(|&unit| unit != 0));
    active_paths()?.iter().find_map(|DISPLAYCONFIG_PATH_INFO { sourceInfo: source, targetInfo: target, .. }| {
        let mut name = DISPLAYCONFIG_SOURCE_DEVICE_NAME::default();
        name.header = DISPLAYCONFIG_DEVICE_INFO_HEADER {
            r#type: DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME,
            size: size_of_val(&name) as u32,
            adapterId: source.adapterId,
            id: source.id,
        };
        let mut white = DISPLAYCONFIG_SDR_WHITE_LEVEL::default();
        white.header = DISPLAYCONFIG_DEVICE_INFO_HEADER {
            r#type: DISPLAYCONFIG_DEVICE_INFO_GET_SDR_WHITE_LEVEL,
            size: size_of_val(&white) as u32,
            adapterId: target.adapterId,
            id: target.id,
        };
        // SAFETY: each packet starts with a header that gives its type and its whole size.
        let is_answered = unsafe {
            DisplayConfigGetDeviceInfo((&raw mut name).cast()) == 0
                && DisplayConfigGetDeviceInfo((&raw mut white).cast()) == 0
        };
        // 1,000 stands for 80 nits.
        (is_answered && text(&name.viewGdiDeviceName) == text(device_name)).then_some(white.SDRWhiteLevel as f32 * 0.08)
    })
}

fn active_paths() -> Option<Vec<DISPLAYCONFIG_PATH_INFO>> {
    let (mut path_count, mut mode_count, flags) = (0, 0, QDC_ONLY_ACTIVE_PATHS);
    // SAFETY: each array is as long as its count says. If a display has been added in between, the query fails.
    unsafe {
        GetDisplayConfigBufferSizes(flags, &mut path_count, &mut mode_count).ok().ok()?;
        let mut paths = vec![DISPLAYCONFIG_PATH_INFO::default(); path_count as usize];
        let mut modes = vec![DISPLAYCONFIG_MODE_INFO::default(); mode_count as usize];
        QueryDisplayConfig(flags, &mut path_count, paths.as_mut_ptr(), &mut mode_count, modes.as_mut_ptr(), None)
            .ok()
            .ok()?;
        paths.truncate(path_count as usize);
        Some(paths)
    }
}
