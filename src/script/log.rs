//! What a script has logged, bounded for each tick.

const MAX_LINES_PER_TICK: usize = 1_000;
const MAX_BYTES_PER_TICK: usize = 128 << 10;

#[derive(Default)]
pub struct Log {
    lines: Vec<String>,
    lines_this_tick: usize,
    bytes_this_tick: usize,
    is_full: bool,
}

impl Log {
    /// Returns the last line, unless it was full already.
    pub fn write(&mut self, line: &[u8]) -> Option<&str> {
        if self.is_full {
            return None;
        }
        let room = MAX_BYTES_PER_TICK - self.bytes_this_tick;
        let kept = &line[..line.len().min(room)];
        self.is_full = line.len() > room || self.lines_this_tick == MAX_LINES_PER_TICK;
        if self.lines_this_tick < MAX_LINES_PER_TICK {
            self.lines.push(String::from_utf8_lossy(kept).into_owned());
            self.lines_this_tick += 1;
            self.bytes_this_tick += kept.len();
        }
        if self.is_full {
            let kilobytes = MAX_BYTES_PER_TICK >> 10;
            self.lines.push(format!("(log cut: a script may log {MAX_LINES_PER_TICK} lines or {kilobytes} kB a tick)"));
        }
        self.lines.last().map(String::as_str)
    }

    pub fn end_tick(&mut self) {
        (self.lines_this_tick, self.bytes_this_tick, self.is_full) = (0, 0, false);
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lines)
    }
}
