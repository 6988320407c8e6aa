//! Where a film's camera points.

use anyhow::{Context, Result, ensure};
use glam::{Vec2, vec2};
use macroquad::math::Rect;

use crate::record::Record;
use crate::sim::Slot;
use crate::view::camera::Camera;
use crate::view::scene::{Moment, action_view, fort_view, overview};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Angle {
    /// Every fort.
    All,
    /// Shells and where they land.
    Follow,
    /// What the player saw.
    Recorded,
    Fort(Slot),
    Fixed {
        centre: Vec2,
        width: f32,
    },
}

impl std::str::FromStr for Angle {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Result<Vec<f32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        match (text.trim().to_ascii_lowercase().as_str(), numbers.as_deref()) {
            ("all", _) => Ok(Self::All),
            ("follow", _) => Ok(Self::Follow),
            ("recorded", _) => Ok(Self::Recorded),
            (_, Ok(&[x, y, width])) => {
                ensure!(x.abs() <= 300.0 && y.abs() <= 300.0, "X and Y must be from -300 to 300 metres");
                ensure!((5.0..=800.0).contains(&width), "WIDTH must be from 5 to 800 metres");
                Ok(Self::Fixed { centre: vec2(x, y), width })
            }
            (slot, _) => slot
                .parse()
                .ok()
                .map(Self::Fort)
                .context("write all, follow, recorded, a slot's number, or X,Y,WIDTH in metres"),
        }
    }
}

impl Angle {
    pub(super) fn check(self, record: &Record) -> Result<()> {
        match self {
            Self::Recorded => ensure!(
                record.camera_at(0.0).is_some(),
                "nobody watched this battle, so it has no recorded camera; try --camera follow"
            ),
            Self::Fort(slot) => {
                let slots = record.setup().map.sites.len();
                ensure!(slot.index() < slots, "--camera {slot}: this battle's last slot is {slots}");
            }
            _ => {}
        }
        Ok(())
    }

    /// Where the camera would be at this moment, were it not eased.
    pub fn view(self, record: &Record, moment: &Moment, viewport: Rect) -> Camera {
        let world = moment.world;
        let view = match self {
            Self::All => None,
            Self::Follow => Some(action_view(moment, viewport)),
            Self::Recorded => record.camera_at(world.tick() as f32 + moment.fraction - 1.0).map(|seen| Camera {
                centre: seen.centre.into(),
                scale: viewport.h / seen.height.clamp(2.0, 2000.0),
                viewport,
            }),
            Self::Fort(slot) => world.fort(slot).map(|fort| fort_view(world, fort, viewport)),
            Self::Fixed { centre, width } => Some(Camera { centre, scale: viewport.w / width, viewport }),
        };
        view.unwrap_or_else(|| overview(world, viewport))
    }
}

/// Eases a camera towards the view that it is given, and holds still while that changes only a little.
pub struct Operator {
    camera: Camera,
    goal: Camera,
    /// Follows the goal, and is followed by the camera, so that moves start gently as well as end so.
    lead: Camera,
}

impl Operator {
    pub fn new(view: Camera) -> Self {
        Self { camera: view, goal: view, lead: view }
    }

    pub fn follow(&mut self, view: Camera, seconds: f32) -> Camera {
        let moved = (view.centre - self.goal.centre) * view.scale / view.viewport.size();
        // It is quicker to draw back than to close in, so that a growing fort stays in the picture.
        if moved.length() > 0.08 || !(0.96..1.13).contains(&(view.scale / self.goal.scale)) {
            self.goal = view;
        }
        let share = 1.0 - (-3.5 * seconds).exp();
        self.lead.approach(&self.goal, share);
        self.camera.approach(&self.lead, share);
        self.camera
    }
}
