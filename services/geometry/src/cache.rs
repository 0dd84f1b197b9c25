//! Bakes kept on disk. Any file may be deleted at any time; a missing or damaged one is baked again.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use hindbrain_model::{Level, Walker};
use hindbrain_spatial::{BAKE_VERSION, BakeError, Baked, Scene, bake};
use hindbrain_wire::LevelName;
use sha2::{Digest, Sha256};

const EXTENSION: &str = "navmesh";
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
    let (checksum, bytes) = file.split_at_checked(32)?;
    (Sha256::digest(bytes)[..] == *checksum).then(|| postcard::from_bytes(bytes).ok())?
}

fn store(folder: &Path, path: &Path, baked: &Baked) -> io::Result<()> {
    let bytes = postcard::to_stdvec(baked).map_err(io::Error::other)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(&bytes))?;
    file.write_all(&bytes)?;
    file.persist(path)?;
    Ok(())
}

fn trim(folder: &Path) -> io::Result<()> {
    let ours = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == EXTENSION));
    let mut files: Vec<_> = ours
        .filter_map(|entry| {
            entry.metadata().ok().map(|about| (about.modified().ok(), about.len(), entry.path()))
        })
        .collect();
    files.sort();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev() {
        total += bytes;
        if total > BUDGET_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
