use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tungstenite::error::{CapacityError, ProtocolError};

use crate::PROTOCOL;

/// What went wrong on the link, in words for whoever is using it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("port {} is in use, perhaps by another viewer: close that, or choose another port with --port", .0.port())]
    PortBusy(SocketAddr),
    #[error("cannot listen on {address}: {cause}")]
    CannotListen { address: SocketAddr, cause: String },
    #[error("listening on {0}, which other machines can reach, requires a pairing token")]
    TokenRequired(SocketAddr),
    #[error("{url:?} is not a viewer's address, such as ws://127.0.0.1:7227: {cause}")]
    BadUrl { url: String, cause: String },
    #[error("no viewer is listening at {url} ({cause}): start one with `sacbe view`")]
    NoViewer { url: String, cause: String },
    #[error("what is listening at {url} is not a Sacbe viewer: {cause}")]
    NotAViewer { url: String, cause: String },
    #[error("the other end speaks protocol version {0} and this end version {PROTOCOL}: update the older one")]
    ProtocolMismatch(u64),
    /// The viewer closed the connection, for this reason.
    #[error("the viewer refused the connection: {0}")]
    TurnedAway(String),
    /// An edit or a request was not accepted. The link is still usable.
    #[error("{0}")]
    Refused(String),
    #[error("{what} of {bytes} bytes is over the link's limit of {limit} bytes")]
    TooLarge { what: &'static str, bytes: usize, limit: usize },
    #[error("unreadable message: {0}")]
    BadMessage(String),
    #[error("the viewer's level is not what was sent to it: {0}")]
    Diverged(String),
    #[error("the connection was lost: {0}")]
    Lost(String),
    #[error("nothing was heard from the other end for {:.1} s", .0.as_secs_f64())]
    Silent(Duration),
    #[error("timed out after {:.1} s waiting for {what}", .after.as_secs_f64())]
    Timeout { what: String, after: Duration },
    #[error("an internal error in Sacbe ended the connection")]
    Panicked,
    #[error("the wait was interrupted")]
    Interrupted,
    #[error("the link is closed")]
    Closed,
}

impl LinkError {
    pub(crate) fn check_size(what: &'static str, bytes: usize, limit: usize) -> Result<(), Self> {
        if bytes > limit { Err(Self::TooLarge { what, bytes, limit }) } else { Ok(()) }
    }

    pub(crate) fn out_of_turn() -> Self {
        Self::BadMessage("a message of this kind is not expected here".into())
    }
}

impl From<io::Error> for LinkError {
    fn from(error: io::Error) -> Self {
        Self::Lost(error.to_string())
    }
}

impl From<serde_json::Error> for LinkError {
    fn from(error: serde_json::Error) -> Self {
        // serde quotes what it could not read, however long that is.
        let mut cause = error.to_string();
        cause.truncate(cause.floor_char_boundary(400));
        Self::BadMessage(cause)
    }
}

impl From<tungstenite::Error> for LinkError {
    fn from(error: tungstenite::Error) -> Self {
        use tungstenite::Error;
        match error {
            Error::Io(error) => error.into(),
            Error::ConnectionClosed
            | Error::AlreadyClosed
            | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake | ProtocolError::HandshakeIncomplete) => {
                Self::Lost("the other end closed it".into())
            }
            Error::Capacity(CapacityError::MessageTooLong { size, max_size }) => {
                Self::TooLarge { what: "a message", bytes: size, limit: max_size }
            }
            other => Self::BadMessage(other.to_string()),
        }
    }
}
