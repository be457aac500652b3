"""Made-up alarms, and the means to play alarms through a worker."""
