@import gg.jte.Content
@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.Asset
@import io.pinwatch.report.html.Policy
@param String title
@param boolean served
@param boolean live
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  @if(!served)
    <meta http-equiv="Content-Security-Policy" content="${Policy.ofFile()}">
  @endif
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${Formats.visible(title)} · Pinwatch</title>
  <link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Ccircle cx='8' cy='8' r='5' fill='white' stroke='%231659b8' stroke-width='5'/%3E%3C/svg%3E">
  @if(served)
    <link rel="stylesheet" href="${Asset.STYLE.url()}">
    <script defer src="${Asset.SCRIPT.url()}"></script>
  @else
    <style>$unsafe{Asset.STYLE.text()}</style>
  @endif
</head>
<body>
<header class="${served ? "served" : null}">
  <div>
    @if(served)
      <a class="brand" href="/">Pinwatch</a>
      <nav class="tools" aria-label="Site">
        <a href="/">Jobs</a>
        <a href="/waste">Waste</a>
        <a id="to-nodes" href="/nodes" hidden>Nodes</a>
      </nav>
      <span id="status" class="hint" role="status"></span>
      <button id="pause" hidden>Pause</button>
    @else
      <span class="brand">Pinwatch</span>
    @endif
    <button id="theme">Light / dark</button>
    @if(served)
      <span id="viewer" class="hint"></span>
      <form method="post" action="/logout"><button id="logout">Log out</button></form>
    @endif
  </div>
</header>
<main data-live="${live ? "yes" : null}">
  ${content}
</main>
@if(!served)
  <script>$unsafe{Asset.SCRIPT.text()}</script>
@endif
</body>
</html>
