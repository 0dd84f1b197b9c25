//! Generates the messages and services with protox, so that no `protoc` is needed.

use std::{env, error::Error, fs, path::PathBuf};

const ROOTS: [&str; 3] = [
    "hindbrain/recording/v1/recording.proto",
    "hindbrain/cluster/v1/brain.proto",
    "hindbrain/cluster/v1/replica.proto",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=hindbrain");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).include_imports(true).open_files(ROOTS)?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;

    // Otherwise a new reason or order would break a game's `match`. `Axes` never grows, since no
    // fallback could convert axes that it did not know.
    let descriptors = compiler.file_descriptor_set();
    let public = descriptors.file.iter().filter(|file| file.package() == "hindbrain.v1");
    let growing = public.flat_map(|file| {
        let enums = file.enum_type.iter().map(|item| item.name()).filter(|&name| name != "Axes");
        enums.chain(file.message_type.iter().map(|item| item.name()))
    });
    growing
        .fold(tonic_prost_build::configure(), |builder, name| {
            builder.enum_attribute(format!(".hindbrain.v1.{name}"), "#[non_exhaustive]")
        })
        .bytes(".")
        // Profile files have the same keys as the message.
        .type_attribute(
            ".hindbrain.v1.Profile",
            "#[derive(serde::Serialize, serde::Deserialize)] #[serde(default, deny_unknown_fields)]",
        )
        .type_attribute(
            ".hindbrain.v1.Tuning",
            "#[derive(serde::Serialize, serde::Deserialize)] #[serde(default, deny_unknown_fields)]",
        )
        .field_attribute(
            ".hindbrain.v1.Profile.name",
            "#[serde(skip_serializing_if = \"String::is_empty\")]",
        )
        // A match that moves takes its counters along.
        .type_attribute(
            ".hindbrain.v1.Actions",
            "#[derive(serde::Serialize, serde::Deserialize)] #[serde(default)]",
        )
        .type_attribute(".hindbrain.v1.Vec3", "#[derive(serde::Serialize, serde::Deserialize)]")
        .type_attribute(
            ".hindbrain.v1.GameActionCount",
            "#[derive(serde::Serialize, serde::Deserialize)] #[serde(default)]",
        )
        .compile_fds(descriptors)?;
    Ok(())
}
