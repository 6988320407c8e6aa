//! Whatever a script can make, a snapshot can hold.

use super::script;

#[test]
fn variables_outside_data_are_saved() {
    let counter = script("local n = 0; function on_tick() n = n + 1; log(n) end");
    assert_eq!(counter.assert_twins_agree(3), ["1", "2", "3"]);
    assert_eq!(counter.log(1), ["1"]);
    assert_eq!(script("\nerror('no')").fault(0).message, "main.lua:2: no");
}
