//! A bad network on loopback: a UDP relay for one guest that delays, reorders and loses packets, and counts them.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::sim::Random;

/// Each way.
const DELAY: Duration = Duration::from_millis(150);
const JITTER: Duration = Duration::from_millis(30);
const LOSS: f32 = 0.05;
const IP_AND_UDP_HEADER_BYTES: usize = 28;

/// Its thread ends when it is dropped.
pub struct Relay {
    pub address: SocketAddr,
    bytes: Arc<AtomicUsize>,
}

impl Relay {
    pub fn to(host: SocketAddr, seed: u64) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let relay = Self { address: socket.local_addr().unwrap(), bytes: Arc::default() };
        let bytes = Arc::downgrade(&relay.bytes);
        std::thread::spawn(move || {
            let (mut random, mut buffer) = (Random::new(seed, "relay"), [0; 2_000]);
            let (mut guest, mut waiting) = (host, BTreeMap::<Instant, (SocketAddr, Vec<u8>)>::new());
            while let Some(bytes) = bytes.upgrade() {
                let next = waiting.keys().next().map_or(DELAY, |at| at.saturating_duration_since(Instant::now()));
                socket.set_read_timeout(Some(next.max(Duration::from_millis(1)))).unwrap();
                if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                    bytes.fetch_add(length + IP_AND_UDP_HEADER_BYTES, Ordering::Relaxed);
                    guest = if from == host { guest } else { from };
                    if random.unit() >= LOSS {
                        let at = Instant::now() + DELAY + JITTER.mul_f32(random.unit());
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
        relay
    }

    /// Both ways, lost packets included.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }
}
