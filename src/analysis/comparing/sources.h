/* What the readers of a comparison's costs share: measuring.c, costs.c, stack_costs.c and metric_choice.c. */
#ifndef TSDB_ANALYSIS_COMPARING_SOURCES_H
#define TSDB_ANALYSIS_COMPARING_SOURCES_H

#include "analysis/comparing/measuring.h"
#include "session/sql/sql_source.h"

enum { PARAMETER_COUNT = 9 };

/* One layer on its way in. */
typedef struct {
    int side;
    const SideLayer *layer;
    char *metric, *unit; /* Of its stacks, as it spells it; NULL if it has none. */
    char *shown_metric;  /* As the base does. */
    Cell parameters[PARAMETER_COUNT];
} Source;

typedef VECTOR(Source) Sources;

typedef enum { BOUND_UNKNOWN, BOUND_BY_MAIN, BOUND_BY_BUSIEST } Bound;

typedef struct {
    Session *session;
    Comparison *comparison;
    Measurements *measurements;
    Statements statements;
    Interner variant_keys;
    VECTOR(double) shares_in_repeat; /* By key: of the layers that gave the latest repeat its mean. */
    Buffer key;
    Bound bound;        /* Which thread bounds the wall time. The first layer decides it for all. */
    bool lacks_divisor; /* A value needed one that its layer lacks. */
} Measuring;

/* One row of a layer. Texts that do not apply are NO_TEXT. */
typedef struct {
    Index kind;
    Text name, unit;
    double count, total, typical, grain;
    Nature nature;
    Text variant[4]; /* Shapes, types, caller and direction. */
} Cost;

/* costs.c: returns the key of its change, or NO_INDEX if it is left out. */
Index add_cost(Measuring *measuring, const Source *source, const Cost *cost);

/* Fills in its repeat, and scales its amount as the layer's costs are. */
void add_charge(Measuring *measuring, const Source *source, Charge charge);

bool is_measured(const Measuring *measuring, Index kind);

/* Its place in Comparison.texts; NO_INDEX for NO_TEXT. */
Index text_index(Comparison *comparison, Text text);

/* stack_costs.c: adds the functions and the waits, with their owners. `grain` is what one sample weighs, or 0. */
bool add_stack_costs(Measuring *measuring, const Source *source, double grain, Error *error);

/* metric_choice.c: lists the layers, each with the metric that all share. Fails if one lacks it. */
bool list_sources(Session *session, const Comparison *comparison, Sources *sources, Error *error);
void sources_free(Sources *sources);

#endif
