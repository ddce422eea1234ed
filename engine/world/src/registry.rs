use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::component::{ComponentId, Mutable};
use bevy_ecs::prelude::*;
use bevy_reflect::{GetTypeRegistration, Reflect, TypeInfo, Typed};
use sacbe_level::schema::{ComponentSchema, is_component_name, is_field_name};
use sacbe_level::{Code, Schema};
use serde_json::Value;

use crate::codec::{Describer, Record};

/// Makes components authorable.
pub trait RegisterComponent {
    /// Puts `C` in the game's schema, so that Maya offers it and levels can hold it.
    ///
    /// A type that a level cannot hold is reported when the game starts.
    fn register_component<C>(&mut self) -> &mut Self
    where
        C: Component<Mutability = Mutable> + Reflect + Typed + GetTypeRegistration + Default;
}

impl RegisterComponent for App {
    fn register_component<C>(&mut self) -> &mut Self
    where
        C: Component<Mutability = Mutable> + Reflect + Typed + GetTypeRegistration + Default,
    {
        let world = self.register_type::<C>().world_mut();
        let access = Access {
            id: world.register_component::<C>(),
            info: C::type_info(),
            default: || Box::new(C::default()),
            get: |world, entity| Some(world.get::<C>(entity)?),
            get_mut: |world, entity| Some(world.get_mut::<C>(entity)?.into_inner()),
            insert: |world, entity, value| {
                if let (Ok(mut entity), Ok(value)) = (world.get_entity_mut(entity), value.take::<C>()) {
                    entity.insert(value);
                }
            },
        };
        let mut declared = world.get_resource_or_init::<Declared>();
        if declared.0.iter().all(|other| other.id != access.id) {
            declared.0.push(access);
        }
        self
    }
}

/// Why a game's components have no schema: a line for each component at fault.
#[derive(Debug, thiserror::Error)]
#[error("cannot register {}", .0.join("\ncannot register "))]
pub struct RegistryError(Vec<String>);

#[derive(Resource, Default)]
struct Declared(Vec<Access>);

/// One component type, with the type erased.
pub(crate) struct Access {
    pub(crate) id: ComponentId,
    info: &'static TypeInfo,
    pub(crate) default: fn() -> Box<dyn Reflect>,
    pub(crate) get: fn(&World, Entity) -> Option<&dyn Reflect>,
    /// Marks the component as changed.
    pub(crate) get_mut: fn(&mut World, Entity) -> Option<&mut dyn Reflect>,
    pub(crate) insert: fn(&mut World, Entity, Box<dyn Reflect>),
}

pub(crate) struct Registered {
    pub(crate) access: Access,
    pub(crate) fields: Record,
    pub(crate) holds_links: bool,
    /// What `#[require]` inserts along with it.
    requires: Vec<ComponentId>,
}

/// The registered components of a game. A resource, and cheap to clone.
#[derive(Resource, Clone)]
pub struct Registry {
    schema: Arc<Schema>,
    components: Arc<BTreeMap<String, Registered>>,
    warnings: Arc<[String]>,
}

/// How an entity of a level holds a registered component.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Held<'a> {
    /// With the name that it is stored under, which may be a former one.
    Authored(&'a str, &'a Value),
    /// Only because another component requires it.
    Required,
}

impl Registry {
    pub(crate) fn new(world: &mut World, game: &str) -> Result<Self, RegistryError> {
        let declared = world.remove_resource::<Declared>().unwrap_or_default();
        let types = world.resource::<AppTypeRegistry>().read();
        let mut describer = Describer::new(&types);
        let mut schema = Schema { game: game.into(), ..Schema::default() };
        let (mut components, mut owners, mut errors) = (BTreeMap::new(), HashMap::new(), Vec::new());
        for access in declared.0 {
            let name = access.info.type_path_table().short_path();
            let described = describer.component(name, access.info, (access.default)().as_partial_reflect());
            let added = described.and_then(|(component, fields)| {
                check_names(name, access.info.type_path(), &component, &mut owners)?;
                let holds_links = component.fields.iter().any(|field| field.ty.holds_links());
                schema.components.insert(name.into(), component);
                check_defaults(&schema, name)?;
                let required = world.get_required_components_by_id(access.id);
                let requires = required.iter().flat_map(|required| required.iter_ids()).collect();
                components.insert(name.into(), Registered { access, fields, holds_links, requires });
                Ok(())
            });
            errors.extend(added.err());
        }
        if errors.is_empty() {
            errors = schema.placeable_faults();
        }
        if !errors.is_empty() {
            return Err(RegistryError(errors));
        }
        let warnings = describer.warnings.into_iter().collect();
        Ok(Self { schema: schema.into(), components: components.into(), warnings })
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// What the programmer should know about types that were registered all the same.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Overwrites the top-level fields that `fields` names, which must hold no links, if the entity has the component.
    ///
    /// A write that changes nothing does not mark the component as changed.
    pub fn set_fields(&self, world: &mut World, entity: Entity, component: &str, fields: &Value) {
        let Some(Registered { access, fields: record, .. }) = self.components.get(component) else { return };
        let Some(current) = (access.get)(world, entity) else { return };
        let current = record.read(current.as_partial_reflect(), &crate::mirror::foreign_id);
        if fields.as_object().is_some_and(|fields| fields.iter().any(|(name, value)| current[name] != *value))
            && let Some(target) = (access.get_mut)(world, entity)
        {
            record.write(target.as_partial_reflect_mut(), fields, None, &|_| None);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Registered)> {
        self.components.iter().map(|(name, registered)| (name.as_str(), registered))
    }

    pub(crate) fn get(&self, name: &str) -> &Registered {
        &self.components[name]
    }

    /// The registered components that belong on `entity`, by their current names.
    pub(crate) fn held_by<'a>(&'a self, entity: &'a sacbe_level::Entity) -> BTreeMap<&'a str, Held<'a>> {
        let mut held = BTreeMap::new();
        for (stored, value) in &entity.components {
            let Some((name, _)) = self.schema.component(stored) else { continue };
            if name == stored || !entity.components.contains_key(name) {
                held.insert(name.as_str(), Held::Authored(stored, value));
            }
        }
        let required: Vec<_> = held.keys().flat_map(|name| &self.get(name).requires).collect();
        for (name, _) in self.iter().filter(|(_, registered)| required.contains(&&registered.access.id)) {
            held.entry(name).or_insert(Held::Required);
        }
        held
    }

    /// What the ECS can hold of an authored value.
    pub(crate) fn usable(&self, name: &str, value: &Value) -> Value {
        self.schema.usable(name, value).unwrap_or_default()
    }
}

fn check_names(
    name: &str,
    rust_path: &'static str,
    component: &ComponentSchema,
    owners: &mut HashMap<String, &'static str>,
) -> Result<(), String> {
    for claimed in component.renamed_from.iter().map(String::as_str).chain([name]) {
        if !is_component_name(claimed) {
            return Err(format!("{name}: the name {claimed:?} must be ASCII letters and digits, with no generics"));
        }
        if let Some(owner) = owners.insert(claimed.into(), rust_path) {
            return Err(format!("{name}: both {owner} and {rust_path} use the name {claimed:?}"));
        }
    }
    let mut names = component.fields.iter().flat_map(|field| field.renamed_from.iter().chain([&field.name]));
    names.find(|field| !is_field_name(field)).map_or(Ok(()), |field| {
        Err(format!("{name}.{field}: a field's name must be ASCII letters and digits, joined by single underscores"))
    })
}

/// A default that the schema refuses would make every new component an error.
fn check_defaults(schema: &Schema, name: &str) -> Result<(), String> {
    let defaults = schema.components[name].fields.iter().map(|field| (field.name.clone(), field.default.clone()));
    let problems = schema.conform(name, &defaults.collect()).problems;
    let refused = problems.iter().find(|problem| matches!(problem.code, Code::BadValue | Code::OutOfRange));
    refused.map_or(Ok(()), |problem| Err(format!("{}: its default is refused: {}", problem.field, problem.message)))
}
