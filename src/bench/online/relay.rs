//! A network on loopback: a UDP relay for one guest that delays, reorders and loses packets, and counts them.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::sim::Random;

const IP_AND_UDP_HEADER_BYTES: usize = 28;
/// How soon a relay with no traffic sees that it has been dropped.
const NAP: Duration = Duration::from_millis(100);

/// What a relay does to packets, each way.
#[derive(Clone, Copy)]
pub struct Weather {
    delay: Duration,
    jitter: Duration,
    loss: f32,
}

impl Weather {
    /// A round trip of 50 ms.
    pub const FAIR: Self = Self { delay: Duration::from_millis(25), jitter: Duration::ZERO, loss: 0.0 };
    pub const FOUL: Self = Self { delay: Duration::from_millis(150), jitter: Duration::from_millis(30), loss: 0.05 };
}

/// Once it is dropped, nothing more gets through.
pub struct Relay {
    pub address: SocketAddr,
    bytes: Arc<AtomicUsize>,
}

impl Relay {
    pub fn to(host: SocketAddr, weather: Weather, seed: u64) -> Result<Self> {
        let socket = UdpSocket::bind((host.ip(), 0))?;
        let relay = Self { address: socket.local_addr()?, bytes: Arc::default() };
        let bytes = Arc::downgrade(&relay.bytes);
        std::thread::spawn(move || {
            let (mut random, mut buffer) = (Random::new(seed, "relay"), [0; 2_000]);
            let (mut guest, mut waiting) = (host, BTreeMap::<Instant, (SocketAddr, Vec<u8>)>::new());
            while let Some(bytes) = bytes.upgrade() {
                let next = waiting.keys().next().map_or(NAP, |at| at.saturating_duration_since(Instant::now()));
                let timed = socket.set_read_timeout(Some(next.max(Duration::from_millis(1))));
                if let Ok((length, from)) = timed.and_then(|()| socket.recv_from(&mut buffer)) {
                    bytes.fetch_add(length + IP_AND_UDP_HEADER_BYTES, Ordering::Relaxed);
                    guest = if from == host { guest } else { from };
                    if random.unit() >= weather.loss {
                        let at = Instant::now() + weather.delay + weather.jitter.mul_f32(random.unit());
                        waiting.insert(at, (if from == host { guest } else { host }, buffer[..length].to_vec()));
                    }
                }
                while let Some(due) = waiting.first_entry().filter(|first| *first.key() <= Instant::now()) {
                    let (to, packet) = due.remove();
                    // One side may have gone.
                    let _ = socket.send_to(&packet, to);
                }
            }
        });
        Ok(relay)
    }

    /// Both ways, lost packets included.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }
}
