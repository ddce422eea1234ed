//! Internal to Sacbe: the wgpu renderer.
