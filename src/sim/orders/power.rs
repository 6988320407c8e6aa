//! A mission's powers: privileged orders, which are never recorded because its script gives them again.

use std::sync::Arc;

use crate::sim::combat::Round;
use crate::sim::geometry::{Rect, Vec2};
use crate::sim::{
    Behaviour, Blame, CameraMove, Cause, Countdown, Device, Event, EventKind, Giver, Hint, Id, Made, Message, Mount,
    Objective, Order, Outcome, Plan, Question, Refusal, Resources, Slot, World, limits,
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
}

impl World {
    pub fn wield(&mut self, giver: Giver, power: Power) -> Result<Made, Refusal> {
        let id = self.count_order(giver)?;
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
            Power::Spawn { slot, order } => return self.grant(id, slot, &order),
            Power::Prebuild { slot, plan, origin } => {
                return Ok(Made { stopped: self.prebuild(giver, slot, &plan, origin).err(), ..Made::default() });
            }
            Power::Name { device, name } => {
                let (fort, index) = self.find_device(device).ok_or(Refusal::NotFound)?;
                self.forts[fort].devices[index].name = Some(name);
            }
            Power::Move { device, to } => self.move_device(device, to)?,
            Power::Volley { weapon, from, at, count, by } => self.volley(&weapon, from, at, count, by)?,
            Power::Ignite(strut) => self.existing(strut).map(|strut| self.ignite(strut, by_script))?,
            Power::Damage { piece, amount } => {
                _ = self.existing(piece).map(|piece| self.damage(piece, amount, by_script))?
            }
            Power::Destroy(piece) => self.existing(piece).map(|piece| self.destroy(piece, by_script))?,
        }
        Ok(Made::default())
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
        let (stock, cap) = (fort.stock + resources, fort.economy(&self.rules).cap);
        fort.stock =
            Resources { metal: stock.metal.clamp(0.0, cap.metal), energy: stock.energy.clamp(0.0, cap.energy) };
        Ok(())
    }

    fn move_device(&mut self, id: Id, to: Vec2) -> Result<(), Refusal> {
        let (fort, index) = self.find_device(id).ok_or(Refusal::NotFound)?;
        let (rules, fort) = (&self.rules, &mut self.forts[fort]);
        Refusal::Loose.unless(!fort.devices[index].is_falling())?;
        let floor = fort.nearest_strut(to, rules.building.device_snap, |strut| fort.is_floor(rules, strut));
        let floor = floor.ok_or(Refusal::NoFloor)?;
        let mount = Mount::Strut { strut: floor.id, along: fort.line(floor).project(to).clamp(0.0, 1.0) };
        let device = fort.remove_device(index);
        fort.add_device(Device { mount, ..device });
        fort.carry_devices();
        fort.changed(rules);
        Ok(())
    }

    fn volley(&mut self, weapon: &str, from: Rect, at: Rect, count: u32, by: Option<Slot>) -> Result<(), Refusal> {
        let rules = self.rules.clone();
        let kind = rules.device_named(weapon).ok_or(Refusal::UnknownDevice)?;
        let weapon = rules[kind].weapon.as_ref().ok_or(Refusal::NotAWeapon)?;
        Refusal::NoSuchSlot.unless(by.is_none_or(|slot| self.fort(slot).is_some()))?;
        Refusal::Full.unless(count as usize <= limits::PROJECTILES - self.projectiles.len())?;
        let blame = Blame { weapon: Some(kind), ..Blame::new(weapon.cause(), by) };
        for _ in 0..count {
            let [start, target] = [from, at].map(|area| {
                Vec2::new(self.random.between(area.min.x, area.max.x), self.random.between(area.min.y, area.max.y))
            });
            // A lobbing weapon takes the slowest arc that gets there, and a direct one flies at its own speed.
            let (offset, fall) = (target - start, weapon.fall(&rules));
            let lobs = weapon.min_power < 1.0 && fall.y < 0.0;
            // Under next to no gravity, that arc would take for ever.
            let slowest = (2.0 * offset.length() / -fall.y).sqrt().min(60.0);
            let seconds = if lobs { slowest } else { offset.length() / weapon.speed }.max(0.01);
            let velocity = self.scatter(weapon, offset / seconds - fall * (seconds / 2.0));
            let target = (weapon.turn_degrees > 0.0).then_some(target);
            let round = Round { kind, blame, from: start, velocity, target, is_walled_in: false };
            match weapon.behaviour {
                Behaviour::Beam => self.shine(&round),
                Behaviour::Bullet | Behaviour::Shell | Behaviour::Missile => self.launch(&round),
            }
        }
        Ok(())
    }
}
