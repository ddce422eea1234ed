//! The arrays of a mesh that has no history. Errors are messages that give the file and line.

use std::ops::RangeInclusive;

use super::polygons::Polygons;
use crate::ma::graph::{Node, Set};
use crate::ma::units::Measure;
use crate::ma::words::Words;
use crate::ma::{limits, plug};
use crate::poly_mesh::{CornerValues, UNMAPPED, UvSet};

/// Maya writes 1e20 for a normal that is not locked.
const UNLOCKED_NORMAL: f32 = 1e19;

/// The attributes that hold a mesh's shape, as opposed to its tweaks and settings.
pub(super) fn is_geometry(set: &Set<'_>) -> bool {
    matches!(plug::root(set.plug), "vt" | "ed" | "fc" | "n" | "uvst" | "clst" | "ccls")
}

/// One statement's part of an array.
type Chunk<'n, 'a> = (&'n Set<'a>, RangeInclusive<u64>);

fn chunks<'n, 'a>(node: &'n Node<'a>, name: &'n str) -> impl Iterator<Item = Chunk<'n, 'a>> + Clone {
    node.sets.iter().filter_map(move |set| plug::matching(set.plug, [name]).map(|[step]| (set, step.range)))
}

/// The chunks of `outer[index].inner`.
fn nested_chunks<'n, 'a>(
    node: &'n Node<'a>,
    names: [&'n str; 2],
    index: u64,
) -> impl Iterator<Item = Chunk<'n, 'a>> + Clone {
    node.sets.iter().filter_map(move |set| {
        plug::matching(set.plug, names).filter(|[outer, _]| outer.index() == index).map(|[_, inner]| (set, inner.range))
    })
}

/// Calls `element` for each index of a chunk, which must hold just that many values.
fn for_each_element(
    (set, range): Chunk<'_, '_>,
    mut element: impl FnMut(u64, &mut Words<'_>) -> Result<(), String>,
) -> Result<(), String> {
    let mut words = set.words();
    for index in range {
        element(index, &mut words).map_err(|cause| set.fault(&words, cause))?;
    }
    match words.next() {
        Some(_) => Err(set.fault(&words, "there are more values than the range has room for")),
        None => Ok(()),
    }
}

/// A whole array. Elements that no chunk sets are `unset`; none may lie beyond `most`.
fn array<'n, 'a: 'n, T: Copy>(
    chunks: impl Iterator<Item = Chunk<'n, 'a>> + Clone,
    most: usize,
    unset: T,
    mut element: impl FnMut(&Set<'_>, &mut Words<'_>) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut length = 0;
    for (set, range) in chunks.clone() {
        if *range.end() >= most as u64 {
            return Err(set.fault(&set.words(), "the index is out of range for a mesh of this size"));
        }
        length = length.max(*range.end() as usize + 1);
    }
    let mut values = vec![unset; length];
    for chunk in chunks {
        let set = chunk.0;
        for_each_element(chunk, |index, words| element(set, words).map(|value| values[index as usize] = value))?;
    }
    Ok(values)
}

#[inline]
fn floats<const N: usize>(words: &mut Words<'_>) -> Result<[f32; N], String> {
    let mut values = [0.0; N];
    for value in &mut values {
        *value = words.float().ok_or_else(|| words.not_a_number())?;
    }
    Ok(values)
}

#[inline]
fn scaled<const N: usize>(set: &Set<'_>, words: &mut Words<'_>, measure: Measure) -> Result<[f32; N], String> {
    let factor = set.file.units.factor(measure);
    let values = floats::<N>(words)?.map(|value| (f64::from(value) * factor) as f32);
    if values.iter().all(|value| value.is_finite()) { Ok(values) } else { Err("a number is not finite".into()) }
}

#[inline(always)]
fn integer(words: &mut Words<'_>) -> Result<i64, String> {
    words.integer().ok_or_else(|| words.not_a_number())
}

#[inline]
fn checked(index: i64, count: usize, what: &str) -> Result<u32, String> {
    if (index as u64) < count as u64 { Ok(index as u32) } else { Err(out_of_range(index, count, what)) }
}

#[cold]
fn out_of_range(index: i64, count: usize, what: &str) -> String {
    format!("{what} index {index} is out of range: the mesh has {count}")
}

/// Adds the sparse offsets in the array `name` to `values`. Like Maya, it ignores offsets to components that are gone.
pub(super) fn add_offsets<const N: usize>(
    node: &Node<'_>,
    name: &str,
    measure: Measure,
    values: &mut [[f32; N]],
) -> Result<(), String> {
    // A later statement, such as a reference edit, replaces an offset.
    let mut offsets = Vec::new();
    for set in node.sets.iter().filter(|set| plug::root(set.plug) == name) {
        offsets.resize(values.len(), [0.0; N]);
        let mut steps = plug::steps(set.plug);
        let range = steps.next().map_or(0..=0, |step| step.range);
        let child = steps.next().map(|step| step.name.bytes().last().map(|axis| axis.to_ascii_lowercase()));
        let axis =
            child.map(|axis| usize::from(matches!(axis, Some(b'y' | b'v'))) + 2 * usize::from(axis == Some(b'z')));
        for_each_element((set, range), |index, words| {
            let mut unused = [0.0; N];
            let offset = usize::try_from(index).ok().and_then(|index| offsets.get_mut(index)).unwrap_or(&mut unused);
            match axis {
                Some(axis) => [offset[axis.min(N - 1)]] = scaled(set, words, measure)?,
                None => *offset = scaled(set, words, measure)?,
            }
            Ok(())
        })?;
    }
    for (value, offset) in values.as_flattened_mut().iter_mut().zip(offsets.as_flattened()) {
        *value += offset;
    }
    Ok(())
}

/// Reads the mesh, less its tweaks. `lost` takes what was there but cannot be used.
pub(super) fn read(node: &Node<'_>, lost: &mut Vec<String>) -> Result<Polygons, String> {
    // An element takes two bytes or more, so this bounds memory by the file's size and still allows sparse arrays.
    let most = node.sets.iter().map(|set| set.values.len() / 2).sum::<usize>().min(UNMAPPED as usize / 2) + 64;
    let points = array(chunks(node, "vt"), most, [0.0; 3], |set, words| scaled(set, words, Measure::Distance))?;
    let edges = array(chunks(node, "ed"), most, [UNMAPPED; 3], |_, words| {
        let mut vertex = || checked(integer(words)?, points.len(), "vertex");
        Ok([vertex()?, vertex()?, u32::from(integer(words)? != 0)])
    })?;
    let smooth_edges = edges.iter().map(|edge| edge[2] == 1).collect();
    let mut mesh = Polygons { points, smooth_edges, uv_sets: uv_sets(node, most, lost)?, ..Polygons::default() };
    let color_set = current_color_set(node);
    mesh.colors = color_set.map(|index| colors(node, index, most)).transpose()?;
    let corners = 2 * edges.len();
    mesh.corner_points.reserve(corners);
    mesh.corner_edges.reserve(corners);
    mesh.uv_sets.iter_mut().take(1).for_each(|(_, set)| set.uvs.ids.reserve(corners));
    let mut faces = FaceReader { mesh: &mut mesh, edges: &edges, color_set, loop_start: 0 };
    for (set, range) in chunks(node, "fc") {
        let mut words = set.words();
        faces.chunk(&mut words, range).map_err(|cause| set.fault(&words, cause))?;
    }
    let corners = mesh.corner_points.len();
    let all_ids = mesh.uv_sets.iter_mut().map(|(_, set)| &mut set.uvs.ids);
    for ids in all_ids.chain(mesh.colors.as_mut().map(|colors| &mut colors.ids)) {
        ids.resize(corners, UNMAPPED);
        ids.shrink_to_fit();
    }
    mesh.colors.take_if(|colors| colors.ids.iter().all(|&id| id == UNMAPPED));
    mesh.corner_points.shrink_to_fit();
    mesh.locked_normals = locked_normals(node, &mesh, most, lost)?;
    Ok(mesh)
}

fn uv_sets(node: &Node<'_>, most: usize, lost: &mut Vec<String>) -> Result<Vec<(String, UvSet)>, String> {
    let mut sets = Vec::<(String, UvSet)>::new();
    for set in &node.sets {
        let Some(index) = plug::matching(set.plug, ["uvst", "uvsp"]).map(|[outer, _]| outer.index()) else { continue };
        if sets.iter().any(|(_, known)| u64::from(known.index) == index) {
            continue;
        }
        if sets.len() == limits::UV_SETS || index > u32::MAX.into() {
            return Err(set.fault(&set.words(), format!("a mesh may have {} UV sets at most", limits::UV_SETS)));
        }
        let mut values = array(nested_chunks(node, ["uvst", "uvsp"], index), most, [0.0; 2], |_, words| floats(words))?;
        if !values.as_flattened().iter().all(|value| value.is_finite()) {
            values.as_flattened_mut().iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
            lost.push(set.fault(&set.words(), "UVs that are not finite were set to zero"));
        }
        let name = nested_chunks(node, ["uvst", "uvsn"], index).last().and_then(|(set, _)| set.words().next());
        let uvs = CornerValues { values, ids: Vec::new() };
        sets.push((name.map_or("map1".into(), |name| name.text().into()), UvSet { index: index as u32, uvs }));
    }
    sets.sort_by_key(|(_, set)| set.index);
    Ok(sets)
}

fn current_color_set(node: &Node<'_>) -> Option<u64> {
    let current = node.text("ccls")?;
    node.sets.iter().find_map(|set| {
        let [outer, _] = plug::matching(set.plug, ["clst", "clsn"])?;
        (set.words().next()?.text() == current).then(|| outer.index())
    })
}

fn colors(node: &Node<'_>, index: u64, most: usize) -> Result<CornerValues<[f32; 4]>, String> {
    let channels = nested_chunks(node, ["clst", "rprt"], index).last().and_then(|(set, _)| set.words().integer());
    let color = |set: &Set<'_>, words: &mut Words<'_>| match channels {
        Some(1) => scaled(set, words, Measure::Plain).map(|[alpha]| [1.0, 1.0, 1.0, alpha]),
        Some(3) => scaled(set, words, Measure::Plain).map(|[red, green, blue]| [red, green, blue, 1.0]),
        _ => scaled(set, words, Measure::Plain),
    };
    let values = array(nested_chunks(node, ["clst", "clsp"], index), most, [0.0, 0.0, 0.0, 1.0], color)?;
    Ok(CornerValues { values, ids: Vec::new() })
}

/// Only the length of `normals` tells whether it has one for each corner or for each vertex.
fn locked_normals(
    node: &Node<'_>,
    mesh: &Polygons,
    most: usize,
    lost: &mut Vec<String>,
) -> Result<Vec<[f32; 3]>, String> {
    let unless_unlocked =
        |normal: [f32; 3]| if normal.iter().all(|v| v.abs() < UNLOCKED_NORMAL) { normal } else { [0.0; 3] };
    let mut normals = array(chunks(node, "n"), most, [0.0; 3], |_, words| floats(words).map(unless_unlocked))?;
    let (corners, vertices) = (mesh.corner_points.len(), mesh.points.len());
    if normals.iter().all(|normal| *normal == [0.0; 3]) {
        normals = Vec::new();
    } else if normals.len() == vertices && vertices != corners {
        normals = mesh.corner_points.iter().map(|&point| normals[point as usize]).collect();
    } else if normals.len() == corners || (vertices..corners).contains(&normals.len()) {
        normals.resize(corners, [0.0; 3]);
    } else {
        let count = std::mem::take(&mut normals).len();
        lost.push(format!("its {count} locked normals fit neither its {vertices} vertices nor its {corners} corners"));
    }
    Ok(normals)
}

struct FaceReader<'m> {
    mesh: &'m mut Polygons,
    /// Start, end and smoothness.
    edges: &'m [[u32; 3]],
    color_set: Option<u64>,
    loop_start: usize,
}

impl FaceReader<'_> {
    fn chunk(&mut self, words: &mut Words<'_>, range: RangeInclusive<u64>) -> Result<(), String> {
        if *range.start() != self.mesh.face_ends.len() as u64 {
            return Err(format!("the next face should be number {}", self.mesh.face_ends.len()));
        }
        // Nearly every word is one of these two, which are quicker to test for than to cut out.
        let usual = |words: &mut Words<'_>| {
            words.take_word("f").then_some("f").or_else(|| words.take_word("mu").then_some("mu"))
        };
        while let Some(word) = usual(words).or_else(|| Some(words.next()?.raw)) {
            match word {
                "f" => self.edge_loop(words, false)?,
                "h" => self.edge_loop(words, true)?,
                "mu" => {
                    let set = integer(words)?;
                    self.uv_ids(words, set)?;
                }
                // Files from before UV sets.
                "mf" | "mh" => self.uv_ids(words, 0)?,
                "mc" => {
                    let is_current = Some(integer(words)? as u64) == self.color_set;
                    let corners = self.loop_start..self.mesh.corner_points.len();
                    corner_ids(words, corners, self.mesh.colors.as_mut().filter(|_| is_current), "colour")?;
                }
                "fc" => corner_ids::<()>(words, self.loop_start..self.mesh.corner_points.len(), None, "colour")?,
                other => return Err(format!("`{}` is not part of a face", other.chars().take(40).collect::<String>())),
            }
        }
        match self.mesh.face_ends.len() as u64 {
            count if count.checked_sub(1) == Some(*range.end()) => Ok(()),
            count => Err(format!("there are {} faces, which is not what the range says", count - range.start())),
        }
    }

    fn edge_loop(&mut self, words: &mut Words<'_>, is_hole: bool) -> Result<(), String> {
        let (count, mesh) = (integer(words)?, &mut *self.mesh);
        self.loop_start = mesh.corner_points.len();
        if is_hole {
            mesh.face_ends.pop().ok_or("a hole comes before any face")?;
            mesh.hole_starts.push(self.loop_start as u32);
        }
        let earlier_corners = self.loop_start - mesh.face_ends.last().map_or(0, |&end| end as usize);
        if count < 3 || count + earlier_corners as i64 > limits::CORNERS_PER_FACE as i64 {
            return Err(format!("a face has {count} edges, and must have 3 to {}", limits::CORNERS_PER_FACE));
        }
        let (mut reached, mut is_joined) = (None, true);
        for _ in 0..count {
            let written = integer(words)?;
            let edge = checked(if written < 0 { !written } else { written }, self.edges.len(), "edge")?;
            let [start, end, _] = self.edges[edge as usize];
            let (from, to) = if written < 0 { (end, start) } else { (start, end) };
            is_joined &= from != UNMAPPED && reached.replace(to).is_none_or(|vertex| vertex == from);
            mesh.corner_points.push(from);
            mesh.corner_edges.push(edge);
        }
        mesh.face_ends.push(u32::try_from(mesh.corner_points.len()).map_err(|_| "the mesh has too many corners")?);
        if !is_joined || reached != Some(mesh.corner_points[self.loop_start]) {
            return Err(format!("the edges of face {} do not join up", mesh.face_ends.len() - 1));
        }
        Ok(())
    }

    fn uv_ids(&mut self, words: &mut Words<'_>, index: i64) -> Result<(), String> {
        let corners = self.loop_start..self.mesh.corner_points.len();
        let set = self.mesh.uv_sets.iter_mut().find(|(_, set)| i64::from(set.index) == index);
        let mut without_uvs = CornerValues::default();
        corner_ids(words, corners, Some(set.map_or(&mut without_uvs, |(_, set)| &mut set.uvs)), "UV")
    }
}

/// Reads a count and an id for each of `corners`, into `target` if there is one.
fn corner_ids<T>(
    words: &mut Words<'_>,
    corners: std::ops::Range<usize>,
    mut target: Option<&mut CornerValues<T>>,
    what: &str,
) -> Result<(), String> {
    let count = integer(words)?;
    if count != corners.len() as i64 && count != 0 {
        return Err(format!("{count} {what} indices are given for {} corners", corners.len()));
    }
    if let Some(target) = target.as_deref_mut().filter(|target| !target.values.is_empty()) {
        target.ids.resize(corners.start, UNMAPPED);
    }
    for _ in 0..count {
        let id = integer(words)?;
        if let Some(target) = &mut target {
            target.ids.push(if id == -1 { UNMAPPED } else { checked(id, target.values.len(), what)? });
        }
    }
    Ok(())
}
