@import java.util.List
@import rpcbench.report.Glossary
@param List<Glossary.Span> spans
@for(var span : spans)@if(span.anchor() == null)${span.text()}@else<a class="term" href="#${span.anchor()}">${span.text()}</a>@endif@endfor