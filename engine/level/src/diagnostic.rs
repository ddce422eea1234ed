use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Code, EntityId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The level is not what its author made.
    Error,
    /// Something is approximated, or left out by design.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// Something that could not be carried, and what to do about it. Sorts errors first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// The Maya node's full path or name. In a level file, the entity's path.
    pub node: Option<String>,
    pub entity: Option<EntityId>,
    /// `Component.field`, or a Maya attribute.
    pub field: Option<String>,
    pub message: String,
    pub remedy: String,
}

impl Diagnostic {
    /// A diagnostic with the code's severity and usual remedy.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let (severity, remedy) = (code.severity(), code.remedy().into());
        Self { severity, code, node: None, entity: None, field: None, message: message.into(), remedy }
    }

    #[must_use]
    pub fn on_node(self, node: impl Into<String>) -> Self {
        Self { node: Some(node.into()), ..self }
    }

    #[must_use]
    pub fn on_entity(self, entity: EntityId) -> Self {
        Self { entity: Some(entity), ..self }
    }

    #[must_use]
    pub fn on_field(self, field: impl Into<String>) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}] ", self.severity, self.code)?;
        for place in [&self.node, &self.field].into_iter().flatten() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}. {}", self.message, self.remedy)
    }
}
