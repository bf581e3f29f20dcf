-- For each node, its jobs whose ranks were uneven across nodes, by the day of their last sample.
CREATE TABLE uneven_node (
  day INTEGER NOT NULL,
  name TEXT NOT NULL,
  jobs BIGINT NOT NULL,
  busiest BIGINT NOT NULL,
  -- The mean and the variance that `busiest` would have if all nodes were alike, in millionths.
  expected BIGINT NOT NULL,
  variance BIGINT NOT NULL,
  PRIMARY KEY (day, name)
) ${clustered};
