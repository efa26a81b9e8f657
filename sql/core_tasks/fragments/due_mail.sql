email_status = 'pending' AND email_after <= (SELECT coalesce({{ bind.now }}, spotter.now()))
