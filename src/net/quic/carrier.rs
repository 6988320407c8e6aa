//! One link: a QUIC connection with a single stream, on which each frame follows its length.

use std::convert::Infallible;

use anyhow::Result;
use bytes::Bytes;
use quinn::{Connection, ConnectionError, RecvStream, SendStream, VarInt};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::net::limits;
use crate::net::link::{Arrival, Farewell, Link};

/// A link with more frames than this waiting to go is not being read, and is closed.
const WAITING_FRAMES: usize = 2_048;

/// The codes that a connection is closed with.
const FOR_NOW: VarInt = VarInt::from_u32(0);
const FOR_GOOD: VarInt = VarInt::from_u32(1);

/// The end of a link that frames are put into. Dropping it closes the link.
pub(super) struct Handle {
    pub frames: mpsc::Sender<Bytes>,
    pub farewell: oneshot::Sender<Farewell>,
}

pub(super) struct Carrier {
    link: Link,
    arrivals: mpsc::Sender<Arrival>,
    frames: mpsc::Receiver<Bytes>,
    farewell: oneshot::Receiver<Farewell>,
}

impl Carrier {
    pub fn new(link: Link, arrivals: mpsc::Sender<Arrival>) -> (Self, Handle) {
        let (send_frame, frames) = mpsc::channel(WAITING_FRAMES);
        let (say_farewell, farewell) = oneshot::channel();
        (Self { link, arrivals, frames, farewell }, Handle { frames: send_frame, farewell: say_farewell })
    }

    /// Waits for `opening`, then carries frames both ways until either side closes the link.
    pub async fn carry(
        mut self,
        opening: impl Future<Output = Result<(Connection, (SendStream, RecvStream)), Farewell>>,
        limit_bytes: usize,
    ) {
        let (connection, (send, mut receive)) = tokio::select! {
            opened = opening => match opened {
                Ok(opened) => opened,
                Err(farewell) => return drop(self.arrivals.send(Arrival::Closed(self.link, farewell)).await),
            },
            _ = &mut self.farewell => return,
        };
        let writer = tokio::spawn(write(send, self.frames));
        let farewell = tokio::select! {
            biased;
            farewell = self.farewell => {
                let _ = timeout(limits::LINGER, writer).await;
                farewell.unwrap_or_else(|_| Farewell::for_now("the connection fell behind"))
            }
            Err(error) = read(&mut receive, self.link, &self.arrivals, limit_bytes) => {
                let farewell = match error {
                    Some(fault) => Farewell::for_good(fault),
                    None => timeout(limits::LINGER, connection.closed()).await.map_or_else(Farewell::for_now, explain),
                };
                let _ = self.arrivals.send(Arrival::Closed(self.link, farewell.clone())).await;
                // While unsent frames fill the congestion window, quinn never sends the packet with the reason.
                if connection.close_reason().is_none() {
                    let _ = timeout(limits::LINGER, writer).await;
                }
                farewell
            }
        };
        connection.close(if farewell.is_final { FOR_GOOD } else { FOR_NOW }, farewell.reason.as_bytes());
    }
}

/// Ends when the other side has all that was sent.
async fn write(mut stream: SendStream, mut frames: mpsc::Receiver<Bytes>) -> Result<()> {
    while let Some(frame) = frames.recv().await {
        stream.write_all(&u32::try_from(frame.len())?.to_be_bytes()).await?;
        stream.write_chunk(frame).await?;
    }
    stream.finish()?;
    stream.stopped().await?;
    Ok(())
}

/// Ends with the stream, or with the other side's fault.
async fn read(
    stream: &mut RecvStream,
    link: Link,
    arrivals: &mpsc::Sender<Arrival>,
    limit_bytes: usize,
) -> Result<Infallible, Option<anyhow::Error>> {
    let mut arrival = Arrival::Opened(link);
    loop {
        // With nobody left to listen, a farewell is on its way.
        let _ = arrivals.send(arrival).await;
        let mut length = [0; 4];
        stream.read_exact(&mut length).await.map_err(|_| None)?;
        let length = u32::from_be_bytes(length) as usize;
        limits::check_size(length, limit_bytes)?;
        let mut frame = vec![0; length];
        stream.read_exact(&mut frame).await.map_err(|_| None)?;
        arrival = Arrival::Frame(link, frame.into());
    }
}

pub(super) fn explain(error: ConnectionError) -> Farewell {
    match error {
        ConnectionError::ApplicationClosed(close) if close.error_code == FOR_NOW && close.reason.is_empty() => {
            Farewell::for_now("the connection was closed")
        }
        ConnectionError::ApplicationClosed(close) => {
            Farewell { reason: String::from_utf8_lossy(&close.reason).into(), is_final: close.error_code == FOR_GOOD }
        }
        ConnectionError::TimedOut => Farewell::for_now("the connection timed out"),
        error => Farewell::for_now(error),
    }
}
