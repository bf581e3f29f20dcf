-- A view of the topic of job records. Times are epoch milliseconds.

-- How far the topic has been read. It changes in one transaction with the other tables.
CREATE TABLE topic_position (
  topic_id TEXT NOT NULL,
  partition_number INTEGER NOT NULL,
  next_offset BIGINT NOT NULL,
  PRIMARY KEY (topic_id, partition_number)
);

-- What a search reads of each run.
CREATE TABLE job (
  seq ${row_number} PRIMARY KEY,
  run_id TEXT NOT NULL UNIQUE,
  lower_id TEXT NOT NULL,
  state TEXT NOT NULL,
  -- See the enum Tier.
  tier SMALLINT NOT NULL,
  waste DOUBLE PRECISION NOT NULL,
  started_at BIGINT NOT NULL,
  sampled_at BIGINT NOT NULL,
  written_at BIGINT NOT NULL,
  -- See the class SearchText.
  words TEXT NOT NULL
);
CREATE INDEX job_by_rank ON job (tier, waste DESC, started_at DESC, run_id, sampled_at);
CREATE INDEX job_by_time ON job (tier, sampled_at, started_at);

-- Apart, so that a search reads fewer pages.
CREATE TABLE job_record (
  seq ${row_number} PRIMARY KEY,
  record ${bytes} NOT NULL
);

-- Each job counts for its owner, and once more for the owner '*'. Amounts are core-milliseconds.
CREATE TABLE daily_total (
  dimension TEXT NOT NULL,
  owner TEXT NOT NULL,
  -- Days since 1970, in UTC.
  day INTEGER NOT NULL,
  name TEXT NOT NULL,
  jobs BIGINT NOT NULL,
  started_jobs BIGINT NOT NULL,
  allocated BIGINT NOT NULL,
  allocated_jobs BIGINT NOT NULL,
  cpu BIGINT NOT NULL,
  cpu_jobs BIGINT NOT NULL,
  useful BIGINT NOT NULL,
  useful_jobs BIGINT NOT NULL,
  wasted BIGINT NOT NULL,
  PRIMARY KEY (day, dimension, owner, name)
) ${clustered};
