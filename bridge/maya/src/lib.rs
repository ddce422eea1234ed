//! Internal to Sacbe: what Maya's nodes mean, and the Maya ASCII reader.
