package io.pinwatch.analysis.history;

import io.pinwatch.wire.JobRecord;
import org.jspecify.annotations.Nullable;

/**
 * A job's record at its place in the topic.
 *
 * @param record null if it is a deletion, or cannot be read
 * @param writtenAt epoch milliseconds
 */
public record TopicRecord(int partition, long offset, long writtenAt, @Nullable JobRecord record) {}
