//! Which frames are to be saved, and where.

use std::io::{BufRead, Cursor, Write, stdin, stdout};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::RgbImage;
use sacbe_level::files::write_atomically;

use crate::commands::view::ViewOptions;
use crate::report;
use crate::wake::Wake;

/// Of a new window, and of a screenshot without one.
pub(super) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

pub(super) enum Screenshots {
    None,
    OfLastFrame(PathBuf),
    OnInput { lines: Receiver<Vec<u8>>, wanted: Option<Vec<u8>>, has_ended: bool, wake: Wake },
}

impl Screenshots {
    pub(super) fn new(options: &ViewOptions, wake: &Wake) -> Result<Self> {
        if let Some(path) = &options.screenshot {
            check_extension(path)?;
            return Ok(Self::OfLastFrame(path.clone()));
        }
        if !options.screenshot_on_input {
            return Ok(Self::None);
        }
        let (send, lines) = channel();
        let on_line = wake.clone();
        std::thread::Builder::new().name("sacbe-input".into()).spawn(move || {
            for line in stdin().lock().split(b'\n').map_while(Result::ok) {
                let line = line.strip_suffix(b"\r").unwrap_or(&line);
                if !line.is_empty() && send.send(line.to_vec()).is_ok() {
                    on_line.wake();
                }
            }
            drop(send);
            on_line.wake();
        })?;
        Ok(Self::OnInput { lines, wanted: None, has_ended: false, wake: wake.clone() })
    }

    pub(super) fn may_be_wanted(&self) -> bool {
        !matches!(self, Self::None)
    }

    /// Whether the frame that is about to be made should be saved.
    pub(super) fn is_wanted(&mut self, is_last_frame: bool) -> bool {
        match self {
            Self::None => false,
            Self::OfLastFrame(_) => is_last_frame,
            Self::OnInput { lines, wanted, has_ended, .. } => {
                if wanted.is_none() {
                    *wanted =
                        lines.try_recv().inspect_err(|error| *has_ended = *error == TryRecvError::Disconnected).ok();
                }
                wanted.is_some()
            }
        }
    }

    /// Whether standard input has ended, and every line of it has been answered.
    pub(super) fn has_ended(&self) -> bool {
        matches!(self, Self::OnInput { has_ended: true, .. })
    }

    /// A bad line of input is answered, and is no error.
    pub(super) fn save(&mut self, picture: &RgbImage) -> Result<()> {
        match self {
            Self::None => {}
            Self::OfLastFrame(path) => write_png(picture, path)?,
            Self::OnInput { wanted, wake, .. } => {
                let line = wanted.take().unwrap_or_default();
                let path = str::from_utf8(&line).context("a screenshot's path must be UTF-8");
                let saved = path.and_then(|path| write_png(picture, Path::new(path))).inspect_err(report::error);
                let outcome = if saved.is_ok() { "saved" } else { "failed" };
                writeln!(stdout(), "{outcome} {}", String::from_utf8_lossy(&line)).ok();
                // More lines may have come under the same signal.
                wake.wake();
            }
        }
        Ok(())
    }
}

/// So that a slip of the hand cannot put a picture in a level's place.
fn check_extension(path: &Path) -> Result<()> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "a screenshot's name must end in .png, and {} does not", path.display());
    Ok(())
}

fn write_png(picture: &RgbImage, path: &Path) -> Result<()> {
    check_extension(path)?;
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png)?;
    write_atomically(path, png.get_ref()).context("cannot save the screenshot")
}
