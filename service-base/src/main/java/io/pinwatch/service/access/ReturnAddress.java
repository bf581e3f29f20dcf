package io.pinwatch.service.access;

import io.pinwatch.run.Addresses;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The page that a browser goes back to after a log-in. */
public final class ReturnAddress {
  // Browsers take "//host" and "/\host" for another site.
  private static final Pattern ON_THIS_SITE =
      Pattern.compile("/(?![/\\\\]|log(in|out))\\p{Graph}*");

  private ReturnAddress() {}

  /** The given path and query, or the first page if they are missing or would leave this site. */
  public static String of(@Nullable String given) {
    return given != null && ON_THIS_SITE.matcher(given).matches() ? given : "/";
  }

  /** The address of the form that takes a token and then returns to this page. */
  public static String throughTokenForm(String given) {
    return "/login?next=" + Addresses.encoded(of(given));
  }
}
