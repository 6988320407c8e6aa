//! Events and orders in words.

use super::{Blame, Cause, Event, EventKind, Fort, Id, Order, Spot, What, World, limits};

impl World {
    /// One line for a log. It reads only the rules and the event, so any world of the battle gives the same words.
    pub fn describe(&self, event: &Event) -> String {
        let (thing, name) = (self.thing(event), event.name.as_deref().unwrap_or_default());
        let slot = event.slot.map_or_else(String::new, |slot| format!("slot {slot}"));
        let why = event.blame.map_or_else(String::new, |blame| self.why(blame));
        let place = format!("at {:.1}, {:.1}", event.at.x, event.at.y);
        match event.kind {
            EventKind::Started => format!("{thing} started {place}"),
            EventKind::Built => format!("{thing} built {place}"),
            EventKind::Spawned => format!("{thing} spawned {place}"),
            EventKind::Moved => format!("{thing} moved {place}"),
            EventKind::Fired => format!("{thing} fired"),
            EventKind::Hit => format!("{thing} hit {place} {why}"),
            EventKind::Blast => format!("a blast {place} {why}"),
            EventKind::Beam => format!("a beam from {thing}"),
            EventKind::Reflected => format!("{thing} turned back a shot {place}"),
            EventKind::Intercepted => format!("a shot from {thing} was shot down {why}"),
            EventKind::Damaged => format!("{thing} lost {:.0} health {why}", event.amount),
            EventKind::StrutDestroyed | EventKind::DeviceDestroyed => format!("{thing} destroyed {why}"),
            EventKind::Collapsed => format!("{} of {slot}'s struts fell {place}", event.amount),
            EventKind::Ignited => format!("{thing} caught fire {place} {why}"),
            EventKind::Extinguished => format!("the fire on {thing} is out"),
            EventKind::Repaired => format!("{thing} repaired"),
            EventKind::DoorOpened => format!("{thing} opened"),
            EventKind::DoorClosed => format!("{thing} closed"),
            EventKind::ShieldDropped => format!("{thing} dropped {why}"),
            EventKind::PowerCut => format!("{slot} has no energy for its shields"),
            EventKind::Marked => format!("{thing} marked a target {place}"),
            EventKind::Refused => match &event.order {
                Some(order) => format!("{slot}'s order was refused: {name} ({order})"),
                None => format!("{slot}'s order was refused: {name}"),
            },
            EventKind::SlotOut => format!("{slot} is out"),
            EventKind::Objective => format!("objective {name} {}", objective_verb(event.amount)),
            EventKind::Answered => format!("{slot} answered {name} with choice {}", event.amount),
            EventKind::Pressed => format!("{slot} pressed {name}"),
            EventKind::Released => format!("{slot} released {name}"),
            EventKind::Disabled => format!("{thing} disabled for {} s", event.amount),
            EventKind::Skipped => format!("{slot} skipped the scene"),
            EventKind::Sound => format!("the sound {name}"),
            EventKind::Effect => format!("the effect {name} {place}"),
            EventKind::Message | EventKind::Decided => name.to_owned(),
        }
    }

    /// Whether it is the refusal of an order that a script gave, which has a line of that script's in the log.
    pub fn is_logged_by_script(&self, event: &Event) -> bool {
        event.kind == EventKind::Refused && event.order.is_none() && self.simulation.explains_refusals()
    }

    /// A joint, a strut or a device that is there, with its id.
    pub fn describe_id(&self, id: Id) -> Option<String> {
        match self.what(id) {
            Some(what @ What::Material(_)) => Some(format!("{} strut {id}", what.name(&self.rules))),
            Some(what @ What::Device(_)) => Some(format!("{} {id}", what.name(&self.rules))),
            None => self.joint(id).map(|_| format!("joint {id}")),
        }
    }

    pub(super) fn describe_order(&self, fort: &Fort, order: &Order) -> String {
        let short = |name: &str| name.chars().take(limits::NAME_BYTES).collect::<String>();
        let spot = |spot: &Spot| match *spot {
            Spot::Id(id) => self.describe_id(id).unwrap_or_else(|| format!("id {id}")),
            Spot::At(point) => format!("{:.1}, {:.1}", point.metres().x, point.metres().y),
        };
        let piece = |target: &Spot| match *target {
            Spot::Id(_) => spot(target),
            Spot::At(point) => match fort.device_at(point.metres()) {
                Some(device) => format!("{} at {}", self.rules[device.kind].name, spot(target)),
                None => format!("at {}", spot(target)),
            },
        };
        let thing = match order {
            Order::Build { material, from, to } => format!("{} from {} to {}", short(material), spot(from), spot(to)),
            Order::Box { material, strut, .. } => format!("of {} from {}", short(material), spot(strut)),
            Order::Convert { material, strut } => format!("{} to {}", spot(strut), short(material)),
            Order::Place { device, at, .. } => format!("{} at {}", short(device), spot(&Spot::At(*at))),
            Order::Fire { weapon, .. } | Order::Aim { weapon, .. } | Order::Group { weapon, .. } => piece(weapon),
            Order::Repair { target } | Order::Sell { target } => piece(target),
            Order::Answer { question, choice } => format!("{} with choice {choice}", short(question)),
            Order::Press(press) | Order::Release(press) => short(&press.button),
            Order::Upgrade { device, to } => format!("{} to {}", piece(device), short(to)),
            Order::Move { device, at, .. } => format!("{} to {}", piece(device), spot(&Spot::At(*at))),
            Order::Queue { order } => self.describe_order(fort, order),
            Order::Surrender | Order::Skip | Order::Unqueue { .. } => return order.name().into(),
        };
        format!("{} {thing}", order.name())
    }

    fn thing(&self, event: &Event) -> String {
        let Some(what) = event.what else { return "the ground".into() };
        let owner = event.slot.map_or_else(|| "the mission's".into(), |slot| format!("slot {slot}'s"));
        let kind = what.name(&self.rules).replace('_', " ");
        match (what, &event.name) {
            (What::Material(_), _) => format!("{owner} {kind} strut"),
            (What::Device(_), Some(name)) => format!("{owner} {kind} {name:?}"),
            (What::Device(_), None) => format!("{owner} {kind}"),
        }
    }

    fn why(&self, blame: Blame) -> String {
        let cause: &str = blame.cause.into();
        let weapon = blame.weapon.map(|weapon| self.rules[weapon].name.replace('_', " "));
        if let Some((owner, weapon)) = blame.owner.zip(weapon.as_ref()) {
            let verb = if blame.source.is_some() { "set off" } else { "turned back" };
            return match blame.by {
                Some(by) if by != owner => format!("({cause}, slot {owner}'s {weapon}, {verb} by slot {by})"),
                _ => format!("({cause}, slot {owner}'s {weapon})"),
            };
        }
        match (blame.by.filter(|_| blame.cause != Cause::Sold), weapon) {
            (Some(by), Some(weapon)) => format!("({cause}, slot {by}'s {weapon})"),
            (Some(by), None) => format!("({cause}, slot {by})"),
            (None, Some(weapon)) => format!("({cause}, {weapon})"),
            (None, None) => format!("({cause})"),
        }
    }
}

fn objective_verb(progress: f32) -> &'static str {
    ["set", "done", "failed"].get(progress as usize).unwrap_or(&"changed")
}
