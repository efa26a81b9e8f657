SELECT spotter.verify_email({{ bind.token }})
