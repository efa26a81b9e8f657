SELECT
    quote_ident(current_database()) AS database,
    quote_ident(current_user) AS role,
    current_setting('transaction_read_only')::boolean AS read_only,
    has_database_privilege(current_database(), 'TEMPORARY') AS may_stage
