CREATE EXTENSION IF NOT EXISTS pg_trgm;
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX job_by_words ON job USING gin (words gin_trgm_ops) WITH (gin_pending_list_limit = 1024);
