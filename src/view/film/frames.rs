//! Plays a record and draws its frames.

use anyhow::Result;

use super::angle::Operator;
use super::banner::Banner;
use super::{Angle, Film};
use crate::record::Playback;
use crate::sim::{Event, Tick};
use crate::view::camera::Camera;
use crate::view::paint::{Gpu, Painter, Picture};
use crate::view::scene::{Audience, EVENT_TICKS, Moment, Options, RecentEvents, Scene};
use crate::view::sound::Soundtrack;

pub struct Frames {
    pub film: Film,
    playback: Playback,
    recent: RecentEvents,
    /// Raised since the frame before.
    fresh: Vec<Event>,
    operator: Option<Operator>,
    scene: Scene,
    banner: Option<Banner>,
    painter: Painter,
    gpu: Gpu,
    picture: Picture,
}

impl Frames {
    pub fn new(film: Film) -> Result<Self> {
        Ok(Self {
            playback: Playback::at(film.record.clone(), film.from.saturating_sub(EVENT_TICKS))?,
            recent: RecentEvents::default(),
            fresh: Vec::new(),
            operator: None,
            scene: Scene::default(),
            banner: film.hud.then(|| Banner::new(&film.record)),
            painter: Painter::default(),
            gpu: Gpu::default(),
            picture: Picture::new(film.size.0, film.size.1),
            film,
        })
    }

    /// The RGBA pixels of one moment, whatever was drawn before.
    pub fn shoot(&mut self, time: f64) -> Result<Vec<u8>> {
        self.cut_to(time.ceil() as Tick)?;
        let camera = self.aim(time);
        Ok(self.draw(time, &camera))
    }

    /// The pixels of the frame of this `number`, which must follow the last. Its sounds go into `soundtrack`.
    pub fn roll(&mut self, number: u32, soundtrack: Option<&mut Soundtrack>) -> Result<Vec<u8>> {
        let time = f64::from(self.film.from) + f64::from(number) * self.film.ticks_a_frame();
        self.fresh.clear();
        self.play_to(time.ceil() as Tick)?;
        let camera = self.aim(time);
        if let Some(soundtrack) = soundtrack {
            let until = f64::from(number + 1) / f64::from(self.film.frames_a_second);
            soundtrack.record(&self.playback.world(), &self.fresh, &camera, until)?;
        }
        Ok(self.draw(time, &camera))
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.playback.take_warnings()
    }

    /// Goes to `tick` by way of the seconds before it, whose effects are still in the air.
    pub fn cut_to(&mut self, tick: Tick) -> Result<()> {
        self.playback.seek(tick.saturating_sub(EVENT_TICKS))?;
        (self.recent, self.operator) = (RecentEvents::default(), None);
        self.play_to(tick)
    }

    fn play_to(&mut self, tick: Tick) -> Result<()> {
        while self.playback.tick() < tick && self.playback.step()? {
            let events = self.playback.take_report().events;
            self.recent.add(self.playback.tick(), &events);
            self.fresh.extend(events);
        }
        Ok(())
    }

    fn fraction(&self, time: f64) -> f32 {
        (1.0 + time - f64::from(self.playback.tick())).clamp(0.0, 1.0) as f32
    }

    fn aim(&mut self, time: f64) -> Camera {
        let (film, world) = (&self.film, self.playback.world());
        let moment = Moment { world: &world, events: self.recent.events(), fraction: self.fraction(time) };
        let view = film.angle.view(&film.record, &moment, self.picture.viewport());
        if film.angle == Angle::Recorded {
            return view;
        }
        self.operator.get_or_insert_with(|| Operator::new(view)).follow(view, 1.0 / f32::from(film.frames_a_second))
    }

    fn draw(&mut self, time: f64, camera: &Camera) -> Vec<u8> {
        let world = self.playback.world();
        let moment = Moment { world: &world, events: self.recent.events(), fraction: self.fraction(time) };
        let audience = Audience { slot: self.film.record.setup().humans().next(), sees_sketches: false };
        self.scene.draw(&mut self.painter, camera, &moment, &Options { audience, ..self.film.options });
        let labels =
            self.banner.as_ref().map(|banner| (banner, banner.paint(&mut self.painter, &world, camera.viewport)));
        self.gpu.render(&mut self.painter, &self.picture);
        let mut pixels = self.picture.pixels();
        if let Some((banner, labels)) = labels {
            banner.write(&labels, &mut pixels, self.film.size.0.into());
        }
        pixels
    }
}
