"""Keeps viewers in step with the scene."""
