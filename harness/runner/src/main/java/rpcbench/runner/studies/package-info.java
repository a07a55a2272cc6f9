/** The schedules and kinds of trial of each study. {@link rpcbench.runner.studies.StudyCatalog} lists them. */
@NullMarked
package rpcbench.runner.studies;

import org.jspecify.annotations.NullMarked;
