package io.pinwatch.analysis.jobs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.pinwatch.analysis.stages.PartitionResult;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * Questions and shares as JSON, with stored objects in the form in which they are stored. An
 * unknown field is refused: an older replica that ignored a filter would give a wrong answer.
 */
final class QuestionCoding {
  private static final ObjectMapper JSON = new ObjectMapper().registerModule(storedForms());

  private interface Parser<T> {
    T parse(byte[] bytes) throws IOException;
  }

  private QuestionCoding() {}

  static byte[] write(Object value) throws IOException {
    return JSON.writeValueAsBytes(value);
  }

  static Question<?> readQuestion(byte[] json) throws IOException {
    return JSON.readValue(json, Question.class);
  }

  static <T> List<PartitionResult<T>> readShares(byte[] json, Question<T> question)
      throws IOException {
    TypeFactory types = JSON.getTypeFactory();
    return JSON.readValue(
        json,
        types.constructCollectionType(
            List.class, types.constructParametricType(PartitionResult.class, question.itemType())));
  }

  private static SimpleModule storedForms() {
    Thresholds limits = Thresholds.from(System::getenv);
    var forms = new SimpleModule();

    add(forms, JobTracker.class, JobTracker::toBytes, bytes -> JobTracker.parse(bytes, limits));
    add(forms, JobOnNode.class, JobOnNode::toBytes, JobOnNode::parse);
    add(
        forms,
        Run.class,
        run -> RunJson.bytes(List.of(run)),
        bytes -> RunJson.read("a replica's answer", bytes).getFirst());
    return forms;
  }

  private static <T> void add(
      SimpleModule forms, Class<T> type, Function<T, byte[]> toBytes, Parser<T> parser) {
    forms.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator json, SerializerProvider unused)
              throws IOException {
            json.writeBinary(toBytes.apply(value));
          }
        });
    forms.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext unused) throws IOException {
            return parser.parse(json.getBinaryValue());
          }
        });
  }
}
