"""The stand-in for Maya's Python package. It is implemented in maya_standin."""
