# The admin port of every process. When the services are split, list each with its own role:
# world (8420), brain (8421) or geometry (8422).
- targets: ["127.0.0.1:8420"]
  labels: { role: all }
