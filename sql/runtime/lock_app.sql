SELECT pg_advisory_xact_lock(hashtext('spotter app'), hashtext({{ bind.slug }}))
