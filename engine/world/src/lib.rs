//! Internal to Sacbe: reflection, and levels as ECS worlds.
