//! One match, embedded or on a service.

use std::path::PathBuf;

use godot::prelude::*;
use hindbrain_sdk::{Controls, Embedding, Error, Event, LevelData, Match, Setup, pb};

use crate::messages::Messages;

/// A call that fails returns false or nothing, and adds to `take_errors`.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct HindbrainCore {
    game: Option<Match>,
    controls: Controls,
    messages: Messages,
    errors: Vec<String>,
}

impl HindbrainCore {
    fn note<T>(&mut self, outcome: Result<T, impl ToString>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(error.to_string())).ok()
    }

    fn try_to_open(&self, options: &VarDictionary) -> Result<Match, String> {
        let text =
            |key: &str| options.get(key).map(|it| it.to_string()).filter(|it| !it.is_empty());
        let mut setup =
            Setup::new(LevelData::new(self.messages.read("LevelChunk", options.get("level"))?));
        setup.settings = self.messages.read("MatchSettings", options.get("settings"))?;
        setup.declarations = self.messages.read("Declarations", options.get("declarations"))?;
        let saved = options.get("saved").and_then(|it| it.try_to::<PackedByteArray>().ok());
        setup.saved = saved.map(|it| it.to_vec()).filter(|it| !it.is_empty());
        setup.security.token = text("token");
        setup.security.ca_pem = text("ca_pem");
        let mut embedding = Embedding::default();
        embedding = text("cache_folder")
            .map(PathBuf::from)
            .into_iter()
            .fold(embedding, Embedding::with_cache);
        embedding = text("record_path")
            .map(PathBuf::from)
            .into_iter()
            .fold(embedding, Embedding::with_recording);
        let in_background = options.get("in_background").is_some_and(|it| it.booleanize());
        let opened = match (text("address"), in_background) {
            (Some(address), true) => Match::open_in_background(&address, setup),
            (Some(address), false) => Match::open_blocking(&address, setup),
            (None, true) => Match::open_embedded_in_background(&embedding, setup),
            (None, false) => Match::open_embedded(&embedding, setup),
        };
        opened.map_err(|error| error.to_string())
    }

    /// Puts in force what `fetch` gets. A refusal may come before the answer, and is only noted.
    fn take(
        &mut self,
        mut fetch: impl FnMut(&mut Match) -> Result<Option<pb::Intents>, Error>,
    ) -> VarDictionary {
        while let Some(outcome) = self.game.as_mut().map(&mut fetch) {
            if outcome.as_ref().is_err_and(|error| !matches!(error, Error::Refused(_))) {
                self.game = None;
            }
            match self.note(outcome) {
                None => {}
                Some(None) => break,
                Some(Some(intents)) => {
                    let written = self.messages.write("Intents", &intents);
                    self.controls.accept(intents);
                    return written;
                }
            }
        }
        VarDictionary::new()
    }
}

#[godot_api]
impl HindbrainCore {
    #[func]
    fn open(&mut self, options: VarDictionary) -> bool {
        self.close();
        self.game = self.note(self.try_to_open(&options));
        self.game.is_some()
    }

    /// Waits for its threads, and finishes any recording.
    #[func]
    fn close(&mut self) {
        self.game = None;
        self.controls = Controls::default();
    }

    #[func]
    fn is_open(&self) -> bool {
        self.game.is_some()
    }

    #[func]
    fn is_connected_now(&self) -> bool {
        self.game.as_ref().is_some_and(Match::is_connected)
    }

    #[func]
    fn baked(&self) -> f32 {
        self.game.as_ref().map_or(0.0, Match::baked)
    }

    /// Empty until the level is baked.
    #[func]
    fn service(&self) -> VarDictionary {
        let opened = self.game.as_ref().and_then(Match::service);
        opened.map(|opened| self.messages.write("Opened", opened)).unwrap_or_default()
    }

    /// Empty if there is none.
    #[func]
    fn take_event(&mut self) -> VarDictionary {
        let mut event = VarDictionary::new();
        match self.game.as_mut().and_then(Match::take_event) {
            Some(Event::Lost { cause, .. }) => event.set("lost", cause.as_str()),
            Some(Event::Back) => event.set("back", true),
            Some(_) => event.set("opened", true),
            None => {}
        }
        event
    }

    #[func]
    fn take_errors(&mut self) -> PackedStringArray {
        self.errors.drain(..).map(|error| GString::from(&error)).collect()
    }

    #[func]
    fn set_token(&mut self, token: String) {
        self.game
            .iter_mut()
            .for_each(|game| game.set_token(Some(token.clone()).filter(|it| !it.is_empty())));
    }

    #[func]
    fn declare(&mut self, declarations: Variant) -> bool {
        let read = self.note(self.messages.read("Declarations", Some(declarations)));
        self.game.as_mut().zip(read).map(|(game, read)| game.declare(read)).is_some()
    }

    #[func]
    fn send(&mut self, tick: Variant) {
        let read = self.note(self.messages.read("Tick", Some(tick)));
        self.game.iter_mut().zip(read).for_each(|(game, tick)| game.send(tick));
    }

    /// The newest intents. Empty if none have come since the last call.
    #[func]
    fn poll(&mut self) -> VarDictionary {
        self.take(Match::poll)
    }

    /// Sends a tick, and waits for its answer. Empty if it was refused.
    #[func]
    fn step(&mut self, tick: Variant) -> VarDictionary {
        let mut tick: Option<pb::Tick> = self.note(self.messages.read("Tick", Some(tick)));
        self.take(|game| match tick.take() {
            Some(tick) => game.step_blocking(tick).map(Some),
            None => game.poll(),
        })
    }

    /// Empty if there is no intent for this life, or it has expired.
    #[func]
    fn take_control(&mut self, bot: i64, life: u32, now_s: f64) -> VarDictionary {
        let mut fields = VarDictionary::new();
        let Some(control) = self.controls.take(bot as u64, life, now_s) else { return fields };
        fields.set("velocity", Vector3::from_array(control.velocity));
        fields.set("yaw", control.yaw);
        fields.set("elevation", control.elevation);
        fields.set("weapon", control.weapon.map_or(-1, i64::from));
        for (name, is_set) in [
            ("trigger", control.trigger),
            ("press", control.press),
            ("jump", control.jump),
            ("crouch", control.stance == pb::Stance::Crouch),
            ("sprint", control.stance == pb::Stance::Sprint),
            ("sights", control.sights),
            ("reload", control.reload),
            ("use_press", control.use_press),
            ("using", control.using),
        ] {
            fields.set(name, is_set);
        }
        if let Some(request) = control.game_action {
            fields.set("action", request.action);
            fields.set("action_target", request.target.map_or(-1, |it| it as i64));
            fields.set(
                "action_place",
                Vector3::from_array(control.game_action_place.unwrap_or_default()),
            );
        }
        fields
    }

    #[func]
    fn save(&mut self) -> PackedByteArray {
        let saved = self.game.as_mut().map(Match::save_blocking);
        saved.and_then(|saved| self.note(saved)).unwrap_or_default().into()
    }
}
