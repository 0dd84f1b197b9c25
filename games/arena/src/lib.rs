//! A small headless shooter that plays through the Hindbrain SDK.
