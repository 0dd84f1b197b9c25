//! Fingerprints the source, for telling which saved minds it can unpack.

fn main() -> std::io::Result<()> {
    hindbrain_fingerprint::export()
}
