//! Internal to Sacbe: the WebSocket protocol, its client and its server.
