//! Compiles the glue, and links Embree and Detour from `BASELINE_PREFIX` or the system.

use std::{env, path::PathBuf};

fn main() {
    println!("cargo:rerun-if-changed=glue");
    println!("cargo:rerun-if-env-changed=BASELINE_PREFIX");
    let prefix = PathBuf::from(env::var_os("BASELINE_PREFIX").unwrap_or("/usr".into()));
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .warnings_into_errors(true)
        .include(prefix.join("include"))
        .files(["glue/embree.cpp", "glue/detour.cpp"])
        .compile("glue");

    for folder in [format!("lib/{}-linux-gnu", env::consts::ARCH), "lib".to_owned()] {
        let folder = prefix.join(folder);
        println!("cargo:rustc-link-search={}", folder.display());
        // The older kind of path, which also serves Embree's own libraries.
        println!("cargo:rustc-link-arg=-Wl,--disable-new-dtags,-rpath,{}", folder.display());
    }
    println!("cargo:rustc-link-lib=embree3");
    println!("cargo:rustc-link-lib=Detour");
}
