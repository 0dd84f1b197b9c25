//! The engine's services, as ordinary functions.

mod ffi;
pub mod records;

use std::ffi::CString;

use ffi::Argument::{Bytes, Number, Text, Vector, Words};
pub use ffi::Engine;
use glam::Vec3;
pub use records::MAX_SLOTS;
use records::{Entity, Input, Player};

const MAX_TEXT_BYTES: usize = 1024;
const MAX_LIST_BYTES: usize = 256 * 1024;
const WORLD_ENTITY: i32 = 1022;
const NO_ENTITY: i32 = 1023;

/// What the engine asks of a game.
pub mod command {
    pub const INIT: i32 = 0;
    pub const SHUTDOWN: i32 = 1;
    pub const CONNECT: i32 = 2;
    pub const BEGIN: i32 = 3;
    pub const DISCONNECT: i32 = 5;
    pub const RUN_FRAME: i32 = 8;
    pub const CONSOLE: i32 = 9;
    pub const BOT_FRAME: i32 = 10;
}

/// What a game asks of the engine.
mod call {
    pub const PRINT: isize = 0;
    pub const ERROR: isize = 1;
    pub const REGISTER_CVAR: isize = 3;
    pub const CVAR_TEXT: isize = 7;
    pub const ARGUMENT_COUNT: isize = 8;
    pub const ARGUMENT: isize = 9;
    pub const OPEN_FILE: isize = 10;
    pub const READ_FILE: isize = 11;
    pub const CLOSE_FILE: isize = 13;
    pub const CONSOLE: isize = 14;
    pub const DROP_CLIENT: isize = 16;
    pub const USERINFO: isize = 20;
    pub const SET_USERINFO: isize = 21;
    pub const TRACE: isize = 24;
    pub const CONTENTS: isize = 25;
    pub const IN_PVS: isize = 26;
    pub const ALLOCATE_SLOT: isize = 34;
    pub const FREE_SLOT: isize = 35;
    pub const LIST_FILES: isize = 38;
    pub const POP_SERVER_COMMAND: isize = 210;
    pub const SUBMIT_INPUT: isize = 211;
}

/// What fills a point of the map.
pub mod contents {
    pub const SOLID: i32 = 1;
    pub const PLAYER_CLIP: i32 = 0x10000;
    /// Lava and slime.
    pub const HARMFUL: i32 = 8 | 16;
    pub const LIQUID: i32 = HARMFUL | 32;
    /// What the game itself takes to block sight.
    pub const OPAQUE: i32 = SOLID | HARMFUL;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Map,
    Mover,
}

impl Engine {
    /// Writes a line on the console.
    pub fn say(self, line: &str) {
        self.call(call::PRINT, [Text(&c_text(&format!("hindbrain: {line}\n")))]);
    }

    /// Loads the game's own library, or else stops the server, which cannot run without it.
    pub fn load_game(self, path: &str) {
        if let Err(cause) = self.open_game(&c_text(path)) {
            let message = format!("hindbrain: {cause}; set hb_game to its qagamex86_64.so");
            self.call(call::ERROR, [Text(&c_text(&message))]);
        }
    }

    /// Makes the game treat up to `most` of the flag teams' spawn points as ordinary ones in the
    /// next map.
    pub fn open_team_spawns(self, most: usize) {
        ffi::TEAM_SPAWNS_TO_OPEN.set(most);
    }

    /// Creates a cvar, unless it has been set already.
    pub fn register_cvar(self, name: &str, default: &str) {
        let (name, default) = (c_text(name), c_text(default));
        self.call(call::REGISTER_CVAR, [Number(0), Text(&name), Text(&default), Number(0)]);
    }

    pub fn cvar(self, name: &str) -> String {
        self.text(call::CVAR_TEXT, Text(&c_text(name)))
    }

    /// Zero if the cvar is not a number, as in the game.
    pub fn cvar_number(self, name: &str) -> f32 {
        self.cvar(name).trim().parse().ok().filter(|number: &f32| number.is_finite()).unwrap_or(0.0)
    }

    /// The words of the console command that is being run.
    pub fn arguments(self) -> Vec<String> {
        let count = self.call(call::ARGUMENT_COUNT, []);
        (0..count).map(|index| self.text(call::ARGUMENT, Number(index))).collect()
    }

    /// Runs a console command before the next frame.
    pub fn queue_command(self, line: &str) {
        const APPEND: i32 = 2;
        self.call(call::CONSOLE, [Number(APPEND), Text(&c_text(&format!("{line}\n")))]);
    }

    /// Reads from the game's folders and archives.
    pub fn read_file(self, path: &str) -> Option<Vec<u8>> {
        let mut handle = [0];
        let length =
            self.call(call::OPEN_FILE, [Text(&c_text(path)), Words(&mut handle), Number(0)]);
        let handle = Some(handle[0]).filter(|&handle| handle != 0)?;
        let length = length.max(0);
        let mut bytes = vec![0; length as usize];
        self.call(call::READ_FILE, [Bytes(&mut bytes), Number(length), Number(handle)]);
        self.call(call::CLOSE_FILE, [Number(handle)]);
        Some(bytes)
    }

    /// The paths of the files of one type in one of the game's folders.
    pub fn list_files(self, folder: &str, extension: &str) -> Vec<String> {
        let mut names = vec![0; MAX_LIST_BYTES];
        let count = self.call(
            call::LIST_FILES,
            [
                Text(&c_text(folder)),
                Text(&c_text(extension)),
                Bytes(&mut names),
                Number(MAX_LIST_BYTES as i32),
            ],
        );
        let names = names.split(|&byte| byte == 0).take(count.max(0) as usize);
        names.map(|name| format!("{folder}/{}", String::from_utf8_lossy(name))).collect()
    }

    pub fn allocate_slot(self) -> Option<usize> {
        self.call(call::ALLOCATE_SLOT, []).try_into().ok()
    }

    pub fn free_slot(self, slot: usize) {
        self.call(call::FREE_SLOT, [Number(slot as i32)]);
    }

    pub fn drop_client(self, slot: usize) {
        self.call(call::DROP_CLIENT, [Number(slot as i32), Text(c"was removed")]);
    }

    /// The value of one key of a player's settings.
    pub fn userinfo(self, slot: usize, key: &str) -> Option<String> {
        let info = self.text(call::USERINFO, Number(slot as i32));
        pairs(&info).find(|(name, _)| *name == key).map(|(_, value)| value.to_owned())
    }

    pub fn set_userinfo(self, slot: usize, key: &str, value: &str) {
        let old = self.text(call::USERINFO, Number(slot as i32));
        let kept = pairs(&old).filter(|(name, _)| *name != key);
        let new: String =
            kept.chain([(key, value)]).map(|(name, value)| format!("\\{name}\\{value}")).collect();
        self.replace_userinfo(slot, &new);
    }

    pub fn replace_userinfo(self, slot: usize, info: &str) {
        self.call(call::SET_USERINFO, [Number(slot as i32), Text(&c_text(info))]);
    }

    /// The engine drops a player that leaves its messages unread.
    pub fn discard_messages(self, slot: usize) {
        let slot = slot as i32;
        while self.call(call::POP_SERVER_COMMAND, [Number(slot), Bytes(&mut [0]), Number(1)]) != 0 {
        }
    }

    pub fn submit(self, slot: usize, input: &Input) {
        self.call(call::SUBMIT_INPUT, [Number(slot as i32), Words(&mut input.to_words())]);
    }

    /// How much of the way from one point to another is free of the map and its doors, up to 1.
    pub fn clear_share(self, from: Vec3, to: Vec3) -> f32 {
        f32::from_bits(self.trace(from, to, [Vec3::ZERO; 2], contents::SOLID)[2] as u32)
    }

    /// What first stops a line, of all that has these contents.
    pub fn obstacle(self, from: Vec3, to: Vec3, contents: i32) -> Option<Obstacle> {
        let result = self.trace(from, to, [Vec3::ZERO; 2], contents);
        (f32::from_bits(result[2] as u32) < 1.0).then_some(if result[13] == WORLD_ENTITY {
            Obstacle::Map
        } else {
            Obstacle::Mover
        })
    }

    /// Whether the map's potentially visible set joins two points. The server tells a player
    /// nothing of what is outside it, not even its sounds.
    pub fn is_in_pvs(self, one: Vec3, other: Vec3) -> bool {
        self.call(call::IN_PVS, [Vector(&one.to_array()), Vector(&other.to_array())]) != 0
    }

    /// Whether a standing player's box would be clear of the map.
    pub fn has_room(self, origin: Vec3) -> bool {
        let player = [Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0)];
        self.trace(origin, origin, player, contents::SOLID | contents::PLAYER_CLIP)[1] == 0
    }

    fn trace(self, from: Vec3, to: Vec3, [min, max]: [Vec3; 2], mask: i32) -> [i32; 14] {
        let mut result = [0; 14];
        self.call(
            call::TRACE,
            [
                Words(&mut result),
                Vector(&from.to_array()),
                Vector(&min.to_array()),
                Vector(&max.to_array()),
                Vector(&to.to_array()),
                Number(NO_ENTITY),
                Number(mask),
            ],
        );
        result
    }

    pub fn contents(self, point: Vec3) -> i32 {
        self.call(call::CONTENTS, [Vector(&point.to_array()), Number(NO_ENTITY)])
    }

    /// Every entity, in order of index.
    /// By index, with `None` for scenery.
    pub fn entities(self) -> impl Iterator<Item = Option<Entity>> {
        let all = (0..).map_while(move |index| self.entity_bytes(index));
        all.map(|bytes| (!Entity::is_scenery(&bytes)).then(|| Entity::read(&bytes)))
    }

    pub fn player(self, slot: usize) -> Option<Player> {
        let entity = Entity::read(&self.entity_bytes(slot)?);
        Some(Player::read(&self.player_bytes(slot)?, &entity))
    }

    fn text(self, call: isize, subject: ffi::Argument) -> String {
        let mut buffer = [0; MAX_TEXT_BYTES];
        self.call(call, [subject, Bytes(&mut buffer), Number(MAX_TEXT_BYTES as i32)]);
        let length = buffer.iter().position(|&byte| byte == 0).unwrap_or(MAX_TEXT_BYTES);
        String::from_utf8_lossy(&buffer[..length]).into_owned()
    }
}

fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

fn pairs(info: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut words = info.trim_start_matches('\\').split('\\');
    std::iter::from_fn(move || words.next().zip(words.next()))
}
