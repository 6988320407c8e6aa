//! Recording, seeking and continuing, each step in a process of its own.

use crate::sandbox::Sandbox;

#[test]
fn a_record_verifies_in_a_new_process() {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --until 11 --out a.replay");
    assert_eq!(sandbox.json("verify a.replay")["ok"], true);
}
