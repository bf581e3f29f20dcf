package io.pinwatch.ingest;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.FileUpload;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.netty.handler.codec.http.multipart.HttpPostRequestDecoder.TooManyFormFieldsException;
import io.netty.handler.codec.http.multipart.InterfaceHttpData;
import io.pinwatch.ingest.Rejection.Reason;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * The files in a body of type {@code multipart/form-data}. They share one upload's budget. The
 * decoder turns each of {@code ,:;=} in a file's name into a space.
 */
final class FormFiles {
  private static final int MAX_FILES = 10_000;

  private FormFiles() {}

  static List<Input> of(String contentType, byte[] body) throws IOException {
    var request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, "/", Unpooled.wrappedBuffer(body));
    request.headers().set(HttpHeaderNames.CONTENT_TYPE, contentType);
    String boundary = contentType.replaceFirst("(?is).*boundary=\"?([^\";]*).*", "$1");
    // The decoder would drop a last file that was cut short, and say nothing.
    int tail = Math.min(body.length, boundary.length() + 64);
    if (!new String(body, body.length - tail, tail, StandardCharsets.ISO_8859_1)
        .contains("--" + boundary + "--")) {
      throw damaged();
    }
    var inMemory = new DefaultHttpDataFactory(false);
    try {
      var form =
          new HttpPostMultipartRequestDecoder(
              inMemory, request, StandardCharsets.UTF_8, MAX_FILES, -1);
      try {
        return files(form.getBodyHttpDatas());
      } finally {
        form.destroy();
      }
    } catch (TooManyFormFieldsException e) {
      throw new Rejection(Reason.TOO_LARGE, "a form may hold at most " + MAX_FILES + " files");
    } catch (DecoderException | IndexOutOfBoundsException e) {
      throw damaged();
    }
  }

  private static List<Input> files(List<InterfaceHttpData> parts) throws IOException {
    var budget = ReadBudget.ofUpload();
    var files = new ArrayList<Input>();
    for (InterfaceHttpData part : parts) {
      if (part instanceof FileUpload file) {
        files.add(new Input(file.getFilename(), file.get(), budget));
      }
    }
    if (files.isEmpty()) {
      throw new Rejection(Reason.INVALID, "the form holds no file");
    }
    return files;
  }

  private static Rejection damaged() {
    return new Rejection(Reason.INVALID, "the form is truncated or damaged");
  }
}
