package io.pinwatch.service.access;

import java.util.Locale;

/** What a token lets its bearer do. */
public enum Role {
  FRAME,
  UPLOAD,
  READ;

  /** Its name in the HTTP permissions. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
