package io.pinwatch.collector.sampling;

import io.pinwatch.collector.cgroup.Cgroups;
import io.pinwatch.collector.jobs.Gpus;
import io.pinwatch.collector.jobs.Identities;

/** Where a job's facts beyond its threads are read. */
record JobFactReaders(Cgroups cgroups, Gpus gpus, Identities identities, long pageBytes) {}
