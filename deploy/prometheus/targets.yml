# The admin port of every process. When the services are split, brain's is 8421 and geometry's 8422.
- targets: ["127.0.0.1:8420"]
