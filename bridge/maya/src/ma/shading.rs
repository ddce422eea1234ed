//! Which shading groups the instances and faces of a mesh belong to.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use sacbe_level::{Code, Diagnostic};

use super::dag::Dag;
use super::graph::{Graph, Id, Membership, Node, Set};
use super::limits::{self, Budget};
use super::plug;
use crate::scene::Shading;

/// The components of one kind, such as `f`, in a `componentList`, cut to the `count` that the mesh has. Maya ignores
/// the others too: lists outlive the faces that they name.
pub(super) fn components<'s>(set: &'s Set<'_>, kind: &'s str, count: usize) -> impl Iterator<Item = Range<usize>> + 's {
    set.words().filter_map(move |word| {
        let range = plug::index_range(word.raw.strip_prefix(kind)?.strip_prefix('[')?)?;
        let cut = |index: u64| index.min(count as u64) as usize;
        Some(cut(*range.start())..cut(range.end().saturating_add(1)))
    })
}

/// The memberships of `shape` in shading groups, rather than in other sets.
pub(super) fn assignments<'g, 'a>(graph: &'g Graph<'a>, shape: Id) -> impl Iterator<Item = &'g Membership<'a>> {
    graph[shape].memberships.iter().filter(|membership| graph[membership.set].node_type == "shadingEngine")
}

pub(super) struct Shader<'g, 'a> {
    graph: &'g Graph<'a>,
    dag: &'g Dag,
    faces: Budget,
}

/// An element of `objectGroups`: the instance's number and the group's index.
type Slot = (u64, u64);

/// A statement that puts faces into a group, or takes them out.
type Change<'g, 'a> = (&'g Set<'a>, bool);

impl<'g, 'a> Shader<'g, 'a> {
    pub(super) fn new(graph: &'g Graph<'a>, dag: &'g Dag) -> Self {
        Self { graph, dag, faces: Budget::new(limits::SHADED_FACES) }
    }

    /// `history` runs from the source to the shape. Without a `face_count`, only whole objects get their group.
    pub(super) fn shading(
        &self,
        shape: Id,
        history: &[Id],
        face_count: Option<usize>,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Shading> {
        let mut instances = BTreeMap::<u64, (Option<Id>, Vec<(u64, Id)>)>::new();
        for membership in assignments(self.graph, shape) {
            let (instance, group) = self.slot(shape, membership);
            let (whole, by_face) = instances.entry(instance).or_default();
            match group {
                Some(group) => by_face.push((group, membership.set)),
                None => *whole = Some(membership.set),
            }
        }
        let mut changes = None;
        let mut all = Vec::<Shading>::new();
        for (&instance, (whole, by_face)) in instances.range(..self.dag.path_count(shape)) {
            let mut shading = Shading { groups: whole.iter().map(|id| id.key()).collect(), ..Shading::default() };
            if let Some(count) = face_count.filter(|_| !by_face.is_empty()) {
                let changes = changes.get_or_insert_with(|| self.changes(shape, history));
                let groups = by_face.iter().filter_map(|(group, set)| Some((*set, changes.get(&(instance, *group))?)));
                if self.assign_faces(&mut shading, count, groups).is_none() {
                    let message = format!("the scene assigns materials to more than {} faces", limits::SHADED_FACES);
                    problems.push(Diagnostic::new(Code::BadNode, message));
                    shading.face_groups = Vec::new();
                }
            }
            if self.dag.path_count(shape) > 1 {
                shading.path = self.dag.instance_path(self.graph, shape, instance).into_iter().map(Id::key).collect();
            }
            all.extend(Some(shading).filter(|shading| !shading.groups.is_empty()));
        }
        // Most often all instances look alike, and one entry stands for them.
        let is_alike = |other: &Shading| (&other.groups, &other.face_groups) == (&all[0].groups, &all[0].face_groups);
        if all.len() as u64 == self.dag.path_count(shape) && all.iter().all(is_alike) {
            return vec![Shading { path: Vec::new(), ..all.swap_remove(0) }];
        }
        all
    }

    /// The instance that a plug of `instObjGroups` means, by its index or else by the shape's path, and its group.
    fn slot(&self, shape: Id, membership: &Membership<'_>) -> (u64, Option<u64>) {
        let mut indices = plug::steps(membership.plug).map(|step| step.index());
        let written = indices.next().filter(|&index| index > 0);
        (written.unwrap_or_else(|| self.dag.instance_number(shape, &membership.ancestors)), indices.next())
    }

    /// What makes up each of the shape's groups: `groupParts` nodes in its history, else its own list, else the list of
    /// a mesh in its history.
    fn changes(&self, shape: Id, history: &[Id]) -> HashMap<Slot, Vec<Change<'g, 'a>>> {
        let (mut from_parts, mut from_meshes) = (HashMap::<Id, Vec<_>>::new(), HashMap::new());
        for &id in history.iter().filter(|&&id| id != shape) {
            let node = &self.graph[id];
            if let Some(group_id) = node.input("gi").filter(|_| node.node_type == "groupParts") {
                let lists = [("ic", true), ("irc", false)].map(|(name, adds)| Some((node.set(name)?, adds)));
                let changes = from_parts.entry(group_id.source);
                changes
                    .or_insert_with(|| from_meshes.remove(&group_id.source).unwrap_or_default())
                    .extend(lists.into_iter().flatten());
            }
            let lists = face_lists(node);
            from_meshes.extend(self.group_ids(id).filter_map(|(slot, group)| Some((group, lists.get(&slot)?.clone()))));
        }
        let mut changes = face_lists(&self.graph[shape]);
        for (slot, group_id) in self.group_ids(shape) {
            if let Some(parts) = from_parts.get(&group_id) {
                changes.insert(slot, parts.clone());
            } else if let Some(inherited) = from_meshes.get(&group_id) {
                changes.entry(slot).or_insert_with(|| inherited.clone());
            }
        }
        changes
    }

    fn group_ids(&self, mesh: Id) -> impl Iterator<Item = (Slot, Id)> {
        self.graph[mesh].group_ids.iter().filter_map(move |link| {
            let (instance, group) = self.slot(mesh, link);
            Some(((instance, group?), link.set))
        })
    }

    /// `None` past the limit.
    fn assign_faces<'c>(
        &self,
        shading: &mut Shading,
        count: usize,
        groups: impl Iterator<Item = (Id, &'c Vec<Change<'g, 'a>>)>,
    ) -> Option<()>
    where
        'g: 'c,
    {
        let unassigned = shading.groups.len() as i32 - 1;
        let mut faces = self.faces.take(count).then(|| vec![unassigned; count])?;
        let mut indices: HashMap<_, _> = shading.groups.iter().map(|&group| (group, 0)).collect();
        for (group, changes) in groups {
            let index = *indices.entry(group.key()).or_insert_with(|| {
                shading.groups.push(group.key());
                shading.groups.len() as i32 - 1
            });
            // Faces that a group loses may already belong to one that came before it.
            let mut earlier_owners = HashMap::new();
            let loses_faces = changes.iter().any(|(_, adds)| !adds);
            for &(list, adds) in changes {
                for range in components(list, "f", count) {
                    self.faces.take(range.len()).then_some(())?;
                    for face in range {
                        match (adds, loses_faces) {
                            (true, false) => faces[face] = index,
                            (true, true) => {
                                earlier_owners.entry(face).or_insert(std::mem::replace(&mut faces[face], index));
                            }
                            (false, _) => faces[face] = earlier_owners.remove(&face).unwrap_or(faces[face]),
                        }
                    }
                }
            }
        }
        match faces.first() {
            Some(&only) if only >= 0 && faces.iter().all(|&group| group == only) => {
                shading.groups = vec![shading.groups[only as usize]];
            }
            _ => shading.face_groups = faces,
        }
        Some(())
    }
}

fn face_lists<'g, 'a>(mesh: &'g Node<'a>) -> HashMap<Slot, Vec<Change<'g, 'a>>> {
    let list = |set: &'g Set<'a>| {
        let [instance, group, _] = plug::matching(set.plug, ["iog", "og", "gcl"])?;
        Some(((instance.index(), group.index()), vec![(set, true)]))
    };
    mesh.sets.iter().filter_map(list).collect()
}
