//! Orders that wait to be paid for.

use super::upgrades::upgrade;
use super::*;

fn queue(order: Order) -> Order {
    Order::Queue { order: Box::new(order) }
}

/// The west has a reactor, a floor at x = -29, and no metal.
fn poor() -> Range {
    let mut range = Range::with(|rules| rules.start.metal = 0.0);
    range.device("reactor", -40.0, 0.0);
    range.strut("timber", at(-30.0, 0.0), at(-28.0, 0.0));
    range
}

#[test]
fn orders_are_carried_out_in_turn_as_they_are_paid_for_and_across_a_keyframe() {
    let mut range = poor();
    let orders = [place("sniper", at(-29.0, 0.0)), build("timber", at(-30.0, 0.0), at(-30.0, 2.0))];
    let [sniper, _] = orders.map(|order| range.order(WEST, &queue(order)).unwrap().queued.unwrap());
    let seconds = range.kind("sniper").metal / range.kind("reactor").metal_rate;
    range.run(seconds - 1.0);
    assert_eq!((range.has(sniper), range.fort(WEST).struts.len()), (false, 1), "the cheap one waits its turn");
    range.world = restored(&range.world);
    range.run(2.0);
    assert_eq!((range.has(sniper), range.fort(WEST).struts.len(), range.fort(WEST).queue.len()), (true, 2, 0));
}

#[test]
fn an_order_may_rest_on_an_earlier_one_and_is_dropped_if_that_is_taken_out() {
    for is_taken_out in [false, true] {
        let mut range = poor();
        range.device("workshop", -45.0, 0.0);
        let turbine = range.order(WEST, &queue(place("turbine", at(-29.0, 0.0)))).unwrap().queued.unwrap();
        let upgraded = range.order(WEST, &queue(upgrade(turbine, "great_turbine"))).unwrap().queued;
        if is_taken_out {
            range.order(WEST, &Order::Unqueue { id: Some(turbine) }).unwrap();
        }
        range.run(60.0);
        assert_eq!(range.world.what(turbine), range.world.rules().named("great_turbine").filter(|_| !is_taken_out));
        let dropped = range.seen(EventKind::Refused).first().and_then(|event| event.id);
        assert_eq!(dropped, upgraded.filter(|_| is_taken_out));
    }
}

#[test]
fn what_waiting_cannot_help_is_refused_at_once() {
    let mut range = poor();
    let factory = range.device("factory", -45.0, 0.0);
    for (order, refusal) in [
        (place("laser", at(-29.0, 0.0)), Refusal::NoTech),
        (place("sniper", at(-10.0, 9.0)), Refusal::NoFloor),
        (upgrade(factory, "arsenal"), Refusal::OverCap),
        (Order::Surrender, Refusal::NoQueue),
    ] {
        assert_eq!(range.order(WEST, &queue(order)), Err(refusal));
    }
    assert_eq!(range.order(WEST, &Order::Unqueue { id: None }), Err(Refusal::NotFound));
    let results = [(); limits::QUEUE + 1].map(|()| range.order(WEST, &queue(place("sniper", at(-29.0, 0.0)))).err());
    assert_eq!(results[limits::QUEUE - 1..], [None, Some(Refusal::Full)]);
}

#[test]
fn a_queue_within_a_queue_is_not_read() {
    let order = queue(place("sniper", at(-29.0, 0.0)));
    let read = |order: &Order| rmp_serde::from_slice::<Order>(&rmp_serde::to_vec_named(order).unwrap());
    assert_eq!(read(&order).unwrap(), order);
    assert!(read(&queue(order)).unwrap_err().to_string().contains("a queued order's kind is one of build"));
}
