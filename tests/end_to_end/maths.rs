//! No result depends on the system's maths library.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::{fmt::Write, fs, path::Path, process::Command};

use tempfile::TempDir;

const OF_ONE: &str =
    "sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p cbrt";
const OF_TWO: &str = "atan2 pow hypot";

/// The source of a library whose every result is the system's with the last bit flipped.
fn wrong_library() -> String {
    let mut source = String::from(
        r#"unsafe extern "C" { fn dlsym(handle: isize, name: *const u8) -> usize; }
        const RTLD_NEXT: isize = -1;"#,
    );
    for (float, suffix) in [("f32", "f"), ("f64", "")] {
        for (names, parameters, arguments) in [
            (OF_ONE, format!("x: {float}"), "x"),
            (OF_TWO, format!("x: {float}, y: {float}"), "x, y"),
        ] {
            for name in names.split(' ') {
                write!(
                    source,
                    r#"#[unsafe(no_mangle)] pub unsafe extern "C" fn {name}{suffix}({parameters}) -> {float} {{
                        let real: extern "C" fn({parameters}) -> {float} =
                            std::mem::transmute(dlsym(RTLD_NEXT, b"{name}{suffix}\0".as_ptr()));
                        {float}::from_bits(real({arguments}).to_bits() ^ 1)
                    }}"#
                )
                .unwrap();
            }
        }
        write!(
            source,
            r#"#[unsafe(no_mangle)] pub unsafe extern "C" fn sincos{suffix}(x: {float}, s: *mut {float}, c: *mut {float}) {{
                *s = sin{suffix}(x);
                *c = cos{suffix}(x);
            }}"#
        )
        .unwrap();
    }
    source
}

fn compile(folder: &Path, kind: &str, source: &str) -> std::path::PathBuf {
    let (file, output) = (folder.join(format!("{kind}.rs")), folder.join(kind));
    fs::write(&file, source).unwrap();
    let mut rustc = Command::new("rustc");
    assert!(
        rustc.args(["--crate-type", kind, "-o"]).arg(&output).arg(file).status().unwrap().success()
    );
    output
}

#[test]
fn the_demo_is_the_same_when_the_systems_maths_is_off_in_the_last_bit() {
    let folder = TempDir::new().unwrap();
    let wrong = compile(folder.path(), "cdylib", &wrong_library());
    let with_and_without = |program: &Path, arguments: &[&str]| {
        [wrong.as_path(), Path::new("")].map(|library| {
            let output =
                Command::new(program).args(arguments).env("LD_PRELOAD", library).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        })
    };

    let sine = r#"fn main() { print!("{}", std::hint::black_box(1_f32).sin()) }"#;
    let [flipped, usual] = with_and_without(&compile(folder.path(), "bin", sine), &[]);
    assert_ne!(flipped, usual, "the wrong library is not in use");

    for mode in ["deathmatch", "capture", "horde"] {
        let demo = ["demo", "--mode", mode, "--seconds", "30", "--no-cache", "--json"];
        let [flipped, usual] = with_and_without(env!("CARGO_BIN_EXE_hindbrain").as_ref(), &demo);
        assert!(usual.contains("digest"));
        assert_eq!(flipped, usual, "{mode}");
    }
}
