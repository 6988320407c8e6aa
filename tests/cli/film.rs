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

#[test]
#[cfg(unix)]
fn an_mp4_is_refused_if_ffmpeg_cannot_write_h264() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --until 1 --out a.replay");
    sandbox.write("bin/ffmpeg", "#!/bin/sh\necho ' V....D mpeg4  MPEG-4 part 2, and not libx264'\n");
    std::fs::set_permissions(sandbox.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut video = sandbox.command("video a.replay --out a.mp4");
    let output = video.env("PATH", sandbox.path("bin")).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("needs H.264"), "{output:?}");
    assert!(!sandbox.path("a.mp4").exists());
}
