package io.pinwatch.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;

/** The templates of src/main/jte, which escape every value that they are given. */
final class Templates {
  private static final TemplateEngine ENGINE =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          Templates.class.getClassLoader(),
          Templates.class.getPackageName() + ".templates");

  private Templates() {}

  static byte[] render(String template, Object page) {
    var out = new StringOutput();
    ENGINE.render(template, page, out);
    return out.toString().getBytes(UTF_8);
  }
}
