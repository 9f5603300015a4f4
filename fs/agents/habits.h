/*
 * What a request means, given the program that makes it. The rules ask here, through caller.h, and
 * test neither programs nor open flags themselves. `traits` are those of programs.h, and
 * `is_client` says that the process is an agent's own, not one of its children.
 */
#pragma once

#include <glib.h>

enum read_kind {
    READ_SHOWN,     /* the whole text reaches a person or a model: cat, an agent's Read */
    READ_AUTOMATIC, /* a client loads it, perhaps unasked: an import, or again after a command */
    READ_PROBE,     /* nobody takes the text in: head, grep, cp, a client before it writes */
    READ_FOR_EDIT,  /* an editor, which may write it back much later */
    READ_UNKNOWN,   /* any other program, which may show the text or write it back: sed, a script */
};

/* `flags` are those of open(2). */
enum read_kind habits_read_kind(unsigned traits, gboolean is_client, int flags);

struct habits {
    gboolean only_looks;           /* whatever it reads, no work begins with that */
    gboolean only_probes;          /* all of its reads are probes */
    gboolean copies_files;         /* it reads and writes whole files, unchanged */
    gboolean joins_files;          /* it prints all that it reads as one output */
    gboolean prints_part;          /* of what it reads, most likely */
    gboolean lists_for_template;   /* a template may have it list a folder to find its handoffs */
    gboolean lists_to_remove;      /* it lists a folder only to remove it */
    gboolean replaces_by_removing; /* it may remove a file in order to make it anew */
    gboolean moves_files;          /* the same, for a file that comes from another filesystem */
    gboolean tracks_files;         /* version control: it must find files as it left them */
    gboolean checks_own_writes;    /* it fails unless it finds the file as it wrote it */
    gboolean indexes_own_topics;   /* after it writes a topic, it adds the line to MEMORY.md */
    gboolean repeats_reads;        /* it opens a file several times, and shows one of them */
};

struct habits habits_of(unsigned traits, gboolean is_client);
