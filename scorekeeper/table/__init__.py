"""Where dice and rules meet: the referee, and the running table."""
