//! What `shot` and `video` refuse. Their pictures are tested where there is a display.

use crate::sandbox::Sandbox;

#[test]
fn what_cannot_be_filmed_is_refused_by_name_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --until 10 --out a.replay");
    for (arguments, cause) in [
        ("shot a.replay --out a.jpg", "must end in .png"),
        ("shot a.replay --out a.png --at 5:00", "5:00"),
        ("shot a.replay --out a.png --camera 3", "last slot is 2"),
        ("shot a.replay --out a.png --camera recorded", "no recorded camera"),
        ("video a.replay --out a.png", "must end in .gif or .mp4"),
        ("video a.replay --out a.gif --from 8 --to 2", "is after"),
        ("video a.replay --out a.gif --fps 51", "at most 50"),
        ("video a.replay --out a.gif --from 0 --to t361 --speed 0.05", "at most 120 seconds"),
        ("video a.replay --out a.mp4 --size 641x360", "even width"),
    ] {
        sandbox.refused(arguments, cause);
    }
    for (arguments, cause) in [
        ("shot a.replay --out a.png --size 4097x64", "from 64 to 4096"),
        ("video a.replay --out a.gif --size 4096x63", "from 64 to 4096"),
        ("video a.replay --out a.mp4 --fps 121", "1..=120"),
    ] {
        assert!(sandbox.run(arguments).expect(2).err.contains(cause), "{arguments}");
    }
    if cfg!(target_os = "linux") {
        sandbox.refused("shot a.replay --out a.png --size 4096x64", "xvfb-run");
        sandbox.refused("video a.replay --out a.gif --from 0 --to 6 --speed 0.05 --fps 50", "xvfb-run");
    }
    assert!(["a.png", "a.gif", "a.mp4"].iter().all(|name| !sandbox.path(name).exists()));
}
