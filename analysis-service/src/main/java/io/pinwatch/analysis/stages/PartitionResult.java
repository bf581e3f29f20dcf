package io.pinwatch.analysis.stages;

import io.pinwatch.service.topics.Topic;
import java.util.List;

/**
 * What one partition of a stage adds to an answer.
 *
 * @param topic the one that the stage reads
 * @param heldMillis for how long its replica has had the partition
 */
public record PartitionResult<T>(Topic topic, int partition, long heldMillis, List<T> items) {}
