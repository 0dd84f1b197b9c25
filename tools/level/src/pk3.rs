//! Quake III maps inside a pk3, which is a zip archive.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::error::{Fault, fault, quoted};
use crate::{Error, Level, bsp, file, limits};

/// An error lists no more maps than this.
const MOST_LISTED: usize = 100;

type Archive = ZipArchive<BufReader<File>>;

/// The names of the maps in a pk3, sorted, as [`ReadOptions::map`](crate::ReadOptions) takes them.
pub fn maps_in(pk3: &Path) -> Result<Vec<String>, Error> {
    let archive = open(pk3).map_err(|fault| fault.in_level(pk3.display()))?;
    Ok(maps(&archive).into_iter().map(|map| map.name).collect())
}

pub(crate) fn read(path: &Path, wanted: Option<&str>) -> Result<Level, Fault> {
    let mut archive = open(path)?;
    let maps = maps(&archive);
    let map = choose(&maps, wanted)?;
    unpack(&mut archive, &map.entry)
        .and_then(|bytes| bsp::read(&bytes))
        .map_err(|why| fault!("map {}: {}", quoted(&map.name), why.0))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Map {
    name: String,
    entry: String,
}

fn open(path: &Path) -> Result<Archive, Fault> {
    ZipArchive::new(BufReader::new(file::open(path)?.0)).map_err(damaged)
}

fn maps(archive: &Archive) -> Vec<Map> {
    let mut maps: Vec<_> = archive
        .file_names()
        .filter(|entry| !entry.starts_with("__MACOSX/"))
        .filter_map(|entry| {
            Some(Map { name: map_name(entry)?.to_owned(), entry: entry.to_owned() })
        })
        .collect();
    maps.sort();
    maps
}

/// "yard" for "maps/yard.bsp".
fn map_name(entry: &str) -> Option<&str> {
    let (name, extension) = entry.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("bsp").then_some(name)
}

fn choose<'a>(maps: &'a [Map], wanted: Option<&str>) -> Result<&'a Map, Fault> {
    let list = || {
        let names: Vec<_> = maps.iter().take(MOST_LISTED).map(|map| map.name.as_str()).collect();
        names.join(", ") + if maps.len() > MOST_LISTED { " and more" } else { "" }
    };
    match (maps, wanted) {
        ([], _) => Err(fault!("it holds no maps; give the pk3 that has maps/NAME.bsp in it")),
        ([only], None) => Ok(only),
        (_, None) => Err(fault!("it holds {} maps; pass --map with one of {}", maps.len(), list())),
        (_, Some(wanted)) => {
            let name = map_name(wanted).unwrap_or(wanted);
            maps.iter().find(|map| map.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
                fault!("it has no map {}; pass --map with one of {}", quoted(wanted), list())
            })
        }
    }
}

fn unpack(archive: &mut Archive, entry: &str) -> Result<Vec<u8>, Fault> {
    let mut entry = archive.by_name(entry).map_err(damaged)?;
    let declared = entry.size();
    limits::check_bytes(declared)?;
    // The header comes first, so that something that is no map is not unpacked in full.
    let mut bytes = Vec::new();
    entry.by_ref().take(bsp::SIGNATURE_BYTES).read_to_end(&mut bytes).map_err(damaged)?;
    bsp::check_signature(&bytes)?;
    entry.take(declared).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 != declared {
        return Err(damaged("it does not unpack to the size that it declares"));
    }
    Ok(bytes)
}

fn damaged(error: impl Display) -> Fault {
    fault!("cannot be unzipped: {error}; copy it again, or zip it with deflate and no password")
}
