SELECT spotter.now() AS now, spotter_private.depth() AS depth
