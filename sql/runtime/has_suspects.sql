SELECT spotter_private.has_suspects({{ bind.kinds }}::integer[], {{ bind.now }})
