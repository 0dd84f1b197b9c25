//! Where recordings go on disk. Nothing here replaces, empties or deletes what was there.

use std::{
    fs::{self, DirBuilder, File, OpenOptions},
    io::{self, ErrorKind},
    path::{Path, PathBuf, is_separator},
    time::SystemTime,
};

const EXTENSION: &str = "hbrec";
/// Marks the name of a file that was moved aside.
const OLD: &str = "-old";

/// The files that one `--record` path stands for.
pub(crate) struct Folder {
    /// The first match's file. Later ones are named after it.
    first: PathBuf,
    /// The path was a folder, so every recording in it counts and none is moved.
    is_whole: bool,
    /// The number in the last name that was tried.
    number: u64,
}

impl Folder {
    /// Fails if it cannot be written to. A path that ends in a separator is a folder, and is made.
    pub fn new(path: &Path) -> io::Result<Self> {
        if path.to_string_lossy().ends_with(is_separator) {
            create_private_folder(path)?;
        }
        let is_whole = path.is_dir();
        let first = match fs::canonicalize(path) {
            Ok(folder) if is_whole => folder.join("match").with_extension(EXTENSION),
            // A link to a file stays a link, and leads to the newest recording.
            Ok(file) if file.is_file() => file,
            _ => std::path::absolute(path)?,
        };
        let folder = Self { first, is_whole, number: 0 };
        if !folder.is_device() {
            tempfile::tempfile_in(folder.path())?;
        }
        Ok(folder)
    }

    fn path(&self) -> &Path {
        self.first.parent().unwrap_or(&self.first)
    }

    /// A pipe or a device holds nothing to keep, and must keep its name.
    fn is_device(&self) -> bool {
        !self.is_whole && fs::metadata(&self.first).is_ok_and(|about| !about.is_file())
    }

    /// What the recordings here take, whoever wrote them.
    pub fn bytes_used(&self) -> io::Result<u64> {
        Ok(self.recordings()?.map(|about| about.len()).sum())
    }

    fn recordings(&self) -> io::Result<impl Iterator<Item = fs::Metadata>> {
        let ours = fs::read_dir(self.path())?.flatten().filter(|entry| self.counts(&entry.path()));
        Ok(ours.filter_map(|entry| entry.metadata().ok()).filter(fs::Metadata::is_file))
    }

    fn counts(&self, path: &Path) -> bool {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_numbered = |suffix: &str| {
            let suffix = suffix.strip_prefix(OLD).unwrap_or(suffix);
            suffix.is_empty()
                || suffix.strip_prefix('-').is_some_and(|it| it.parse::<u64>().is_ok())
        };
        path.extension() == self.first.extension()
            && (self.is_whole
                || stem(path).strip_prefix(&stem(&self.first)).is_some_and(is_numbered))
    }

    /// A new file for the next match.
    pub fn create(&mut self) -> io::Result<(File, PathBuf)> {
        if self.is_device() && self.number == 0 {
            self.number = 1;
            return Ok((OpenOptions::new().write(true).open(&self.first)?, self.first.clone()));
        }
        if self.is_device() {
            return Err(io::Error::other(format!("{:?} takes only one match", self.first)));
        }
        // Another process may take the name again at any point, so only the creation decides.
        while !self.is_whole && self.number == 0 {
            match create_private(&self.first) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => self.move_aside()?,
                file => {
                    let file = file?;
                    self.number = 1;
                    return Ok((file, self.first.clone()));
                }
            }
        }
        create_numbered(&self.first, "", &mut self.number)
    }

    /// Whoever is still writing the file goes on doing so under its new name.
    fn move_aside(&self) -> io::Result<()> {
        // A rename replaces its target, so the target is an empty file of our own.
        let (_, aside) = create_numbered(&self.first, OLD, &mut 0)?;
        match fs::rename(&self.first, &aside) {
            Ok(()) => tracing::info!(from = ?self.first, to = ?aside, "moved a file aside"),
            Err(error) => {
                fs::remove_file(aside)?;
                if error.kind() != ErrorKind::NotFound {
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}

/// The recordings at a path at one moment, to tell later whether any process has added to them.
pub struct Inventory {
    folder: Folder,
    /// Not their names, which change when they are moved aside.
    files: Vec<(SystemTime, u64)>,
}

impl Inventory {
    pub fn take(path: &Path) -> io::Result<Self> {
        let folder = Folder::new(path)?;
        Ok(Self { files: Self::list(&folder)?, folder })
    }

    /// How many have been written since. `None` for a pipe or a device, which keeps nothing.
    pub fn count_new(&self) -> io::Result<Option<usize>> {
        if self.folder.is_device() {
            return Ok(None);
        }
        let is_new = |file: &(SystemTime, u64)| file.1 > 0 && !self.files.contains(file);
        Ok(Some(Self::list(&self.folder)?.into_iter().filter(is_new).count()))
    }

    fn list(folder: &Folder) -> io::Result<Vec<(SystemTime, u64)>> {
        if folder.is_device() {
            return Ok(Vec::new());
        }
        folder.recordings()?.map(|about| Ok((about.modified()?, about.len()))).collect()
    }
}

/// The next file named after `pattern` that does not exist yet.
fn create_numbered(pattern: &Path, mark: &str, number: &mut u64) -> io::Result<(File, PathBuf)> {
    loop {
        *number += 1;
        let mut name = pattern.file_stem().unwrap_or_default().to_owned();
        name.push(if *number == 1 { mark.to_owned() } else { format!("{mark}-{number}") });
        let path = pattern
            .with_file_name(name)
            .with_added_extension(pattern.extension().unwrap_or_default());
        match create_private(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
}

/// A recording holds every player's position, so only its owner may read it.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(path).or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })
}
