"""Draws components in Maya's viewports. The extension makes the lines; this keeps them current and shows them."""
