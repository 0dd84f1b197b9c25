//! What Prometheus scrapes. Every label has a fixed set of values, and each is there from the start.

use std::sync::{LazyLock, atomic::AtomicU64};

use hindbrain_model::{Reason, State};
use prometheus_client::{
    metrics::{
        counter::Counter, exemplar::HistogramWithExemplars, family::Family, gauge::Gauge,
        histogram::exponential_buckets,
    },
    registry::{Metric, Registry},
};

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

type Label = [(&'static str, String); 1];
/// Its exemplars lead from a slow tick to that tick's trace.
pub type Latency = HistogramWithExemplars<Label>;

pub struct Metrics {
    registry: Registry,
    /// Perceiving, geometry's sight lines, brain, and the whole tick.
    pub stages: [Latency; 4],
    pub late_ticks: Counter,
    pub blind_ticks: Counter,
    pub skipped_ticks: Counter,
    pub refused_messages: Counter,
    pub matches: Gauge,
    /// In the order of [`State::ALL`].
    pub bots: Vec<Gauge>,
    pub stuck_bots: Gauge,
    /// In the order of [`withheld_reasons`].
    pub withheld_shots: Vec<Counter>,
    /// Looks, lines, and then each kind that a mind asks, in the order of its `Questions`.
    pub queries: [Counter; 11],
    pub brain: PeerMetrics,
    pub geometry: PeerMetrics,
    pub world_handovers: Counter,
    /// For being full, draining, and not knowing the caller.
    pub refused_matches: [Counter; 3],
    pub load: Gauge<f64, AtomicU64>,
    pub draining: Gauge,
    pub levels: Gauge,
    pub bakes: Gauge,
    pub bakes_remaining: Gauge<f64, AtomicU64>,
    pub cancelled_bakes: Counter,
    pub checkpoint_bytes: Counter,
    pub resumed_matches: Counter,
    pub parked_bots: Gauge,
    pub panics: Counter,
    pub recordings_cut: Counter,
    pub dropped_log_lines: Counter,
}

/// About another service's replicas.
pub struct PeerMetrics {
    pub replicas: Gauge,
    pub failovers: Counter,
    pub handovers: Counter,
}

pub fn withheld_reasons() -> impl Iterator<Item = Reason> {
    Reason::ALL.iter().copied().filter(|&reason| (100..200).contains(&(reason as i32)))
}

impl Metrics {
    fn new() -> Self {
        let mut registry = Registry::with_prefix("hindbrain");
        let r = &mut registry;
        let latency = || Latency::new(exponential_buckets(25e-6, 2.0, 14));
        let stage = family(
            r,
            "tick_seconds",
            "Time taken by each stage of a tick, as world sees it",
            "stage",
            latency,
        );
        let bots = family(r, "bots", "Living bots", "state", Gauge::default);
        let withheld = family(
            r,
            "withheld_shots",
            "Ticks on which a bot had a target and did not fire",
            "reason",
            Counter::default,
        );
        let queries = family(
            r,
            "geometry_queries",
            "Questions that geometry has answered",
            "kind",
            Counter::default,
        );
        let replicas = family(
            r,
            "replicas",
            "Replicas that this process could place a match on",
            "service",
            Gauge::default,
        );
        let failovers = family(
            r,
            "failovers",
            "Times that a match lost a replica and found one again",
            "service",
            Counter::default,
        );
        let handovers = family(
            r,
            "handovers",
            "Times that a match left a replica that was draining",
            "service",
            Counter::default,
        );
        let refused = family(
            r,
            "refused_matches",
            "Matches that were turned away",
            "cause",
            Counter::default,
        );
        let peer = |name: &str| PeerMetrics {
            replicas: replicas(name.to_owned()),
            failovers: failovers(name.to_owned()),
            handovers: handovers(name.to_owned()),
        };
        Self {
            stages: ["perceive", "geometry", "brain", "total"].map(|name| stage(name.to_owned())),
            late_ticks: plain(
                r,
                "late_ticks",
                "Real-time ticks whose answer took longer than a tick",
            ),
            blind_ticks: plain(r, "blind_ticks", "Ticks answered without geometry"),
            skipped_ticks: plain(r, "skipped_ticks", "Real-time ticks that a newer one replaced"),
            refused_messages: plain(
                r,
                "refused_messages",
                "Ticks and declarations that were invalid",
            ),
            matches: plain(r, "matches", "Open matches"),
            bots: State::ALL.iter().map(|&state| bots(state.name())).collect(),
            stuck_bots: plain(
                r,
                "stuck_bots",
                "Bots that have wanted to travel for 3 s and are within 1 m of where they were",
            ),
            withheld_shots: withheld_reasons().map(|reason| withheld(reason.name())).collect(),
            queries: [
                "look",
                "line",
                "trace",
                "stride",
                "route",
                "survey",
                "position",
                "spread",
                "sightlines",
                "ways_in",
                "throw",
            ]
            .map(|name| queries(name.to_owned())),
            brain: peer("brain"),
            geometry: peer("geometry"),
            world_handovers: handovers("world".to_owned()),
            refused_matches: ["full", "draining", "unauthenticated"]
                .map(|cause| refused(cause.to_owned())),
            load: plain(r, "load", "The share of this replica's capacity that is taken"),
            draining: plain(r, "draining", "1 once this replica is shutting down"),
            levels: plain(r, "levels", "Levels that geometry holds"),
            bakes: plain(r, "bakes", "Navmeshes that are being baked, or are waiting to be"),
            bakes_remaining: plain(
                r,
                "bakes_remaining",
                "The shares of those that are still to do, summed",
            ),
            cancelled_bakes: plain(
                r,
                "cancelled_bakes",
                "Bakes that stopped because nobody was waiting",
            ),
            checkpoint_bytes: plain(r, "checkpoint_bytes", "Bytes of checkpoints sent to games"),
            resumed_matches: plain(r, "resumed_matches", "Matches that opened from a checkpoint"),
            parked_bots: plain(
                r,
                "parked_bots",
                "Bots that stand still because their minds keep failing",
            ),
            panics: plain(r, "panics", "Times that a bot's mind failed and was reset"),
            recordings_cut: plain(
                r,
                "recordings_cut",
                "Recordings that ended early, for want of disk or of time",
            ),
            dropped_log_lines: plain(
                r,
                "dropped_log_lines",
                "Log lines that standard error did not take",
            ),
            registry,
        }
    }

    /// In the OpenMetrics text format.
    pub fn encode(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

fn plain<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// Registers a family with one label, and returns the way to get a member by that label's value.
fn family<M: Clone>(
    registry: &mut Registry,
    name: &str,
    help: &str,
    label: &'static str,
    make: fn() -> M,
) -> impl Fn(String) -> M + use<M>
where
    Family<Label, M>: Metric,
{
    let family = Family::<Label, M>::new_with_constructor(make);
    registry.register(name, help, family.clone());
    move |value| family.get_or_create(&[(label, value)]).clone()
}
