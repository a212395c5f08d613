/* The sentences that a comparison opens with: what changed, whether that is real, and why. */
#ifndef TSDB_OUTPUT_COMPARISON_WORDS_H
#define TSDB_OUTPUT_COMPARISON_WORDS_H

#include "analysis/comparing/compare.h"
#include "output/print.h"

/* A name from a capture, shortened, and in Markdown as a code span. */
void add_name(Buffer *out, Style style, Text name);

/* Prints a sentence of the project's own words and of names, and empties it. */
void print_finding(Sink *sink, Style style, Buffer *sentence);

/* "slower" or "faster"; for bytes, "larger" or "smaller". */
const char *worse_or_better(const Comparison *comparison, const Change *change, bool is_worse);

/* A row's verdict, with what it rests on: such as "slower typically, FAILS". */
void add_verdict_words(Buffer *out, const Comparison *comparison, const Change *change, bool fails);

/* The headline that the first sentence is about: the first, unless a later one has more to say. Or NULL. */
const Change *leading_headline(const Comparison *comparison);

/* Whether it took over a cost that is large enough to tell of, and no other row says the same. */
bool is_notable_move(const Comparison *comparison, const Change *change);

/* Such as "step time went from 10.0 ms to 16.5 ms (+65.0%)". */
void add_movement(Buffer *out, Style style, const Comparison *comparison, const Change *change);

/* Adds nothing where it has nothing to say. */
void add_outcome(Buffer *out, Style style, const Comparison *comparison);

/* The names that are blamed, then what limits the blame, then what only moved. */
enum { BLAME_LINES = BLAMED + 2 };
void add_blame_line(Buffer *out, Style style, const Comparison *comparison, int line);
void print_blame(Sink *sink, Style style, const Comparison *comparison);

/* Only in Markdown, which is read far from the standard error that they also go to. */
void print_remarks(Sink *sink, Style style, const Comparison *comparison);

/* The members "blame" and "warnings": arrays of those lines, and of the remarks. */
void json_add_blame(Buffer *out, const Comparison *comparison);

#endif
