"""The one place that turns measurements and their errors into an outcome."""
