package io.pinwatch.report.html;

/** A served page of the manual. Its HTML is the project's own, and is not escaped. */
public record ManualPage(String title, String html) {
  public byte[] bytes() {
    return Templates.render("manual.jte", this);
  }
}
