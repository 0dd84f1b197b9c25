//! One trace for each sampled tick.
//!
//! World decides once whether a tick is sampled. An unsampled tick makes no further span anywhere,
//! and a sampled one carries its context in each message, since the streams outlive it.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use opentelemetry::{
    Context, KeyValue, TraceId,
    propagation::TextMapPropagator,
    trace::{Link, SpanKind, TraceContextExt},
};
use opentelemetry_sdk::{
    propagation::TraceContextPropagator,
    trace::{self as sdk, SamplingResult, ShouldSample},
};
use tracing::{Span, Value, field::Empty};
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// The target of every exported span.
pub const TARGET: &str = "hindbrain::tick";
const HEADER: &str = "traceparent";
const MAX_WATCHED: usize = 64;

static EXPORTING: AtomicBool = AtomicBool::new(false);
/// By match name: the one bot to trace, if not all, and when to stop.
static WATCHED: Mutex<BTreeMap<String, (Option<String>, Instant)>> = Mutex::new(BTreeMap::new());

pub(crate) fn set_exporting(exporting: bool) {
    EXPORTING.store(exporting, Relaxed);
}

pub fn is_exporting() -> bool {
    EXPORTING.load(Relaxed)
}

/// A span within the current tick's trace, or none if the tick is not sampled.
#[macro_export]
macro_rules! stage {
    ($($span:tt)*) => {
        if $crate::trace::is_sampled() { tracing::info_span!(target: $crate::trace::TARGET, $($span)*) } else { tracing::Span::none() }
    };
}

/// An unsigned attribute, which would otherwise be exported as a string. OTLP's integers are
/// signed, so one from 2^63 up still is.
pub fn number<N: TryInto<i64> + Value + Copy + 'static>(number: N) -> Box<dyn Value> {
    match number.try_into() {
        Ok(signed) => Box::new(signed),
        Err(_) => Box::new(number),
    }
}

pub fn is_sampled() -> bool {
    is_exporting() && Span::current().metadata().is_some_and(|metadata| metadata.target() == TARGET)
}

/// A tick's root span, under the game's own if it sent one. None unless the tick is sampled.
pub fn start_tick(traceparent: &str, match_name: &str, tick: u64, forced: bool) -> Span {
    if !is_exporting() {
        return Span::none();
    }
    let span = tracing::info_span!(target: TARGET, "tick", otel.kind = "server", "match" = match_name, tick = number(tick), forced, trace_id = Empty);
    adopt(span, traceparent)
}

/// The span of one service's part in another's tick. None unless a context came with the message.
pub fn resume(traceparent: &str, name: &'static str) -> Span {
    if traceparent.is_empty() || !is_exporting() {
        return Span::none();
    }
    adopt(
        tracing::info_span!(target: TARGET, "hop", otel.name = name, otel.kind = "server", forced = true, trace_id = Empty),
        traceparent,
    )
}

fn adopt(span: Span, traceparent: &str) -> Span {
    if !traceparent.is_empty() {
        let _ = span.set_parent(
            TraceContextPropagator::new()
                .extract(&HashMap::from([(HEADER.to_owned(), traceparent.to_owned())])),
        );
    }
    trace_id(&span).map_or_else(Span::none, |id| span.record("trace_id", id).clone())
}

/// `None` unless the span is sampled.
pub fn trace_id(span: &Span) -> Option<String> {
    let context = (!span.is_none()).then(|| span.context())?;
    let span = context.span();
    span.span_context().is_sampled().then(|| span.span_context().trace_id().to_string())
}

/// The context to send on with the current tick. Empty if it is not sampled.
pub fn traceparent() -> String {
    if !is_sampled() {
        return String::new();
    }
    let mut headers = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut headers);
    headers.remove(HEADER).unwrap_or_default()
}

fn watched() -> MutexGuard<'static, BTreeMap<String, (Option<String>, Instant)>> {
    let mut watched = crate::lock(&WATCHED);
    watched.retain(|_, (_, until)| Instant::now() < *until);
    watched
}

/// Traces every tick of the matches with this name for a while. False if too many are watched.
pub(crate) fn watch(match_name: String, bot: Option<String>, time: Duration) -> bool {
    let mut watched = watched();
    let has_room = watched.len() < MAX_WATCHED || watched.contains_key(&match_name);
    if has_room {
        watched.insert(match_name, (bot, Instant::now() + time));
    }
    has_room
}

/// Whether a match is being traced in full, and if so the name of the one bot that is wanted.
pub fn watching(match_name: &str) -> Option<Option<String>> {
    is_exporting().then(|| watched().get(match_name).map(|(bot, _)| bot.clone()))?
}

/// The configured sampler, overridden by a span's `forced` attribute.
#[derive(Clone, Debug)]
pub(crate) struct Sampler(pub sdk::Sampler);

impl ShouldSample for Sampler {
    fn should_sample(
        &self,
        parent: Option<&Context>,
        id: TraceId,
        name: &str,
        kind: &SpanKind,
        attributes: &[KeyValue],
        links: &[Link],
    ) -> SamplingResult {
        // Only a tick's root is decided on. No other span is made unless that was sampled.
        let is_forced = name != "tick" || attributes.contains(&KeyValue::new("forced", true));
        let sampler: &dyn ShouldSample = if is_forced { &sdk::Sampler::AlwaysOn } else { &self.0 };
        sampler.should_sample(parent, id, name, kind, attributes, links)
    }
}
