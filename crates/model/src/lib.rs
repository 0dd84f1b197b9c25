//! The vocabulary that Hindbrain's services share.
