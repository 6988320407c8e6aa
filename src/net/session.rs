//! A host or a guest on the real network and the real clock.

use std::net::SocketAddr;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ring::rand::{SystemRandom, generate};

use super::quic::Transport;
use super::{Guest, Host, Invite, Opening, Peer, SeatRequest, invite, limits};

/// How long dropping a session may hold up a frame. The goodbyes then go on in the background.
const MOMENT: Duration = Duration::from_millis(200);

/// How a guest presents itself.
#[derive(Clone, Debug)]
pub struct Knock {
    pub name: String,
    pub seat_request: SeatRequest,
    /// There is nobody to ask.
    pub is_always_ready: bool,
}

/// It stands for its [`Peer`]. Dropping it leaves the battle.
pub struct Session {
    role: Role,
    transport: Transport,
    invite: Invite,
    began: Instant,
}

enum Role {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Session {
    /// Opens a lobby. Port 0 takes any free one. The invite gives `address`, unless that is blank.
    pub fn host(opening: Opening, listen: SocketAddr, address: &str) -> Result<Self> {
        let (transport, bound, fingerprint) = Transport::listen(listen)?;
        let invite = Invite { address: invite::reachable(bound).to_string(), fingerprint, secret: random()? };
        let invite = if address.trim().is_empty() { invite } else { invite.at(address)? };
        let role = Role::Host(Box::new(Host::new(opening, invite.secret)));
        Ok(Self { role, transport, invite, began: Instant::now() })
    }

    /// Returns at once. The room tells how the call goes.
    pub fn join(invite: Invite, knock: Knock) -> Result<Self> {
        let role = Role::Guest(Box::new(Guest::new(knock, invite.secret, random()?)));
        Ok(Self { role, transport: Transport::towards(&invite)?, invite, began: Instant::now() })
    }

    pub fn invite(&self) -> &Invite {
        &self.invite
    }

    pub fn as_host(&mut self) -> Option<&mut Host> {
        if let Role::Host(host) = &mut self.role { Some(host) } else { None }
    }

    /// Takes in what has come, plays what is due, and sends what there is to say. Call it every frame.
    pub fn pump(&mut self) {
        let now = self.began.elapsed();
        for arrival in Vec::from_iter(self.transport.take_arrivals()) {
            self.receive(now, arrival);
        }
        self.advance(now);
        self.send();
    }

    /// Leaves, and waits until the others have been told or will not listen.
    pub fn close(&mut self) {
        self.close_within(2 * limits::LINGER);
    }

    fn close_within(&mut self, patience: Duration) {
        self.leave();
        self.send();
        self.transport.close(patience);
    }

    fn send(&mut self) {
        for departure in self.take_departures() {
            self.transport.send(departure);
        }
    }
}

fn random() -> Result<u128> {
    let bytes = generate(&SystemRandom::new()).map_err(|_| anyhow!("the system gives no random numbers"))?;
    Ok(u128::from_le_bytes(bytes.expose()))
}

impl Deref for Session {
    type Target = dyn Peer;

    fn deref(&self) -> &Self::Target {
        match &self.role {
            Role::Host(host) => &**host,
            Role::Guest(guest) => &**guest,
        }
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match &mut self.role {
            Role::Host(host) => &mut **host,
            Role::Guest(guest) => &mut **guest,
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // After a panic the battle may be half-way through a step, and cannot be hashed.
        if !std::thread::panicking() {
            self.close_within(MOMENT);
        }
    }
}
