#include "sim/output/views/equivalence.h"

#include "sim/base/format.h"
#include "sim/output/json.h"

static const Config *either(ConfigPair pair)
{
    return pair.a ? pair.a : pair.b;
}

static const char *file_of(const Config *config)
{
    return config ? config->file : NULL;
}

static void add_pair(Page *page, const ComparedPair *compared)
{
    Arena *arena = page_arena(page);
    const char *a = file_of(compared->pair.a), *b = file_of(compared->pair.b);
    page_paragraph(page, arena_printf(arena, "%s  %s -> %s", either(compared->pair)->source.name,
                                      a ? a : "nothing", b ? b : "nothing"));
    for (size_t i = 0; i < compared->differences.count; i++) {
        const Difference *difference = &compared->differences.items[i];
        const char *change = arena_printf(arena, "%s: %s -> %s", difference->field,
                                          difference->a ? difference->a : "none",
                                          difference->b ? difference->b : "none");
        page_term(page, (Cell){change, STYLE_WARN}, (Cell){0});
        page_term(page, (Cell){0}, (Cell){difference->effect});
    }
}

Page *equivalence_page(Context *ctx, const Equivalence *equivalence)
{
    Page *page = page_new(ctx, NULL, NULL);
    size_t differences = 0;
    for (size_t i = 0; i < equivalence->pairs.count; i++) {
        differences += equivalence->pairs.items[i].differences.count;
        if (equivalence->pairs.items[i].differences.count)
            add_pair(page, &equivalence->pairs.items[i]);
    }
    const char *workloads = format_count(&ctx->arena, (double)equivalence->pairs.count, "workload");
    if (equivalence->differing)
        page_conclusion(page, STYLE_BAD,
                        arena_printf(&ctx->arena, "Different: %s in %zu of %s.",
                                     format_count(&ctx->arena, (double)differences, "difference"),
                                     equivalence->differing, workloads));
    else
        page_conclusion(
            page, STYLE_GOOD,
            arena_printf(&ctx->arena, "Equivalent: %s, scaled alike on both sides.", workloads));
    return page;
}

json_t *equivalence_json(const Equivalence *equivalence)
{
    json_t *differences = json_array();
    for (size_t i = 0; i < equivalence->pairs.count; i++) {
        const ComparedPair *compared = &equivalence->pairs.items[i];
        for (size_t j = 0; j < compared->differences.count; j++) {
            const Difference *difference = &compared->differences.items[j];
            json_array_append_new(
                differences,
                json_pack("{so so so so so so so}", "workload",
                          json_of_text(either(compared->pair)->source.name), "field",
                          json_of_text(difference->field), "a", json_of_text(difference->a), "b",
                          json_of_text(difference->b), "effect", json_of_text(difference->effect),
                          "a_file", json_of_text(file_of(compared->pair.a)), "b_file",
                          json_of_text(file_of(compared->pair.b))));
        }
    }
    return json_pack("{sb sI so}", "equivalent", equivalence->differing == 0, "compared",
                     (json_int_t)equivalence->pairs.count, "differences", differences);
}
