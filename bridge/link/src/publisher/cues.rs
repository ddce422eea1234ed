//! Tells one viewer of poses and of where to look. One cue is in flight at a time, so later ones coalesce.

use std::collections::BTreeMap;
use std::sync::Arc;

use sacbe_level::{Cue, EntityId, Look, Pose};

/// Keeps a cue well within the limit on a message.
const POSES_PER_CUE: usize = 50_000;

pub(super) type Poses = Arc<BTreeMap<EntityId, Pose>>;

/// What one connection has been told.
#[derive(Default)]
pub(super) struct Cues {
    /// `None` until the first cue has cleared whatever an earlier connection left.
    sent: Option<BTreeMap<EntityId, Pose>>,
    /// The poses that `sent` is known to equal.
    caught_up_with: Option<Poses>,
    in_flight: bool,
}

impl Cues {
    pub(super) fn is_settled(&self, poses: &Poses, look: Option<&Look>) -> bool {
        !self.in_flight && look.is_none() && self.has(poses)
    }

    pub(super) fn answered(&mut self) {
        self.in_flight = false;
    }

    pub(super) fn next(&mut self, poses: &Poses, look: &mut Option<Look>) -> Option<Cue> {
        if self.in_flight || self.is_settled(poses, look.as_ref()) {
            return None;
        }
        let clear = self.sent.is_none();
        let sent = self.sent.get_or_insert_default();
        let ended = sent.keys().filter(|id| !poses.contains_key(id)).map(|id| (*id, None));
        let changed = poses.iter().filter(|(id, pose)| sent.get(id) != Some(pose)).map(|(id, pose)| (*id, Some(*pose)));
        let differences: BTreeMap<_, _> = ended.chain(changed).take(POSES_PER_CUE).collect();
        for (id, pose) in &differences {
            match pose {
                Some(pose) => sent.insert(*id, *pose),
                None => sent.remove(id),
            };
        }
        self.caught_up_with = (differences.len() < POSES_PER_CUE).then(|| poses.clone());
        self.in_flight = true;
        Some(Cue { clear, poses: differences, look: look.take() })
    }

    fn has(&self, poses: &Poses) -> bool {
        self.caught_up_with.as_ref().is_some_and(|known| Arc::ptr_eq(known, poses))
    }
}
