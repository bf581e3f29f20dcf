-- The trigrams of job.words, under the job's seq.
CREATE VIRTUAL TABLE job_words USING fts5(
  words, tokenize = 'trigram case_sensitive 1', content = '', contentless_delete = 1, detail = none
);
