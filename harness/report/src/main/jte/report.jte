@param rpcbench.report.Document document
@param String charts
@param String style
@param String script
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${document.title()} - rpcbench</title>
<style>$unsafe{style}</style>
</head>
<body data-charts="${charts}">
<main>
<h1>${document.title()}</h1>
<p class="note">${document.brief()}</p>
<section id="answer">
@for(var paragraph : document.answer())<p>${paragraph}</p>@endfor
@for(var snippet : document.snippets().entrySet())<p class="note">For ${snippet.getKey()}:</p><pre>${snippet.getValue()}</pre>@endfor
</section>

<section id="capacity" hidden>
<h2>Latency against load</h2>
<p class="note">Successful requests in each step, for the best eight cells. A hollow point missed the objective, and a diamond is the confirmed rate. Past the knee, latency grows with the length of a step.</p>
<div class="chart"></div>
</section>

<section id="idle" hidden>
<h2>Memory for each idle connection</h2>
<p class="note">The provider's, without the kernel's socket memory.</p>
<div class="chart"></div>
</section>
<section id="slow" hidden>
<h2>Calls held up by each slow one</h2>
<div class="chart"></div>
</section>
<section id="restart" hidden>
<h2>Calls that one restart failed</h2>
<div class="chart"></div>
</section>
<section id="wasted" hidden>
<h2>Work for callers that had given up</h2>
<p class="note">The cells in which the provider finished calls that had already timed out.</p>
<div class="chart"></div>
</section>

<section id="throughput" hidden>
<div class="controls">
<label>Load <select id="load"></select></label>
<label><input type="checkbox" id="all"> <span></span></label>
</div>
<div id="by-throughput">
<h2>Throughput</h2>
<p class="note">Correct replies a second, with 95% intervals. Cells with failures are red. Overlap is no test: see the verdicts.</p>
</div>
<div id="by-tail">
<h2>p99 at the set rate</h2>
<p class="note">Successful requests, from when they were due, with 95% intervals. Cells with failures are red. Overlap is no test: see the verdicts.</p>
</div>
<div class="chart"></div>
</section>
<section id="tail" hidden>
<h2>Latency by percentile</h2>
<p class="note">Successful requests of the first eight cells above. A closed loop understates stalls.</p>
<div class="chart"></div>
</section>
<section id="sweep" hidden>
<h2>Throughput against latency</h2>
<p class="note">Each line follows one setup as its load rises. Where it turns upward, more load only adds latency.</p>
<div class="chart"></div>
</section>
<section id="split" hidden>
<h2>Where the time goes</h2>
<p class="note">The mean request, in milliseconds.</p>
<div class="chart"></div>
</section>
<section id="timeline" hidden>
<h2>Timeline</h2>
<div class="controls"><label>Cell <select id="cell"></select></label></div>
<div class="chart"></div>
</section>

<section id="trends" hidden>
<h2>Over the soak</h2>
<p class="note">For the cell of the timeline. A red line moved the wrong way throughout.</p>
<div class="chart"></div>
</section>

<section id="cells">
<h2>${document.cells().title()}</h2>
@template.table(table = document.cells())
<ul class="note">@for(var note : document.notes())<li>${note}</li>@endfor</ul>
</section>

@for(var table : document.highlights())
<section>
<h2>${table.title()}</h2>
@template.table(table = table)
</section>
@endfor

<section id="findings" hidden="${document.cases().isEmpty()}">
<h2>Findings</h2>
@for(var cell : document.cases())
<details open="${document.cases().size() <= 3 || (cell.isAlarming() && document.cases().size() <= 30)}">
<summary><b>${cell.label()}</b> <span class="${cell.isAlarming() ? "fault" : "note"}">${cell.summary()}</span></summary>
@for(var finding : cell.findings())
<p><b class="${finding.id().kind().name().toLowerCase(java.util.Locale.ROOT)}">${finding.id().toString()}</b>: ${finding.evidence()}.<br><span class="note">Advice: ${finding.advice()}.</span></p>
@endfor
@if(!cell.limitFound())<p>No limit was found.</p>@endif
@for(var failure : cell.failures())<pre>${failure}</pre>@endfor
@for(var graph : cell.flameGraphs())<p>Flame graph: <a href="${graph}">${graph}</a></p>@endfor
</details>
@endfor
</section>

@for(var table : document.details())
<section>
<h2>${table.title()}</h2>
@template.table(table = table)
</section>
@endfor

<section id="conditions">
<h2>Conditions</h2>
@for(var table : document.conditions())@template.table(table = table)@endfor
</section>
</main>
<script>$unsafe{script}</script>
</body>
</html>
