SELECT given.id FROM unnest({{ bind.ids }}::text[]) AS given (id)
WHERE NOT EXISTS (SELECT FROM spotter_private.users AS account WHERE account.id = given.id)
