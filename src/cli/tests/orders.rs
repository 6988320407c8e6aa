//! Fuzzes the file of `--orders`.

use crate::battle::prepare;
use crate::cli::orders::Orders;
use crate::content::Request;
use crate::content::tests::spoil::{fuzz, refusal, spoil_data};
use crate::sim::tests::restored;
use crate::sim::{Giver, Slot, Tick};

const SOUND: &str = r#"{"tick": 1, "slot": 1, "order": {"kind": "build", "material": "timber", "from": [-2400, 0], "to": [-2200, 0]}}
{"tick": 2, "slot": 1, "order": {"kind": "box", "material": "timber", "strut": [-2300, 0], "offset": [0, 200], "brace": "rope"}}
{"time": 0.5, "slot": 1, "order": {"kind": "convert", "material": "armour", "strut": [-2300, 200]}}
{"time": "0:01", "slot": 1, "order": {"kind": "place", "device": "sniper", "at": [-2300, 200]}}
{"time": "t61", "slot": 1, "order": {"kind": "fire", "weapon": [-2300, 280], "angle": 1000, "power": 9000}}
{"tick": 62, "slot": 1, "order": {"kind": "aim", "weapon": [-2300, 280], "angle": 900, "keep_firing": true}}
{"tick": 63, "slot": 1, "order": {"kind": "group", "weapon": [-2300, 280], "group": 1}}
{"tick": 64, "slot": 1, "order": {"kind": "repair", "target": 4096}}
{"tick": 65, "slot": 1, "order": {"kind": "answer", "question": "ready", "choice": 1}}
{"tick": 66, "slot": 1, "order": {"kind": "sell", "target": [-2300, 0]}}
"#;

#[test]
fn spoilt_orders_are_refused_at_a_line_or_else_given() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("o.jsonl");
    let start = prepare(&Request { sandbox: true, ..Request::new("duel", 1) }).unwrap().world().unwrap();
    fuzz(["refused", "given"], |random| {
        std::fs::write(&path, spoil_data(SOUND, random)).unwrap();
        let mut orders = match Orders::read(&path, &[Slot::FIRST]) {
            Ok(orders) => orders,
            Err(error) => return refusal(&error, "o.jsonl:"),
        };
        let mut world = start.clone();
        while let Some(stamped) = orders.next_due(Tick::MAX) {
            _ = world.order(Giver::Player(stamped.slot), stamped.slot, &stamped.order);
            world.step();
        }
        restored(&world);
        "given"
    });
}
