-- Room for a batch's staged trainees. A pooled session that has used temporary tables keeps its size.
DO $$ BEGIN
    SET LOCAL temp_buffers = '64MB';
EXCEPTION WHEN invalid_parameter_value THEN NULL;
END $$
