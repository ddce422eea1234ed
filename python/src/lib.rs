//! Internal to Sacbe: the native half of the Python package.
