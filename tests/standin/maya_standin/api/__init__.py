"""The classes of Python API 2.0."""
