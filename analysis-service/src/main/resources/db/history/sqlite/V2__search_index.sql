-- The trigrams of job.words, under the job's seq.
CREATE VIRTUAL TABLE job_words USING fts5(
  words, tokenize = 'trigram case_sensitive 1', content = '', contentless_delete = 1, detail = none
);
-- A search skips through a trigram's jobs by whole pages, and reads within a page.
INSERT INTO job_words (job_words, rank) VALUES ('pgsz', 400);
