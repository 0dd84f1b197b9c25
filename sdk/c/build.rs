//! Names the shared library, so that a game finds it wherever it is shipped.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    let argument = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => "-Wl,-soname,libhindbrain_c.so",
        Ok("macos") => "-Wl,-install_name,@rpath/libhindbrain_c.dylib",
        _ => return,
    };
    println!("cargo:rustc-cdylib-link-arg={argument}");
}
