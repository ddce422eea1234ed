use glam::UVec2;
use openxr as xr;
use sacbe_render::{FieldOfView, Gpu, View};

use crate::controllers::Controllers;
use crate::error::Doing;
use crate::swapchain::Swapchain;
use crate::{Pose, XrError, loader, vulkan};

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;
const NEAR_M: f32 = 0.02;
/// Where the floor is taken to be, below the head, if the runtime has no play area.
const GUESSED_EYE_HEIGHT_M: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionStatus {
    /// The runtime wants no frames now: the headset is asleep, say. Poll again later.
    Idle,
    Running,
    /// The wearer has quit from the runtime's own menu.
    Ended,
}

/// The right to draw one frame. It must be passed to [`Headset::draw`].
#[must_use]
pub struct FrameTurn(xr::FrameState);

pub struct Frame<'a> {
    /// Left, then right.
    pub eyes: [View; 2],
    /// Left, then right. `None` for a controller that is not tracked.
    pub grips: [Option<Pose>; 2],
    /// An sRGB image with a layer for each eye, to draw into and copy from. It must not be kept.
    pub target: &'a wgpu::Texture,
}

pub struct Headset {
    swapchain: Swapchain,
    controllers: Controllers,
    play_area: xr::Space,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: xr::Session<xr::Vulkan>,
    blend_mode: xr::EnvironmentBlendMode,
    status: SessionStatus,
    name: String,
    gpu: Gpu,
}

impl Headset {
    /// Connects to the active runtime, and opens the graphics card that its headset is on.
    pub fn open() -> Result<Self, XrError> {
        let runtime = connect()?;
        let (system, name) = find_headset(&runtime)?;
        let eyes = runtime.enumerate_view_configuration_views(system, STEREO).doing("describe the eyes")?;
        let sizes =
            eyes.iter().map(|eye| UVec2::new(eye.recommended_image_rect_width, eye.recommended_image_rect_height));
        let size = sizes.reduce(UVec2::max).ok_or(XrError::Unsupported("stereo views"))?;
        let blend_modes = runtime.enumerate_environment_blend_modes(system, STEREO).doing("describe the display")?;
        let opaque = xr::EnvironmentBlendMode::OPAQUE;
        let blend_mode = blend_modes.first().copied().filter(|_| !blend_modes.contains(&opaque)).unwrap_or(opaque);

        let (gpu, (session, waiter, stream)) = vulkan::open(&runtime, system)?;
        Ok(Self {
            swapchain: Swapchain::new(&gpu, &session, size)?,
            controllers: Controllers::new(&session).doing("bind the controllers")?,
            play_area: play_area(&session).doing("find the floor")?,
            waiter,
            stream,
            session,
            blend_mode,
            status: SessionStatus::Idle,
            name,
            gpu,
        })
    }

    /// The active runtime's name and version, and its headset's name. It starts no session, which would take the
    /// headset from a running game.
    pub fn look() -> Result<(String, Result<String, XrError>), XrError> {
        let runtime = connect()?;
        let about = runtime.properties().doing("describe itself")?;
        let headset = find_headset(&runtime).map(|(_, name)| name);
        Ok((format!("{} {}", about.runtime_name, about.runtime_version), headset))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Acts on the runtime's events. Never waits.
    pub fn poll(&mut self) -> Result<SessionStatus, XrError> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer).doing("report its events")? {
            match event {
                xr::Event::SessionStateChanged(change) => self.enter(change.state())?,
                xr::Event::InstanceLossPending(_) => return Err(XrError::Lost),
                _ => {}
            }
        }
        Ok(self.status)
    }

    fn enter(&mut self, state: xr::SessionState) -> Result<(), XrError> {
        match state {
            xr::SessionState::READY => {
                self.session.begin(STEREO).doing("begin the session")?;
                self.status = SessionStatus::Running;
            }
            xr::SessionState::STOPPING => {
                self.session.end().doing("end the session")?;
                self.status = SessionStatus::Idle;
            }
            xr::SessionState::EXITING => self.status = SessionStatus::Ended,
            xr::SessionState::LOSS_PENDING => return Err(XrError::Lost),
            _ => {}
        }
        Ok(())
    }

    /// Waits until it is time to prepare a frame. Only for a session that is running.
    pub fn wait_for_frame(&mut self) -> Result<FrameTurn, XrError> {
        self.waiter.wait().doing("pace a frame").map(FrameTurn)
    }

    /// Has `draw` fill a frame, and shows it. Gives `None`, without calling it, if the frame would not be seen.
    pub fn draw<T>(&mut self, turn: FrameTurn, draw: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, XrError> {
        let time = turn.0.predicted_display_time;
        self.stream.begin().doing("begin a frame")?;
        let located = if turn.0.should_render { self.locate_eyes(time)? } else { None };
        let Some(eyes) = located else {
            self.stream.end(time, self.blend_mode, &[]).doing("skip a frame")?;
            return Ok(None);
        };
        let grips = self.controllers.grips(&self.session, &self.play_area, time)?;
        let drawn = self.swapchain.with_image(|target| draw(Frame { eyes: eyes.map(view_of), grips, target }))?;

        let views = [0, 1].map(|index| {
            let xr::View { pose, fov } = eyes[index as usize];
            xr::CompositionLayerProjectionView::new().pose(pose).fov(fov).sub_image(self.swapchain.layer_of(index))
        });
        let layer = xr::CompositionLayerProjection::new().space(&self.play_area).views(&views);
        self.stream.end(time, self.blend_mode, &[&layer]).doing("show a frame")?;
        Ok(Some(drawn))
    }

    fn locate_eyes(&self, time: xr::Time) -> Result<Option<[xr::View; 2]>, XrError> {
        let (flags, eyes) = self.session.locate_views(STEREO, time, &self.play_area).doing("locate the eyes")?;
        let valid = xr::ViewStateFlags::POSITION_VALID | xr::ViewStateFlags::ORIENTATION_VALID;
        Ok(eyes.try_into().ok().filter(|_| flags.contains(valid)))
    }
}

fn find_headset(runtime: &xr::Instance) -> Result<(xr::SystemId, String), XrError> {
    let system = runtime.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).doing("find a headset")?;
    Ok((system, runtime.system_properties(system).doing("describe the headset")?.system_name))
}

fn connect() -> Result<xr::Instance, XrError> {
    let entry = loader::load()?;
    if !entry.enumerate_extensions().map_err(XrError::NotRunning)?.khr_vulkan_enable2 {
        return Err(XrError::Unsupported("Vulkan (XR_KHR_vulkan_enable2)"));
    }
    let mut extensions = xr::ExtensionSet::default();
    extensions.khr_vulkan_enable2 = true;
    let application = xr::ApplicationInfo { application_name: "Sacbe", engine_name: "Sacbe", ..Default::default() };
    entry.create_instance(&application, &extensions, &[], &()).map_err(XrError::NotRunning)
}

fn play_area(session: &xr::Session<xr::Vulkan>) -> xr::Result<xr::Space> {
    if session.enumerate_reference_spaces()?.contains(&xr::ReferenceSpaceType::STAGE) {
        return session.create_reference_space(xr::ReferenceSpaceType::STAGE, xr::Posef::IDENTITY);
    }
    let position = xr::Vector3f { x: 0.0, y: -GUESSED_EYE_HEIGHT_M, z: 0.0 };
    session.create_reference_space(xr::ReferenceSpaceType::LOCAL, xr::Posef { position, ..xr::Posef::IDENTITY })
}

fn view_of(xr::View { pose, fov }: xr::View) -> View {
    let Pose { position, rotation } = Pose::from_xr(pose);
    let [left, right, down, up] = [fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up].map(f32::tan);
    View { position, rotation, fov: FieldOfView { left, right, down, up }, near_m: NEAR_M }
}
