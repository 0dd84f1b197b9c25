//! A client that misbehaves harms no other match, and takes only so much memory.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bytes::Bytes;
use futures::{Stream, StreamExt, stream};
use hindbrain_model::KeyedRandom;
use hindbrain_sdk::{Match, pb};
use hindbrain_wire::{Envelope, Letter};
use prost::Message;
use sha2::Digest;
use tonic::{Status, Streaming, client::Grpc, transport::Channel};

use crate::support::{deathmatch, eventually, face_off, service, smallest_game};

async fn call(
    address: &str,
    letters: impl Stream<Item = Letter> + Send + 'static,
) -> Streaming<pb::PlayResponse> {
    let mut client = Grpc::new(
        Channel::from_shared(format!("http://{address}")).unwrap().connect().await.unwrap(),
    );
    client.ready().await.unwrap();
    let request = tonic::Request::new(letters.map(|letter| Envelope { letter: Some(letter) }));
    let path = "/hindbrain.v1.WorldService/Play".parse().unwrap();
    client.streaming(request, path, tonic_prost::ProstCodec::default()).await.unwrap().into_inner()
}

fn open(lockstep: bool, level: Vec<Bytes>) -> Letter {
    let settings = Some(pb::MatchSettings { lockstep, ..Default::default() });
    Letter::Open(
        pb::Open {
            settings,
            level,
            declarations: Some(smallest_game().declarations),
            ..Default::default()
        }
        .encode_to_vec()
        .into(),
    )
}

/// Opens the smallest game, and then sends whatever it is given for as long as that is taken.
fn playing(
    lockstep: bool,
    rest: impl Iterator<Item = Letter> + Send + 'static,
) -> impl Stream<Item = Letter> + Send {
    stream::iter([open(lockstep, smallest_game().level.hashes().to_vec())].into_iter().chain(rest))
}

fn ticks(sent: Arc<AtomicU64>) -> impl Iterator<Item = Letter> {
    std::iter::repeat_with(move || {
        Letter::Tick(face_off(sent.fetch_add(1, Relaxed)).encode_to_vec().into())
    })
}

async fn flood(address: String) {
    let mut replies = call(&address, playing(false, ticks(Arc::default()))).await;
    let is_told = |intents: pb::Intents| {
        intents.notices.iter().any(|notice| notice.kind() == pb::NoticeKind::TooManyTicks)
    };
    while !matches!(replies.message().await.unwrap().unwrap().message, Some(pb::play_response::Message::Intents(intents)) if is_told(intents.clone()))
    {
    }
}

async fn stop_reading(address: String) {
    let (sent, mut before) = (Arc::new(AtomicU64::new(1)), 0);
    let _unread = call(&address, playing(true, ticks(Arc::clone(&sent)))).await;
    // The service stops reading in its turn.
    while std::mem::replace(&mut before, sent.load(Relaxed)) != before {
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}

async fn send_garbage(address: String) {
    let mut random = KeyedRandom::new(3);
    let noise: Vec<Bytes> =
        (0..200).map(|_| (0..300).map(|_| random.roll().bits() as u8).collect()).collect();
    // Two million empty entities.
    let swelling = Bytes::from([0x2a, 0].repeat(2_000_000));
    let letters = noise
        .into_iter()
        .chain([swelling])
        .flat_map(|bytes| [Letter::Tick(bytes.clone()), Letter::Declare(bytes)]);
    let replies: Vec<_> = call(&address, playing(true, letters)).await.collect().await;
    let refusals = replies.iter().filter(|reply| {
        matches!(
            reply,
            Ok(pb::PlayResponse { message: Some(pb::play_response::Message::Refused(_)), .. })
        )
    });
    assert_eq!(refusals.count(), 402);
}

async fn upload_too_much(address: String) {
    let chunk = |number: u8| Bytes::from(vec![number; 4_000_000]);
    let hashes =
        (0..70).map(|number| sha2::Sha256::digest(chunk(number)).to_vec().into()).collect();
    let letters = [open(true, hashes)]
        .into_iter()
        .chain((0..70).map(move |number| Letter::Chunk(chunk(number))));
    let replies: Vec<Result<_, Status>> =
        call(&address, stream::iter(letters)).await.collect().await;
    assert!(
        replies.last().unwrap().as_ref().unwrap_err().message().contains("bytes in the level"),
        "{replies:?}"
    );
}

#[test]
fn a_client_that_floods_stops_reading_or_sends_garbage_or_too_much_disturbs_nobody() {
    let arguments =
        ["serve", "--supervised", "--no-cache", "--threads", "1", "--listen", "127.0.0.1:0"];
    let mut child = Command::new(env!("CARGO_BIN_EXE_hindbrain"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.next().unwrap().replace("listening on ", "");
    let mut usage = |key: &str| {
        writeln!(child.stdin.as_mut().unwrap()).unwrap();
        serde_json::from_str::<serde_json::Value>(&lines.next().unwrap()).unwrap()[key]
            .as_u64()
            .unwrap()
    };
    drop(Match::open_blocking(&address, smallest_game()).unwrap());

    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
    let pests = [
        runtime.spawn(flood(address.clone())),
        runtime.spawn(stop_reading(address.clone())),
        runtime.spawn(send_garbage(address.clone())),
        runtime.spawn(upload_too_much(address.clone())),
    ];
    let (calm, mut most_bytes) = (deathmatch(&service(), |_| {}).digest, 0);
    loop {
        assert_eq!(
            deathmatch(&address, |_| most_bytes = most_bytes.max(usage("rss_bytes"))).digest,
            calm
        );
        if pests.iter().all(tokio::task::JoinHandle::is_finished) {
            break;
        }
    }
    pests.into_iter().for_each(|pest| runtime.block_on(pest).unwrap());
    drop(runtime);
    // A level may be 268 MB.
    assert!(most_bytes < 450_000_000, "{most_bytes}");
    eventually("every match was freed", || usage("matches") == 0);
    child.wait().unwrap();
}
