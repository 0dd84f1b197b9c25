//! Bakes kept on disk. Any file may be deleted at any time; a missing or damaged one is baked again.
//!
//! The folder may hold a user's files too, so only what is shown to be a bake is replaced or deleted.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use hindbrain_model::{Level, Walker};
use hindbrain_spatial::{BAKE_VERSION, BakeError, Baked, Scene, bake};
use hindbrain_wire::LevelName;
use sha2::{Digest, Sha256};

const EXTENSION: &str = "navmesh";
/// A file is this, the SHA-256 of the rest, and the bake. Version 0.1.0 wrote only the last two.
const SIGNATURE: &[u8; 16] = b"hindbrain bake\r\n";
const DIGEST_BYTES: usize = 32;
/// The oldest files are deleted to keep within this.
const BUDGET_BYTES: u64 = 1 << 30;
/// A bake quicker than this is not worth a file.
const WORTH_KEEPING: Duration = Duration::from_millis(100);

/// A folder of bakes, or none.
#[derive(Clone, Debug, Default)]
pub struct Cache(pub Option<PathBuf>);

impl Cache {
    /// Bakes a navmesh, unless it is on disk. The flag is true if it was.
    pub fn bake(
        &self,
        name: &LevelName,
        level: &Level,
        scene: &Scene,
        walker: Walker,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<(Baked, bool), BakeError> {
        let key = Sha256::new()
            .chain_update(name.digest())
            .chain_update(format!("{BAKE_VERSION} {walker:?}"))
            .finalize();
        let path = self.0.as_ref().map(|folder| folder.join(format!("{key:x}.{EXTENSION}")));
        if let Some(baked) = path.as_deref().and_then(load) {
            return Ok((baked, true));
        }
        let started = Instant::now();
        let baked = bake(level, scene, walker, progress)?;
        if let (Some(folder), Some(path)) =
            (&self.0, path.filter(|_| started.elapsed() > WORTH_KEEPING))
            && let Err(error) = store(folder, &path, &baked).and_then(|()| trim(folder))
        {
            tracing::warn!(?folder, %error, "cannot keep the bake on disk");
        }
        Ok((baked, false))
    }
}

fn load(path: &Path) -> Option<Baked> {
    let file = fs::read(path).ok()?;
    let (checksum, bytes) = file.strip_prefix(SIGNATURE)?.split_at_checked(DIGEST_BYTES)?;
    (Sha256::digest(bytes)[..] == *checksum).then(|| postcard::from_bytes(bytes).ok())?
}

fn store(folder: &Path, path: &Path, baked: &Baked) -> io::Result<()> {
    let bytes = postcard::to_stdvec(baked).map_err(io::Error::other)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(SIGNATURE)?;
    file.write_all(&Sha256::digest(&bytes))?;
    file.write_all(&bytes)?;
    // A file that lost its signature in a power cut could never be replaced.
    file.as_file().sync_data()?;
    let Err(refusal) = file.persist_noclobber(path) else { return Ok(()) };
    if refusal.error.kind() != io::ErrorKind::AlreadyExists {
        return Err(refusal.error);
    }
    if !is_bake(path) {
        return Err(io::Error::other(format!("{path:?} is not a bake; move or delete it")));
    }
    refusal.file.persist(path)?;
    Ok(())
}

fn trim(folder: &Path) -> io::Result<()> {
    let mut files: Vec<_> = (fs::read_dir(folder)?.flatten())
        .filter(|entry| is_named_as_bake(&entry.path()))
        .filter_map(|entry| {
            entry.metadata().ok().map(|about| (about.modified().ok(), about.len(), entry.path()))
        })
        .collect();
    // Recognising a file without a signature means reading all of it.
    if files.iter().map(|(_, bytes, _)| bytes).sum::<u64>() <= BUDGET_BYTES {
        return Ok(());
    }
    files.sort();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev().filter(|(.., path)| is_bake(path)) {
        total += bytes;
        if total > BUDGET_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// A bake that a user has given another name is theirs.
fn is_named_as_bake(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    path.extension().is_some_and(|extension| extension == EXTENSION)
        && stem.len() == 2 * DIGEST_BYTES
        && stem.iter().all(|letter| matches!(letter, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whether it is a plain file that starts with the signature, or with the checksum of its rest.
fn is_bake(path: &Path) -> bool {
    let starts_as_bake = || -> io::Result<bool> {
        let (mut file, mut start) = (File::open(path)?, Vec::new());
        Read::take(&mut file, DIGEST_BYTES as u64).read_to_end(&mut start)?;
        if start.starts_with(SIGNATURE) {
            return Ok(true);
        }
        let mut rest = Sha256::new();
        io::copy(&mut file, &mut rest)?;
        Ok(rest.finalize()[..] == start[..])
    };
    path.symlink_metadata().is_ok_and(|about| about.is_file()) && starts_as_bake().unwrap_or(false)
}
