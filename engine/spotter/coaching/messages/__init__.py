"""What may be sent to a trainee."""
