//! Which events a player is warned of, and in what words.

use crate::sim::time::seconds;
use crate::sim::{Cause, DeviceTypeId, Event, EventKind, What, World};
use crate::view::play::controls::Own;
use crate::view::ui;

/// A weapon that cannot aim lower than this many degrees drops its shots from above.
const LOBBING_ANGLE: f32 = 10.0;

/// The words, and whether it is grave. `is_seen` is whether the place is on the screen.
pub fn of(own: Own, event: &Event, is_seen: bool) -> Option<(String, bool)> {
    let (rules, fort) = (own.rules(), own.world.fort(event.slot?)?);
    let kind = if let Some(What::Device(kind)) = event.what { Some(kind) } else { None };
    let title = || event.what.map(|what| ui::kind_title(rules, what)).unwrap_or_default();
    let is_new_tech = event.kind == EventKind::Built && kind.is_some_and(|kind| rules.is_tech(kind));
    if fort.slot != own.fort.slot {
        let is_foe = fort.team != own.fort.team;
        return (is_foe && is_new_tech).then(|| (format!("Enemy {} finished", title().to_lowercase()), false));
    }
    let was_sold = event.blame.is_some_and(|blame| blame.cause == Cause::Sold);
    let pulls = |&kind: &DeviceTypeId| rules[kind].weapon.as_ref().is_some_and(|weapon| weapon.pull > 0.0);
    let hook = event.blame.and_then(|blame| blame.weapon).filter(pulls);
    let by = |word| culprit(own, event).map_or(String::new(), |culprit| format!(" {word} {culprit}"));
    Some(match (event.kind, kind) {
        (EventKind::Damaged, Some(kind)) if rules[kind].vital && event.amount >= 1.0 => {
            (format!("Reactor hit{}", by("by")), true)
        }
        (EventKind::DeviceDestroyed, Some(_)) if !was_sold => (format!("{} lost{}", title(), by("to")), false),
        (EventKind::Disabled, Some(_)) => (format!("Put out of action{}", by("by")), false),
        (EventKind::Hit, None) => {
            (format!("{}! Sell the strut that it is in", ui::kind_title(rules, What::Device(hook?))), true)
        }
        (EventKind::PowerCut, _) => ("Shields have no power".into(), false),
        (EventKind::Refused, _) if event.id.is_some() => ("Something queued could not be built".into(), false),
        (EventKind::Damaged, _) if !is_seen => ("Your fort is hit".into(), false),
        _ if is_new_tech => (format!("{} finished: see what it unlocks under §", title()), false),
        _ => return None,
    })
}

/// Such as "cannon fire from the right".
fn culprit(own: Own, event: &Event) -> Option<String> {
    let blame = event.blame?;
    let (rules, kind) = (own.rules(), blame.weapon?);
    let title = ui::kind_title(rules, What::Device(kind)).to_lowercase();
    let Some(weapon) = &rules[kind].weapon else { return Some(format!("an exploding {title}")) };
    let source = blame.source.and_then(|id| own.world.device(id)).map(|(_, device)| device.at);
    let origin = blame.by.and_then(|slot| own.world.fort(slot)).map(|fort| own.world.site(fort).origin);
    let side = source.or(origin).map(|from| if from.x < event.at.x { "left" } else { "right" });
    Some(match (weapon.min_angle > LOBBING_ANGLE, side) {
        (true, Some(side)) => format!("{title} fire from above {side}"),
        (false, Some(side)) => format!("{title} fire from the {side}"),
        (_, None) => format!("{title} fire"),
    })
}

/// For a few seconds a minute before damage begins to rise, and again when it does.
pub fn of_the_clock(world: &World) -> Option<&'static str> {
    let battle = &world.rules().battle;
    match seconds(world.tick()) - battle.rise_from_seconds {
        _ if battle.rise_per_minute == 0.0 || battle.free_building => None,
        -60.0..-56.0 => Some("All damage begins to rise in a minute"),
        0.0..4.0 => Some("All damage is rising"),
        _ => None,
    }
}
