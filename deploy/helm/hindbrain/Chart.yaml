apiVersion: v2
name: hindbrain
description: Runs the bots of shooter games outside the game server
type: application
version: 0.2.0
appVersion: "0.2.0"
# For the preStop sleep, which an image without a shell needs.
kubeVersion: ">=1.30.0-0"
