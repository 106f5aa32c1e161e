"""The claims of Maini et al., Characterizing Datapoints via Second-Split Forgetting."""
