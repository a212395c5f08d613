/* The profilers that `tsdb record` knows, and the shell text that runs a command under one. */
#ifndef TSDB_RECORD_PROFILERS_H
#define TSDB_RECORD_PROFILERS_H

#include "base/error.h"

typedef struct {
    const char *name;
    const char *template;            /* A line for the shell, with {command}, {capture} and {folder}. */
    const char *format;              /* Of its captures, which may be empty; or NULL. */
    const char *helper;              /* An embedded file that it finds as {folder}/helper.cjs. */
    const char *missing, *forbidden; /* The cures. */
    const char *shortcoming;         /* What the user should know of it. */
    bool is_tried_first;             /* If it cannot record `true`, the next of its name is used. */
} Profiler;

#define PROFILER_NAMES "perf, node, py-spy, none"

/* `given` is a name or a template, or NULL for the system's default. */
bool find_profiler(const char *given, Profiler *profiler, Error *error);

/* Moves on to the next of its name, if there is one. */
bool find_lesser_profiler(Profiler *profiler);

/* The placeholders become variables, so that no path is ever part of the text. */
#define CAPTURE_VARIABLE "TSDB_CAPTURE"
#define MEASURER_VARIABLE "TSDB_MEASURER"
#define FOLDER_VARIABLE "TSDB_FOLDER"
/* The command's own text, for a profiler that must start the program itself. */
#define COMMAND_VARIABLE "TSDB_COMMAND"

void add_script(Buffer *out, const Profiler *profiler);

/* Whether the command is run through the measurer. */
bool profiler_measures(const Profiler *profiler);

#endif
