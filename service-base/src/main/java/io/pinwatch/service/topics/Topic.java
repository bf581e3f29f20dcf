package io.pinwatch.service.topics;

/**
 * The Kafka topics. Every record has a text key and, unless it is a deletion, an {@link Envelope}.
 */
public enum Topic {
  /** Frames as their collectors encoded them, keyed by cluster and node. */
  FRAMES,
  /** The runs of an uploaded report as a JSON document, keyed by the upload's id. */
  REPORTS,
  /** Node summaries, keyed by the id that their job asks for. */
  SUMMARIES,
  /** Job statuses, keyed like the summaries or the report that they come from. */
  STATUSES,
  /**
   * The newest record of each run, keyed by its run id and whether it runs. The history is built
   * from these.
   */
  JOB_RECORDS,
  /** Records that could not be read, each with the reason in a header. */
  DEAD_LETTERS
}
