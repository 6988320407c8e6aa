//! A mission's powers: privileged orders, which are never recorded because its script gives them again.

use std::sync::Arc;

use crate::sim::geometry::{Rect, Vec2};
use crate::sim::time::ticks;
use crate::sim::{
    Blame, Burst, Button, CameraMove, Cause, Change, Countdown, Device, Drawing, Earthwork, Effect, Event, EventKind,
    Giver, Hint, Id, Launch, Made, Message, Modifier, Mount, Objective, Order, Outcome, Plan, Question, Refusal,
    Resources, Slot, Tag, World, limits,
};

#[derive(Clone, Debug)]
pub enum Power {
    Decide(Outcome),
    /// Adds an objective, or replaces the one of that name.
    Objective(Objective),
    DropObjective(String),
    Message(Option<Message>),
    Countdown(Option<Countdown>),
    Hint(Option<Hint>),
    Camera {
        at: Vec2,
        width: f32,
    },
    /// Takes the place of every question that is open.
    Question(Option<Question>),
    /// Takes the place only of the one that is put to the same slot, or likewise to anyone.
    AddQuestion(Question),
    /// Withdraws the questions that have this name and are put to this slot, as far as each is given.
    DropQuestions {
        name: Option<String>,
        slot: Option<Slot>,
    },
    /// Hands a slot that no person plays to another AI, or to none.
    SetAi {
        slot: Slot,
        ai: Option<String>,
    },
    /// Forbids or allows a material, a device or a kind of order.
    Lock {
        slot: Slot,
        tool: String,
        locked: bool,
    },
    /// Adds to a slot's stock, or takes from it.
    Give {
        slot: Slot,
        resources: Resources,
    },
    /// An order that is free and finished at once, and ignores zone, locks and tech.
    Spawn {
        slot: Slot,
        order: Order,
    },
    /// Builds a whole plan likewise, measured from `origin` or else from the slot's own.
    Prebuild {
        slot: Slot,
        plan: Arc<Plan>,
        origin: Option<Vec2>,
    },
    Name {
        device: Id,
        name: String,
    },
    /// Stands a device on its fort's floor nearest to a point.
    Move {
        device: Id,
        to: Vec2,
    },
    /// Shots out of thin air, each from a random point of `from` to one of `at`.
    Volley {
        weapon: String,
        from: Rect,
        at: Rect,
        count: u32,
        by: Option<Slot>,
    },
    Ignite(Id),
    Damage {
        piece: Id,
        amount: f32,
    },
    Destroy(Id),
    Heal {
        piece: Id,
        amount: f32,
    },
    Disable {
        device: Id,
        seconds: f32,
    },
    Launch(Launch),
    Steer {
        shot: Id,
        velocity: Vec2,
    },
    DamageShot {
        shot: Id,
        amount: f32,
    },
    DropShot(Id),
    Explode {
        at: Vec2,
        burst: Burst,
        by: Option<Slot>,
        /// The device that gets the credit.
        source: Option<Id>,
    },
    /// Joints, each with an impulse.
    Push(Vec<(Id, Vec2)>),
    Thrust {
        device: Id,
        force: Vec2,
    },
    Stretch {
        strut: Id,
        length: f32,
        seconds: f32,
    },
    /// Frees the footings of the part that has this thing.
    Uproot(Id),
    Ground(Earthwork),
    Modify(Modifier),
    DropModifiers(Tag),
    Button(Button),
    DropButtons(Tag),
    Show(Drawing),
    DropDrawings(Tag),
    Sound {
        name: String,
        at: Option<Vec2>,
        volume: f32,
    },
    Effect {
        effect: Effect,
        at: Vec2,
        to: Option<Vec2>,
        size: f32,
    },
    Music(Option<String>),
    Cutscene(bool),
    Rename {
        slot: Slot,
        name: Option<String>,
    },
    /// JSON, for the next mission of a campaign.
    Carry(Option<String>),
}

impl Power {
    /// What it takes from the budget of [`limits::TOUCHES_PER_SECOND`], if it is one that does not count as an order.
    fn touches(&self) -> Option<u32> {
        match self {
            Power::Push(pushes) => Some(pushes.len().max(1) as u32),
            Power::Steer { .. } | Power::Thrust { .. } | Power::Stretch { .. } => Some(1),
            Power::Show(_) | Power::DropDrawings(_) | Power::Button(_) | Power::DropButtons(_) => Some(1),
            // Each raises an event, which every script may have to hear.
            Power::Sound { .. } | Power::Effect { .. } => Some(20),
            _ => None,
        }
    }
}

impl World {
    pub fn wield(&mut self, giver: Giver, power: Power) -> Result<Made, Refusal> {
        let id = match power.touches() {
            Some(touches) => self.count_touches(giver, touches).map(|()| Id::default())?,
            None => self.count_order(giver)?,
        };
        power.check()?;
        let by_script = Blame::new(Cause::Script, None);
        match power {
            Power::Decide(outcome) => {
                Refusal::BattleOver.unless(self.outcome.is_none())?;
                self.decide(outcome);
            }
            Power::Objective(objective) => self.set_objective(objective)?,
            Power::DropObjective(name) => self.story.objectives.retain(|objective| objective.name != name),
            Power::Message(message) => self.say(message),
            Power::Countdown(countdown) => self.story.countdown = countdown,
            Power::Hint(hint) => self.story.hint = hint,
            Power::Camera { at, width } => self.story.camera = Some(CameraMove { at, width, tick: self.tick }),
            Power::Question(question) => {
                self.story.earlier_questions.clear();
                self.story.question = question;
            }
            Power::AddQuestion(question) => self.story.ask(question),
            Power::DropQuestions { name, slot } => {
                self.story.withdraw(|open| {
                    name.as_ref().is_none_or(|name| *name == open.name) && (slot.is_none() || slot == open.slot)
                });
            }
            Power::SetAi { slot, ai } => {
                self.fort(slot).ok_or(Refusal::NoSuchSlot)?;
                self.forget_ai(slot);
                self.story.ais.push((slot, ai));
            }
            Power::Lock { slot, tool, locked } => self.lock(slot, tool, locked)?,
            Power::Give { slot, resources } => self.give(slot, resources)?,
            Power::Spawn { slot, order } => {
                return self.grant(id, slot, &order).inspect(|made| self.announce_spawns(made.device));
            }
            Power::Prebuild { slot, plan, origin } => {
                let devices =
                    |world: &Self| Vec::from_iter(world.fort(slot).iter().flat_map(|it| &it.devices).map(|it| it.id));
                let before = devices(self);
                let stopped = self.prebuild(giver, slot, &plan, origin).err();
                self.announce_spawns(devices(self).into_iter().filter(|id| before.binary_search(id).is_err()));
                return Ok(Made { stopped, ..Made::default() });
            }
            Power::Name { device, name } => {
                let (fort, index) = self.find_device(device).ok_or(Refusal::NotFound)?;
                self.forts[fort].devices[index].name = Some(name);
            }
            Power::Move { device, to } => self.move_device(device, to)?,
            Power::Volley { weapon, from, at, count, by } => self.volley(&weapon, from, at, count, by)?,
            Power::Ignite(strut) => self.ignite(self.existing(strut)?, by_script),
            Power::Damage { piece, amount } => _ = self.damage(self.existing(piece)?, amount, by_script),
            Power::Destroy(piece) => self.destroy(self.existing(piece)?, by_script),
            Power::Heal { piece, amount } => self.heal(piece, amount)?,
            Power::Disable { device, seconds } => self.disable(device, seconds, None)?,
            Power::Launch(launch) => return Ok(Made { shot: self.launch_one(id, &launch)?, ..Made::default() }),
            Power::Steer { shot, velocity } => {
                let index = self.find_shot(shot)?;
                self.projectiles[index].velocity = velocity;
            }
            Power::DamageShot { shot, amount } => self.damage_shot(shot, amount, by_script)?,
            Power::DropShot(shot) => _ = self.projectiles.remove(self.find_shot(shot)?),
            Power::Explode { at, burst, by, source } => self.explode(at, burst, by, source)?,
            Power::Push(pushes) => self.push_joints(&pushes)?,
            Power::Thrust { device, force } => self.set_thrust(device, force)?,
            Power::Stretch { strut, length, seconds } => self.stretch(strut, length, seconds)?,
            Power::Uproot(thing) => self.uproot(thing)?,
            Power::Ground(work) => self.move_earth(work)?,
            Power::Modify(modifier) => self.modify(modifier)?,
            Power::DropModifiers(tag) => self.drop_modifiers(&tag)?,
            Power::Button(button) => self.set_button(button)?,
            Power::DropButtons(tag) => self.drop_buttons(&tag),
            Power::Show(drawing) => self.show(drawing)?,
            Power::DropDrawings(tag) => self.drawings.retain(|drawing| !tag.covers(&drawing.tag)),
            Power::Sound { name, at, volume } => {
                let event = Event::new(EventKind::Sound, None, at.unwrap_or_default()).named(&name).sized(volume);
                self.raise(Event { to: at, ..event });
            }
            Power::Effect { effect, at, to, size } => {
                self.raise(Event { to, ..Event::new(EventKind::Effect, None, at).named(effect.into()).sized(size) });
            }
            Power::Music(music) => self.story.music = music,
            Power::Cutscene(is_on) => self.story.cutscene = is_on,
            Power::Rename { slot, name } => self.forts.get_mut(slot.index()).ok_or(Refusal::NoSuchSlot)?.name = name,
            Power::Carry(json) => self.story.carry = json,
        }
        Ok(Made::default())
    }

    fn announce_spawns(&mut self, devices: impl IntoIterator<Item = Id>) {
        if self.simulation.has(Change::SpawnsAreAnnounced) {
            for device in devices {
                self.announce(EventKind::Spawned, device);
            }
        }
    }

    fn count_touches(&mut self, giver: Giver, touches: u32) -> Result<(), Refusal> {
        let count = &mut self.orders[giver.index()].touches;
        Refusal::TooManyOrders.unless(count.saturating_add(touches) <= limits::TOUCHES_PER_SECOND)?;
        *count += touches;
        Ok(())
    }

    /// Undoes [`Power::SetAi`], for when the Setup gives the slot a new player.
    pub fn forget_ai(&mut self, slot: Slot) {
        self.story.ais.retain(|(other, _)| *other != slot);
    }

    fn existing(&self, piece: Id) -> Result<Id, Refusal> {
        self.what(piece).map(|_| piece).ok_or(Refusal::NotFound)
    }

    fn set_objective(&mut self, objective: Objective) -> Result<(), Refusal> {
        let objectives = &mut self.story.objectives;
        let event = Event::new(EventKind::Objective, None, Vec2::ZERO).named(&objective.name);
        let progress = objective.progress;
        let before = match objectives.iter().position(|other| other.name == objective.name) {
            Some(index) => Some(std::mem::replace(&mut objectives[index], objective).progress),
            None => {
                Refusal::Full.unless(objectives.len() < limits::LIST_ITEMS)?;
                objectives.push(objective);
                None
            }
        };
        if before != Some(progress) {
            self.raise(event.sized(f32::from(progress as u8)));
        }
        Ok(())
    }

    fn say(&mut self, message: Option<Message>) {
        if let Some(message) = &message {
            self.raise(Event::new(EventKind::Message, None, Vec2::ZERO).named(&message.text));
        }
        self.story.message = message;
    }

    fn lock(&mut self, slot: Slot, tool: String, locked: bool) -> Result<(), Refusal> {
        let locks = &mut self.forts.get_mut(slot.index()).ok_or(Refusal::NoSuchSlot)?.locks;
        Refusal::Full.unless(!locked || locks.len() < limits::LIST_ITEMS)?;
        _ = if locked { locks.insert(tool) } else { locks.remove(&tool) };
        Ok(())
    }

    fn give(&mut self, slot: Slot, resources: Resources) -> Result<(), Refusal> {
        let fort = self.forts.get_mut(slot.index()).ok_or(Refusal::NoSuchSlot)?;
        let (stock, cap) = (fort.stock + resources, fort.economy().cap);
        fort.stock =
            Resources { metal: stock.metal.clamp(0.0, cap.metal), energy: stock.energy.clamp(0.0, cap.energy) };
        Ok(())
    }

    fn move_device(&mut self, id: Id, to: Vec2) -> Result<(), Refusal> {
        let (fort, index) = self.find_device(id).ok_or(Refusal::NotFound)?;
        let fort = &mut self.forts[fort];
        Refusal::Loose.unless(!fort.devices[index].is_falling())?;
        let floor = fort.nearest_strut(to, fort.rules.building.device_snap, |strut| fort.is_floor(strut));
        let floor = floor.ok_or(Refusal::NoFloor)?;
        let mount = Mount::Strut { strut: floor.id, along: fort.line(floor).project(to).clamp(0.0, 1.0) };
        let device = fort.remove_device(index);
        fort.add_device(Device { mount, ..device });
        fort.carry_devices();
        fort.changed();
        Ok(())
    }

    fn heal(&mut self, piece: Id, amount: f32) -> Result<(), Refusal> {
        let condition = self.forts.iter_mut().find_map(|fort| fort.condition_mut(piece)).ok_or(Refusal::NotFound)?;
        let was_damaged = condition.damage > 0.0;
        condition.damage = (condition.damage - amount).max(0.0);
        if was_damaged && condition.damage == 0.0 {
            self.announce(EventKind::Repaired, piece);
        }
        Ok(())
    }

    /// The rest of a volley is lost. Only 0 cuts short the time that another script gave.
    pub(in crate::sim) fn disable(&mut self, id: Id, seconds: f32, blame: Option<Blame>) -> Result<(), Refusal> {
        let (fort, index) = self.find_device(id).ok_or(Refusal::NotFound)?;
        let left = &mut self.forts[fort].devices[index].disabled_ticks;
        *left = if ticks(seconds) > 0 { ticks(seconds).max(*left) } else { 0 };
        self.forts[fort].wake_under(index);
        if ticks(seconds) > 0 {
            self.withhold(id);
            let fort = &self.forts[fort];
            self.raise(Event { blame, ..fort.device_event(EventKind::Disabled, &fort.devices[index]).sized(seconds) });
        }
        Ok(())
    }
}
