"""Reads Maya's scene into records. What the records mean is decided in Rust."""
