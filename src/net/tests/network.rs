//! A host and its guests on a simulated clock, joined by links with delay and jitter.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;

use super::{knock, live};
use crate::content::Setup;
use crate::net::link::{Arrival, Departure, Farewell, Link};
use crate::net::{Ending, Guest, Host, Opening, Peer, SeatRequest};
use crate::sim::Random;

pub const SECRET: u128 = 0x5ec2e7;
pub const FRAME: Duration = Duration::from_millis(16);
/// Each way, with up to half as much again of jitter.
const DELAY: Duration = Duration::from_millis(75);

pub struct Network {
    pub now: Duration,
    pub host: Host,
    pub machines: Vec<Machine>,
    pub delay: Duration,
    /// So that a keyframe takes time to arrive.
    pub bytes_per_second: f64,
    pub random: Random,
    links: Link,
}

pub struct Machine {
    pub guest: Guest,
    /// Its process does not run. What is sent to it waits.
    pub is_frozen: bool,
    /// It runs and speaks, but what is sent to it waits.
    pub is_lagging: bool,
    /// Nothing gets through.
    is_unplugged: bool,
    /// Sent in place of its hello.
    pub forged_hello: Option<Bytes>,
    /// Every frame that it has been sent.
    pub heard: Vec<Bytes>,
    link: Link,
    down: VecDeque<(Duration, Arrival)>,
    up: VecDeque<(Duration, Arrival)>,
}

impl Network {
    pub fn new(setup: &Setup) -> Self {
        Self::opening(Opening::new(setup).unwrap())
    }

    pub fn opening(opening: Opening) -> Self {
        let (host, random) = (Host::new(opening, SECRET), Random::new(1, "network"));
        Self { now: Duration::ZERO, host, machines: Vec::new(), delay: DELAY, bytes_per_second: 1e6, random, links: 0 }
    }

    /// A battle under way, with a guest of each name.
    pub fn playing(setup: &Setup, names: &[&str]) -> Self {
        Self::playing_from(Opening::new(setup).unwrap(), names)
    }

    pub fn playing_from(opening: Opening, names: &[&str]) -> Self {
        let mut network = Self::opening(opening);
        for name in names {
            network.admit(name, SeatRequest::Play);
        }
        network.host.start().unwrap();
        network.run(1.0);
        network
    }

    pub fn add(&mut self, guest: Guest) -> usize {
        let (is_frozen, is_lagging, is_unplugged, forged_hello, heard, link, down, up) = Default::default();
        self.machines.push(Machine { guest, is_frozen, is_lagging, is_unplugged, forged_hello, heard, link, down, up });
        self.machines.len() - 1
    }

    pub fn call(&mut self, name: &str, seat_request: SeatRequest) -> usize {
        self.add(Guest::new(knock(name, seat_request), SECRET, self.machines.len() as u128))
    }

    pub fn admit(&mut self, name: &str, seat_request: SeatRequest) -> usize {
        let index = self.call(name, seat_request);
        self.until(3.0, |network| network.guest(index).room().me().is_some());
        index
    }

    pub fn guest(&mut self, index: usize) -> &mut Guest {
        &mut self.machines[index].guest
    }

    /// Sends the host a frame on a guest's link, behind the guest's back.
    pub fn forge(&mut self, index: usize, frame: Bytes) {
        let machine = &mut self.machines[index];
        machine.up.push_back((self.now, Arrival::Frame(machine.link, frame)));
    }

    /// Why a guest was sent away, if it was.
    pub fn refusal(&mut self, index: usize) -> Option<String> {
        super::refusal(self.guest(index).room())
    }

    /// The guest learns of it at once, and the host only from the silence.
    pub fn unplug(&mut self, index: usize, seconds: f64) {
        let machine = &mut self.machines[index];
        machine.is_unplugged = true;
        machine.down = [(self.now, Arrival::Closed(machine.link, Farewell::for_now("unplugged")))].into();
        machine.up.clear();
        self.run(seconds);
        self.machines[index].is_unplugged = false;
    }

    pub fn run(&mut self, seconds: f64) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            self.frame();
        }
    }

    /// Runs until it is so, which must be within `seconds`.
    #[track_caller]
    pub fn until(&mut self, seconds: f64, mut is_so: impl FnMut(&mut Self) -> bool) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while !is_so(self) {
            assert!(self.now < end, "not within {seconds} s; {:#?}", super::talk(self.host.room()));
            self.frame();
        }
    }

    /// Stops the battle, and checks that these guests stop on the host's tick with its hash.
    #[track_caller]
    pub fn finish(&mut self, guests: impl IntoIterator<Item = usize>) {
        let tick = self.host.room().tick();
        self.host.stop_at(tick);
        let hash = live(&mut self.host).battle_mut().hash();
        for index in guests {
            self.until(3.0, |network| network.guest(index).is_done());
            let guest = self.guest(index);
            assert_eq!((guest.room().ending.clone(), guest.room().tick()), (Some(Ending::Finished), tick));
            assert_eq!(live(guest).battle_mut().hash(), hash);
        }
    }

    pub fn frame(&mut self) {
        self.now += FRAME;
        let now = self.now;
        for machine in &mut self.machines {
            while let Some((_, arrival)) = machine.up.pop_front_if(|(at, _)| *at <= now) {
                self.host.receive(now, arrival);
            }
        }
        self.host.advance(now);
        self.host.take_departures().into_iter().for_each(|departure| self.send_down(departure));
        for index in 0..self.machines.len() {
            let machine = &mut self.machines[index];
            if machine.is_frozen {
                continue;
            }
            while let Some((_, arrival)) = machine.down.pop_front_if(|(at, _)| *at <= now && !machine.is_lagging) {
                machine.guest.receive(now, arrival);
            }
            machine.guest.advance(now);
            machine.guest.take_departures().into_iter().for_each(|departure| self.send_up(index, departure));
        }
    }

    fn arrival_time(&mut self, bytes: usize) -> Duration {
        let sending = Duration::from_secs_f64(bytes as f64 / self.bytes_per_second);
        self.now + sending + self.delay.mul_f32(self.random.between(1.0, 1.5))
    }

    fn send_down(&mut self, departure: Departure) {
        let (link, at, arrival) = match departure {
            Departure::Frame(link, frame) => (link, self.arrival_time(frame.len()), Arrival::Frame(link, frame)),
            Departure::Close(link, farewell) => (link, self.arrival_time(0), Arrival::Closed(link, farewell)),
            Departure::Dial => panic!("a host calls nobody"),
        };
        for machine in self.machines.iter_mut().filter(|machine| machine.link == link && !machine.is_unplugged) {
            if let Arrival::Frame(_, frame) = &arrival {
                machine.heard.push(frame.clone());
            }
            machine.down.push_back((at, arrival.clone()));
        }
    }

    fn send_up(&mut self, index: usize, departure: Departure) {
        let at = self.arrival_time(0);
        let machine = &mut self.machines[index];
        match departure {
            _ if machine.is_unplugged => {
                machine.down.push_back((at, Arrival::Closed(0, Farewell::for_now("no answer"))))
            }
            Departure::Dial => {
                self.links += 1;
                machine.link = self.links;
                machine.up.push_back((at, Arrival::Opened(machine.link)));
                machine.down.push_back((at + self.delay, Arrival::Opened(machine.link)));
            }
            Departure::Frame(link, frame) => {
                machine.up.push_back((at, Arrival::Frame(link, machine.forged_hello.take().unwrap_or(frame))));
            }
            Departure::Close(link, farewell) => machine.up.push_back((at, Arrival::Closed(link, farewell))),
        }
    }
}
