package io.pinwatch.service.access;

import io.pinwatch.service.Answers;
import io.pinwatch.service.MessagePage;
import io.quarkus.security.ForbiddenException;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Says why a request that reached no handler is refused. */
@Singleton
class Refusals {
  void route(@Observes Router router) {
    router.route().order(-1).failureHandler(Refusals::forbidden);
    router
        .post("/api/v1/reports")
        .order(SecurityHeaders.AFTER_OWN_ROUTES)
        .handler(Refusals::misdirected);
    router.errorHandler(404, Refusals::unknownAddress);
    router.errorHandler(
        405,
        context ->
            Answers.refuse(context, 405, "This address does not take this kind of request."));
  }

  private static void forbidden(RoutingContext context) {
    if (!(context.failure() instanceof ForbiddenException)) {
      context.next();
    } else if (MessagePage.isWantedBy(context.request())) {
      // Every address that is not opened to people by name is forbidden, also a mistyped one.
      new MessagePage("No such page")
          .text("There is no page at this address, or your log-in does not allow you to see it.")
          .link("See your jobs", "/")
          .link("Log in with a token", ReturnAddress.throughTokenForm(context.request().uri()))
          .send(context, 403);
    } else {
      Answers.refuse(
          context,
          403,
          "This token or log-in is not allowed here. Sending frames, uploading and reading each"
              + " have a token of their own, and only operators read /metrics.");
    }
  }

  private static void unknownAddress(RoutingContext context) {
    Answers.refuse(context, 404, "There is nothing at this address.");
  }

  private static void misdirected(RoutingContext context) {
    Answers.refuse(
        context,
        404,
        "This address does not lead to the ingest service, which takes the uploads. Use the"
            + " ingress's address, or pinwatch send with that of the ingest service.");
  }
}
