/* One instance as one era's PaaSTA reads it: any of the three generations, defaults filled in. */
#pragma once

#include "sim/input/dialects/paasta/instance.h"
#include "sim/input/dialects/paasta/vocabulary.h"

#define DEFAULT_SETPOINT 0.8
enum { DEFAULT_WINDOW = 1800, DIMENSIONS_WINDOW = 15 * MINUTE };

typedef enum { FORM_FLAT, FORM_HORIZONTAL, FORM_LIST } PaastaForm;

/* A flat section's one provider, a horizontal metric, or an entry of the list. */
typedef struct {
    const char *name;
    const ProviderType *type; /* null when the era has none of that name */
    const Node *keys;         /* null when it is all defaults */
    const char *path;         /* of `keys` within the instance */
    Origin origin;

    double setpoint;
    const char *target_key; /* the key that says what one pod should carry */
    double target;          /* its value: the setpoint, but for active-requests */
    Origin target_origin;
    Seconds window;
    const char *query; /* of PROVIDER_QUERY; null when it is missing */
} Provider;

typedef struct {
    Era era;
    bool era_is_assumed;
    PaastaPlace place;
    const char *name; /* of the HPA and the Deployment */
    const char *namespace;
    bool is_pasted;
    bool has_sidecar;

    Entry own;           /* the instance as its file has it */
    const Node *keys;    /* the same over its defaults */
    PaastaForm form;     /* the one in force */
    const Node *section; /* of that form; may be null */

    Count min, max; /* `max` is NO_COUNT when autoscaling is off */
    Origin min_origin, max_origin;
    LIST(Provider) providers; /* only a horizontal section can have none */
} PaastaConfig;

/* The newest era that knows every autoscaling key and provider in the source's file, or failing
 * that the most of them. A file with a list of providers is never taken for 2020's. */
Era paasta_default_era(Arena *arena, const Source *source);

/* Notes on each instance of `document` what the file's other instances say of its era, so that
 * paasta_default_era need not go through them all again. */
void paasta_note_eras(Arena *arena, const Node *document, Sources *instances);

/* The era that the key `paasta` of `settings` names, else the default. */
bool paasta_era(Context *ctx, const Source *source, const Node *settings, Era *era);

/* The keys that `era` expects under `autoscaling`, given what `section` holds. */
const PaastaBlock *paasta_section_block(const Node *section, Era era);

/* Fails only on a wrong era in `settings`. A wrong value in the instance reads as its default, and
 * is left for paasta_check to report. */
bool paasta_config_read(Context *ctx, const Source *source, const Node *settings,
                        PaastaConfig *config);

/* The same for a known era. */
PaastaConfig paasta_config_in(Arena *arena, const Source *source, Era era);

/* The number under `key`, or `otherwise` when there is no number. */
double paasta_number(const Node *map, const char *key, double otherwise);

/* The line of `key`, or `otherwise` when it is absent. */
Origin paasta_origin(const Node *map, const char *key, Origin otherwise);

/* Whether the provider's `key` is the text `value`. */
bool provider_says(const Provider *provider, const char *key, const char *value);

static inline bool provider_is(const Provider *provider, ProviderKind kind)
{
    return provider->type && provider->type->kind == kind;
}

/* The key of its metric under a scenario's `metrics:`. A renamed one goes by its new name. */
const char *provider_metric_name(const Provider *provider);

/* Whether the owner's own program sets the count. */
bool paasta_is_bespoke(const PaastaConfig *config);

/* Whether PaaSTA makes an HPA for the instance, and Kubernetes can scale by it. */
bool paasta_has_hpa(const PaastaConfig *config);
