package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Objects;

/** The pages' one script and one style sheet: inline in a file, and linked from a served page. */
public enum Asset {
  SCRIPT(
      "pinwatch.js",
      "text/javascript",
      "uPlot.iife.min.js",
      "dom.js",
      "format.js",
      "usage.js",
      "picker.js",
      "nodes.js",
      "machine.js",
      "plots.js",
      "coretime.js",
      "timeline.js",
      "heatmap.js",
      "scaling.js",
      "tree.js",
      "tables.js",
      "run.js",
      "controls.js",
      "session.js",
      "live.js",
      "cluster.js",
      "earlier.js",
      "upload.js",
      "page.js"),
  STYLE("pinwatch.css", "text/css", "uPlot.min.css", "page.css", "views.css", "cluster.css");

  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private final String fileName;
  private final String mediaType;
  private final String text;
  private final String digest;

  Asset(String fileName, String mediaType, String library, String... sources) {
    this.fileName = fileName;
    this.mediaType = mediaType;
    var joined = new StringBuilder(resource(UPLOT + library));
    for (String source : sources) {
      joined.append('\n').append(resource(source));
    }
    // A browser hashes inline text after it has turned each line end into a line feed.
    text = joined.toString().replace("\r\n", "\n");
    digest = sha256(text);
  }

  public String path() {
    return "/assets/" + fileName;
  }

  public String mediaType() {
    return mediaType;
  }

  public String text() {
    return text;
  }

  /** Changes with the text, so that browsers may keep what it names for ever. */
  public String url() {
    return path() + "?v=" + Integer.toHexString(digest.hashCode());
  }

  /** Names the text in a content security policy. */
  String hashSource() {
    return "'sha256-" + digest + "'";
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Asset.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String sha256(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return Base64.getEncoder().encodeToString(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
