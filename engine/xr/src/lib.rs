//! Internal to Sacbe: OpenXR sessions on wgpu.
