"""The dependency graph: nodes, attributes, edits, undo and evaluation."""
