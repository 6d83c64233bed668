"""The cross-validation protocol, its metrics and tuning."""
