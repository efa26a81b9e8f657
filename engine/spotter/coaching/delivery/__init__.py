"""Getting messages to their sender, and changes of items to the host's webhook."""
