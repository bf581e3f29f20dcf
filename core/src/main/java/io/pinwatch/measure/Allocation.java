package io.pinwatch.measure;

import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;

/**
 * Where a job may run on one node.
 *
 * @param capacity how many of the allocation's PUs are the job's; a scheduler may declare fewer
 */
public record Allocation(Topology topology, PuSet allocation, int capacity, int cores) {

  /** An empty cpuset stands for the whole machine, and no declared PUs for all of the cpuset. */
  public static Allocation of(Topology topology, PuSet cpuset, int declaredPus) {
    PuSet usable = cpuset.and(topology.online());
    PuSet allocation = usable.isEmpty() ? topology.online() : usable;
    int size = allocation.size();
    int capacity = declaredPus > 0 ? Math.min(declaredPus, size) : size;
    int cores = size == 0 ? 0 : Math.max(1, topology.cores(allocation) * capacity / size);
    return new Allocation(topology, allocation, capacity, cores);
  }
}
