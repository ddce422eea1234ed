//! Asks the system's own list of devices. Nothing is opened or played.

use super::{Finding, Status};

#[cfg(any(windows, target_os = "linux"))]
fn of_count(outputs: usize) -> Finding {
    match outputs {
        0 => Status::Warning.saying("the system lists no output device").remedy("Connect speakers or headphones"),
        1 => Status::Ok.saying("the system lists 1 output device; no sound was played"),
        _ => Status::Ok.saying(format!("the system lists {outputs} output devices; no sound was played")),
    }
}

#[cfg(windows)]
pub(super) fn output() -> Finding {
    const DEVICES: &str = r"SOFTWARE\Microsoft\Windows\CurrentVersion\MMDevices\Audio\Render";
    // The higher bits are flags.
    let is_active = |state: u32| state & 0xF == 1;
    let count = windows_registry::LOCAL_MACHINE.open(DEVICES).and_then(|devices| {
        let states = devices.keys()?.filter_map(|name| devices.open(name).ok()?.get_u32("DeviceState").ok());
        Ok(states.filter(|state| is_active(*state)).count())
    });
    count.map_or_else(|error| Status::Unchecked.saying(format!("cannot list the devices: {error}")), of_count)
}

#[cfg(not(any(windows, target_os = "linux")))]
pub(super) fn output() -> Finding {
    Status::Unchecked.saying("output devices are not looked for on this system")
}

#[cfg(target_os = "linux")]
pub(super) fn output() -> Finding {
    let session = std::env::var_os("XDG_RUNTIME_DIR").map(std::path::PathBuf::from);
    linux_output("/dev/snd".as_ref(), session.as_deref())
}

#[cfg(target_os = "linux")]
fn linux_output(devices: &std::path::Path, session: Option<&std::path::Path>) -> Finding {
    use crate::maya_module::{children, name_of};

    let is_playback = |name: &str| name.starts_with("pcmC") && name.ends_with('p');
    let outputs = children(devices).iter().filter(|device| is_playback(name_of(device))).count();
    let has_server = session.is_some_and(|it| it.join("pipewire-0").exists() || it.join("pulse/native").exists());
    if outputs == 0 && has_server {
        return Status::Unchecked
            .saying("no sound card has an output; the sound server may have one, and was not asked");
    }
    of_count(outputs)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_playback_devices_count_and_a_sound_server_proves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let status_with = |name: &str| {
            std::fs::write(folder.path().join(name), "").unwrap();
            linux_output(folder.path(), Some(folder.path())).status
        };
        let statuses = ["controlC0", "pcmC0D0c", "pipewire-0", "pcmC0D0p"].map(status_with);
        assert_eq!(statuses, [Status::Warning, Status::Warning, Status::Unchecked, Status::Ok]);
    }
}
