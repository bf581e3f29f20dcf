package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.nodes.NodeLists;
import io.pinwatch.analysis.nodes.NodeQuery;
import io.pinwatch.history.NodeList;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Lists the nodes of all replicas. Only those who see every job may be given the answer. */
@Singleton
public class Nodes {
  private final Replicas replicas;
  private final Duration forgetAfter;

  Nodes(
      Replicas replicas,
      @ConfigProperty(name = "pinwatch.forget-node-after") Duration forgetAfter) {
    this.replicas = replicas;
    this.forgetAfter = forgetAfter;
  }

  /** Leaves out the nodes of a replica that is away, and says so. */
  public NodeList list(NodeQuery query, long now) {
    Answer<NodeList> answer =
        replicas.askThoseThatAnswer(
            new Question.FirstNodes(query, now - forgetAfter.toMillis(), now));
    return NodeLists.join(answer.items(), query.limit(), replicas.isWhole(answer));
  }
}
