package io.pinwatch.analysis.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.report.html.ManualPage;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** The pages of docs/, so that an alert's link explains this very version, with no outside host. */
@Path("/docs")
public class Manual {
  private static final List<Extension> EXTENSIONS =
      List.of(TablesExtension.create(), HeadingAnchorExtension.create());

  @GET
  @Path("{name:[a-z-]+}.md")
  public Response page(@PathParam("name") String name) throws IOException {
    try (InputStream markdown = Manual.class.getResourceAsStream("manual/" + name + ".md")) {
      if (markdown == null) {
        throw Html.refusal(404, "No such page", "The manual has no page of that name.");
      }
      var document =
          Parser.builder()
              .extensions(EXTENSIONS)
              .build()
              .parse(new String(markdown.readAllBytes(), UTF_8));
      String html =
          HtmlRenderer.builder().extensions(EXTENSIONS).escapeHtml(true).build().render(document);
      return Html.page(new ManualPage(name, html).bytes());
    }
  }
}
