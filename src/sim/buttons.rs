//! Buttons that scripts give to players. Pressing one is an order, and its script hears of it as an event.

use serde::{Deserialize, Serialize};

use super::orders::{Judge, near, short};
use super::time::ticks;
use super::{Action, Event, EventKind, Id, Point, Refusal, Resources, Slot, Tag, Tick, Vec2, Work, World, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    /// It has a slot.
    pub tag: Tag,
    pub label: String,
    pub about: Option<String>,
    /// A picture, or the name of a material or a device.
    pub icon: Option<String>,
    pub key: Option<String>,
    pub cost: Resources,
    pub charge: Option<Charge>,
    pub target: Option<Target>,
    /// It is held down, and not clicked.
    pub hold: bool,
    pub enabled: bool,
    /// It is drawn as the one in use.
    pub chosen: bool,
    pub advice: Option<Advice>,
    pub held: bool,
}

/// What a press must point at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Target {
    Point,
    Thing,
}

/// When an AI would do well to press it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Advice {
    Attack,
    Defend,
    Always,
}

/// It must be full for a press, which empties it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charge {
    /// How full it was at `since`.
    pub filled: f32,
    pub since: Tick,
    /// From empty to full. With none, only its script fills it.
    pub seconds: Option<f32>,
}

impl Button {
    /// From 0 to 1.
    pub fn filled(&self, tick: Tick) -> f32 {
        let Some(Charge { filled, since, seconds }) = self.charge else { return 1.0 };
        let gained = seconds.map_or(0.0, |seconds| tick.saturating_sub(since) as f32 / ticks(seconds).max(1) as f32);
        (filled + gained).min(1.0)
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        self.tag.check()?;
        short([&self.label].into_iter().chain(&self.about).chain(&self.icon).chain(&self.key))?;
        let is_price = |amount: f32| (0.0..=1e6).contains(&amount);
        let is_charge = |charge: Charge| {
            (0.0..=1.0).contains(&charge.filled) && charge.seconds.is_none_or(|it| (0.0..=86_400.0).contains(&it))
        };
        Refusal::BadNumber
            .unless(is_price(self.cost.metal) && is_price(self.cost.energy) && self.charge.is_none_or(is_charge))
    }
}

impl World {
    /// Oldest first.
    pub fn buttons(&self, slot: Slot) -> impl Iterator<Item = &Button> {
        self.buttons.iter().filter(move |button| button.tag.slot == Some(slot))
    }

    /// One that is there already keeps its place, and stays down if it can.
    pub(super) fn set_button(&mut self, button: Button) -> Result<(), Refusal> {
        let slot = button.tag.slot.filter(|&slot| self.fort(slot).is_some()).ok_or(Refusal::NoSuchSlot)?;
        match self.buttons.iter().position(|other| other.tag == button.tag) {
            Some(index) => {
                if !(button.hold && button.enabled) {
                    self.release_buttons(|other| other.tag == button.tag);
                }
                self.buttons[index] = Button { held: self.buttons[index].held, ..button };
            }
            None => {
                Refusal::Full.unless(self.buttons(slot).count() < limits::BUTTONS_PER_SLOT)?;
                self.buttons.push(button);
            }
        }
        Ok(())
    }

    pub(super) fn drop_buttons(&mut self, tag: &Tag) {
        self.release_buttons(|button| tag.covers(&button.tag));
        self.buttons.retain(|button| !tag.covers(&button.tag));
    }

    /// For when whoever held them has gone.
    pub fn release_all(&mut self, slot: Slot) {
        self.release_buttons(|button| button.tag.slot == Some(slot));
    }

    fn release_buttons(&mut self, chosen: impl Fn(&Button) -> bool) {
        for index in 0..self.buttons.len() {
            if self.buttons[index].held && chosen(&self.buttons[index]) {
                self.work_button(index, false, None, None);
            }
        }
    }

    pub(super) fn work_button(&mut self, index: usize, is_press: bool, at: Option<Vec2>, id: Option<Id>) {
        let button = &mut self.buttons[index];
        button.held = is_press && button.hold;
        if is_press && let Some(charge) = &mut button.charge {
            charge.filled = 0.0;
            charge.since = self.tick;
        }
        let Tag { script, name, slot } = button.tag.clone();
        let origin = slot.map_or(Vec2::ZERO, |slot| self.map.sites[slot.index()].origin);
        let kind = if is_press { EventKind::Pressed } else { EventKind::Released };
        let event = Event::new(kind, slot, at.unwrap_or(origin)).named(&name);
        self.raise(Event { id, what: id.and_then(|id| self.what(id)), script: Some(script.into()), ..event });
    }

    /// The device or else the strut, of any fort, that is at a place.
    fn piece_at(&self, at: Vec2) -> Option<Id> {
        let device = self.forts.iter().find_map(|fort| fort.device_at(at)).map(|device| device.id);
        let strut =
            || self.forts.iter().find_map(|fort| fort.nearest_strut(at, self.rules.building.box_snap, |_| true));
        device.or_else(|| strut().map(|strut| strut.id))
    }
}

/// What `press` and `release` hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Press {
    pub button: String,
    /// Needed if two scripts have a button of that name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
}

impl Judge<'_> {
    pub(super) fn press(self, press: &Press) -> Result<Action, Refusal> {
        let (index, button) = self.button(press)?;
        Refusal::Disabled.unless(button.enabled)?;
        Refusal::Held.unless(!button.held)?;
        Refusal::Charging.unless(button.filled(self.world.tick) >= 1.0)?;
        let (at, id) = self.pointed_at(press, button)?;
        let has_target = match button.target {
            Some(Target::Point) => at.is_some(),
            Some(Target::Thing) => id.is_some(),
            None => true,
        };
        Refusal::NoTarget.unless(has_target)?;
        Ok(Action { cost: button.cost, work: Work::Button { index, is_press: true, at, id } })
    }

    pub(super) fn release(self, press: &Press) -> Result<Action, Refusal> {
        let (index, button) = self.button(press)?;
        Refusal::NotHeld.unless(button.held)?;
        let (at, id) = self.pointed_at(press, button)?;
        Ok(Action { cost: Resources::default(), work: Work::Button { index, is_press: false, at, id } })
    }

    fn button(&self, press: &Press) -> Result<(usize, &Button), Refusal> {
        let mut named = self.world.buttons.iter().enumerate().filter(|(_, Button { tag, .. })| {
            tag.slot == Some(self.fort.slot)
                && tag.name == press.button
                && press.script.as_ref().is_none_or(|script| *script == tag.script)
        });
        let first = named.next().ok_or(Refusal::NoButton)?;
        Refusal::TwoButtons.unless(named.next().is_none()).map(|()| first)
    }

    /// A thing also stands for its place, and a place for the thing there if the button wants one.
    fn pointed_at(self, press: &Press, button: &Button) -> Result<(Option<Vec2>, Option<Id>), Refusal> {
        let at = press.at.map(Point::metres);
        near(at)?;
        match press.id {
            Some(id) => Ok((at.or(Some(self.world.place_of(id).ok_or(Refusal::NotFound)?)), Some(id))),
            None if button.target == Some(Target::Thing) => Ok((at, at.and_then(|at| self.world.piece_at(at)))),
            None => Ok((at, None)),
        }
    }
}
