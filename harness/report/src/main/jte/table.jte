@param rpcbench.report.Table table
<div class="scroll" tabindex="0">
<table>
<thead><tr>@for(int column = 0; column < table.heading().size(); column++)<th class="${table.numeric().contains(column) ? "number" : null}">${table.heading().get(column)}</th>@endfor</tr></thead>
<tbody>
@for(var row : table.rows())
<tr>@for(int column = 0; column < row.size(); column++)<td class="${table.numeric().contains(column) ? "number" : null}">${row.get(column)}</td>@endfor</tr>
@endfor
</tbody>
</table>
</div>
<p class="note">${table.note()}</p>
