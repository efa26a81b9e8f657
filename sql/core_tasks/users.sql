SELECT id, email, email_verified, email_notifications, created_at
FROM spotter.users WHERE id > {{ bind.after }} ORDER BY id LIMIT {{ bind.most }}
