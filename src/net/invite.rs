//! The one line that lets a guest in: where the host is, how to know it, and a secret.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

/// The UDP port that a host listens on unless told otherwise.
pub const PORT: u16 = 47615;

const SCHEME: &str = "redoubt://";
const KEY_DIGITS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// `host:port`
    pub address: String,
    /// The first half of the SHA-256 of the host's certificate.
    pub(super) fingerprint: u128,
    pub(super) secret: u128,
}

impl Invite {
    /// The same invite by way of another name or address, which keeps this port unless it has its own.
    pub fn at(&self, address: &str) -> Result<Self> {
        let (address, port) = (address.trim(), self.address.rsplit(':').next().unwrap_or_default());
        let address = match address.trim_matches(['[', ']']).parse() {
            Ok(IpAddr::V6(ip)) => format!("[{ip}]:{port}"),
            _ if address.contains(':') => address.to_owned(),
            _ => format!("{address}:{port}"),
        };
        check_address(&address)?;
        Ok(Self { address, ..*self })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{SCHEME}{}/{:032x}/{:032x}", self.address, self.fingerprint, self.secret)
    }
}

impl FromStr for Invite {
    type Err = anyhow::Error;

    /// Takes it as it comes out of a chat or a mail: in quotes, inside a sentence, or broken over lines.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase().replace(['\r', '\n'], "");
        let (_, rest) = text.split_once(SCHEME).context("that is not an invite, which begins with redoubt://")?;
        let mut parts = rest.splitn(3, '/');
        let address = parts.next().unwrap_or_default().to_owned();
        let mut key = || {
            let digits = parts.next()?.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
            u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() == KEY_DIGITS)
        };
        let (fingerprint, secret) =
            key().zip(key()).context("the invite is cut short or mistyped; copy the whole line again")?;
        check_address(&address)?;
        Ok(Self { address, fingerprint, secret })
    }
}

fn check_address(address: &str) -> Result<()> {
    let is_name = |host: &str| {
        (1..=253).contains(&host.len()) && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
    };
    let is_named = address.rsplit_once(':').is_some_and(|(host, port)| is_name(host) && port.parse::<u16>().is_ok());
    ensure!(
        is_named || address.parse::<SocketAddr>().is_ok(),
        "the address must be a name or an IP address, and a port, such as 192.168.1.20:{PORT}"
    );
    Ok(())
}

/// An address with a port, or either alone, or neither. With no address it is every interface.
pub fn listening_address(text: &str) -> Result<SocketAddr> {
    let text = text.trim();
    let port = if text.is_empty() { Ok(PORT) } else { text.trim_start_matches(':').parse() };
    let alone =
        text.parse().map(|ip: IpAddr| (ip, PORT).into()).or(port.map(|port| (Ipv4Addr::UNSPECIFIED, port).into()));
    let named = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    alone
        .ok()
        .or_else(named)
        .with_context(|| format!("listen on a port, or an address and a port, such as 0.0.0.0:{PORT}"))
}

/// Where others can reach a socket. For one on every interface, that is a guess from this machine's own list.
pub(super) fn reachable(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces.iter().filter(|interface| interface.is_oper_up() && !interface.is_loopback());
    let fitting = usable.filter(|interface| interface.ip().is_ipv4() == bound.is_ipv4());
    let ip = likeliest(fitting.map(|interface| (interface.name.as_str(), interface.ip())));
    SocketAddr::new(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), bound.port())
}

/// Of adapters by their names, the one that is least like a virtual machine's, a tunnel or one with no network.
fn likeliest<'a>(adapters: impl Iterator<Item = (&'a str, IpAddr)>) -> Option<IpAddr> {
    #[rustfmt::skip]
    const VIRTUAL: [&str; 15] = [
        "veth", "virtual", "vmware", "vmnet", "vbox", "virbr", "docker", "br-", "bridge", "tun", "tap", "vpn", "tailscale",
        "zerotier", "hamachi",
    ];
    let doubts = |&(name, ip): &(&str, IpAddr)| {
        let is_named_so = VIRTUAL.iter().any(|word| name.to_lowercase().contains(word));
        match ip {
            // A machine is the first address of a network that it makes itself, and seldom of any other.
            IpAddr::V4(ip) => [ip.is_link_local(), is_named_so, ip.octets()[3] == 1],
            IpAddr::V6(ip) => [ip.is_unicast_link_local(), is_named_so, false],
        }
    };
    adapters.min_by_key(doubts).map(|(_, ip)| ip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_passes_over_virtual_adapters() {
        let adapters = [
            ("Bluetooth Network Connection", "169.254.3.7"),
            ("vEthernet (WSL)", "172.20.16.5"),
            ("Ethernet 2", "192.168.56.1"),
            ("Wi-Fi", "192.168.0.23"),
        ];
        for count in 1..=adapters.len() {
            let chosen = likeliest(adapters[..count].iter().map(|(name, ip)| (*name, ip.parse().unwrap())));
            assert_eq!(chosen.unwrap().to_string(), adapters[count - 1].1);
        }
    }
}
