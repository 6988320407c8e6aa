//! Invites, as people pass them on.

use crate::net::{Invite, listening_address};

fn invite() -> Invite {
    Invite { address: "192.0.2.7:47615".into(), fingerprint: 0xabc, secret: u128::MAX - 5 }
}

#[test]
fn an_invite_is_read_however_it_was_pasted() {
    let line = invite().to_string();
    assert!(line.contains("192.0.2.7:47615"));
    let (head, tail) = line.split_at(50);
    for text in [
        format!("\u{feff} {line}\r\n"),
        format!("Join me: <{line}>."),
        line.to_uppercase(),
        format!("{head}\n{tail}"),
        format!("{line}/from-the-future"),
    ] {
        assert_eq!(text.parse::<Invite>().unwrap(), invite(), "{text}");
    }
}

#[test]
fn a_broken_invite_is_refused_with_the_cause() {
    let line = invite().to_string();
    let cases = [
        ("192.0.2.7:47615", "not an invite"),
        (&line[..line.len() - 1], "cut short"),
        (&line[..30], "cut short"),
        (&format!("{line}0"), "mistyped"),
        (&line.replace(":47615", ""), "and a port"),
        (&line.replace("192.", "\u{1b}"), "a name or an IP address"),
    ];
    for (text, cause) in cases {
        assert!(text.parse::<Invite>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn a_listening_address_may_leave_out_either_half() {
    let cases = [("", "0.0.0.0:47615"), (" 99", "0.0.0.0:99"), ("::1", "[::1]:47615"), ("127.0.0.1:0", "127.0.0.1:0")];
    for (text, address) in cases {
        assert_eq!(listening_address(text).unwrap().to_string(), address);
    }
    assert!(listening_address("99999").is_err());
}

#[test]
fn an_invite_can_give_another_address() {
    for (given, address) in
        [("example.org", "example.org:47615"), ("192.0.2.9:80", "192.0.2.9:80"), ("::1", "[::1]:47615")]
    {
        assert_eq!(invite().at(given).unwrap().to_string().parse::<Invite>().unwrap().address, address);
    }
    assert!(invite().at("a/b").is_err());
}
