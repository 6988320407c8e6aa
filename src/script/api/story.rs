//! `mission`: the result, and what the players are shown.

use mlua::Value;

use super::{Answer, Call, Function, Stop};
use crate::content::Edition;
use crate::content::art::Sort;
use crate::sim::time::ticks;
use crate::sim::{
    Countdown, Hint, HintTarget, Message, Objective, Outcome, Power, Progress, Question, Rect, Team, Tick, Vec2,
};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "win(team: integer?, reason: string?): boolean?, string?",
        about: "Ends the battle on this tick with a win for a team, by default the mission's. The first decision stands.",
        run: |call| {
            let team = call.next::<Option<Team>>()?.unwrap_or(call.context.setup.mission.team);
            decide(call, Some(team), format!("Team {team} wins"))
        },
    },
    Function {
        signature: "lose(reason: string?): boolean?, string?",
        about: "Ends the battle with a loss for the mission's team. The first other team that stands is the winner.",
        run: |call| {
            let (own, world) = (call.context.setup.mission.team, call.world());
            let mut teams =
                world.teams_standing().into_iter().chain(world.forts().iter().map(|fort| fort.team)).chain(Team::all());
            let winner = teams.find(|&team| team != own);
            drop(teams);
            drop(world);
            decide(call, winner, "The mission has failed".into())
        },
    },
    Function {
        signature: "draw(reason: string?): boolean?, string?",
        about: "Ends the battle with no winner.",
        run: |call| decide(call, None, "A draw".into()),
    },
    Function {
        signature: "objective(name: string, text: string?, options: { optional: boolean? }?): boolean?, string?",
        about: "Shows an objective, or changes the text of one that is there. With no text, takes it away.",
        run: |call| {
            let (name, text, options) = (call.next::<String>()?, call.next()?, call.options(&["optional"])?);
            let Some(text) = text else { return call.done(Power::DropObjective(name)) };
            let old = call
                .world()
                .story()
                .objectives
                .iter()
                .find(|old| old.name == name)
                .map(|old| (old.optional, old.progress));
            let (optional, progress) = old.unwrap_or((false, Progress::Open));
            let optional = options.get::<Option<bool>>("optional", call)?.unwrap_or(optional);
            call.done(Power::Objective(Objective { name, text, optional, progress }))
        },
    },
    Function {
        signature: "complete(objective: string): boolean?, string?",
        about: "Ticks an objective off.",
        run: |call| settle(call, Progress::Done),
    },
    Function {
        signature: "fail(objective: string): boolean?, string?",
        about: "Crosses an objective out. It does not end the battle.",
        run: |call| settle(call, Progress::Failed),
    },
    Function {
        signature: "say(text: string?, options: { speaker: string?, seconds: number?, portrait: string? }?): boolean?, string?",
        about: "Shows a line of dialogue, for `seconds` or else until the next, beside a `portrait` from the `art` \
                folder. With no text, clears it.",
        run: |call| {
            let keys: &[&str] =
                if call.context.api == 1 { &["speaker", "seconds"] } else { &["speaker", "seconds", "portrait"] };
            let (text, options) = (call.next::<Option<String>>()?, call.options(keys)?);
            let portrait = options.get::<Option<String>>("portrait", call)?;
            let portrait = portrait.map(|path| call.art(&path, Sort::Picture)).transpose()?;
            let (speaker, seconds) = (options.get("speaker", call)?, options.get::<Option<f32>>("seconds", call)?);
            let until = seconds.map(|seconds| after(call, seconds));
            call.done(Power::Message(text.map(|text| Message { speaker, portrait, text, until })))
        },
    },
    Function {
        signature: "countdown(seconds: number?, label: string?): boolean?, string?",
        about: "Shows a clock that runs down. Set a timer for what happens at zero. With no seconds, takes it away.",
        run: |call| {
            let (seconds, label) = (call.next::<Option<f32>>()?, call.next::<Option<String>>()?.unwrap_or_default());
            call.done(Power::Countdown(seconds.map(|seconds| Countdown { label, ends: after(call, seconds) })))
        },
    },
    Function {
        signature: "hint(hint: { tool: string?, thing: (integer|string)?, at: Place?, to: Place?, text: string? }?): boolean?, string?",
        about: "Points at a `tool` in the toolbar, a `thing`, a place `at`, or a drag from `at` to `to`. With nothing, clears it.",
        run: hint,
    },
    Function {
        signature: "camera(at: Place, width: number?): boolean?, string?",
        about: "Moves the players' cameras to show a place, `width` metres across.",
        run: |call| {
            let (area, width) = (call.next::<Rect>()?, call.next::<Option<f32>>()?);
            call.done(Power::Camera { at: area.centre(), width: width.unwrap_or(area.size().x + 40.0).max(5.0) })
        },
    },
    Function {
        signature: "ask(name: string?, text: string?, choices: string[]?, slot: integer?): boolean?, string?",
        about: "Asks one slot, or anyone, a question of up to 9 choices. An `answered` event of that `name` brings the \
                number of the choice as `amount`. It replaces the question that was put to the same slot, or to anyone; \
                in edition 1, whichever was open. With no text, withdraws those of that `name` and `slot`, or with \
                neither, all.",
        run: ask,
    },
];

fn decide(call: &mut Call, winner: Option<Team>, usual_reason: String) -> Answer {
    let reason = call.next::<Option<String>>()?.unwrap_or(usual_reason);
    call.done(Power::Decide(Outcome { winner, reason }))
}

fn after(call: &Call, seconds: f32) -> Tick {
    call.world().tick().saturating_add(ticks(seconds))
}

fn settle(call: &mut Call, progress: Progress) -> Answer {
    let name: String = call.next()?;
    let objectives = call.world().story().objectives.clone();
    let unknown =
        || Stop::Mistake(call.unknown("objective", &name, objectives.iter().map(|objective| objective.name.as_str())));
    let objective = objectives.iter().find(|objective| objective.name == name).ok_or_else(unknown)?;
    call.done(Power::Objective(Objective { progress, ..objective.clone() }))
}

fn ask(call: &mut Call) -> Answer {
    let name: Option<String> = call.next()?;
    let has_text = call.arguments.get(1).is_some_and(|text| !text.is_nil());
    let has_choices = call.arguments.get(2).is_some_and(|choices| !choices.is_nil());
    match name {
        None if call.context.api == 1 => call.done(Power::Question(None)),
        Some(name) if has_text || has_choices || call.context.api == 1 => {
            let question = Question { name, text: call.next()?, choices: call.next()?, slot: call.next()? };
            if call.context.setup.edition == Edition::FIRST {
                call.done(Power::Question(Some(question)))
            } else {
                call.done(Power::AddQuestion(question))
            }
        }
        name => {
            let (_text, _choices): (Value, Value) = (call.next()?, call.next()?);
            let slot = call.next()?;
            call.done(Power::DropQuestions { name, slot })
        }
    }
}

fn hint(call: &mut Call) -> Answer {
    let options = call.options(&["tool", "thing", "at", "to", "text"])?;
    let place = |key| -> Result<Option<Vec2>, Stop> { Ok(options.get::<Option<Rect>>(key, call)?.map(Rect::centre)) };
    let target =
        match (options.get::<Option<String>>("tool", call)?, options.get("thing", call)?, place("at")?, place("to")?) {
            (None, None, None, None) => return call.done(Power::Hint(None)),
            (Some(tool), None, None, None) => HintTarget::Tool(super::mission::tool(call, tool)?),
            (None, Some(thing), None, None) => HintTarget::Thing(thing),
            (None, None, Some(at), None) => HintTarget::Point(at),
            (None, None, Some(at), Some(to)) => HintTarget::Drag(at, to),
            _ => {
                return Err(Stop::Mistake(
                    "a hint has one of `tool`, `thing` and `at`, and `to` only with `at`".into(),
                ));
            }
        };
    call.done(Power::Hint(Some(Hint { target, text: options.get("text", call)? })))
}
