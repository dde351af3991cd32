//! Runs the lint on the documents as they stand, off the UI's thread.

use std::sync::Arc;
use std::thread::JoinHandle;

use cueline_timeline::lint::{Finding, check_world};

use crate::Setup;
use crate::files::Files;

#[derive(Default)]
pub struct Checker {
    findings: Arc<[Finding]>,
    /// The revision of the files that was last handed to a job.
    revision: Option<u64>,
    job: Option<JoinHandle<Vec<Finding>>>,
}

impl Checker {
    pub fn findings(&self) -> &Arc<[Finding]> {
        &self.findings
    }

    /// Takes the result of a job that is done, and starts the next if the files have changed.
    pub fn poll(&mut self, setup: &Setup, files: &Files) {
        if self.job.as_ref().is_some_and(JoinHandle::is_finished) {
            self.take_result();
        }
        if self.job.is_none() && self.revision.replace(files.revision()) != Some(files.revision()) {
            let (setup, scene, texts) =
                (setup.clone(), files.scene().path().to_owned(), files.texts());
            // A scene that does not load is reported by the stage.
            let check = move || {
                let report = setup.spawn(&scene, texts).map(|mut it| check_world(it.world_mut()));
                report.map(|report| report.findings().to_vec()).unwrap_or_default()
            };
            self.job = std::thread::Builder::new().spawn(check).ok();
        }
    }

    /// Waits until the findings are those of `files`.
    pub fn catch_up(&mut self, setup: &Setup, files: &Files) {
        self.take_result();
        self.poll(setup, files);
        self.take_result();
    }

    fn take_result(&mut self) {
        if let Some(job) = self.job.take() {
            self.findings = job.join().unwrap_or_default().into();
        }
    }
}
