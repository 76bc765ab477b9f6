/* The machines that NodePools choose from: the user's catalog, or else the common EC2 types. */
#pragma once

#include "models/cluster/spec.h"
#include "sim/input/cluster/ec2.h"
#include "sim/input/document/node.h"
#include "sim/scenario/scenario.h"

#define INSTANCE_TYPE_LABEL "node.kubernetes.io/instance-type"
#define CAPACITY_TYPE_LABEL "karpenter.sh/capacity-type"

/* The kubelet's default for maxPods. */
enum { USUAL_PODS = 110 };

/* One offering, or with no zone one in each zone. */
typedef struct {
    Ec2Type machine;
    size_t type;        /* the same for every row of one name */
    bool sized_by_name; /* then its size depends on the kubelet; otherwise it is the two below */
    Resources capacity, allocatable;
    const char *zone; /* or null */
    bool spot;
    double price;
    const Node *labels; /* from further columns; or null */
} CatalogRow;

typedef struct {
    LIST(CatalogRow) rows;
    size_t type_count;
    Words zones; /* that the rows name */
    bool has_spot;
} InstanceTypes;

/* Reads `cpu`, `memory`, `gpus` and `pods` of a map, leaving those that it lacks as they are. */
bool resources_read(Context *ctx, const Node *map, Resources *resources);

/* Reads a CSV file with a row for each offering. */
bool instance_types_read(Context *ctx, const char *path, Origin asked, InstanceTypes *types);

/* Every type that ec2.h covers, on demand. */
InstanceTypes instance_types_of_ec2(Arena *arena, Prices prices);

/* Offers each on-demand row as spot too, for that share less. */
void instance_types_add_spot(Arena *arena, InstanceTypes *types, double discount);

/* The first row of that name and capacity type; or null. */
const CatalogRow *instance_types_row(const InstanceTypes *types, const char *name, bool spot);

/* The first on-demand row of that name or, failing that, what the name itself says. */
bool instance_types_find(const InstanceTypes *types, const char *name, Prices prices,
                         CatalogRow *row);

/* A node of the row, with no pool or zone yet. */
NodeShape catalog_row_shape(const CatalogRow *row, const Ec2Kubelet *kubelet);

/* Adds the labels that a node of the type has. The provider's own are in `domain`. */
void instance_type_label(Arena *arena, const Ec2Type *machine, const char *domain, Node *labels);
