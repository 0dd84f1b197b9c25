//! Writes docs/reference from the protocol's own comments, and checks that it is current.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

use prost::Message;
use prost_types::{
    FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet, field_descriptor_proto::Label,
};

const UPDATE: &str = "UPDATE_REFERENCE";
const WEAPONS: [&str; 7] =
    ["Weapon", "Grenade", "Magazine", "Kick", "Sights", "Heat", "TriggerKind"];
const FILES: [&str; 16] = [
    "world",
    "space",
    "level",
    "declarations",
    "order",
    "tick",
    "intent",
    "percept",
    "event",
    "command",
    "ability",
    "query",
    "annotation",
    "checkpoint",
    "profile",
    "reason",
];
/// Each page's name, title and opening.
const PAGES: [[&str; 3]; 4] = [
    [
        "api",
        "The API",
        "A *unit* is the game's own unit of length. Times are seconds of game time, and angles are \
        radians. A field that is left out is zero, false or empty unless it gives another default. \
        [Connecting a game](../integration.md) explains how the messages fit together.",
    ],
    ["profiles", "Profiles", "[Skill](../skill.md) compares the built-in ones."],
    [
        "weapons",
        "Weapons",
        "[How bots behave](../behaviour.md#fighting) says what they make of these.",
    ],
    [
        "reasons",
        "States and reasons",
        "Scenario files and traces use lower case, without the prefix.",
    ],
];

/// A message, an enum or the service.
struct Section {
    name: String,
    page: &'static str,
    about: String,
    /// A name, a type unless it is an enum's value, and what it means.
    rows: Vec<(String, Option<FieldDescriptorProto>, String)>,
}

fn sections(file: &FileDescriptorProto, stem: &str) -> Vec<Section> {
    let locations = &file.source_code_info.as_ref().unwrap().location;
    let comment = |path: &[i32]| {
        let found = locations.iter().find(|location| location.path == path);
        found.map_or(String::new(), |it| it.leading_comments().replace("\n ", "\n").trim().into())
    };
    let section = |name: &str, path: &[i32], rows| Section {
        name: name.to_owned(),
        page: match stem {
            "profile" => "profiles",
            "reason" => "reasons",
            _ if WEAPONS.contains(&name) => "weapons",
            _ => "api",
        },
        about: comment(path),
        rows,
    };
    // The numbers in a path are those of the fields in descriptor.proto.
    let methods = file.service.iter().map(|it| section(it.method[0].name(), &[6, 0, 2, 0], vec![]));
    let messages = (0..).zip(&file.message_type).map(|(index, message)| {
        let rows = (0..).zip(&message.field).map(|(row, field)| {
            let group = field.oneof_index.filter(|_| !field.proto3_optional());
            let lead = group.map_or(String::new(), |group| {
                let name = message.oneof_decl[group as usize].name();
                let is_first =
                    row == 0 || message.field[row as usize - 1].oneof_index != Some(group);
                let about = if is_first { comment(&[4, index, 8, group]) } else { String::new() };
                format!("*{}* ", format!("One of `{name}`. {about}").trim())
            });
            (field.name().to_owned(), Some(field.clone()), lead + &comment(&[4, index, 2, row]))
        });
        section(message.name(), &[4, index], rows.collect())
    });
    let enums = (0..).zip(&file.enum_type).map(|(index, codes)| {
        let rows = (0..).zip(&codes.value);
        let rows = rows.map(|(row, code)| (code.name().into(), None, comment(&[5, index, 2, row])));
        section(codes.name(), &[5, index], rows.collect())
    });
    methods.chain(messages).chain(enums).collect()
}

fn type_of(field: &FieldDescriptorProto, pages: &BTreeMap<&str, &str>) -> String {
    let name = match field.type_name().rsplit_once('.') {
        Some((_, name)) => format!("[{name}]({}.md#{})", pages[name], name.to_lowercase()),
        None => field.r#type().as_str_name().replace("TYPE_", "").to_lowercase(),
    };
    match field.label() {
        Label::Repeated => format!("list of {name}"),
        _ if field.proto3_optional() => format!("optional {name}"),
        _ => name,
    }
}

#[test]
fn the_reference_says_what_the_protocol_says() {
    let files = FileDescriptorSet::decode(hindbrain_proto::DESCRIPTORS).unwrap().file;
    let public = || files.iter().filter(|file| file.package() == "hindbrain.v1");
    assert_eq!(public().count(), FILES.len());
    let of_file = |stem: &&str| {
        let name = format!("hindbrain/v1/{stem}.proto");
        sections(public().find(|file| file.name() == name).unwrap(), stem)
    };
    let all: Vec<_> = FILES.iter().flat_map(of_file).collect();
    let pages = all.iter().map(|section| (section.name.as_str(), section.page)).collect();

    for [page, title, opening] in PAGES {
        let mut text = format!(
            "# {title}\n\nGenerated from [the protocol](../../proto/hindbrain/v1). {opening}\n"
        );
        for Section { name, about, rows, .. } in all.iter().filter(|it| it.page == page) {
            write!(text, "\n## {name}\n\n{about}\n").unwrap();
            text += match rows.first() {
                None => "",
                Some((_, None, _)) => "\n| Value | Meaning |\n|---|---|\n",
                Some(_) => "\n| Field | Type | Meaning |\n|---|---|---|\n",
            };
            for (name, field, meaning) in rows {
                let kind = field.iter().map(|field| format!(" {} |", type_of(field, &pages)));
                let (kind, meaning) = (kind.collect::<String>(), meaning.replace('\n', " "));
                writeln!(text, "| `{name}` |{kind} {meaning} |").unwrap();
            }
        }
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/reference/{page}.md"));
        if std::env::var_os(UPDATE).is_some() {
            fs::write(&path, &text).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap();
        assert!(stored.lines().eq(text.lines()), "{path:?} is stale; run this with {UPDATE}=1");
    }
}
