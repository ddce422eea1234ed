//! What a script may write. Its own end checks first, for an early error; the viewer's check is the one that counts.

use sacbe_level::schema::{Conformed, Problem};
use sacbe_level::{Entity, Schema, Value};

/// The canonical form of `value`, or the first thing wrong with it.
pub(crate) fn conform_component(schema: &Schema, component: &str, value: &Value) -> Result<Conformed, String> {
    let conformed = schema.conform(component, value);
    no_problems(&conformed.problems).map(|()| conformed)
}

pub(crate) fn conform_entity(schema: &Schema, entity: &mut Entity) -> Result<(), String> {
    no_problems(&schema.conform_entity(entity))
}

fn no_problems(problems: &[Problem]) -> Result<(), String> {
    problems.first().map_or(Ok(()), |problem| Err(format!("{}: {}", problem.field, problem.message)))
}
