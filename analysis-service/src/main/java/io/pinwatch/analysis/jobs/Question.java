package io.pinwatch.analysis.jobs;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.pinwatch.analysis.nodes.NodeLists;
import io.pinwatch.analysis.nodes.NodeQuery;
import io.pinwatch.analysis.stages.Analysis;
import io.pinwatch.analysis.stages.PartitionResult;
import io.pinwatch.analysis.stages.RunOfStay;
import io.pinwatch.analysis.stages.TrackedRun;
import io.pinwatch.history.NodeList;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.run.Run;
import io.pinwatch.service.UploadId;
import io.pinwatch.service.access.Viewer;
import io.pinwatch.service.topics.Topic;
import java.util.List;

/** A bounded look-up in the partitions of one stage. It travels between replicas as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Question.Tracker.class),
  @JsonSubTypes.Type(Question.JobsOnNodes.class),
  @JsonSubTypes.Type(Question.RunsOfStays.class),
  @JsonSubTypes.Type(Question.FirstNodes.class),
  @JsonSubTypes.Type(Question.Uploaded.class)
})
sealed interface Question<T> {

  /** The topic that the stage reads. */
  Topic topic();

  Class<T> itemType();

  List<PartitionResult<T>> askOf(Analysis analysis);

  /** Whether so many items leave nothing for the other partitions to add. */
  boolean settledBy(int items);

  record Tracker(String id, Viewer viewer) implements Question<TrackedRun> {
    @Override
    public Topic topic() {
      return Topic.SUMMARIES;
    }

    @Override
    public Class<TrackedRun> itemType() {
      return TrackedRun.class;
    }

    @Override
    public List<PartitionResult<TrackedRun>> askOf(Analysis analysis) {
      return analysis.tracked(id, viewer);
    }

    @Override
    public boolean settledBy(int items) {
      return items > 0;
    }
  }

  record JobsOnNodes(List<String> keys) implements Question<JobOnNode> {
    @Override
    public Topic topic() {
      return Topic.FRAMES;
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

  record RunsOfStays(List<String> keys) implements Question<RunOfStay> {
    @Override
    public Topic topic() {
      return Topic.SUMMARIES;
    }

    @Override
    public Class<RunOfStay> itemType() {
      return RunOfStay.class;
    }

    @Override
    public List<PartitionResult<RunOfStay>> askOf(Analysis analysis) {
      return analysis.runsOfStays(keys);
    }

    @Override
    public boolean settledBy(int items) {
      return items == keys.size();
    }
  }

  /** Each partition's first nodes. Times are epoch milliseconds. */
  record FirstNodes(NodeQuery query, long heardSince, long now) implements Question<NodeList> {
    @Override
    public Topic topic() {
      return Topic.FRAMES;
    }

    @Override
    public Class<NodeList> itemType() {
      return NodeList.class;
    }

    @Override
    public List<PartitionResult<NodeList>> askOf(Analysis analysis) {
      return analysis.ofNodesHeardSince(heardSince, nodes -> NodeLists.select(nodes, query, now));
    }

    @Override
    public boolean settledBy(int items) {
      return false;
    }
  }

  /** An uploaded run, or all the runs of its file. Whoever knows the id may see them. */
  record Uploaded(String id, boolean wholeFile) implements Question<Run> {
    @Override
    public Topic topic() {
      return Topic.REPORTS;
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
