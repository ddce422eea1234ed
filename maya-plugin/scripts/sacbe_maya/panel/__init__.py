"""The dockable panel. Only `dock` may be imported without Qt; `docs/maya-panel.md` is the manual."""
