//! Carries links over QUIC, on a thread of its own. It knows nothing of what the frames say.

mod carrier;
mod congestion;
mod socket;
mod tls;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use anyhow::{Context, Result};
use carrier::{Carrier, Handle, explain};
use quinn::{ClientConfig, ConnectionError, Endpoint, Incoming, TransportErrorCode};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::link::{Arrival, Departure, Farewell, Link};
use super::{Invite, limits};

/// Past this many, the links are not read until the peer has caught up.
const WAITING_ARRIVALS: usize = 1_024;
/// How long the packet that closes a connection gets to go out.
const LAST_PACKET: Duration = Duration::from_secs(1);

pub(super) struct Transport {
    arrivals: mpsc::Receiver<Arrival>,
    departures: Option<mpsc::UnboundedSender<Departure>>,
    /// Nothing is sent on it: it closes when the thread ends.
    running: std::sync::mpsc::Receiver<()>,
}

enum Side {
    Host(Endpoint),
    Guest(String, ClientConfig),
}

impl Transport {
    /// With the address that it got, and its certificate's fingerprint.
    pub fn listen(address: SocketAddr) -> Result<(Self, SocketAddr, u128)> {
        let socket = UdpSocket::bind(address)
            .with_context(|| format!("cannot listen on UDP {address}; choose another address or port"))?;
        let runtime = runtime()?;
        let (config, fingerprint) = tls::server()?;
        let bound = socket.local_addr()?;
        let endpoint = {
            let _inside = runtime.enter();
            socket::endpoint(socket, Some(config))?
        };
        Ok((Self::spawn(runtime, Side::Host(endpoint))?, bound, fingerprint))
    }

    /// It calls at each `Departure::Dial`.
    pub fn towards(invite: &Invite) -> Result<Self> {
        Self::spawn(runtime()?, Side::Guest(invite.address.clone(), tls::client(invite.fingerprint)?))
    }

    fn spawn(runtime: Runtime, side: Side) -> Result<Self> {
        let (arrive, arrivals) = mpsc::channel(WAITING_ARRIVALS);
        let (depart, departures) = mpsc::unbounded_channel();
        let (is_running, running) = std::sync::mpsc::channel();
        let exchange = Exchange { side, arrivals: arrive, links: HashMap::new(), last: 0, tasks: JoinSet::new() };
        std::thread::Builder::new().name("network".into()).spawn(move || {
            runtime.block_on(exchange.run(departures));
            drop((runtime, is_running));
        })?;
        Ok(Self { arrivals, departures: Some(depart), running })
    }

    /// What has come, up to a bound, so that a flood cannot keep the caller here.
    pub fn take_arrivals(&mut self) -> impl Iterator<Item = Arrival> {
        std::iter::from_fn(|| self.arrivals.try_recv().ok()).take(WAITING_ARRIVALS)
    }

    pub fn send(&self, departure: Departure) {
        // After `close` there is nobody to tell.
        let _ = self.departures.as_ref().map(|departures| departures.send(departure));
    }

    /// Closes every link, and waits up to `patience` for what was sent to arrive. The thread tries a while longer.
    pub fn close(&mut self, patience: Duration) {
        self.arrivals.close();
        if self.departures.take().is_some() {
            let _ = self.running.recv_timeout(patience);
        }
    }
}

fn runtime() -> Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().context("cannot start the network")
}

/// The thread's side: it opens links, and hands each its frames.
struct Exchange {
    side: Side,
    arrivals: mpsc::Sender<Arrival>,
    links: HashMap<Link, Handle>,
    last: Link,
    tasks: JoinSet<()>,
}

impl Exchange {
    async fn run(mut self, mut departures: mpsc::UnboundedReceiver<Departure>) {
        let endpoint = if let Side::Host(endpoint) = &self.side { Some(endpoint.clone()) } else { None };
        loop {
            tokio::select! {
                departure = departures.recv() => match departure {
                    Some(departure) => self.depart(departure),
                    None => break,
                },
                Some(incoming) = async { endpoint.as_ref()?.accept().await } => self.accept(incoming),
                Some(_) = self.tasks.join_next() => self.links.retain(|_, handle| !handle.farewell.is_closed()),
            }
        }
        self.links.clear();
        self.tasks.join_all().await;
        if let Some(endpoint) = endpoint {
            let _ = timeout(LAST_PACKET, endpoint.wait_idle()).await;
        }
    }

    fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::Dial => self.dial(),
            Departure::Frame(link, frame) => {
                if self.links.get(&link).is_some_and(|handle| handle.frames.try_send(frame).is_err()) {
                    self.links.remove(&link);
                }
            }
            Departure::Close(link, farewell) => {
                drop(self.links.remove(&link).map(|handle| handle.farewell.send(farewell)))
            }
        }
    }

    fn new_link(&mut self) -> Carrier {
        self.last += 1;
        let (carrier, handle) = Carrier::new(self.last, self.arrivals.clone());
        self.links.insert(self.last, handle);
        carrier
    }

    fn accept(&mut self, incoming: Incoming) {
        if self.tasks.len() >= limits::CONNECTIONS {
            return incoming.refuse();
        }
        // When it is busy, a caller must first show that its address is its own.
        if self.tasks.len() >= limits::MEMBERS && !incoming.remote_address_validated() {
            return drop(incoming.retry());
        }
        let opening = async {
            let connection = incoming.await?;
            connection.accept_bi().await.map(|stream| (connection, stream))
        };
        let opening =
            async { timeout(2 * limits::SILENCE, opening).await.map_err(Farewell::for_now)?.map_err(explain) };
        let carrier = self.new_link();
        self.tasks.spawn(carrier.carry(opening, limits::GUEST_MESSAGE_BYTES));
    }

    fn dial(&mut self) {
        let Side::Guest(address, config) = &self.side else { return };
        let (address, config) = (address.clone(), config.clone());
        let carrier = self.new_link();
        self.tasks.spawn(async move {
            let mut used = None;
            let opening = async {
                let (endpoint, remote) = socket_towards(&address).await.map_err(Farewell::for_now)?;
                let call = used.insert(endpoint).connect_with(config, remote, tls::SERVER_NAME);
                let connection =
                    call.map_err(Farewell::for_good)?.await.map_err(|error| unanswered(error, &address))?;
                connection.open_bi().await.map(|stream| (connection, stream)).map_err(explain)
            };
            carrier.carry(opening, limits::HOST_MESSAGE_BYTES).await;
            if let Some(endpoint) = used {
                let _ = timeout(LAST_PACKET, endpoint.wait_idle()).await;
            }
        });
    }
}

/// A new socket for each call, since the network may have changed. For a host on this machine, it is on loopback.
async fn socket_towards(address: &str) -> Result<(Endpoint, SocketAddr)> {
    let cannot = || format!("cannot find {address}");
    let remote = tokio::net::lookup_host(address).await.with_context(cannot)?.min_by_key(SocketAddr::is_ipv6);
    let remote = remote.with_context(cannot)?;
    let local: IpAddr = match remote.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint = UdpSocket::bind((local, 0)).and_then(|socket| socket::endpoint(socket, None));
    Ok((endpoint.context("cannot open a UDP socket")?, remote))
}

fn unanswered(error: ConnectionError, address: &str) -> Farewell {
    match error {
        ConnectionError::TimedOut => Farewell::for_now(format!(
            "no answer from {address}; the host must be running, and that UDP port reachable from here"
        )),
        ConnectionError::TransportError(_) => Farewell::for_good(format!(
            "the host at {address} does not match the invite's fingerprint; ask the host for a new invite"
        )),
        ConnectionError::ConnectionClosed(close) if close.error_code == TransportErrorCode::CONNECTION_REFUSED => {
            let most = limits::CONNECTIONS;
            Farewell::for_now(format!("the host at {address} is at its limit of {most} connections; try again soon"))
        }
        error => explain(error),
    }
}
