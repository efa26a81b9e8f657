CREATE OR REPLACE VIEW spotter.users AS
SELECT id, email, email_verified, email_notifications, created_at FROM spotter_private.users;

-- Returns the user whose address the token proves, or null. Success spends all their tokens.
CREATE OR REPLACE FUNCTION spotter.verify_email(token text) RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH verified AS (
        UPDATE spotter_private.users AS account SET email_verified = TRUE
        FROM spotter_private.email_tokens AS issued
        WHERE issued.token_hash = sha256(convert_to(token, 'UTF8'))
            AND issued.expires_at > spotter.now()
            AND (account.id, account.email) = (issued.user_id, issued.email)
            AND NOT account.email_verified
        RETURNING account.id
    ), spent AS (
        DELETE FROM spotter_private.email_tokens WHERE user_id IN (SELECT id FROM verified)
    )
    SELECT id FROM verified
$$;
