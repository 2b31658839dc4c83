"""What whoever runs Sayso sees of it: backlog, health, metrics and message formats."""
