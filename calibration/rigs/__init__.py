"""The stand-ins that benchmarks and tests share: players, servers and browsers."""
