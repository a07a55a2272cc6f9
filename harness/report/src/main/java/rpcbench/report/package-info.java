/** An analysis as terminal text, Markdown, HTML, CSV and JSON. */
@NullMarked
package rpcbench.report;

import org.jspecify.annotations.NullMarked;
