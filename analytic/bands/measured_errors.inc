{"wormhole", "latency", 0.01, 0.1, 0.95, 1.05},
