//! Maya's polygon primitives, with its numbering of vertices, faces and UVs. Tweaks and materials address those by
//! number, so an option whose result is not known from Maya's own files is declined.

use std::hash::{Hash, Hasher};

use glam::DVec3;
use sacbe_level::{Code, Diagnostic};

use super::forms::Builder;
use super::polygons::Polygons;
use crate::ma::attribute::Attr;
use crate::ma::evaluate::Evaluator;
use crate::ma::graph::Id;
use crate::ma::limits;
use crate::ma::units::Measure::{Distance, Plain};
use crate::poly_mesh::UvSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Form {
    Cube,
    Plane,
    Sphere,
    Cylinder,
    Cone,
    Torus,
}

impl Form {
    fn of_type(node_type: &str) -> Option<Self> {
        Some(match node_type {
            "polyCube" => Self::Cube,
            "polyPlane" => Self::Plane,
            "polySphere" => Self::Sphere,
            "polyCylinder" => Self::Cylinder,
            "polyCone" => Self::Cone,
            "polyTorus" => Self::Torus,
            _ => return None,
        })
    }
}

pub(super) struct Primitive {
    form: Form,
    /// In centimetres: width, height and depth, or radius and height, or the two radii.
    size: [f64; 3],
    /// In the same order; round forms have those around the axis, along it, and on the caps.
    divisions: [u32; 3],
    is_along_z: bool,
    /// How far the form is moved along its axis.
    lift: f64,
    uv_mode: u32,
    uv_set: String,
    pub has_known_uvs: bool,
}

impl Hash for Primitive {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.form, self.size.map(f64::to_bits), self.divisions, self.is_along_z, self.lift.to_bits()).hash(hasher);
        (self.uv_mode, &self.uv_set).hash(hasher);
    }
}

impl Primitive {
    pub(super) fn is_type(node_type: &str) -> bool {
        Form::of_type(node_type).is_some()
    }

    /// The error says why the primitive is declined.
    pub(super) fn read(evaluator: &Evaluator<'_, '_>, id: Id, problems: &mut Vec<Diagnostic>) -> Result<Self, String> {
        let node = &evaluator.graph[id];
        let decline =
            |option: &str| format!("its history holds {} with {option}, which only Maya can build", node.describe());
        let form = Form::of_type(node.node_type).ok_or_else(|| decline("its type"))?;
        let mut faults = Vec::new();
        let mut read = |attr: Attr<'_>| {
            let track = evaluator.driven(id, &attr, &mut faults);
            if track.is_keyed() {
                let message = format!("the keys on {}.{} are not carried: meshes do not change", node.name, attr.long);
                problems.push(Diagnostic::new(Code::NotCarried, message));
            }
            track.at(evaluator.start_secs())
        };
        let axis =
            DVec3::from_slice(&read(Attr { default: [0.0, 1.0, 0.0, 0.0], ..Attr::triple("axis", "ax", Plain, 0.0) }));
        let mut number = |long, short, measure, default| read(Attr::single(long, short, measure, default))[0];
        let sizes: &[(&str, &str, f64)] = match form {
            Form::Cube => &[("width", "w", 1.0), ("height", "h", 1.0), ("depth", "d", 1.0)],
            Form::Plane => &[("width", "w", 1.0), ("height", "h", 1.0)],
            Form::Sphere => &[("radius", "r", 1.0)],
            Form::Cylinder | Form::Cone => &[("radius", "r", 1.0), ("height", "h", 2.0)],
            Form::Torus => &[("radius", "r", 1.0), ("sectionRadius", "sr", 0.5)],
        };
        let (across, along, around) =
            (("subdivisionsWidth", "sw"), ("subdivisionsHeight", "sh"), ("subdivisionsAxis", "sa"));
        let (deep, caps, cap) = (("subdivisionsDepth", "sd"), ("subdivisionsCaps", "sc"), ("subdivisionsCap", "sc"));
        let any = limits::GENERATED_FACES as f64;
        // Each with its default, and the least and most that can be built.
        let counts: &[((&str, &str), [f64; 3])] = match form {
            Form::Cube => &[(across, [1.0, 1.0, any]), (along, [1.0, 1.0, any]), (deep, [1.0, 1.0, any])],
            Form::Plane => &[(across, [10.0, 1.0, any]), (along, [10.0, 1.0, any])],
            Form::Sphere | Form::Torus => &[(around, [20.0, 3.0, any]), (along, [20.0, 3.0, any])],
            Form::Cylinder => &[(around, [20.0, 3.0, any]), (along, [1.0, 1.0, any]), (caps, [0.0, 0.0, 1.0])],
            Form::Cone => &[(around, [20.0, 3.0, any]), (along, [1.0, 1.0, 1.0]), (cap, [0.0, 0.0, 1.0])],
        };
        let (mut size, mut divisions) = ([0.0; 3], [0; 3]);
        for (slot, &(long, short, default)) in size.iter_mut().zip(sizes) {
            *slot = number(long, short, Distance, default);
        }
        for (slot, &((long, short), [default, least, most])) in divisions.iter_mut().zip(counts) {
            let count = number(long, short, Plain, default).round();
            *slot = (least..=most)
                .contains(&count)
                .then_some(count as u32)
                .ok_or_else(|| decline(&format!("{long} {count}")))?;
        }
        if matches!(form, Form::Cylinder | Form::Cone) && divisions[0] as usize > limits::CORNERS_PER_FACE {
            return Err(decline(&format!("subdivisionsAxis {}", divisions[0])));
        }
        for (long, short) in [("roundCap", "rcp"), ("twist", "tw")] {
            if number(long, short, Plain, 0.0) != 0.0 {
                return Err(decline(long));
            }
        }
        let baseline = number("heightBaseline", "hbl", Plain, 0.0);
        if baseline != 0.0 && !matches!(form, Form::Cube | Form::Cylinder | Form::Cone) {
            return Err(decline("heightBaseline"));
        }
        let lift = -baseline * size[1] / 2.0;
        let (default_uvs, known_uvs): (f64, &[u32]) = match form {
            Form::Cube => (3.0, &[0, 4]),
            Form::Plane => (1.0, &[0, 1, 2]),
            Form::Sphere => (2.0, &[0, 2]),
            Form::Cylinder | Form::Cone => (2.0, &[0, 3]),
            Form::Torus => (1.0, &[0, 1]),
        };
        let uv_mode = number("createUVs", "cuv", Plain, default_uvs) as u32;
        let points_along = |direction| axis.normalize_or_zero().abs_diff_eq(direction, 1e-9);
        if !points_along(DVec3::Y) && !points_along(DVec3::Z) {
            return Err(decline(&format!("axis {axis}")));
        }
        if let Some(fault) = faults.first() {
            let field = fault.field.as_deref().unwrap_or_default();
            return Err(format!("{field} of {} in its history is unknown: {}", node.describe(), fault.message));
        }
        let uv_set = node.uv_set_name().map_or("map1".into(), Into::into);
        let (is_along_z, has_known_uvs) = (points_along(DVec3::Z), known_uvs.contains(&uv_mode));
        Ok(Self { form, size, divisions, is_along_z, lift, uv_mode, uv_set, has_known_uvs })
    }

    /// Roughly, and never too few.
    pub(super) fn face_count(&self) -> usize {
        let [a, b, c] = self.divisions.map(u64::from);
        let count = if self.form == Form::Cube { 2 * (a * b + b * c + c * a) } else { a * (b + 2) };
        count.try_into().unwrap_or(usize::MAX)
    }

    pub(super) fn build(&self) -> Polygons {
        let mut builder = Builder::default();
        match self.form {
            Form::Cube => builder.cube(self.size, self.divisions),
            Form::Plane => builder.plane(self.size, self.divisions, self.uv_mode == 2),
            Form::Sphere => builder.sphere(self.size[0], self.divisions),
            Form::Cylinder => builder.cylinder(self.size, self.divisions),
            Form::Cone => builder.cone(self.size, self.divisions),
            Form::Torus => builder.torus(self.size, self.divisions),
        }
        let Builder { mut mesh, points, uvs, .. } = builder;
        let place = |[x, y, z]: [f64; 3]| if self.is_along_z { [x, -z, y + self.lift] } else { [x, y + self.lift, z] };
        mesh.points = points.into_iter().map(|point| place(point).map(|value| value as f32)).collect();
        mesh.uv_sets.extend((self.uv_mode != 0).then(|| (self.uv_set.clone(), UvSet { index: 0, uvs })));
        mesh
    }
}
