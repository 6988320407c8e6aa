//! Carries out what the player asked for in a frame.

use anyhow::Result;
use egui::Context;

use super::BattleScreen;
use super::commands::Command;
use super::controls::{Change, Controls, Own};
use super::dialogs::{Choice, Dialog, Offers, Saved};
use crate::player::fort_plan::{keep_plan, plan_of_fort};
use crate::sim::time::clock;
use crate::sim::{Id, Order, Refusal, Spot};
use crate::view::browser;
use crate::view::keys::Action;
use crate::view::settings_screen::SettingsScreen;
use crate::view::sound::Cue;
use crate::view::viewer::InstantReplay;
use crate::view::{App, Go};

const ZOOM_A_CLICK: f32 = 1.4;

impl BattleScreen {
    pub(super) fn execute(&mut self, app: &mut App, command: Command) -> Option<Go> {
        match command {
            Command::Give(orders) => {
                let changes = self.give(app, &orders);
                self.controls.history.add(changes);
            }
            Command::TakeBack(orders) => drop(self.give(app, &orders)),
            Command::Act(action) => return self.act(app, action),
            Command::LookAt(at) => self.camera.look_at(at),
            Command::Open(dialog) => self.dialog = Some(dialog),
            Command::SaveReport(tick, text) => match self.saves.save_report(self.driver.live_mut(), tick, text) {
                Ok(path) => app.notify(format!("The report is in {}", browser::hand_out(&path))),
                Err(error) => app.warn(error),
            },
        }
        None
    }

    /// Returns what could be taken back.
    fn give(&mut self, app: &mut App, orders: &[Order]) -> Vec<Change> {
        let mut changes = Vec::new();
        for order in orders {
            match self.order(order) {
                Ok(more) => changes.extend(more),
                Err(refusal) => app.warn(refusal),
            }
        }
        if !changes.is_empty() || orders.iter().any(|order| matches!(order, Order::Sell { .. } | Order::Unqueue { .. }))
        {
            app.sound.play(Cue::Click);
        }
        changes
    }

    fn order(&mut self, order: &Order) -> Result<Vec<Change>, Refusal> {
        let converted = match *order {
            Order::Convert { strut: Spot::Id(id), .. } => {
                self.driver.live().world().strut(id).map(|(_, strut)| Change::Converted(id, strut.material))
            }
            Order::Upgrade { device: Spot::Id(id), .. } => Some(Change::Upgraded(id)),
            _ => None,
        };
        let made = self.driver.order(self.slot.ok_or(Refusal::NoSuchSlot)?, order)?;
        if let &Order::Fire { weapon: Spot::Id(weapon), .. } = order {
            self.inset.follow(&self.driver.live().world(), weapon);
        }
        if let Some(id) = made.queued {
            return Ok(Change::of_queued(id));
        }
        if let Some(device) = made.device {
            self.placed(device);
        }
        Ok(converted
            .map_or_else(|| made.struts.into_iter().chain(made.device).map(Change::Made).collect(), |it| vec![it]))
    }

    fn placed(&mut self, device: Id) {
        let foreseen = self.driver.foreseen();
        let present = self.driver.live().world();
        let world = foreseen.as_ref().unwrap_or(&present);
        if let Some((fort, _)) = world.device(device) {
            self.controls.placed(Own { world, fort }, device);
        }
    }

    fn act(&mut self, app: &mut App, action: Action) -> Option<Go> {
        let is_local = self.driver.is_local();
        match action {
            Action::Pause if is_local => self.pace.is_paused ^= true,
            Action::Faster if is_local => self.pace.faster(),
            Action::Slower if is_local => self.pace.slower(),
            Action::ZoomIn => self.camera.zoom_by(&self.driver.live().world(), ZOOM_A_CLICK),
            Action::ZoomOut => self.camera.zoom_by(&self.driver.live().world(), 1.0 / ZOOM_A_CLICK),
            Action::NextFort => self.next_fort(),
            Action::Overview => self.camera.show_all(&self.driver.live().world()),
            Action::Stress => self.shows_stress ^= true,
            Action::Console => self.console.is_open ^= true,
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Mark => {
                self.driver.live_mut().mark("");
                app.notify(format!("Marked {}", clock(self.driver.live().tick())));
            }
            Action::InstantReplay if is_local => {
                let live = self.driver.live();
                return Some(Go::push(InstantReplay::recent(
                    live.record().clone(),
                    live.world().clone(),
                    self.camera.current,
                )));
            }
            Action::QuickSave if self.is_beaten() => app.warn("Your fort is out, so the quicksave is left as it was"),
            Action::QuickSave => {
                self.note_standpoint();
                self.saves.quicksave(app, self.driver.live_mut(), &mut self.scene, self.recent.events());
            }
            Action::QuickLoad if is_local => {
                self.saves.wait(app);
                let loaded = Self::quickload(app);
                return self.hand_over(app, loaded);
            }
            _ => {}
        }
        None
    }

    /// Whether the player had forts, and all are out.
    fn is_beaten(&self) -> bool {
        let world = self.driver.live().world();
        let slots = self.driver.slots();
        !slots.is_empty() && slots.iter().all(|&slot| world.fort(slot).is_none_or(|fort| fort.out))
    }

    /// Goes to a battle that takes this one's place, or stays and says why it cannot.
    fn hand_over(&mut self, app: &mut App, next: Result<Self>) -> Option<Go> {
        let mut next = app.attempt(next)?;
        next.hot_reload = self.hot_reload.take();
        next.console.is_open = self.console.is_open;
        Some(Go::replace(next))
    }

    /// With several human slots on this machine, the controls go along to the fort that is looked at.
    fn next_fort(&mut self) {
        let next = self.camera.next_fort(&self.driver.live().world(), self.slot);
        if next != self.slot && next.is_some_and(|slot| self.driver.slots().contains(&slot)) {
            (self.slot, self.controls) = (next, Controls::numbered(&self.controls.guns.digits()));
        }
    }

    fn save(&mut self, app: &mut App, name: String, may_replace: bool) {
        self.note_standpoint();
        match self.saves.named_path(&name) {
            Ok(path) if path.exists() && !may_replace => self.dialog = Some(Dialog::Name(Saved::Battle, name, true)),
            Ok(path) => self.saves.save(app, self.driver.live_mut(), &mut self.scene, self.recent.events(), &path),
            Err(error) => {
                app.warn(error);
                self.dialog = Some(Dialog::Name(Saved::Battle, name, false));
            }
        }
    }

    fn save_plan(&self, app: &mut App, title: &str) -> Option<()> {
        let plan = plan_of_fort(&self.driver.live().world(), self.slot?, title);
        let path = app.attempt(plan.and_then(|plan| keep_plan(&plan)))?;
        app.notify(format!("The plan is in {}", browser::hand_out(&path)));
        Some(())
    }

    pub(super) fn show_dialog(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let (live, is_local) = (self.driver.live(), self.driver.is_local());
        if let Some(Dialog::Manual(manual)) = &mut self.dialog {
            let world = live.world();
            let is_open = manual.dialog(app, ctx, world.rules_of(self.slot), world.art());
            self.dialog.take_if(|_| !is_open);
            return None;
        }
        let has_fort = self.slot.is_some_and(|slot| live.world().fort(slot).is_some_and(|fort| !fort.out));
        let may_give_up = self.slot.is_some_and(|slot| live.world().check(slot, &Order::Surrender).is_ok());
        let offers = Offers {
            is_local,
            has_fort,
            is_beaten: self.is_beaten(),
            way_out: match is_local {
                true if app.is_trying_out => "Back to the editor",
                true => "Save and leave",
                false => "Leave",
            },
            can_surrender: may_give_up && !super::is_sandbox(live.setup()),
        };
        let choice = self.dialog.as_mut()?.show(ctx, &live.setup().mission.title, &app.settings.keys, &offers)?;
        self.dialog = None;
        match choice {
            Choice::Close => {}
            Choice::Open(dialog) => self.dialog = Some(dialog),
            Choice::Act(action) => return self.act(app, action),
            Choice::Save { what: Saved::Battle, name, may_replace } => self.save(app, name, may_replace),
            Choice::Save { what: Saved::Plan, name, .. } => self.save_plan(app, &name)?,
            Choice::Restart => {
                if let Some(go) = Self::rewind_again(app, self.driver.live().record()) {
                    return Some(go);
                }
                let setup = self.driver.live().setup();
                let restarted = Self::start(app, setup.rematch(setup.seed));
                let restarted = restarted.map(|next| Self { is_trial: self.is_trial, ..next });
                return self.hand_over(app, restarted);
            }
            Choice::Settings => {
                self.dialog = Some(Dialog::Menu);
                return Some(Go::push(SettingsScreen::new(app)));
            }
            Choice::Surrender => {
                self.give(app, &[Order::Surrender]);
                self.pace.is_paused = false;
            }
            Choice::Leave => return Some(Go::Menu),
        }
        None
    }
}
