//! A non-blocking WebSocket, and the sleep of the thread that serves it.
//!
//! Readiness is edge-triggered: a thread may sleep only once `receive` has returned `None`, or if something will wake
//! it when it is to read again.

use std::convert::Infallible;
use std::io::{self, ErrorKind, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use mio::event::Source;
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token, Waker};
use serde::Serialize;
use tungstenite::handshake::{HandshakeError, HandshakeRole};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Bytes, Message, WebSocket};

use crate::{LinkError, limits, message};

const SOCKET: Token = Token(0);
const WAKER: Token = Token(1);
/// Heartbeats that may be missed before a peer counts as gone.
const MISSED_HEARTBEATS: u32 = 5;
/// How long each step of opening a connection may take.
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);

/// Wakes or stops one thread.
pub(crate) struct Signal {
    waker: Waker,
    stopped: AtomicBool,
}

impl Signal {
    pub(crate) fn wake(&self) {
        // Fails only once the thread has ended and its poller is gone.
        let _ = self.waker.wake();
    }
}

/// A thread that sleeps in a [`Poller`]. Dropping this stops and joins it.
pub(crate) struct Worker {
    pub signal: Arc<Signal>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub(crate) fn spawn(name: &str, work: impl FnOnce(&mut Poller) + Send + 'static) -> io::Result<Self> {
        let poll = Poll::new()?;
        let signal = Arc::new(Signal { waker: Waker::new(poll.registry(), WAKER)?, stopped: false.into() });
        let mut poller = Poller { poll, events: Events::with_capacity(4), signal: signal.clone() };
        let thread = std::thread::Builder::new().name(name.into()).spawn(move || work(&mut poller))?;
        Ok(Self { signal, thread: Some(thread) })
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub(crate) fn stop(&self) {
        self.signal.stopped.store(true, Ordering::Release);
        self.signal.wake();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
        // A panic has been reported by its hook, and must not reach the thread that drops this.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Runs a connection, and gives the reason for its end.
pub(crate) fn until_it_ends(connection: impl FnOnce() -> Result<Infallible, LinkError>) -> LinkError {
    let Err(error) = catch_unwind(AssertUnwindSafe(connection)).unwrap_or(Err(LinkError::Panicked));
    error
}

pub(crate) struct Poller {
    poll: Poll,
    events: Events,
    pub signal: Arc<Signal>,
}

impl Poller {
    pub(crate) fn watch(&self, source: &mut impl Source, interest: Interest) -> io::Result<()> {
        self.poll.registry().register(source, SOCKET, interest)
    }

    pub(crate) fn rewatch(&self, source: &mut impl Source, interest: Interest) -> io::Result<()> {
        self.poll.registry().reregister(source, SOCKET, interest)
    }

    fn check_running(&self) -> Result<(), LinkError> {
        if self.signal.stopped.load(Ordering::Acquire) { Err(LinkError::Closed) } else { Ok(()) }
    }

    /// Sleeps until something happens or `until`. Fails once the worker has been told to stop.
    pub(crate) fn sleep(&mut self, until: Option<Instant>) -> Result<(), LinkError> {
        self.check_running()?;
        match self.poll.poll(&mut self.events, until.map(|until| until.saturating_duration_since(Instant::now()))) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error.into()),
            _ => self.check_running(),
        }
    }

    /// Tries `step` each time something happens, until it has a result or [`GREETING_TIMEOUT`] has passed.
    pub(crate) fn retry<T>(&mut self, mut step: impl FnMut() -> Result<Option<T>, LinkError>) -> Result<T, LinkError> {
        let deadline = Instant::now() + GREETING_TIMEOUT;
        loop {
            match step()? {
                Some(result) => return Ok(result),
                None if Instant::now() >= deadline => return Err(LinkError::Silent(GREETING_TIMEOUT)),
                None => self.sleep(Some(deadline))?,
            }
        }
    }

    /// Sleeps until the socket itself is ready, whatever else wakes the thread.
    pub(crate) fn await_socket(&mut self) -> Result<(), LinkError> {
        let deadline = Instant::now() + GREETING_TIMEOUT;
        while Instant::now() < deadline {
            self.sleep(Some(deadline))?;
            if self.events.iter().any(|event| event.token() == SOCKET) {
                return Ok(());
            }
        }
        Err(LinkError::Silent(GREETING_TIMEOUT))
    }

    pub(crate) fn shake_hands<R: HandshakeRole>(
        &mut self,
        begun: Result<R::FinalResult, HandshakeError<R>>,
    ) -> Result<R::FinalResult, LinkError> {
        let mut midway = match begun {
            Ok(done) => return Ok(done),
            Err(HandshakeError::Interrupted(midway)) => Some(midway),
            Err(HandshakeError::Failure(error)) => return Err(error.into()),
        };
        self.retry(|| match midway.take().ok_or(LinkError::Closed)?.handshake() {
            Ok(done) => Ok(Some(done)),
            Err(HandshakeError::Interrupted(further)) => {
                midway = Some(further);
                Ok(None)
            }
            Err(HandshakeError::Failure(error)) => Err(error.into()),
        })
    }
}

/// A stream that notes its traffic, so that a peer midway through a long message counts as alive.
pub(crate) struct Stream {
    tcp: TcpStream,
    heard_at: Instant,
    bytes_sent: u64,
}

impl Stream {
    pub(crate) fn new(tcp: TcpStream) -> io::Result<Self> {
        tcp.set_nodelay(true)?;
        Ok(Self { tcp, heard_at: Instant::now(), bytes_sent: 0 })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.tcp.read(buffer).inspect(|_| self.heard_at = Instant::now())
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.write(bytes).inspect(|count| self.bytes_sent += *count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn config(message_bytes: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(32 << 10)
        // Only `flush` writes, so the messages of a small batch share a packet.
        .write_buffer_size(usize::MAX - 1)
        .max_message_size(Some(message_bytes))
        .max_frame_size(Some(message_bytes))
}

pub(crate) struct Socket<'a> {
    poller: &'a mut Poller,
    ws: WebSocket<Stream>,
    heartbeat: Duration,
    next_ping: Instant,
    /// The system has not taken all that was queued.
    backed_up: bool,
}

impl<'a> Socket<'a> {
    /// The stream must be watched for reading.
    pub(crate) fn new(poller: &'a mut Poller, ws: WebSocket<Stream>) -> Self {
        Self { poller, ws, heartbeat: GREETING_TIMEOUT, next_ping: Instant::now() + GREETING_TIMEOUT, backed_up: false }
    }

    /// Waits for the first message.
    pub(crate) fn greeting(&mut self) -> Result<Message, LinkError> {
        let ws = &mut self.ws;
        self.poller.retry(|| {
            while let Some(message) = read(ws)? {
                if message.is_text() || message.is_binary() {
                    return Ok(Some(message));
                }
            }
            Ok(None)
        })
    }

    /// Starts heartbeats, and accepts messages of full size.
    pub(crate) fn establish(&mut self, heartbeat: Duration) {
        self.ws.set_config(|current| *current = config(limits::MESSAGE_BYTES));
        self.heartbeat = heartbeat.clamp(Duration::from_millis(10), Duration::from_secs(3600));
        self.next_ping = Instant::now() + self.heartbeat;
    }

    /// The next message, pings and pongs included, or `None` if no more has arrived.
    pub(crate) fn receive(&mut self) -> Result<Option<Message>, LinkError> {
        self.poller.check_running()?;
        read(&mut self.ws)
    }

    pub(crate) fn queue(&mut self, message: Message) -> Result<(), LinkError> {
        Ok(self.ws.write(message)?)
    }

    pub(crate) fn queue_json(&mut self, message: &impl Serialize) -> Result<(), LinkError> {
        self.queue(message::encode(message)?)
    }

    /// Sends what it can, and tells whether that was everything. Queueing only when it was is what bounds memory.
    pub(crate) fn flush(&mut self) -> Result<bool, LinkError> {
        self.poller.check_running()?;
        if Instant::now() >= self.next_ping {
            self.next_ping = Instant::now() + self.heartbeat;
            if !self.backed_up {
                self.queue(Message::Ping(Bytes::new()))?;
            }
        }
        let sent_before = self.ws.get_ref().bytes_sent;
        let backed_up = unless_blocked(self.ws.flush())?.is_none();
        // Only a peer that is reading makes room.
        if self.backed_up && self.ws.get_ref().bytes_sent > sent_before {
            self.excuse_silence();
        }
        if std::mem::replace(&mut self.backed_up, backed_up) != backed_up {
            // On Windows, a socket that is always watched for writing would never let the thread sleep.
            let interest = if backed_up { Interest::READABLE | Interest::WRITABLE } else { Interest::READABLE };
            self.poller.rewatch(&mut self.ws.get_mut().tcp, interest)?;
        }
        Ok(!backed_up)
    }

    pub(crate) fn sleep(&mut self) -> Result<(), LinkError> {
        self.poller.sleep(Some(self.next_ping))
    }

    pub(crate) fn excuse_silence(&mut self) {
        self.ws.get_mut().heard_at = Instant::now();
    }

    pub(crate) fn check_alive(&self) -> Result<(), LinkError> {
        let silence = self.ws.get_ref().heard_at.elapsed();
        if silence > self.heartbeat * MISSED_HEARTBEATS { Err(LinkError::Silent(silence)) } else { Ok(()) }
    }

    /// The bytes sent since the last call.
    pub(crate) fn take_bytes_sent(&mut self) -> u64 {
        std::mem::take(&mut self.ws.get_mut().bytes_sent)
    }

    /// Sends a last message. Closing with input unread would reset the connection, and could lose that message.
    pub(crate) fn close_with(mut self, last: &impl Serialize) -> Result<(), LinkError> {
        self.queue_json(last)?;
        unless_blocked(self.ws.close(None))?;
        let deadline = Instant::now() + Duration::from_secs(2);
        let mut ignored = [0; 4096];
        while Instant::now() < deadline {
            match self.ws.get_mut().read(&mut ignored) {
                Ok(0) => break,
                Ok(_) => self.poller.check_running()?,
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.poller.sleep(Some(deadline))?,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

fn read(ws: &mut WebSocket<Stream>) -> Result<Option<Message>, LinkError> {
    match unless_blocked(ws.read())? {
        Some(Message::Close(_)) => {
            // Answers the close, for peers that wait for that.
            let _ = ws.flush();
            Err(tungstenite::Error::ConnectionClosed.into())
        }
        message => Ok(message),
    }
}

fn unless_blocked<T>(result: tungstenite::Result<T>) -> Result<Option<T>, LinkError> {
    match result {
        Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        result => Ok(Some(result?)),
    }
}
