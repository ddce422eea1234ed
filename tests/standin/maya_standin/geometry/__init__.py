"""Polygon meshes and the nodes that make and change them."""
