//! Internal to Sacbe: the built-in gameplay components.
