//! How much the host may have in flight.
//!
//! Play is a trickle, and now and then a keyframe. On a link that loses packets by chance, Cubic would have shrunk its
//! window to a few packets by then, and a keyframe would take twenty round trips. So the window has a floor.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::RttEstimator;

/// A Setup and the keyframe of a large battle, and less than a home router can queue.
const LEAST_WINDOW_BYTES: u64 = 64_000;

pub(super) struct FlooredCubic;

struct Floored(Box<dyn Controller>);

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let mut cubic = CubicConfig::default();
        cubic.initial_window(LEAST_WINDOW_BYTES);
        Box::new(Floored(Arc::new(cubic).build(now, mtu)))
    }
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(LEAST_WINDOW_BYTES)
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.0.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn after_any_losses_a_keyframe_still_goes_in_one_round_trip() {
        let start = Instant::now();
        let mut controller = Arc::new(FlooredCubic).build(start, 1_200);
        for second in 1..30 {
            let now = start + Duration::from_secs(second);
            controller.on_congestion_event(now, now, second % 10 == 0, 1_200);
        }
        assert_eq!(controller.window(), 64_000);
    }
}
