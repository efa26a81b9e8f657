"""What may be sent to a trainee, and when. `delivery` does the sending."""
