//! The powers of mods, as a script has them. Each battle is restored at every tick.

use super::*;

/// Runs `body` as a task for so many seconds, which it must finish in, and returns what it logged.
pub(super) fn story(rules: &str, body: &str, seconds: f32) -> Vec<String> {
    let script = format!(
        "local task = require 'task'
        local function near(a, b, within) assert(math.abs(a - b) <= (within or 0.01), a .. ' is not ' .. b) end
        task.spawn(function() local core = world.device('core') {body}\n log('done') end)"
    );
    let toml =
        format!("edition = 2\nslot = [{{ player = 'idle', names.core = 'reactor' }}, {{ player = 'idle' }}]\n{rules}");
    let folder = folder(&[("mission.toml", &toml), ("mission.lua", &script)]);
    let mut battle = Battle::start(Arc::new(prepare(&Request::new(folder.path(), 1)).unwrap())).unwrap();
    let mut lines: Vec<String> =
        play(&mut battle, ticks(seconds)).iter().map(|line| line.splitn(3, ' ').last().unwrap().into()).collect();
    assert_eq!(lines.pop().as_deref(), Some("done"), "{lines:#?}");
    lines
}

#[test]
fn a_shot_is_launched_steered_and_known_by_its_id_until_it_bursts() {
    let body = "local id = mission.launch { weapon = 'mortar', from = { -22, 20 }, velocity = { 0, 5 }, slot = 2 }
        log(task.event('fired').shot == id, world.projectile(id).slot)
        mission.steer(id, { 0, -60 })
        local hit, blast = task.all(function() return task.event('hit') end, function() return task.event('blast') end)
        near(hit.x, -22)
        log(hit.shot == id, blast.shot == id, world.projectile(id), mission.steer(id, { 0, 0 }))

        id = mission.launch { weapon = 'mortar', from = { -22, 5 }, velocity = { 0, -60 } }
        log(mission.destroy(id), task.event('blast', nil, 0.3))
        id = mission.launch { weapon = 'mortar', from = { 0, 30 }, velocity = { 0, 0 } }
        mission.damage(id, world.rules('mortar').weapon.shot_health / 2)
        log(world.projectile(id).health)
        mission.damage(id, 1000)
        log(world.projectile(id), task.event('intercepted').cause)";
    assert_eq!(story("", body, 1.0), ["true 2", "true true nil nil not_found", "true nil", "0.5", "nil script"]);
}

#[test]
fn a_large_shot_is_struck_by_bullets_and_by_flak_at_its_edge_and_may_pass_its_own_fort() {
    let rules = "[rules.weapons.drone]\nlike = 'mortar'\ngravity = 0\nshot_radius = 4\nshot_health = 1000\npasses_own_fort = true";
    let body = "for _, weapon in ipairs { 'sniper', 'flak' } do
          local id = mission.launch { weapon = 'drone', from = { 0, 30 }, velocity = { 0, 0 }, slot = 1 }
          mission.launch { weapon = weapon, from = { 10, 32 }, velocity = { -100, 0 }, slot = 2 }
          task.wait(0.2)
          log(world.projectile(id).health < 1 - world.rules(weapon).weapon.damage / 1001)
          mission.destroy(id)
        end
        for _, weapon in ipairs { 'drone', 'cannon' } do
          mission.launch { weapon = weapon, from = { -50, 2.5 }, velocity = { 200, 0 }, slot = 1 }
          log(task.event('hit').slot)
        end";
    assert_eq!(story(rules, body, 1.2), ["true", "true", "2", "1"]);
}

#[test]
fn wind_bends_a_shot_and_the_aim_allows_for_it() {
    let body = "local gun, target = mission.spawn(1, 'mortar', { -20, 0 }), { x = 22, y = 0 }
        local calm = world.aim(gun, target)
        mission.modify('gale', nil, { ['wind.on_shots'] = -1.5, ['weapons.mortar.scatter_degrees'] = 0, ['weapons.mortar.scatter_speed'] = 0 })
        local aim = world.aim(gun, target)
        log(world.trace(gun, calm.angle, calm.power).x < 15)
        mission.give(1, { energy = 5000 })
        assert(mission.order(1, 'fire', gun, aim.angle, aim.power))
        near(task.event('hit').x, 22, 0.5)";
    assert_eq!(story("", body, 7.0), ["true"]);
}

#[test]
fn a_blast_harms_healing_mends_and_a_disabled_device_stops_work() {
    let body = "local gun = mission.spawn(2, 'sniper', { 20, 0 })
        mission.explode { at = core, radius = 1, damage = 100, slot = 2, source = gun }
        local harm = task.event('damaged', { id = core.id })
        log(harm.by, harm.weapon, harm.source == gun, world.device('core').health < 1)
        mission.heal('core', 1e6)
        log(world.device('core').health, task.event('repaired').id == core.id)

        local income = world.resources(1).energy_rate
        mission.disable('core', 0.5)
        mission.disable('core', 0.1)
        mission.disable(gun, 9)
        task.wait(0.3)
        log(world.resources(1).energy_rate < income, select(2, mission.order(2, 'fire', gun, 170)))
        mission.disable(gun, 0)
        task.wait(0.3)
        log(world.resources(1).energy_rate == income, world.device('core').disabled, world.device(gun).disabled)";
    let mut lines = story("", body, 1.0);
    lines.retain(|line| !line.contains("was refused"));
    assert_eq!(lines, ["2 sniper true true", "1.0 true", "true disabled", "true nil nil"]);
}

#[test]
fn changes_of_rules_stack_hold_for_their_slot_and_can_be_taken_away() {
    let body = "local key = 'weapons.mortar.reload_seconds'
        local function show()
          local function of(slot) return world.rules('mortar', slot).weapon.reload_seconds end
          log(of(1), of(2), of())
        end
        mission.modify('half', 1, { [key] = { times = 0.5 } })
        mission.modify('more', nil, { [key] = { plus = 2 } })
        mission.modify('plain', nil, { [key] = 10 })
        task.wait()
        show()
        log(mission.modify('wild', 2, { [key] = { times = -1 } }))
        mission.modify('more')
        show()
        mission.modify('half', 2)
        show()
        mission.modify('half')
        show()

        mission.damage('core', world.rules('reactor').health / 2)
        mission.modify('tough', 1, { ['devices.reactor.health'] = { times = 0.1 }, ['devices.store.metal'] = 7 })
        task.wait()
        near(world.device('core').health, 0.5)
        local before = world.resources(1).metal
        assert(mission.order(1, 'place', 'store', { -35, 4 }))
        near(before - world.resources(1).metal, 7)
        for _, changes in ipairs { { ['weapons.mortar.relod_seconds'] = 1 }, { ['devices.store.radius'] = 1 },
          { ['battle.free_building'] = true }, { ['devices.store.metal'] = 'much' } } do
          log(select(2, pcall(mission.modify, 'bad', 1, changes)))
        end";
    let lines = story("", body, 0.1);
    assert_eq!(lines[..5], ["6.0 12.0 12.0", "nil bad_rules", "5.0 10.0 10.0", "5.0 10.0 10.0", "10.0 10.0 10.0"]);
    let causes = ["weapons.mortar.reload_seconds", "cannot change in play", "same for every slot", "another type"];
    assert!(lines.len() == 9 && lines[5..].iter().zip(causes).all(|(line, cause)| line.contains(cause)), "{lines:#?}");
}

#[test]
fn an_uprooted_part_lives_only_while_it_is_mobile_and_moves_as_it_is_pushed() {
    let body = "mission.uproot(world.devices { slot = 2 }[1].id)
        log(task.event('collapsed').slot)
        mission.modify('space', 1, { ['devices.reactor.mobile'] = true, ['physics.drag'] = 0 })
        mission.uproot('core')
        local part = world.part('core')
        log(part.footing, #part.joints == world.count { slot = 1, kind = 'joint' })
        near(part.bounds.x[2] - part.bounds.x[1], 8)
        local pushes = { { 1, { 0, 1e6 } } }
        for _, joint in ipairs(part.joints) do pushes[#pushes + 1] = { joint, { 0, part.mass * 3 / #part.joints } } end
        assert(mission.push(pushes))
        near(world.part('core').vy, 3, 0.1)
        mission.thrust('core', { 0, part.mass * world.rules('physics').gravity })
        task.wait(0.5)
        near(world.part('core').y - part.y, 1.5, 0.2)
        log(world.joint(part.joints[1]).loose, mission.push(1, { 0, 1 }))
        log(mission.thrust(1), mission.thrust(1, { 0, 1 }))";
    assert_eq!(story("", body, 0.7), ["2", "false true", "false nil not_found", "true nil not_found"]);
}

#[test]
fn a_mobile_part_is_harmed_by_the_speed_of_its_fall_and_not_by_its_length() {
    let land = |drag: f32| {
        let body = format!(
            "mission.modify('air', 1, {{ ['devices.reactor.mobile'] = true, ['physics.drag'] = {drag} }})
            mission.uproot('core')
            mission.ground('floor', {{ points = {{ {{ -60, -9 }}, {{ -20, -9 }}, {{ -20, -12 }}, {{ -60, -12 }} }} }})
            mission.ground(1)
            task.wait(3.5)
            log(world.device('core') and world.device('core').health or 0)"
        );
        story("", &body, 3.6)[0].parse::<f32>().unwrap()
    };
    let (gently, freely) = (land(2.5), land(0.0));
    assert!(gently > 0.95 && freely < 0.5, "{gently}, {freely}");
}

#[test]
fn a_strut_stretches_evenly() {
    let body = "local made = mission.order(1, 'build', 'timber', { -22, 0 }, { -22, 2 })
        mission.stretch(made.struts[1], 4, 0.5)
        task.wait(0.25)
        near(world.strut(made.struts[1]).length, 3, 0.1)
        task.wait(0.3)
        near(world.strut(made.struts[1]).length, 4)
        log(mission.stretch(made.struts[1], 51))";
    assert_eq!(story("", body, 0.7), ["nil bad_number"]);
}

#[test]
fn ground_is_added_and_removed_with_what_stood_on_it() {
    let body = "log(world.ground { 0, 10 })
        mission.ground('bridge', { points = { { -5, 1 }, { 5, 1 }, { 5, 0 }, { -5, 0 } } })
        local gun = mission.spawn(1, 'sniper', { 0, 1 })
        task.wait()
        log(world.ground { 0, 10 }.y, #world.terrain(), world.device(gun).falling)
        mission.ground('bridge')
        task.wait()
        log(world.ground { 0, 10 }, world.device(gun).falling)
        log(mission.ground('flat', { points = { { 0, 0 }, { 1, 1 } } }))
        log(mission.ground(9))
        log(mission.ground('hill', { points = { { -36, 0 }, { -28, 0 }, { -32, 9 } } }))
        mission.ground(2)
        log(task.event('collapsed').slot, world.free_ore(2, { 50, 0 }), world.free_ore(1, { 0, 0 }).x)";
    assert_eq!(
        story("", body, 0.3),
        ["nil", "1.0 3 false", "nil true", "nil bad_shape", "nil not_found", "nil in_ground", "2 nil -50.0"]
    );
}

#[test]
fn a_drawing_stays_until_it_is_removed_its_time_is_up_or_its_thing_is_gone() {
    let body = "local gun = mission.spawn(1, 'sniper', { -22, 0 })
        mission.show('note', { text = 'mine' }, 1)
        mission.show('note', { bar = 2, text = 'theirs', corner = 'top_left', slot = 2 })
        mission.show('brief', { circle = 1, seconds = 0.5, at = { 1, 1 }, velocity = { 4, 0 } })
        mission.show('tag', { image = 'Tag.PNG', on = gun })
        task.wait(0.25)
        log(world.shown('note', 1).text, world.shown('note', 2).bar, world.shown('brief').at.x, world.shown('tag').image)
        mission.show('note', nil, 1)
        mission.destroy(gun)
        task.wait(1)
        log(world.shown('note', 1), world.shown('note').text, world.shown('brief'), world.shown('tag'))
        mission.show('note')
        log(world.shown('note'))
        for _, spec in ipairs { {}, { text = 'a', circle = 1 }, { text = 'a', colour = 'red' }, { image = 'a.gif' } } do
          assert(not pcall(mission.show, 'bad', spec))
        end
        for count = 1, 2000 do
          if not mission.show('dot' .. count, { circle = 1 }) then log(count) break end
        end";
    assert_eq!(story("", body, 1.3), ["mine 1.0 2.0 tag.png", "nil theirs nil nil", "nil", "1001"]);
}

#[test]
fn steering_and_showing_have_a_budget_apart_from_orders() {
    let body = "local pushes = {}
        for index = 1, 1000 do pushes[index] = { world.joints { slot = 1 }[1].id, { 0, 0 } } end
        local done = 0
        while mission.push(pushes) do
          done = done + 1
          if done % 10 == 0 then task.wait() end
        end
        log(done, select(2, mission.show('a', { text = 'a' })), mission.say 'Still here')
        task.wait(1)
        log(mission.show('a', { text = 'a' }))";
    assert_eq!(story("", body, 1.3), ["60 too_many_orders true", "true"]);
}

#[test]
fn staging_is_state_and_only_sounds_and_effects_are_events() {
    let body = "mission.music 'Theme.ogg'
        mission.rename(2, 'Baron')
        mission.say('Hello', { portrait = 'baron.png' })
        mission.sound('alarm', { volume = 0.5 })
        log(task.event('sound').amount)
        mission.effect('lightning', { 0, 9 }, { to = { 0, 0 } })
        log(task.event('effect').name, world.story().music:match '/.*', world.story().message.portrait:match '/.*')
        log(world.slot(2).name, mission.rename(2), world.slot(2).name, (pcall(mission.sound, 'alram')))";
    assert_eq!(story("", body, 0.1), ["0.5", "lightning /theme.ogg /baron.png", "Baron true nil false"]);
}

#[test]
fn an_ais_drawing_is_for_the_viewer_and_goes_with_the_ai_which_sees_no_other_slots() {
    let mission =
        "function on_start() mission.show('secret', { text = 'a' }, 2) mission.show('open', { text = 'b' }) end";
    let ai = "function on_start()
          fort.show('plan', { circle = 1 })
          log(world.shown('plan').circle, world.shown('secret'), world.shown('open').text)
        end";
    let mut battle = Battle::start(setup(mission, ai)).unwrap();
    assert_eq!(play(&mut battle, 2), ["0 ai1 1.0 nil b"]);
    let sketches = |battle: &Battle| Vec::from_iter(battle.world().drawings().iter().map(|it| it.is_sketch));
    assert_eq!(sketches(&battle), [false, false, true]);
    battle.adopt(Arc::new(recast(battle.setup(), &[(Slot::FIRST, Who::Human)]).unwrap())).unwrap();
    assert_eq!(sketches(&battle), [false, false]);
}
