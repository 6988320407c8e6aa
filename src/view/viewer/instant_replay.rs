//! Instant replays: the deciding blow in slow motion as a battle ends, and the last ten seconds at the press of a key.

use std::sync::Arc;

use egui::{Align2, Context, Event, LayerId, Rect, vec2};
use serde_json::{Value, json};

use crate::record::{Blow, Deck, Record};
use crate::sim::time::{clock, seconds};
use crate::sim::{TICKS_PER_SECOND, Tick, World};
use crate::view::camera::Camera;
use crate::view::film::Operator;
use crate::view::keys::Action;
use crate::view::scene::{Livery, Moment, Options, Scene, action_view, fort_view};
use crate::view::ui::theme::{self, INK, MARGIN, NOTICE, SECONDARY, TEXT};
use crate::view::{App, Go, Screen, ui};

const RECENT_TICKS: Tick = 10 * TICKS_PER_SECOND;
const BEFORE_BLOW_TICKS: Tick = 5 * TICKS_PER_SECOND / 2;
const AFTER_BLOW_TICKS: Tick = 2 * TICKS_PER_SECOND;
const SLOWEST: f32 = 0.25;
/// A player who is still firing as the battle ends must not skip its replay by accident.
const DEAF_SECONDS: f32 = 0.4;
const BAR_HEIGHT: f32 = 46.0;

pub struct InstantReplay {
    deck: Deck,
    from: Tick,
    to: Tick,
    is_finale: bool,
    blow: Option<Blow>,
    scene: Scene,
    /// The battle as it stands, shown until the first moment of the replay has come.
    present: World,
    /// The battle's own, which the replay starts from.
    camera: Camera,
    operator: Operator,
    seconds_shown: f32,
    then: Option<Go>,
}

impl InstantReplay {
    /// The seconds that decided a finished battle. Afterwards it goes where `then` says.
    pub fn finale(record: Arc<Record>, present: World, camera: Camera, then: Go) -> Self {
        let blow = Blow::deciding(&record);
        let peak = blow.as_ref().map_or(record.end(), |blow| blow.tick);
        let span = [peak.saturating_sub(BEFORE_BLOW_TICKS), peak + AFTER_BLOW_TICKS];
        Self { is_finale: true, blow, ..Self::new(record, span, present, camera, then) }
    }

    /// The last ten seconds of a battle under way, through the player's camera. Afterwards it goes back.
    pub fn recent(record: Record, present: World, camera: Camera) -> Self {
        let span = [record.end().saturating_sub(RECENT_TICKS), record.end()];
        Self::new(Arc::new(record), span, present, camera, Go::Back)
    }

    fn new(record: Arc<Record>, [from, to]: [Tick; 2], present: World, camera: Camera, then: Go) -> Self {
        let (to, mut deck) = (to.min(record.end()), Deck::new(record));
        deck.clock.seek(from);
        deck.clock.play(false);
        Self {
            from: deck.clock.tick(),
            to,
            deck,
            is_finale: false,
            blow: None,
            scene: Scene::default(),
            present,
            camera,
            operator: Operator::new(camera),
            seconds_shown: 0.0,
            then: Some(then),
        }
    }

    /// A finale slows as the blow comes, and picks up again as the dust rises.
    fn speed(&self) -> f32 {
        let peak = self.blow.as_ref().map_or(self.to, |blow| blow.tick + TICKS_PER_SECOND / 8);
        let away = seconds(self.deck.clock.tick().abs_diff(peak));
        if self.is_finale { (away * 0.7).clamp(SLOWEST, 1.0) } else { 1.0 }
    }

    /// The fort as the shot comes in, then the place that it strikes.
    fn view(&self, moment: &Moment) -> Camera {
        let (world, viewport) = (moment.world, ui::viewport());
        let Some((blow, fort)) = self.blow.as_ref().and_then(|blow| Some((blow, world.fort(blow.slot)?))) else {
            return action_view(moment, viewport);
        };
        let wide = fort_view(world, fort, viewport);
        let close = Camera { centre: blow.at + glam::vec2(0.0, 2.5), scale: viewport.h / 24.0, viewport };
        if world.tick() + TICKS_PER_SECOND < blow.tick { wide } else { close }
    }

    /// Bars above and below, as in a cinema, that say what this is and how to leave it.
    fn frame(&self, ctx: &Context) {
        let (painter, screen) = (ctx.layer_painter(LayerId::background()), ctx.screen_rect());
        let (top, bottom) = (screen.with_max_y(BAR_HEIGHT), screen.with_min_y(screen.bottom() - BAR_HEIGHT));
        for bar in [top, bottom] {
            painter.rect_filled(bar, 0, INK.gamma_multiply(0.94));
        }
        let [top, low] = [top, bottom].map(|bar| bar.shrink2(vec2(MARGIN + 6.0, 0.0)));
        for offset in [5.0, 15.0] {
            ui::arrowhead(&painter, top.left_center() + vec2(offset, 0.0), vec2(-6.0, 0.0), NOTICE);
        }
        let title = if self.blow.is_some() { "THE DECIDING BLOW" } else { "INSTANT REPLAY" };
        painter.text(top.left_center() + vec2(32.0, 0.0), Align2::LEFT_CENTER, title, theme::bold(15.0), TEXT);
        let tick = self.deck.clock.tick();
        painter.text(top.right_center(), Align2::RIGHT_CENTER, clock(tick), theme::bold(15.0), TEXT);
        let hint = if self.is_finale { "Any key or click skips" } else { "Any key or click returns to the battle" };
        let hint = painter.text(low.right_center(), Align2::RIGHT_CENTER, hint, theme::regular(12.0), SECONDARY);
        let reason = self.deck.clock.record().outcome().map(|outcome| &outcome.reason);
        let words = self
            .blow
            .as_ref()
            .map(|blow| &blow.text)
            .or(reason)
            .map_or(String::new(), |words| ui::short_sentence(words));
        let words = Livery::name_teams(&words);
        let words = ui::fitted(&painter, &words, theme::regular(15.0), TEXT, hint.left() - low.left() - MARGIN);
        ui::put(&painter, low.left_center(), Align2::LEFT_CENTER, words);
        let share = tick.saturating_sub(self.from) as f32 / self.to.saturating_sub(self.from).max(1) as f32;
        painter.rect_filled(Rect::from_min_size(bottom.min, vec2(bottom.width() * share, 2.0)), 0, NOTICE);
    }
}

impl Screen for InstantReplay {
    fn name(&self) -> &'static str {
        "replay"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        self.deck.clock.set_speed(self.speed());
        let heard = self.deck.advance(app.seconds);
        if let Some(still) = self.deck.still() {
            let moment = Moment { world: &still.world, events: &still.events, fraction: self.deck.fraction() };
            let camera =
                if self.is_finale { self.operator.follow(self.view(&moment), app.seconds) } else { self.camera };
            let camera = Camera { viewport: ui::viewport(), ..camera };
            let options = Options { shake: app.settings.shake_share(), ..Options::default() };
            self.scene.draw(&mut app.painter, &camera, &moment, &options);
            app.gpu.show(&mut app.painter, camera.viewport);
            app.sound.hear(&still.world, &heard, &camera);
        } else {
            self.scene.draw(&mut app.painter, &self.camera, &Moment::new(&self.present, &[]), &Options::default());
            app.gpu.show(&mut app.painter, self.camera.viewport);
        }
        self.frame(ctx);
        self.seconds_shown += app.seconds;
        if self.is_finale && app.settings.keys.pressed(ctx, Action::QuickLoad) {
            return Some(Go::QuickLoad);
        }
        let is_press = |event: &Event| {
            matches!(
                event,
                Event::Key { pressed: true, repeat: false, .. } | Event::PointerButton { pressed: false, .. }
            )
        };
        let is_skipped = self.seconds_shown > DEAF_SECONDS && ctx.input(|input| input.events.iter().any(is_press));
        let is_over = !self.deck.clock.is_playing() || self.deck.clock.tick() >= self.to;
        self.then.take_if(|_| is_skipped || is_over)
    }

    fn facts(&self) -> Value {
        json!({"tick": self.deck.clock.tick(), "from": self.from, "to": self.to, "speed": self.deck.clock.speed()})
    }
}
