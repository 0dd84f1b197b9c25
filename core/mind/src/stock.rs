//! The mind that ships: a stack of actions, and the faculties that they drive.

use std::sync::{Arc, LazyLock};

use hindbrain_agent::{Briefing, Faculties, Named};
use hindbrain_model::{Answers, Decision, Footprint, Questions, State, Time};

use crate::{Mind, stack::Stack, table::ActionTable};

/// One bot's whole mind. The default has the stock actions.
pub struct StockMind {
    table: Arc<ActionTable>,
    stack: Stack,
    /// From when it decides until it acts.
    state: Named<State>,
    faculties: Faculties,
}

impl Default for StockMind {
    fn default() -> Self {
        static TABLE: LazyLock<Arc<ActionTable>> = LazyLock::new(|| ActionTable::stock().into());
        Self::new(Arc::clone(&TABLE))
    }
}

impl StockMind {
    pub fn new(table: Arc<ActionTable>) -> Self {
        Self {
            table,
            stack: Stack::default(),
            state: Named::default(),
            faculties: Faculties::default(),
        }
    }
}

impl Mind for StockMind {
    fn decide(&mut self, briefing: &Briefing, questions: &mut Questions) {
        self.faculties
            .decide(briefing, questions, |bot| self.state = self.stack.run(&self.table, bot));
    }

    fn act(&mut self, briefing: &Briefing, answers: &Answers, decision: &mut Decision) {
        self.faculties.act(briefing, answers, &self.state, decision);
        if let Some(insight) = &mut decision.report.insight {
            insight.stack = self.stack.names(&self.table).map(Into::into).collect();
        }
    }

    fn add_to(&self, footprint: &mut Footprint) {
        self.stack.add_to(footprint);
        self.faculties.add_to(footprint);
    }

    fn respawn(&mut self) {
        self.stack = Stack::default();
        self.faculties.respawn();
    }

    fn save(&self) -> Option<Vec<u8>> {
        let stack = postcard::to_extend(&self.stack.save(&self.table), Vec::with_capacity(2048));
        self.faculties.save(stack.ok()?)
    }

    fn restore(&mut self, saved: &[u8], last: Time) {
        let (stack, faculties) = postcard::take_from_bytes(saved).unwrap_or_default();
        self.stack = Stack::restore(stack, &self.table);
        self.faculties = Faculties::restore(faculties, last);
    }
}
