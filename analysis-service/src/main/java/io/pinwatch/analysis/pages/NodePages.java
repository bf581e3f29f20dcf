package io.pinwatch.analysis.pages;

import io.pinwatch.analysis.jobs.Jobs;
import io.pinwatch.analysis.jobs.Nodes;
import io.pinwatch.analysis.jobs.Parameters;
import io.pinwatch.analysis.nodes.NodeQuery;
import io.pinwatch.history.SlowNode;
import io.pinwatch.report.html.NodesPage;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators' page of nodes. Its path is not among those that other people may view. */
@Path("/nodes")
public class NodePages {
  private final Nodes nodes;
  private final Jobs jobs;

  NodePages(Nodes nodes, Jobs jobs) {
    this.nodes = nodes;
    this.jobs = jobs;
  }

  @GET
  public Response list(@Context UriInfo request) {
    long now = System.currentTimeMillis();
    var given = new Parameters(request.getQueryParameters(), now);
    NodeQuery query =
        Html.fromAddress(
            () ->
                new NodeQuery(
                    given.text("q"),
                    !given.text("troubled").isEmpty(),
                    given.text("after"),
                    given.text("cluster"),
                    NodesPage.ROWS));
    return Html.page(
        new NodesPage(
                nodes.list(query, now),
                query.search(),
                query.troubledOnly(),
                query.afterName().isEmpty(),
                slowNodes())
            .bytes());
  }

  private @Nullable List<SlowNode> slowNodes() {
    try {
      return jobs.slowNodes();
    } catch (WebApplicationException _) {
      // The rest of the page needs no database.
      return null;
    }
  }
}
