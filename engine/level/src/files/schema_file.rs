use std::path::Path;

use serde::{Deserialize, Serialize};

use super::migrate::SCHEMA;
use super::{FileError, Malformed, read_bytes, text, write_atomically};
use crate::Schema;

#[derive(Serialize)]
struct Document<'a> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    schema: &'a Schema,
}

impl Schema {
    /// The text of a `sacbe.schema.json`, ending in a line break.
    pub fn to_json(&self) -> String {
        let document = Document { format: SCHEMA.format, version: SCHEMA.version(), schema: self };
        serde_json::to_string_pretty(&document).unwrap_or_default() + "\n"
    }

    pub fn from_json(json: &str) -> Result<Self, Malformed> {
        let mut document = text::parse(json)?;
        SCHEMA.upgrade(&mut document)?;
        Self::deserialize(&document).map_err(|error| {
            // Only parsing from the text itself gives a line.
            let line = serde_json::from_str::<Self>(json).err().map(|error| error.line());
            Malformed { line, cause: format!("the schema is damaged: {error}") }
        })
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        text::decode(&read_bytes(path)?).and_then(|json| Self::from_json(&json)).map_err(|cause| cause.in_file(path))
    }

    /// Writes the file unless it already holds this schema, whatever its line ends. Returns whether it wrote.
    pub fn write(&self, path: &Path) -> Result<bool, FileError> {
        if Self::read(path).is_ok_and(|old| old == *self) {
            return Ok(false);
        }
        write_atomically(path, self.to_json().as_bytes()).map(|()| true)
    }
}
