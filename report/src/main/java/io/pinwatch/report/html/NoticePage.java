package io.pinwatch.report.html;

/** A served page that says why there is nothing to show. */
public record NoticePage(String title, String text) {
  public byte[] bytes() {
    return Templates.render("notice.jte", this);
  }
}
