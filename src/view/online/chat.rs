//! Lines of chat, and the field that they are typed in.

use egui::text::LayoutJob;
use egui::{Color32, Key, Modifiers, Response, ScrollArea, TextFormat, Ui};

use crate::net::{Room, Session, limits};
use crate::record::Chat;
use crate::view::ui::{self, theme};

/// A speaker's name is in their team's colour, and a notice is grey, so that neither can pass for the other.
pub fn line(ui: &mut Ui, room: &Room, chat: &Chat) {
    let mut job = LayoutJob::default();
    if !chat.name.is_empty() {
        job.append(&format!("{}: ", chat.name), 0.0, TextFormat::simple(theme::bold(12.0), colour(room, &chat.name)));
    }
    let ink = if chat.name.is_empty() { theme::SECONDARY } else { theme::TEXT };
    job.append(&chat.text, 0.0, TextFormat::simple(theme::regular(12.0), ink));
    ui.label(job);
}

fn colour(room: &Room, name: &str) -> Color32 {
    let slot = room.members.iter().find(|member| member.name == name).and_then(|member| member.slot);
    let player = slot.and_then(|slot| room.cast()?.player(slot));
    player.map_or(theme::TEXT, |player| theme::team_colour(player.team))
}

/// All that has been said, scrolled to the last line.
pub fn history(ui: &mut Ui, room: &Room, height: f32) {
    let scroll = ScrollArea::vertical().id_salt("chat").auto_shrink(false).max_height(height).stick_to_bottom(true);
    scroll.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for chat in room.talk_since(0) {
            line(ui, room, chat);
        }
    });
}

/// Enter sends the draft, and is used up so that it fires no gun. Returns the field, and whether that happened.
pub fn field(ui: &mut Ui, session: &mut Session, draft: &mut String) -> (Response, bool) {
    let field = ui::field(ui, draft, "Say something", ui.available_width());
    if let Some((end, _)) = draft.char_indices().nth(limits::CHAT_CHARS) {
        draft.truncate(end);
    }
    let is_sent = field.lost_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    if is_sent && !draft.trim().is_empty() {
        session.say(&std::mem::take(draft));
    }
    (field, is_sent)
}
