use glam::{Affine3A, Quat, Vec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub(crate) fn from_xr(openxr::Posef { position, orientation }: openxr::Posef) -> Self {
        Self {
            position: Vec3::new(position.x, position.y, position.z),
            rotation: Quat::from_xyzw(orientation.x, orientation.y, orientation.z, orientation.w).normalize(),
        }
    }

    pub fn parent_from_local(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }
}
