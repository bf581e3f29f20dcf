package io.pinwatch.report.html;

/**
 * Content security policies: nothing runs but the pages' own script, and no other host is asked.
 */
public final class Policy {
  private static final String BASE = "default-src 'none'; base-uri 'none'; img-src data:; ";

  /** The header of a served page. */
  public static final String SERVED =
      BASE
          + "script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; "
          + "frame-ancestors 'none'";

  private Policy() {}

  public static String ofFile() {
    return BASE
        + "form-action 'none'; script-src "
        + Asset.SCRIPT.hashSource()
        + "; style-src "
        + Asset.STYLE.hashSource();
  }
}
