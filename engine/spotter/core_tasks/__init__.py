"""The runtime's own tasks: folders, analysis, e-mail and notifications."""
