//! Each kind of device draws the same picture, or is refused with advice.

use imitation::{DEVICES, Imitating};
use tempfile::tempdir;

use crate::support::{alizarin, assert_fails, mean_difference, read_json, succeed};

#[test]
fn each_real_device_draws_the_museum_within_its_limits() {
    let home = tempdir().unwrap();
    let home = home.path();
    for device in &DEVICES {
        let arguments =
            format!("render museum --size 64x36 --frames 2 --validate --stats a.json --out {}.png", device.name);
        let output = alizarin(home, &arguments).imitating(device.name).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}: {log}", device.name);

        let (stats, has_rays) = (read_json(&home.join("a.json")), device.ray_tracing.is_some());
        assert!(stats["device"].as_str().unwrap().ends_with(device.name));
        assert_eq!(stats["tracer"], if has_rays { "pipeline" } else { "bvh" });
        assert_eq!(
            log.matches("has no ray-tracing pipelines, so rays are traced in compute").count(),
            usize::from(!has_rays)
        );
        let [first, this] = [DEVICES[0].name, device.name].map(|name| home.join(name).with_extension("png"));
        assert!(mean_difference(&first, &this) < 4.0, "{}", device.name);
    }
}

#[test]
fn validation_holds_the_renderer_to_an_imitated_limit() {
    let home = tempdir().unwrap();
    let mut render =
        alizarin(home.path(), "render cornell --size 8x8 --frames 1 --set mode=classic --validate --out a.png");
    assert_fails(render.imitating("too-small"), 1, "maxPushConstantsSize");
}

#[test]
fn a_machine_that_cannot_draw_gets_one_message_with_advice() {
    let home = tempdir().unwrap();
    let render = || alizarin(home.path(), "render cornell --out a.png");
    // The system tries this one first, and gives up.
    std::fs::write(home.path().join("libvulkan.so.1"), "").unwrap();
    for (command, cause) in [
        (render().env("LD_LIBRARY_PATH", home.path()), "no Vulkan loader was found"),
        (
            render().env("VK_DRIVER_FILES", "absent.json").env_remove("VK_ICD_FILENAMES"),
            "no Vulkan driver could be started",
        ),
        (render().imitating("mesa-22"), "lacks runtimeDescriptorArray"),
    ] {
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
        assert!(message.contains(cause) && message.contains("install or update your GPU's driver"), "{message}");
    }
    assert_fails(&mut alizarin(home.path(), "play"), 1, "there is no display");
}

#[test]
fn a_slow_device_gets_its_work_in_parts_and_draws_the_same() {
    let home = tempdir().unwrap();
    let home = home.path();
    let real_time = "--size 1024x576 --set gi=false --set lighting_stride=1 --set denoise=false --set glare=0";
    for (flags, watchdog) in
        [(real_time, "watchdog=8400@direct:1"), ("--size 320x216 --reference", "watchdog=1050@path-trace:1")]
    {
        let render = |device: &str| {
            let mut command = alizarin(home, &format!("render cornell --frames 1 {flags} --out {device}.png"));
            command.with_faults(watchdog).imitating(device);
            command
        };
        succeed(&mut render("uhd-620"));
        // A graphics card gets it whole, which is too much for this watchdog.
        let pass = watchdog.split(['@', ':']).nth(1).unwrap();
        assert_fails(&mut render("rx-580"), 1, &format!("the GPU was lost; the last pass that it began was `{pass}`"));
        succeed(render("rx-580").env_remove("IMITATE_FAULTS"));
        assert_eq!(mean_difference(&home.join("uhd-620.png"), &home.join("rx-580.png")), 0.0);
    }
}
