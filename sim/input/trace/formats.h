/* The readers of each kind of trace. One that `matches` a file's beginning reads it. */
#pragma once

#include "sim/input/trace/parsed_file.h"

typedef bool FormatTest(const TextFile *file);
typedef bool FormatReader(Context *ctx, const TextFile *file, ParsedFile *parsed);

/* JSON is a monitoring service's answer, an access log is in Apache's, nginx's or Envoy's usual
 * form, an HPA's log is what `kubectl get hpa --watch` prints, and CSV is any other text but
 * markup. */
FormatTest json_export_matches, access_log_matches, hpa_log_matches, csv_trace_matches;
FormatReader json_export_read, access_log_read, hpa_log_read, csv_trace_read;
