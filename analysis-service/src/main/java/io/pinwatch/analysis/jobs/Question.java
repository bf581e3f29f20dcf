package io.pinwatch.analysis.jobs;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.analysis.stages.Listing;
import io.pinwatch.analysis.stages.PartitionResult;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.topics.Topic;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Something that each partition answers for itself. It travels between replicas as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Question.Search.class),
  @JsonSubTypes.Type(Question.Statuses.class),
  @JsonSubTypes.Type(Question.Tracker.class),
  @JsonSubTypes.Type(Question.JobsOnNodes.class),
  @JsonSubTypes.Type(Question.Uploaded.class)
})
sealed interface Question<T> {
  Set<Topic> LISTED = Set.of(Topic.SUMMARIES, Topic.REPORTS);

  /** The topics whose partitions together hold the whole answer. */
  Set<Topic> topics();

  Class<T> itemType();

  List<PartitionResult<T>> askOf(Analysis analysis);

  /** Whether so many items leave nothing for the other partitions to add. */
  boolean settledBy(int items);

  private static Predicate<Listing> visibleTo(Viewer viewer) {
    return run -> viewer.sees(run.user(), run.namespace());
  }

  /**
   * The best matches, up to the end of the query's page.
   *
   * @param now is the asker's, so that all partitions rank alike
   */
  record Search(JobQuery query, Viewer viewer, long now) implements Question<Ranking> {
    @Override
    public Set<Topic> topics() {
      return LISTED;
    }

    @Override
    public Class<Ranking> itemType() {
      return Ranking.class;
    }

    @Override
    public List<PartitionResult<Ranking>> askOf(Analysis analysis) {
      Predicate<Listing> wanted = visibleTo(viewer).and(query);
      long depth = (long) query.offset() + query.limit();
      return analysis.listings((all, since) -> Ranking.of(all, since, wanted, depth, now));
    }

    @Override
    public boolean settledBy(int items) {
      return false;
    }
  }

  record Statuses(List<String> keys) implements Question<Analysis.Listed> {
    @Override
    public Set<Topic> topics() {
      return LISTED;
    }

    @Override
    public Class<Analysis.Listed> itemType() {
      return Analysis.Listed.class;
    }

    @Override
    public List<PartitionResult<Analysis.Listed>> askOf(Analysis analysis) {
      return analysis.statuses(keys);
    }

    @Override
    public boolean settledBy(int items) {
      return items == keys.size();
    }
  }

  record Tracker(String id, Viewer viewer) implements Question<Analysis.Tracked> {
    @Override
    public Set<Topic> topics() {
      return Set.of(Topic.SUMMARIES);
    }

    @Override
    public Class<Analysis.Tracked> itemType() {
      return Analysis.Tracked.class;
    }

    @Override
    public List<PartitionResult<Analysis.Tracked>> askOf(Analysis analysis) {
      return analysis.tracked(id, visibleTo(viewer));
    }

    @Override
    public boolean settledBy(int items) {
      return items > 0;
    }
  }

  record JobsOnNodes(List<String> keys) implements Question<JobOnNode> {
    @Override
    public Set<Topic> topics() {
      return Set.of(Topic.FRAMES);
    }

    @Override
    public Class<JobOnNode> itemType() {
      return JobOnNode.class;
    }

    @Override
    public List<PartitionResult<JobOnNode>> askOf(Analysis analysis) {
      return analysis.jobsOnNodes(keys);
    }

    @Override
    public boolean settledBy(int items) {
      return items == keys.size();
    }
  }

  /** An uploaded run, or all the runs of its file. Whoever knows the id may see them. */
  record Uploaded(String id, boolean wholeFile) implements Question<Run> {
    @Override
    public Set<Topic> topics() {
      return Set.of(Topic.REPORTS);
    }

    @Override
    public Class<Run> itemType() {
      return Run.class;
    }

    @Override
    public List<PartitionResult<Run>> askOf(Analysis analysis) {
      return wholeFile
          ? analysis.uploadedRuns(UploadId.ofJob(id).orElseThrow())
          : analysis.uploadedRun(id);
    }

    @Override
    public boolean settledBy(int items) {
      return items > 0;
    }
  }
}
