//! Any affine matrix as translation, rotation and scale, which is all that a glTF node or an entity can hold.

use glam::{DMat3, DQuat, DVec3, Mat4};

use crate::components::Transform;

/// Columns this near to square with each other have no shear beyond the rounding of an `f32`.
const SQUARE_COSINE: f64 = 3e-7;

/// A transform and, if there is shear, the rotation of a child of it. Together they equal `matrix`.
///
/// This is the singular value decomposition, by Jacobi's method: turn pairs of columns until all are square.
pub(super) fn decompose(matrix: Mat4) -> (Transform, Option<Transform>) {
    let mut columns = [0, 1, 2].map(|axis| matrix.col(axis).truncate().as_dvec3());
    let mut turned = DVec3::AXES;
    for (i, j) in [(0, 1), (0, 2), (1, 2)].repeat(30) {
        let (a, b) = (columns[i], columns[j]);
        if a.dot(b).abs() > SQUARE_COSINE * a.length() * b.length() {
            let (sin, cos) = (0.5 * (2.0 * a.dot(b)).atan2(a.length_squared() - b.length_squared())).sin_cos();
            for pair in [&mut columns, &mut turned] {
                (pair[i], pair[j]) = (pair[i] * cos + pair[j] * sin, pair[j] * cos - pair[i] * sin);
            }
        }
    }
    let axes = axes_along(columns);
    let rotation = |[x, y, z]: [DVec3; 3]| DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize().as_quat();
    let outer = Transform {
        translation: matrix.w_axis.truncate(),
        rotation: rotation(axes),
        scale: DVec3::from([0, 1, 2].map(|axis| axes[axis].dot(columns[axis]))).as_vec3(),
    };
    let inner = Transform { rotation: rotation(turned).conjugate(), ..Transform::default() };
    (outer, (turned != DVec3::AXES).then_some(inner))
}

/// Right-handed unit axes along square `columns`, any of which may be zero. The shortest takes the mirroring.
fn axes_along(columns: [DVec3; 3]) -> [DVec3; 3] {
    let mut order = [0, 1, 2];
    order.sort_by(|a, b| columns[*b].length().total_cmp(&columns[*a].length()));
    let [longest, middle, shortest] = order;
    let mut axes = DVec3::AXES;
    let first = columns[longest].normalize_or(axes[longest]);
    let second = columns[middle].normalize_or_zero().reject_from_normalized(first);
    axes[longest] = first;
    axes[middle] = if second.length() > 0.5 { second.normalize() } else { first.any_orthonormal_vector() };
    axes[shortest] = axes[(shortest + 1) % 3].cross(axes[(shortest + 2) % 3]);
    axes
}
