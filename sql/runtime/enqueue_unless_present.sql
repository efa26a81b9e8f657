SELECT spotter_private.enqueue_unless_present({{ bind.task }})
