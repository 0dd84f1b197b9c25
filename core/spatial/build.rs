//! Fingerprints the source, for naming cached bakes.

fn main() -> std::io::Result<()> {
    hindbrain_fingerprint::export()
}
