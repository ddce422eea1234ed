use openxr as xr;

use crate::error::Doing;
use crate::{Pose, XrError};

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

const PROFILES: [&str; 5] = [
    "/interaction_profiles/oculus/touch_controller",
    "/interaction_profiles/valve/index_controller",
    "/interaction_profiles/htc/vive_controller",
    "/interaction_profiles/microsoft/motion_controller",
    "/interaction_profiles/khr/simple_controller",
];

pub(crate) struct Controllers {
    actions: xr::ActionSet,
    grips: [xr::Space; 2],
}

impl Controllers {
    pub(crate) fn new(session: &xr::Session<xr::Vulkan>) -> xr::Result<Self> {
        let runtime = session.instance();
        let on_both_hands = |suffix: &str| {
            let [left, right] = HANDS.map(|hand| runtime.string_to_path(&format!("{hand}{suffix}")));
            xr::Result::Ok([left?, right?])
        };
        let hands = on_both_hands("")?;
        let actions = runtime.create_action_set("player", "Player", 0)?;
        let grip = actions.create_action::<xr::Posef>("grip_pose", "Hand", &hands)?;
        let bindings = on_both_hands("/input/grip/pose")?.map(|path| xr::Binding::new(&grip, path));
        for profile in PROFILES {
            match runtime.suggest_interaction_profile_bindings(runtime.string_to_path(profile)?, &bindings) {
                // A runtime need not know other makers' controllers.
                Ok(()) | Err(xr::sys::Result::ERROR_PATH_UNSUPPORTED) => {}
                Err(code) => return Err(code),
            }
        }
        session.attach_action_sets(&[&actions])?;
        let [left, right] = hands.map(|hand| grip.create_space(session, hand, xr::Posef::IDENTITY));
        Ok(Self { actions, grips: [left?, right?] })
    }

    /// Left, then right. `None` for a controller that is off or out of sight.
    pub(crate) fn grips(
        &self,
        session: &xr::Session<xr::Vulkan>,
        play_area: &xr::Space,
        time: xr::Time,
    ) -> Result<[Option<Pose>; 2], XrError> {
        session.sync_actions(&[(&self.actions).into()]).doing("read the controllers")?;
        let [left, right] = self.grips.each_ref().map(|grip| {
            let location = grip.locate(play_area, time).doing("locate a controller")?;
            let valid = xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID;
            Ok(location.location_flags.contains(valid).then(|| Pose::from_xr(location.pose)))
        });
        Ok([left?, right?])
    }
}
