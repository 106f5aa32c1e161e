"""Claims, evidence, verdicts, scenarios and results. Private; knows no paper."""
