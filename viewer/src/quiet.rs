//! Stops two system libraries from printing errors about things that are normal. Both are set only by the environment.

use std::env;

pub(crate) fn quieten_libraries() {
    let is_unset = |name: &str| env::var_os(name).is_none();
    // With no headset the OpenXR loader prints five errors, and the viewer says the same in one line.
    if is_unset("XR_LOADER_DEBUG") {
        set_if_safe("XR_LOADER_DEBUG", "none");
    }
    // Mesa's layer for ordering graphics cards looks for Wayland, and complains outside a desktop session. The viewer
    // picks its card itself, so the layer matters only to someone who has given it a setting.
    if cfg!(target_os = "linux") && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(is_unset)
    {
        set_if_safe("NODEVICE_SELECT", "1");
    }
}

/// A game may have started threads before it hands over, and then the noise stays.
#[expect(unsafe_code, reason = "changes the environment")]
fn set_if_safe(name: &str, value: &str) {
    if cfg!(windows) || std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1) {
        // SAFETY: Windows locks its environment. Elsewhere this is the only thread, so nothing can be reading it.
        unsafe { env::set_var(name, value) };
    }
}
