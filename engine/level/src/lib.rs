//! Internal to Sacbe: levels, edits, schemas, diagnostics and file formats.
