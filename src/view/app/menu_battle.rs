//! The battle between two AIs that plays behind the menus. It is not recorded, and makes no sound.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::battle::{self, Battle};
use crate::content::{Request, Who};
use crate::sim::time::TICK_SECONDS;
use crate::sim::{Slot, TICKS_PER_SECOND, Tick};
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::{Moment, Options, RecentEvents, Scene, overview};
use crate::view::ui;

/// The forts shoot up at speed until then, so that there is soon something to watch.
const HEAD_START_TICKS: Tick = 200 * TICKS_PER_SECOND;
const HURRIED_TICKS_A_FRAME: Tick = 90;
const HURRY_BUDGET: Duration = Duration::from_millis(8);
const FADE_SECONDS: f32 = 1.0;
/// The first frames of a battle, and its ruins at the end, lie under this.
const CURTAIN: Colour = Colour::hex(0x0f1020);

#[derive(Default)]
pub struct MenuBattle {
    show: Option<Show>,
    scene: Scene,
    /// Shipped content that does not start is reported where the player asks for it, not tried again here.
    has_failed: bool,
}

struct Show {
    battle: Battle,
    events: RecentEvents,
    camera: Option<Camera>,
    /// Ticks due and not yet stepped.
    owed: f32,
    seconds_since_end: f32,
}

impl MenuBattle {
    pub fn draw(&mut self, painter: &mut Painter, seconds: f32) {
        self.show.take_if(|show| show.seconds_since_end > FADE_SECONDS);
        if self.show.is_none() && !self.has_failed {
            self.show = Show::start().ok();
            self.has_failed = self.show.is_none();
        }
        let Some(show) = &mut self.show else { return };
        show.advance(seconds);
        let (world, viewport) = (show.battle.world(), ui::viewport());
        let mut goal = overview(&world, viewport);
        // The forts stand to the right of the menu's buttons.
        goal.scale *= 0.7;
        goal.centre.x -= 0.135 * viewport.w / goal.scale;
        goal.centre.y += 0.06 * viewport.h / goal.scale;
        let camera = show.camera.get_or_insert(goal);
        camera.viewport = viewport;
        camera.approach(&goal, seconds.min(1.0));
        let moment = Moment { world: &world, events: show.events.events(), fraction: show.owed };
        self.scene.draw(painter, camera, &moment, &Options::default());
        if show.seconds_since_end > 0.0 {
            painter.rect(viewport.point(), viewport.size(), CURTAIN.alpha(show.seconds_since_end / FADE_SECONDS));
        }
    }
}

impl Show {
    fn start() -> Result<Self> {
        let mut request = Request::new("duel", super::fresh_seed());
        request.slots = Slot::all().take(2).map(|slot| (slot, Who::Ai("hard".into()))).collect();
        let battle = Battle::start(Arc::new(battle::prepare(&request)?))?;
        Ok(Self { battle, events: RecentEvents::default(), camera: None, owed: 0.0, seconds_since_end: 0.0 })
    }

    fn advance(&mut self, seconds: f32) {
        if self.battle.world().outcome().is_some() {
            self.seconds_since_end += seconds;
            return;
        }
        let began = Instant::now();
        for _ in 0..HEAD_START_TICKS.saturating_sub(self.battle.tick()).min(HURRIED_TICKS_A_FRAME) {
            if began.elapsed() < HURRY_BUDGET {
                self.step();
            }
        }
        self.owed += seconds / TICK_SECONDS;
        for _ in 0..self.owed as Tick {
            self.step();
        }
        self.owed = self.owed.fract();
    }

    fn step(&mut self) {
        self.battle.step();
        let report = self.battle.take_report();
        self.events.add(self.battle.tick(), &report.events);
    }
}
