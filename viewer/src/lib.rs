//! A Rust ECS engine for VR whose level editor is Autodesk Maya.
