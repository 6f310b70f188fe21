"""The one place that loads OpenVINO and runs a network."""
