#include "sim/input/scenario/units.h"

#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/trace/units.h"

#include <string.h>

/* Nobody autoscales a load that never fills a quarter of a pod, or sets the maximum at a quarter of
 * what the peak needs. */
#define FEWEST_PODS 0.25
/* With this share of the maximum fully busy on average, a usual target holds the count there. */
#define PINNED 0.7
enum { MOST_TIMES_THE_MAXIMUM = 4, MAXIMUM_WITHOUT_AN_AUTOSCALER = 1000 };

typedef enum { MEANT_AS_IN_FILE, MEANT_AS_REPLAYED, MEANT_EITHER_WAY } Meaning;

typedef struct {
    Meaning meaning;
    const char *as_in_file, *as_replayed; /* the pods that the peak needs, for a message */
} Judgement;

/* Which unit makes sense of one pod serving `served` of the column. */
static Judgement judge(const Draft *draft, const Column *column, double served)
{
    const double *values = draft->load && column->values == draft->load->values
                               ? draft->workload->load
                               : column->values;
    double peak = 0, sum = 0;
    for (size_t row = 0; row < draft->scenario->trace->rows; row++) {
        peak = GREATER(peak, values[row]);
        sum += values[row];
    }
    double replayed = peak / (column->scale > 0 ? column->scale : 1) / served;
    double in_file = replayed / column->file_unit.factor;
    Count maximum = draft->deployed_maximum;
    double most =
        MOST_TIMES_THE_MAXIMUM *
        (maximum > 0 && maximum < INT32_MAX ? (double)maximum : MAXIMUM_WITHOUT_AN_AUTOSCALER);
    double mean_share = peak > 0 ? sum / (double)draft->scenario->trace->rows / peak : 0;
    bool only_file_pins = in_file * mean_share > PINNED * most / MOST_TIMES_THE_MAXIMUM &&
                          replayed < in_file && replayed * mean_share >= 2;

    Meaning meaning = MEANT_EITHER_WAY;
    if (replayed < FEWEST_PODS || (replayed > most && in_file <= most))
        meaning = MEANT_AS_IN_FILE;
    else if (replayed <= most && (in_file < FEWEST_PODS || in_file > most || only_file_pins))
        meaning = MEANT_AS_REPLAYED;
    Arena *arena = &draft->ctx->arena;
    return (Judgement){meaning, format_number(arena, in_file), format_number(arena, replayed)};
}

/* The period after the slash of "120/s" or "7200 req/min", or 0. */
static Seconds period_of(Arena *arena, const char *text)
{
    return unit_in_text(arena, text + strspn(text, "0123456789.")).per;
}

bool units_read_capacity(const Draft *draft)
{
    Arena *arena = &draft->ctx->arena;
    const Node *node = node_get(draft->input->settings, "capacity");
    const char *text = node_text(node) ? node->text : "";
    double *capacity = &draft->workload->capacity;
    if (!node || (number_parse(text, capacity) && *capacity >= 0))
        return true;
    const char *number = arena_text(arena, text, strspn(text, "0123456789."));
    Seconds period = period_of(arena, text);
    const char *before_slash = text + strlen(number) + strspn(text + strlen(number), " ");
    bool is_plain = *before_slash == '/' || text_after(before_slash, "r") ||
                    text_after(before_slash, "q") || text_after(before_slash, "per ");
    if (period == 0 || !is_plain || !number_parse(number, capacity))
        return fail(draft->ctx, node->origin,
                    "%s is no capacity; write a number, or a rate such as 120/s or 7200/min",
                    node_describe(arena, node));
    *capacity /= (double)period;
    return true;
}

/* A rate on a column with no unit. One per second is in the unit that traces are replayed in. */
static bool check_rate_fits(const Draft *draft, const Node *node, Seconds period)
{
    Column as_per_period = *draft->load;
    as_per_period.file_unit.factor = (double)period;
    Judgement found = judge(draft, &as_per_period, draft->workload->capacity);
    if (period == 1 || draft->load->file_unit.per > 0 || found.meaning == MEANT_AS_REPLAYED)
        return true;
    return fail(
        draft->ctx, node->origin,
        "\"%s\" states no period, so it is not clear that it is per second; name the period "
        "in its header, or give the capacity as a bare number in the column's own unit",
        draft->load->name);
}

bool units_convert_capacity(const Draft *draft)
{
    Context *ctx = draft->ctx;
    const Node *node = node_get(draft->input->settings, "capacity");
    double *capacity = &draft->workload->capacity;
    bool is_utilization =
        draft->is_recorded && !(draft->primary && draft->primary->kind == NEED_QUANTITY);
    if (!node || !draft->load || is_utilization)
        return true;
    Seconds period = period_of(&ctx->arena, node->text);
    FileUnit unit = draft->load->file_unit;
    if (period > 0 || unit.factor == 0)
        return period == 0 || check_rate_fits(draft, node, period);

    Judgement found = judge(draft, draft->load, *capacity);
    if (found.meaning == MEANT_EITHER_WAY)
        return fail(ctx, node->origin,
                    "\"%s\" is %s, and a capacity of %s could be %s (%s pods at the peak) or %s "
                    "(%s); %s",
                    draft->load->name, unit.name, node->text, unit.name, found.as_in_file,
                    unit.replayed, found.as_replayed,
                    unit.per > 1
                        ? arena_printf(&ctx->arena, "write %s/s or %s/%s", node->text, node->text,
                                       unit.per == MINUTE ? "min" : unit.name + strlen("per "))
                        : arena_printf(&ctx->arena, "add --scale %g, and give it %s", unit.factor,
                                       unit.replayed));
    bool is_in_file = found.meaning == MEANT_AS_IN_FILE;
    assume(ctx, "%sthe capacity of %s is %s, since %s the peak would need %s pods", draft->prefix,
           node->text, is_in_file ? unit.name : unit.replayed,
           is_in_file ? unit.replayed : unit.name,
           is_in_file ? found.as_replayed : found.as_in_file);
    if (is_in_file)
        *capacity = unit.factor < 1 ? *capacity / (1 / unit.factor) : *capacity * unit.factor;
    return true;
}

bool units_convert_per_unit(const Draft *draft, const Column *column, bool is_stated, Milli full,
                            MetricModel *model)
{
    Context *ctx = draft->ctx;
    FileUnit unit = column->file_unit;
    if (unit.factor == 0 || model->per_unit <= 0)
        return true;
    Unit named = is_stated ? (Unit){0} : unit_in_name(&ctx->arena, model->name, NULL);
    if (named.per > 0 || named.multiple > 0) {
        model->per_unit /= unit_applied(named, 1);
        return true;
    }
    Judgement found = {MEANT_AS_IN_FILE};
    if (full > 0)
        found = judge(draft, column, (double)full / model->per_unit);
    if (found.meaning == MEANT_EITHER_WAY && !is_stated)
        return fail(ctx, (Origin){.file = column->file},
                    "\"%s\" is %s, and the target of %s could be %s (%s pods at the peak) or %s "
                    "(%s); say which with %smetrics.%s.per_unit=1 or =%.9g",
                    column->name, unit.name, model->name, unit.name, found.as_in_file,
                    unit.replayed, found.as_replayed, draft->set, model->name, unit.factor);
    bool is_in_file = found.meaning != MEANT_AS_REPLAYED;
    assume(ctx, "%s%s%s counts \"%s\" %s", draft->prefix, is_stated ? "the per_unit of " : "",
           model->name, column->name, is_in_file ? unit.name : unit.replayed);
    if (is_in_file)
        model->per_unit /= unit.factor;
    return true;
}
