//! Fingerprints a crate's source, for data that only the same code may read back.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros, reason = "it runs at build time")]

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

/// Called from a build script, sets `SOURCE_HASH` for the crate that is being built.
pub fn export() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    add_folder(Path::new("src"), &mut hasher)?;
    println!("cargo:rerun-if-changed=src");
    println!("cargo:rustc-env=SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}

fn add_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() { add_folder(&path, hasher)? } else { fs::read(path)?.hash(hasher) }
    }
    Ok(())
}
