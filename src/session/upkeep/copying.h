/* Copies a layer's rows to another session. Its ids are moved as a block to fresh ones in each table, and every
 * reference moves with its table. The model says which tables and columns those are. */
#ifndef TSDB_SESSION_UPKEEP_COPYING_H
#define TSDB_SESSION_UPKEEP_COPYING_H

#include "session/placing/placement.h"
#include "session/sql/model.h"
#include "session/sql/query.h"

typedef struct {
    Buffer columns;                 /* Ours, and then the user's that both sessions have. */
    int64_t lowest, highest, shift; /* The ids of the layer in hand, and what is added to them. */
} TableCopy;

typedef struct {
    Session *into, *from;
    Model model;
    TableCopy *tables; /* By table of the model. */
    Cell source_id;    /* Of the layer in hand. */
} Copier;

/* Free it even when this fails. */
bool copier_start(Copier *copier, Session *into, Session *from, Error *error);
void copier_free(Copier *copier);

/* Takes that layer in hand, and starts the query of its row of `layers`. */
Query select_layer(Copier *copier, Cell id);

/* Where that row has one of tsdb's columns. */
int layer_column(const Copier *copier, const char *name);

/* Copies the layer in hand to its place, and fills in the id of a new one. One that is there already gets only its
 * tags and the user's columns. */
bool copy_layer(Copier *copier, Query *row, Placed *placed, Error *error);

#endif
