/* The style sheet and the script that every report.html carries. */
#pragma once

extern const char REPORT_STYLE[];

/* Shows a chart's data-hover (lines of tab-separated cells, the labels first) under the pointer or
 * the arrow keys. */
extern const char REPORT_SCRIPT[];
