//! Scenario files: reading, running and checking them.
