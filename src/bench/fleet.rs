//! Two processes of each service, or one of all three, any of which can be harmed and started again.

use std::ffi::OsString;

use anyhow::{Context, Result};
use hindbrain_library::Cache;

use crate::{
    processes::{Process, serve_command},
    serve::Service,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Harm {
    Kill,
    Freeze,
    Thaw,
    Drain,
}

pub(super) struct Fleet {
    command: Vec<OsString>,
    /// Geometry, brain and world, in that order.
    replicas: Vec<Replica>,
}

struct Replica {
    service: Option<Service>,
    role: Vec<String>,
    process: Process,
}

impl Fleet {
    pub fn start(cache: &Cache) -> Result<Self> {
        let mut fleet = Self { command: serve_command(cache), replicas: Vec::new() };
        for service in [Service::Geometry, Service::Brain, Service::World] {
            let (geometry, brain) =
                (fleet.addresses(Service::Geometry), fleet.addresses(Service::Brain));
            let role: &[&str] = match service {
                Service::Geometry => &["geometry"],
                Service::Brain => &["brain", "--geometry", &geometry],
                Service::World => &["world", "--geometry", &geometry, "--brain", &brain],
            };
            for _ in 0..2 {
                let process = Process::start(&fleet.command, role, None)?;
                fleet.replicas.push(Replica {
                    service: Some(service),
                    role: role.iter().map(|&word| word.to_owned()).collect(),
                    process,
                });
            }
        }
        Ok(fleet)
    }

    pub fn lone(cache: &Cache) -> Result<Self> {
        let command = serve_command(cache);
        let process = Process::start(&command, &[], None)?;
        Ok(Self { command, replicas: vec![Replica { service: None, role: Vec::new(), process }] })
    }

    /// Where games connect.
    pub fn address(&self) -> String {
        self.addresses(Service::World)
    }

    pub fn all(&self, service: Option<Service>) -> Vec<usize> {
        (0..self.replicas.len()).filter(|&index| self.replicas[index].service == service).collect()
    }

    fn addresses(&self, service: Service) -> String {
        let of_service =
            self.replicas.iter().filter(|it| it.service.is_none_or(|it| it == service));
        of_service.map(|replica| replica.process.address()).collect::<Vec<_>>().join(",")
    }

    /// The index of the service's busiest replica, and how many streams it is serving.
    pub fn busiest(&mut self, service: Option<Service>) -> Result<(usize, u32)> {
        let of_service =
            self.replicas.iter_mut().enumerate().filter(|(_, replica)| replica.service == service);
        let loads = of_service
            .map(|(index, replica)| Ok((index, replica.process.usage()?.matches)))
            .collect::<Result<Vec<_>>>()?;
        loads.into_iter().max_by_key(|&(_, matches)| matches).context("the service has no replica")
    }

    #[cfg(unix)]
    pub fn harm(&self, index: usize, harm: Harm) -> Result<()> {
        use rustix::process::{Pid, Signal, kill_process};
        let signal = match harm {
            Harm::Kill => Signal::KILL,
            Harm::Freeze => Signal::STOP,
            Harm::Thaw => Signal::CONT,
            Harm::Drain => Signal::TERM,
        };
        Ok(kill_process(Pid::from_child(&self.replicas[index].process.child), signal)?)
    }

    #[cfg(not(unix))]
    pub fn harm(&self, _index: usize, _harm: Harm) -> Result<()> {
        anyhow::bail!("injecting faults needs Unix signals")
    }

    pub fn has_exited(&mut self, index: usize) -> Result<bool> {
        Ok(self.replicas[index].process.child.try_wait()?.is_some())
    }

    /// Puts a new process at the same address, as an orchestrator would.
    pub fn replace(&mut self, index: usize) -> Result<()> {
        let Replica { role, process, .. } = &mut self.replicas[index];
        process.child.kill()?;
        process.child.wait()?;
        let role: Vec<_> = role.iter().map(String::as_str).collect();
        *process = Process::start(&self.command, &role, Some(process.address()))?;
        Ok(())
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        // World first, so that it does not report losing the others. One that is frozen would never exit.
        while let Some(mut replica) = self.replicas.pop() {
            let _ = replica.process.child.kill();
        }
    }
}
