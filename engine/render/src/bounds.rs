use glam::{Affine3A, Mat3A, Vec3};

/// A box along the axes of its space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// `None` when there are no points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn half_size(&self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    /// Of the sphere through the corners.
    pub fn radius(&self) -> f32 {
        self.half_size().length()
    }

    /// The smallest box in the other space that holds this one.
    #[must_use]
    pub fn transformed(&self, other_from_this: &Affine3A) -> Self {
        let center = other_from_this.transform_point3(self.center());
        let half_size = Mat3A::abs(&other_from_this.matrix3) * self.half_size();
        Self { min: center - half_size, max: center + half_size }
    }
}
