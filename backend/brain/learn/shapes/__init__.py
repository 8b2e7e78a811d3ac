"""Guards for the common shapes of rule, with no LLM: wording to demands, demands to guards."""
