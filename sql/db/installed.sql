SELECT version, routines_hash, override_hash FROM spotter_private.installation
