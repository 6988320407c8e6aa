//! An endpoint on any network stack. quinn's own socket needs options that Wine's lacks, and a plain one needs none.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime, UdpPoller};
use tokio::io::ReadBuf;

/// Call it inside the runtime.
pub(super) fn endpoint(socket: UdpSocket, server: Option<ServerConfig>) -> io::Result<Endpoint> {
    let socket: Arc<dyn AsyncUdpSocket> = match TokioRuntime.wrap_udp_socket(socket.try_clone()?) {
        Ok(full) => full,
        Err(_) => {
            socket.set_nonblocking(true)?;
            Arc::new(Plain { sender: socket.try_clone()?, receiver: tokio::net::UdpSocket::from_std(socket)? })
        }
    };
    Endpoint::new_with_abstract_socket(EndpointConfig::default(), server, socket, Arc::new(TokioRuntime))
}

#[derive(Debug)]
struct Plain {
    sender: UdpSocket,
    receiver: tokio::net::UdpSocket,
}

/// A packet that cannot go at once is lost, as it might be anywhere on its way, and QUIC sends it again.
#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

impl AsyncUdpSocket for Plain {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let _ = self.sender.send_to(transmit.contents, transmit.destination);
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context,
        buffers: &mut [IoSliceMut],
        meta: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        loop {
            let mut buffer = ReadBuf::new(&mut buffers[0]);
            match ready!(self.receiver.poll_recv_from(cx, &mut buffer)) {
                // Windows tells in this way that an earlier packet found nobody.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                received => {
                    let len = buffer.filled().len();
                    meta[0] = RecvMeta { addr: received?, len, stride: len, ecn: None, dst_ip: None };
                    return Poll::Ready(Ok(1));
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.sender.local_addr()
    }
}
