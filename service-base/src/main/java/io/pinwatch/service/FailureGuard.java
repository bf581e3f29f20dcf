package io.pinwatch.service;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.frame.NewerFormatException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;

/** Keeps a failure in the work for one job from stopping the others. It counts and logs it. */
public final class FailureGuard {
  private static final Logger LOG = Logger.getLogger(FailureGuard.class);

  private final String stage;
  private final Counter failures;
  private final AtomicLong loggedInMinute = new AtomicLong(Long.MIN_VALUE);

  public FailureGuard(String stage, MeterRegistry meters) {
    this.stage = stage;
    this.failures =
        Counter.builder("pinwatch.internal.errors")
            .description("Times that the work for one job failed and was skipped")
            .tag("stage", stage)
            .register(meters);
  }

  /** Runs the work for the subject that it names. Only a failure that concerns all is thrown. */
  public void run(String subject, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | StackOverflowError | AssertionError e) {
      if (e instanceof RuntimeException thrown && concernsAll(thrown)) {
        throw thrown;
      }
      failures.increment();
      long minute = TimeUnit.NANOSECONDS.toMinutes(System.nanoTime());
      if (loggedInMinute.getAndSet(minute) != minute) {
        LOG.errorf(
            e,
            "The %s stage failed on %s, and goes on with the other jobs",
            stage,
            subject.replaceAll("\\p{Cc}", "?"));
      }
    }
  }

  /** Kafka or a store has failed, or a newer release wrote the data and must get to read it. */
  public static boolean concernsAll(Throwable failure) {
    return failure instanceof KafkaException || NewerFormatException.isBehind(failure);
  }
}
