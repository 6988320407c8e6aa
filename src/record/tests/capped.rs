//! Runs a test again in a process of its own, where it has only so much memory.

use std::process::Command;
use std::time::{Duration, Instant};

const INSIDE: &str = "REDOUBT_CAPPED";
const MEMORY_KIB: u32 = 700_000;
/// It only shows that the work ends.
const DEADLINE: Duration = Duration::from_secs(60);

/// Call it as the whole of a test. Only Linux enforces the cap.
pub fn capped(test: impl FnOnce()) {
    let began = Instant::now();
    if std::env::var_os(INSIDE).is_some() || !cfg!(target_os = "linux") {
        test();
    } else {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!(r#"ulimit -d {MEMORY_KIB} && exec "$0" --exact "$1""#)).env(INSIDE, "1");
        command.arg(std::env::current_exe().unwrap()).arg(std::thread::current().name().unwrap());
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(said.contains("ok. 1 passed"), "{}: {said}", output.status);
    }
    assert!(began.elapsed() < DEADLINE);
}
