-- Tells sqlc of the columns of River's table that we use. River's own migrations create it.
CREATE TABLE river_job (kind text NOT NULL, args jsonb NOT NULL, max_attempts smallint NOT NULL, state text NOT NULL);
